"""Choosing how captions look, for any workspace that burns them in."""
