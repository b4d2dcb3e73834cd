"""Forced alignment: finding when each word of a known text is spoken. It downloads nothing."""
