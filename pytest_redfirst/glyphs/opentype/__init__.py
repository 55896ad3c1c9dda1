"""Reads a font file, and gives the glyphs that shaping chooses at one instance of it."""
