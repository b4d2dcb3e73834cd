"""Voices, their samples and clips, and the scripts and auditions that they speak."""
