"""Benchmarks, each measured beside its baseline in one run. Start them with scripts/bench."""
