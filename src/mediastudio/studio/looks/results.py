"""The saved looks as the JSON that a command prints and an agent is given."""

from typing import Any

from mediastudio.studio.looks.operations import SavedLooks


def looks_json(saved: SavedLooks) -> dict[str, Any]:
    """Each palette's value suits a `palette` field, and the logo's suits `logo_url` or a film's `logo`."""
    return {
        "palettes": {name: colours.codes for name, colours in saved.palettes},
        "logo": saved.logo.id if saved.logo else None,
    }
