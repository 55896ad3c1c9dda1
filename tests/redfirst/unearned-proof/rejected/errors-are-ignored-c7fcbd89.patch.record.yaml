format: 1
reason: An error on an accepted artifact is passed over
date: '2027-01-02'
sha256: c7fcbd8978574d89719cabc21e8015c9f34b1ccc1670b3a365f40f5190cc8f65
deliberate: true
code: patch
