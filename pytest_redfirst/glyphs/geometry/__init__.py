"""Measures outlines, and knows nothing of characters."""
