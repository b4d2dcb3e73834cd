"""A command's FILE, where the hosted service's Drive is one of the places that it may be."""

import os
from typing import TYPE_CHECKING

from mediastudio.cli.studio_access import asset_named
from mediastudio.library.asset import Asset, is_asset_id

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def asset_or_drive_file(studio: "Studio", name: str, backend: str) -> Asset:
    """A file on this computer comes first, and local work never asks the service."""
    from mediastudio.studio.hosted.drive_files import may_be_in_drive

    if backend == "hosted" and may_be_in_drive(name) and not is_asset_id(name) and not os.path.lexists(name):
        return await studio.drive_files.import_file(name)
    return await asset_named(studio, name)
