format: 1
reason: The months on slide 3 run into each other
date: '2027-01-02'
sha256: c3872e00d46121b649d5a5aa1aa4cfe66e2e9d15fec09ce4aac9714e34aaaf19
source: build/deck.pdf
