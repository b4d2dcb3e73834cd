"""Subtitles for a mixdown. A line's own times are exact, and a long line is cut by its words' times."""

import itertools
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mediastudio.backends.directions import without_directions
from mediastudio.backends.local.alignment.typed_words import align_text
from mediastudio.backends.text_language import guess_language
from mediastudio.transcripts.breaks import SENTENCE, break_cost
from mediastudio.transcripts.cues import Cue, Layout, cues_of
from mediastudio.transcripts.splitting import one_line
from mediastudio.transcripts.subtitle_writer import subtitle_file
from mediastudio.transcripts.transcript import Word, text_of
from mediastudio.voices.mixdown import Mixdown, MixLine

ROW = 42  # Characters, and a subtitle has two rows.

_LAYOUT = Layout(line_length=ROW - 3)  # This leaves room for a speaker's name.


class Subtitle(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


def subtitles_of(mixdown: Mixdown) -> Iterator[Subtitle]:
    said_by: dict[str, list[str]] = defaultdict(list)
    for line in mixdown.lines:
        said_by[line.speaker].append(without_directions(line.text))
    languages = {speaker: guess_language(" ".join(texts)) for speaker, texts in said_by.items()}
    for line, clip in zip(mixdown.lines, mixdown.clips, strict=True):
        for start, end, text in _parts_of(line, clip.duration, languages[line.speaker]):
            yield Subtitle(clip.at + start, clip.at + end, line.speaker, text)


def subtitle_text(subtitles: list[Subtitle], format: str, names_speakers: bool = True) -> str:
    """`srt` or `vtt`. Where there are several speakers, each is named as they begin, if wanted."""
    names = list(dict.fromkeys(each.speaker for each in subtitles))
    voices = names if names_speakers and len(names) > 1 else []
    cues = []
    last = ""
    for start, end, speaker, text in subtitles:
        named = f"{speaker}: {text}" if format == "srt" and voices and speaker != last else text
        cues.append(Cue(start, end, _rows(named), names.index(speaker)))
        last = speaker
    return subtitle_file(cues, format, voices)


def _parts_of(line: MixLine, duration: float, language: str) -> list[tuple[float, float, str]]:
    """Each has a start and an end in the line's take, and its text."""
    text = one_line(without_directions(line.text))
    if len(text) <= _LAYOUT.wide_line_length:  # It cannot need a cut, so its take need not be read.
        return [(0, duration, text)] if text else []
    words = align_text(line.path, line.text, language, line.respelled).words
    cues = [cue for sentence in _sentences(words) for cue in cues_of(sentence, _LAYOUT)]
    cuts = [0, *(min(cue.start, duration) for cue in cues[1:]), duration]
    return [(cuts[place], cuts[place + 1], text_of(cue.words)) for place, cue in enumerate(cues)]


def _sentences(words: list[Word]) -> list[list[Word]]:
    starts = [
        place
        for place, (before, word) in enumerate(itertools.pairwise(words), 1)
        if break_cost(before.text, word.text, word.is_joined) == SENTENCE
    ]
    return [words[first:stop] for first, stop in itertools.pairwise([0, *starts, len(words)])]


def _rows(text: str) -> tuple[str, ...]:
    """A subtitle's text in at most two rows of about the same length."""
    width = ROW if len(text) <= ROW else len(text) // 2 + 1
    while (
        len(rows := textwrap.wrap(text, width, break_long_words=" " not in text, break_on_hyphens=False)) > 2
    ):
        width += 1
    return tuple(rows)
