"""The rules by which a change has weakened its base: `records` for the corpus, and `gates` for the tests."""
