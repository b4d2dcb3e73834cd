"""A subtitle file as a transcript. These functions block."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_places import NOWHERE, PlacedCue, with_placed_cues
from mediastudio.transcripts.cue_text import italic_spans, letter_count
from mediastudio.transcripts.set_cue import SetCue
from mediastudio.transcripts.splitting import one_line, spread, words_in
from mediastudio.transcripts.subtitle_reader import FileCue, letters_in, read_cues
from mediastudio.transcripts.subtitle_speakers import has_dashes, with_speakers
from mediastudio.transcripts.transcript import ESTIMATED_TIMES, Transcript, Word, numbered_speakers

MOST_BYTES = 8_000_000
MOST_CHARACTERS = 1_500_000  # Of spoken text: more than a whole day of it.

# The seconds that it takes to say a character.
_FASTEST = 0.04
_USUAL = 0.07


def read_subtitles(path: Path) -> Transcript:
    """SRT or WebVTT, whatever the extension. A file with no cues and nothing else means no speech."""
    try:
        cues = read_cues(_text_in(path))
        if sum(map(_size, cues)) > MOST_CHARACTERS:
            message = f"Subtitles can have at most {MOST_CHARACTERS:,} characters of text. Split the file."
            raise StudioError("too_large", message)
    except StudioError as error:
        raise StudioError(error.code, f"Cannot read {path.name}. {error.message}") from None
    named = with_speakers(cues)
    speakers, said = _said(named)
    words: list[Word] = []
    placed = []
    for cue, spoken, (start, end) in zip(named, said, _spans(named), strict=True):
        placed.append(PlacedCue(_set_cue(cue), range(len(words), len(words) + len(spoken))))
        words += _timed(spoken, cue, start, end)
    duration = max([0, *(cue.end for cue in cues), *(word.end for word in words[-1:])])
    notes = tuple(_notes(cues, len(speakers)))
    return with_placed_cues(Transcript(tuple(words), speakers, duration=duration, notes=notes), placed)


def _set_cue(cue: FileCue) -> SetCue:
    rows = [row for row in cue.rows if one_line(row.text)]
    letters: list[bool] = []
    for row in rows:
        count = letter_count(row.text)
        marks = [False] * count
        for begins, ends in row.italics:
            marks[max(0, count - begins) : max(0, count - ends)] = [True] * (
                min(count, begins) - min(count, ends)
            )
        letters += marks
    text = "\n".join(one_line(row.text) for row in rows)
    dashes = tuple(row.dash for row in rows)
    return SetCue(
        first=NOWHERE,
        stop=NOWHERE,
        start=cue.start,
        end=cue.end if cue.end > cue.start else round(cue.start + _size(cue) * _USUAL, 3),
        text=text,
        italics=italic_spans(text, letters) if any(letters) else (),
        dashes=dashes if any(dashes) else (),
    )


def _text_in(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise StudioError("too_large", f"Subtitles can be at most {MOST_BYTES // 10**6} MB. Split the file.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise StudioError(
            "invalid_input", f"Line {line} is not UTF-8 text. Save the file as UTF-8."
        ) from None
    if "\0" in text:
        raise StudioError("invalid_input", "It has NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    return text


def _size(cue: FileCue) -> int:
    return sum(len(row.guarded) for row in cue.rows)


def _said(cues: Sequence[FileCue]) -> tuple[tuple[str, ...], list[list[Word]]]:
    """The speakers' names, and each cue's words. A row with no name is the last speaker's."""
    name = _opener(cues)
    before = ""
    said = []
    speakers: dict[str, tuple[int, str]] = {}
    for cue in cues:
        words: list[Word] = []
        for row in cue.rows:
            if row.voice and row.voice.casefold() != name.casefold():
                name = row.voice
                before = ""
            if row.text:
                number, _ = speakers.setdefault(name.casefold(), (len(speakers), name))
                words += words_in(row.text, number, before)
                before = row.text
        said.append(words)
    return tuple(name for _, name in speakers.values()), said


def _opener(cues: Sequence[FileCue]) -> str:
    """The speaker of the words before the first name. If those are only sounds, it is the first named."""
    rows = [row for cue in cues for row in cue.rows]
    unnamed = itertools.takewhile(lambda row: not row.voice, rows)
    names = [row.voice for row in rows if row.voice]
    if names and all(word.is_event for row in unnamed for word in words_in(row.text)):
        return names[0]
    taken = {name.casefold() for name in names}
    return next(name for name in numbered_speakers(len(taken) + 1) if name.casefold() not in taken)


def _spans(cues: Sequence[FileCue]) -> Iterator[tuple[float, float]]:
    """When each cue is spoken. Cues may be on show together, but their words come one after another."""
    end = 0.0
    for cue, following in itertools.zip_longest(cues, cues[1:]):
        start = max(cue.start, end)
        size = _size(cue)
        end = max(start, cue.end if cue.end > cue.start else cue.start + size * _USUAL)
        if following and following.start < end:
            fair = (following.end - start) * size / (size + _size(following) or 1)
            end = min(end, max(following.start, start, start + min(fair, size * _FASTEST)))
        yield start, end


def _timed(words: Sequence[Word], cue: FileCue, start: float, end: float) -> Iterator[Word]:
    """Spreads the words between the times that the file gives inside the cue, if any."""
    offsets = [0, *itertools.accumulate(letters_in(word.text) for word in words)]
    marks = [(0, start)]
    done = 0
    for row in cue.rows:
        done += letters_in(row.text)
        for left, time in row.word_times:
            place = bisect.bisect_left(offsets, done - left, hi=len(words))
            if place >= marks[-1][0] and marks[-1][1] <= time <= end:
                marks.append((place, time))
    for (first, begin), (stop, until) in itertools.pairwise([*marks, (len(words), end)]):
        for word in spread(words[first:stop], begin, until):
            yield word._replace(start=round(word.start, 3), end=round(word.end, 3))


def _notes(cues: Sequence[FileCue], speakers: int) -> Iterator[str]:
    if not cues:
        yield "The file has no subtitles in it."
    elif not any(row.word_times for cue in cues for row in cue.rows):
        yield ESTIMATED_TIMES
    if speakers == 1 and has_dashes(cues):
        yield "The subtitles mark changes of speaker but name nobody, so all the words have one speaker."
    if backward := [cue.line for cue in cues if cue.end < cue.start]:
        more = f", and so do {len(backward) - 1:,} more" if len(backward) > 1 else ""
        yield f"The subtitle on line {min(backward)} ends before it starts{more}. Only the start was used."
