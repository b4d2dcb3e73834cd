"""The Transcripts workspace."""
