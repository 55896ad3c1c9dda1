format: 1
reason: A gate whose cases all skip is proven
date: '2027-01-02'
sha256: 06980f22075fa3ab31fb5dfd677a6d9bbde26b28557e8b0c9083884446b652d5
deliberate: true
code: patch
