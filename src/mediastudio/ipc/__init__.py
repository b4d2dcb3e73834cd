"""One process owns a data folder. Others hand it their work, or take the folder over."""
