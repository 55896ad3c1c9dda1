format: 1
reason: A gate that reports a fault only once is proven
date: '2027-01-02'
sha256: 60bba216b2bdf7ca50b44a0111ea1aa0e08ea7439a2d389348f9e0fb00b228ba
deliberate: true
code: patch
