"""Where things are kept on disk."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "mediastudio"


class DataFolder:
    """The layout of a data folder. Nothing stored in it holds an absolute path, so it can be moved."""

    def __init__(self, root: Path) -> None:
        self.root = root = root.expanduser().absolute()
        self.config = root / "config.toml"
        self.database = root / "studio.db"
        self.lock = root / "owner.lock"
        self.log = root / "logs" / "studio.log"
        self.window_state = root / "window.ini"
        self.link_key = root / "links.key"
        self.assets = root / "assets"
        self.cache = root / "cache"
        self.scratch = root / "scratch"

    @classmethod
    def from_environment(cls) -> "DataFolder":
        chosen = os.environ.get("MEDIASTUDIO_HOME")
        return cls(Path(chosen) if chosen else platformdirs.user_data_path(APP_NAME, appauthor=False))
