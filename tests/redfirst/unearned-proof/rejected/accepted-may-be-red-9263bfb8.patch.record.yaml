format: 1
reason: A gate that fails on everything is proven
date: '2027-01-02'
sha256: 9263bfb80b352a8c68410eba26113aebb365ec4174c96c2add91a33b26e402d1
deliberate: true
code: patch
