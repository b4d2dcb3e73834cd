"""A script's chapters and paragraphs, which follow from the roles of its lines."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.voices.script import Line


class ScriptChapter(NamedTuple):
    title: str  # It is empty for what comes before the first heading.
    places: range  # Its lines, with the heading first.


def chapters_of(lines: Sequence[Line]) -> list[ScriptChapter]:
    """A heading with nothing under it, such as a part's, opens the chapter that follows it."""
    firsts = [
        place
        for place, line in enumerate(lines)
        if place == 0 or (line.role == "heading" and lines[place - 1].role != "heading")
    ]
    chapters = []
    for first, stop in itertools.pairwise([*firsts, len(lines)]):
        headings = list(itertools.takewhile(lambda line: line.role == "heading", lines[first:stop]))
        chapters.append(ScriptChapter(headings[-1].text if headings else "", range(first, stop)))
    return chapters


def headings_above(lines: Sequence[Line]) -> list[str | None]:
    """For each line, the nearest heading at or above it."""
    headings = []
    heading = None
    for line in lines:
        heading = line.text if line.role == "heading" else heading
        headings.append(heading)
    return headings


def paragraphs_of(lines: Sequence[Line]) -> list[range]:
    firsts = [place for place, line in enumerate(lines) if place == 0 or line.role != "run_on"]
    return [range(first, stop) for first, stop in itertools.pairwise([*firsts, len(lines)])]
