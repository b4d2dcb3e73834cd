"""Turning written text into the words that a person would say, for the local voices."""
