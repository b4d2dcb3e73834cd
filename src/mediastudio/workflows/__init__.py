"""Workflows: steps over the rows of a table, with a price for every cell."""
