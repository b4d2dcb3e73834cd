"""Files that ship with Media Studio: the icon, the style sheet, the desktop entry and the examples."""
