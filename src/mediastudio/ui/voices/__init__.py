"""The Voices workspace."""
