"""Showing pictures and documents, and the one player of sound and video."""
