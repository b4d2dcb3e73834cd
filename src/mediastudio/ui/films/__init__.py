"""The Films workspace."""
