"""Runs: steps that may depend on one another, with one price, one approval and nothing made twice."""
