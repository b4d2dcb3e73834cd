"""Finding an asset's file and opening it in a preview."""

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.studio_link import StudioLink


async def open_in_preview(preview: Preview, link: StudioLink, asset: Asset, *, play: bool) -> None:
    try:
        await preview.open(asset, await link.run(link.studio.assets.reading_path(asset)), play)
    except StudioError as error:
        show_preview_error(preview, error)


def show_preview_error(preview: Preview, error: StudioError) -> None:
    preview.say("warning-circle", "Cannot show this file", error.message)
