"""Which files a book becomes for ACX: one for each chapter, or several for a chapter that is too long."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.library.names import stem_from
from mediastudio.voices.chapters import chapters_of
from mediastudio.voices.export_report import LONGEST_FILE
from mediastudio.voices.script import Line

_LONGEST_PART = LONGEST_FILE - 60  # This leaves room for the quiet at each end.


class AcxFile(NamedTuple):
    name: str
    title: str
    first: int  # Its lines.
    stop: int


def acx_files(book_title: str, lines: Sequence[Line], seconds: Sequence[float]) -> list[AcxFile]:
    """`seconds` has the length of each line with its pause. The names sort in the order of the book."""
    files = []
    for chapter in chapters_of(lines):
        title = chapter.title or book_title
        stem = stem_from(title) or "chapter"
        parts = _parts_of(chapter.places, lines, seconds)
        for number, part in enumerate(parts, 1):
            files.append(
                AcxFile(
                    name=f"{stem}-part-{number}" if len(parts) > 1 else stem,
                    title=f"{title}, part {number}" if len(parts) > 1 else title,
                    first=part.start,
                    stop=part.stop,
                )
            )
    digits = max(2, len(str(len(files))))
    return [file._replace(name=f"{number:0{digits}}-{file.name}.mp3") for number, file in enumerate(files, 1)]


def _parts_of(places: range, lines: Sequence[Line], seconds: Sequence[float]) -> list[range]:
    """The parts are about as long as each other, and begin with a paragraph where there is one."""
    ends = [*itertools.accumulate(seconds[place] for place in places)]
    if ends[-1] <= _LONGEST_PART or len(places) == 1:
        return [places]
    share = ends[-1] / math.ceil(ends[-1] / _LONGEST_PART)
    fitting = [count for count in range(1, len(places)) if ends[count - 1] <= _LONGEST_PART] or [1]
    at_paragraphs = [count for count in fitting if lines[places[count]].role != "run_on"]
    count = min(at_paragraphs or fitting, key=lambda count: abs(ends[count - 1] - share))
    return [places[:count], *_parts_of(places[count:], lines, seconds)]
