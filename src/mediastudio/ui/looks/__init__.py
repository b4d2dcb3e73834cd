"""Choosing palettes, typefaces and caption looks by sight, and the person's own colours and logo."""
