"""Exporting, from Create and from the Library."""
