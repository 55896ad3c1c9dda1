format: 1
reason: A defect is done while one of its gates is broken
date: '2027-01-02'
sha256: c0127ef5c6bab5d230103615d547b196d0e8da5514a8775886d61f38cdc2c9fc
deliberate: true
code: patch
