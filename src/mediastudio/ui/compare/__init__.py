"""Comparing two to four pictures or clips."""
