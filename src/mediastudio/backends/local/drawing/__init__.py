"""What the local picture and video models draw."""
