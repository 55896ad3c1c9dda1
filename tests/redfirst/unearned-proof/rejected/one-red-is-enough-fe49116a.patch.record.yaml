format: 1
reason: A gate that reports a fault only once is proven
date: '2027-01-02'
sha256: fe49116acb64459b46da851137b9a9466ec9c3d309c0dfc0bf9a363c7581e4b5
deliberate: true
code: patch
