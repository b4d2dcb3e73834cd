"""The strip under a transcript: its zoomable waveform, and the cuts on it."""
