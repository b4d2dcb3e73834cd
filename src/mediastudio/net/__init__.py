"""Fetching files over HTTP."""
