"""The start page, and the way from it into each workspace."""
