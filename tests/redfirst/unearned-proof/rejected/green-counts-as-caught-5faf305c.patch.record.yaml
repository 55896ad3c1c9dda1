format: 1
reason: A green on a rejected artifact does not make the gate blind
date: '2027-01-02'
sha256: 5faf305caafc9a1d8087e0f92352f35202080c80bd649eb0d9d7321eef960a8c
deliberate: true
code: patch
