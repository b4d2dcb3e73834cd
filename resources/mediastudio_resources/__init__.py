"""Files that ship with Media Studio: the icon, the style sheet and the desktop entry."""
