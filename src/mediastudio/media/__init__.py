"""Pillow, PyAV, soundfile and Typst behind a few functions. All of them block."""
