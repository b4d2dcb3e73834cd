"""An asset: any file that the studio made, imported or received."""

import re
from dataclasses import dataclass

from mediastudio.backends.protocol import DriveCopy
from mediastudio.media.info import MediaInfo

PERSON = "person"

_ASSET_ID = re.compile(r"ast_[0-9a-f]{16}")


@dataclass(frozen=True)
class Asset:
    id: str
    filename: str
    info: MediaInfo
    size: int
    sha256: str
    mode: str  # The store that holds its bytes.
    created_at: float
    owner: str = PERSON
    temporary: bool = False
    starred: bool = False
    job_id: str | None = None
    job_output: int | None = None  # Its place among that job's results.
    drive: DriveCopy | None = None

    @property
    def kind(self) -> str:
        return self.info.kind


def is_asset_id(text: str) -> bool:
    return bool(_ASSET_ID.fullmatch(text))
