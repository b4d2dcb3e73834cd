"""Which assets can be compared. It is apart from the dialog, which is loaded only when it is wanted."""

from collections.abc import Sequence

from mediastudio.library.asset import Asset

LETTERS = "ABCD"


def can_compare(assets: Sequence[Asset]) -> bool:
    kinds = {asset.kind for asset in assets}
    return 2 <= len(assets) <= len(LETTERS) and (kinds == {"image"} or kinds <= {"audio", "video"})
