"""Who speaks in subtitles, from voice tags or from names before a colon."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mediastudio.transcripts.cue_text import SPEAKER_DASH, dash_of
from mediastudio.transcripts.splitting import EVENT
from mediastudio.transcripts.subtitle_reader import FileCue, Row

_NAME = r"[^\W\d_][\w.'’&#/ -]{0,39}?"
_NAMED = re.compile(rf"(?:\[({_NAME})\]|({_NAME})(?: ?\([^()]{{1,30}}\))?) ?(?::(?: |$)|： ?)")
_LABEL = re.compile(
    r"(?:note|warning|tip|hint|example|step|chapter|part|rule|source|update|remember|first|second|third"
    r"|finally|ps|subtitles|translation)(?: \w+)?",
    re.IGNORECASE,
)
_ONLY_EVENTS = re.compile(rf"(?:{EVENT}|\W)*+")
_ENDINGS = tuple('.!?…。！？؟।♪-—"”」)]')
_MOST_WORDS = 4


def with_speakers(cues: Sequence[FileCue]) -> list[FileCue]:
    """Takes dashes and names off the text. A row's voice is then the name, where the row has one."""
    undashed = [cue._replace(rows=tuple(map(_undashed, cue.rows))) for cue in cues]
    if any(row.voice for cue in cues for row in cue.rows):
        return undashed
    names = _names(undashed)
    return [cue._replace(rows=tuple(_named(row, names) for row in cue.rows)) for cue in undashed]


def has_dashes(cues: Sequence[FileCue]) -> bool:
    return any(SPEAKER_DASH.match(row.guarded) for cue in cues for row in cue.rows)


def _undashed(row: Row) -> Row:
    dash = dash_of(row.guarded)
    return row._replace(guarded=row.guarded.removeprefix(dash), dash=dash)


def _prefix(row: Row) -> tuple[str, str]:
    """What may be a name, and the rest."""
    if found := _NAMED.match(row.guarded):
        words = (name := (found[1] or found[2]).strip()).split()
        is_titled = not (words[0].islower() or words[-1].islower()) or name.startswith("speaker")
        if is_titled and len(words) <= _MOST_WORDS and not _LABEL.fullmatch(name):
            return name, row.guarded[found.end() :]
    return "", row.guarded


def _names(cues: Sequence[FileCue]) -> set[str]:
    """The words before colons that are names, since they recur or open the file. The rest are speech."""
    counts = Counter(name.casefold() for name in _candidates(cues))
    spoken = (row for cue in cues for row in cue.rows if not _ONLY_EVENTS.fullmatch(row.text))
    opens_named = bool(_prefix(next(spoken, Row("")))[0])
    returning = sum(count > 1 for count in counts.values())
    is_usual = counts.total() * 2 >= len(cues)
    if counts.total() < 2 or not (opens_named or is_usual or returning > 1):
        return set()
    # A script with no capitals gives no other sign that the words before a colon are a name.
    return {name for name, count in counts.items() if count > 1 or is_usual or name != name.upper()}


def _candidates(cues: Sequence[FileCue]) -> Iterator[str]:
    """Each word before a colon that may be a name, unless its line carries on the sentence above."""
    for cue in cues:
        may_open = True
        for row in cue.rows:
            name, rest = _prefix(row)
            if name and may_open:
                yield name
            may_open = bool(name and rest) or row.guarded.endswith(_ENDINGS)


def _named(row: Row, names: set[str]) -> Row:
    name, rest = _prefix(row)
    return row._replace(guarded=rest, voice=name) if name.casefold() in names else row
