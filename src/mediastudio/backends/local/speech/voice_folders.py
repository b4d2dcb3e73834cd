"""The files in the folders of voices that the person has added."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

FOLDERS_NOTE = "voice_folders"
# The search of an added folder stops after this many, in case it is a whole disk. Piper's repository has 500.
MOST_FOLDERS = 2000


def files_in(folders: Sequence[str], suffix: str) -> Iterator[Path]:
    for folder in folders:
        for place, _, names in itertools.islice(os.walk(folder), MOST_FOLDERS):
            yield from (Path(place, name) for name in sorted(names) if name.lower().endswith(suffix))
