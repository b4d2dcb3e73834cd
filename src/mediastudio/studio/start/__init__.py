"""What the start page offers: examples, recent work, and a place for any dropped file."""
