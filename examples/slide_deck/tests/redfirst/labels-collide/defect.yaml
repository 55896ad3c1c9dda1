description: Labels lie on each other.
sources: [build_deck.py, deck.toml]
