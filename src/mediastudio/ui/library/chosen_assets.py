"""The assets that a command acts on, and what they allow."""

from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.edits import EDITS
from mediastudio.media.info import SVG
from mediastudio.ui.widgets.formatting import shortened

SAMPLED = 200  # In a large selection, this many assets decide which actions are offered.


class ChosenAssets(NamedTuple):
    numbers: list[int]
    ids: list[str]
    assets: list[Asset]  # At most `SAMPLED` of them.

    @property
    def is_one(self) -> bool:
        return len(self.ids) == 1

    @property
    def is_trashed(self) -> bool:
        return bool(self.assets[0].trashed_at)

    @property
    def is_starred(self) -> bool:
        return all(asset.starred for asset in self.assets)

    @property
    def words(self) -> str:
        return shortened(self.assets[0].filename) if self.is_one else counted(len(self.ids), "asset")

    def only(self) -> Asset:
        if not self.is_one:
            raise StudioError("invalid_input", "Select just one asset for that.")
        return self.assets[0]

    def refuse_if_trashed(self) -> None:
        if self.is_trashed:
            raise StudioError("invalid_input", f"Put {self.words} back from the trash first.")


def edits_for(asset: Asset) -> list[str]:
    is_decoded = (asset.info.width or asset.info.duration) and asset.info.mime_type != SVG
    return [name for name, (kinds, _) in EDITS.items() if asset.kind in kinds and is_decoded]
