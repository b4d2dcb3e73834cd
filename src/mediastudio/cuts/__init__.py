"""Editing a recording by its words: where each cut falls in the sound, and the timeline that results."""
