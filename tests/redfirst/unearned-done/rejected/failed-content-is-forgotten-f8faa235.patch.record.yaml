format: 1
reason: A candidate that a review failed is done after a new rejection
date: '2027-01-02'
sha256: f8faa235bce71ceabd4dd2e42923b411c8e04ca0f3cee9e28a8b6a4d7a4bace9
deliberate: true
code: patch
