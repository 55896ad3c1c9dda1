format: 1
reason: A gate that reports a fault only once is proven
date: '2027-01-02'
sha256: f3f31d6ee9d69cd70102cbef98c02ab058a84ed5f6cd331b3360992286039c46
deliberate: true
code: patch
