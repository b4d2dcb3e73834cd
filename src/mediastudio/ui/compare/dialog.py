"""The dialog that compares assets."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.compare.asset_header import ComparedAssets
from mediastudio.ui.compare.clips import Clips
from mediastudio.ui.compare.comparable import can_compare
from mediastudio.ui.compare.inputs_table import InputsTable, captions_for
from mediastudio.ui.compare.pictures import PictureComparison
from mediastudio.ui.players.dialog import MediaDialog
from mediastudio.ui.players.loading import load_picture, load_timeline
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voice_names import voice_names_in
from mediastudio.ui.widgets.layout import column

_SIZE = QSize(1500, 940)
_SIZE_FOR_SOUND = QSize(960, 640)


async def compare(parent: QWidget, link: StudioLink, assets: Sequence[Asset]) -> None:
    """Returns when the person closes the dialog."""
    size = _SIZE_FOR_SOUND if all(asset.kind == "audio" for asset in assets) else _SIZE
    dialog: MediaDialog[QWidget] = MediaDialog(parent, "Compare", "", size)
    await dialog.ask(lambda: _load(dialog, link, assets))


async def _load(dialog: MediaDialog[QWidget], link: StudioLink, assets: Sequence[Asset]) -> QWidget:
    if not can_compare(assets):
        raise StudioError("invalid_input", "Choose two to four pictures, or two to four clips.")
    recipes = [await link.run(link.studio.recipes.of_asset(asset)) for asset in assets]
    voice_names = await voice_names_in(link, recipes)
    # The assets are read again, because a star may have changed since the caller read them.
    fresh = [await link.run(link.studio.assets.get(asset.id)) for asset in assets]
    compared = ComparedAssets(link, fresh, captions_for(recipes, voice_names))
    media: PictureComparison | Clips
    if assets[0].kind == "image":
        media = PictureComparison(compared, [await load_picture(link, asset) for asset in assets])
        dialog.header.addWidget(media.modes)
    else:
        media = await _clips(link, compared)
    dialog.hint.say(media.hint)
    content = QWidget()
    column(media, InputsTable(recipes, voice_names), on=content).setStretch(0, 1)
    content.setFocusProxy(media)
    return content


async def _clips(link: StudioLink, compared: ComparedAssets) -> Clips:
    assets = link.studio.assets
    timelines = [await load_timeline(await link.run(assets.reading_path(a))) for a in compared.assets]
    peaks = [await link.run(assets.waveform(a)) if a.kind == "audio" else None for a in compared.assets]
    return Clips(compared, timelines, peaks)
