"""All the cues of a transcript: those that are set, and the rest cut around them."""

import bisect
import functools
import itertools
from collections.abc import Iterator, Sequence

from mediastudio.transcripts.cue_places import placed_cues
from mediastudio.transcripts.cue_text import CueText, letter_count, reflowed, with_openers
from mediastudio.transcripts.cues import (
    NO_MARKUP,
    REMEMBERED_CUES,
    USUAL_LAYOUT,
    Cue,
    CueCutting,
    Layout,
    Markup,
    scheduled,
)
from mediastudio.transcripts.set_cue import SetCue
from mediastudio.transcripts.splitting import one_line
from mediastudio.transcripts.transcript import Transcript, Word, text_of


def cue_list(transcript: Transcript, layout: Layout = USUAL_LAYOUT, markup: Markup = NO_MARKUP) -> list[Cue]:
    """In the order of their starts. Only a set cue can overlap another, and it ignores the layout's limits.

    What was worked out is remembered, so after a change only the cues around it are cut again.
    """
    words = transcript.words
    names = transcript.speaker_names if layout.names_speakers and len(transcript.turns) > 1 else ()
    cutting = CueCutting(words, layout, names, markup)
    cues: list[Cue] = []
    done = 0
    shown_until = 0.0
    for cue, places in placed_cues(transcript):
        if done < places.start:
            cues += scheduled(cutting.cues(done, places.start), layout, after=shown_until, before=cue.start)
        speaker_before = words[places.start - 1].speaker if places.start else None
        shown = _shown(cue, words[places.start : places.stop], names, speaker_before)
        if shown.text:
            cues.append(shown._replace(places=places))
        done = places.stop
        shown_until = cue.end
    cues += scheduled(cutting.cues(done, len(words)), layout, after=shown_until)
    if cues and not cues[-1].is_set and cues[-1].start + 0.001 < transcript.duration < cues[-1].end:
        cues[-1] = cues[-1]._replace(end=round(transcript.duration, 3))
    return sorted(cues, key=lambda cue: cue.start)


def line_speakers(lines: Sequence[str], words: Sequence[Word]) -> Iterator[int]:
    """Who says the first word of each line. The lines hold these words and nothing else."""
    ends = list(itertools.accumulate(letter_count(word.text) for word in words))
    for offset in itertools.accumulate(map(letter_count, lines[:-1]), initial=0):
        yield words[min(bisect.bisect_right(ends, offset), len(words) - 1)].speaker


@functools.lru_cache(maxsize=REMEMBERED_CUES)
def _shown(cue: SetCue, words: tuple[Word, ...], names: tuple[str, ...], speaker_before: int | None) -> Cue:
    bare = reflowed(CueText(cue.text, cue.italics, cue.dashes), one_line(text_of(words)))
    openers = bare.dashes
    if names:
        speakers = [speaker_before, *line_speakers(bare.text.split("\n"), words)]
        labels = (
            "" if own == above else f"{names[own or 0]}: " for above, own in itertools.pairwise(speakers)
        )
        openers = tuple(map("".join, itertools.zip_longest(openers, labels, fillvalue="")))
    lines, italics = with_openers(bare, openers)
    return Cue(
        start=cue.start,
        end=cue.end,
        lines=lines,
        speaker=words[0].speaker,
        words=words,
        italics=italics,
        openers=openers,
        is_set=True,
    )
