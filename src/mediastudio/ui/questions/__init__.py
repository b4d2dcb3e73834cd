"""Asking about a picture, a video, a recording or a link."""
