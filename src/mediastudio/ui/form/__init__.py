"""Widgets for the fields of any schema."""
