"""Quick edits: asking what to crop, trim or take from an asset, and painting masks."""
