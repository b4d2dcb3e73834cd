"""Timelines, and the one renderer that turns them into frames, samples and files."""
