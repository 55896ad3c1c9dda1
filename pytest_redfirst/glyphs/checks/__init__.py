"""The checkers that each follow a plain rule, one subject to a module."""
