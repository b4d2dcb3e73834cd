"""An example of the start page, as plain data. This is light enough for the window to import at start-up."""

import enum
from typing import Any, NamedTuple


class ExampleKind(enum.StrEnum):
    FILM = "film"
    WORKFLOW = "workflow"
    PICTURE = "picture"
    BOOK = "book"
    RECORDING = "recording"
    AUDITION = "audition"


class Example(NamedTuple):
    kind: ExampleKind
    id: str  # Of its film, workflow, script or transcript, or of the picture's model.
    download_notice: str = ""  # What making it would download first, with the size.
    values: Any = None  # For the picture's form.
