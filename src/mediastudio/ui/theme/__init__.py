"""Colours, the style sheet and icons. Widgets name a role or a token, never a colour."""
