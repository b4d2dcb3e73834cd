"""Films: a storyboard of shots, in which the narration sets the timing."""
