format: 1
reason: A gate that reports a fault only once is proven
date: '2027-01-02'
sha256: a491f3c18a441ac58a3677eccd2e1c1d1f2f8918236cc415e3e99e383e820d21
deliberate: true
code: patch
