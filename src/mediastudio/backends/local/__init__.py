"""Models that run on this computer, in a worker process."""
