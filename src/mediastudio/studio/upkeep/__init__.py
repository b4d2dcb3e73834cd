"""Looking after a data folder: owning it, checking it and recovering it."""
