"""The checkers that compare letters with the rest of their font."""
