"""Timed words as the captions of a timeline."""

from collections.abc import Sequence

from mediastudio.timeline.model import Caption, CaptionWord
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cues import USUAL_LAYOUT, Cue, Layout, cues_of
from mediastudio.transcripts.transcript import Transcript, Word


def transcript_captions(transcript: Transcript, layout: Layout = USUAL_LAYOUT) -> list[Caption]:
    return [_caption(cue) for cue in cue_list(transcript, layout)]


def captions_of(
    words: Sequence[Word], layout: Layout = USUAL_LAYOUT, speakers: Sequence[str] = ()
) -> list[Caption]:
    """They are cut and timed as subtitles are, and carry the time of each word."""
    return [_caption(cue) for cue in cues_of(words, layout, speakers)]


def _caption(cue: Cue) -> Caption:
    words = (CaptionWord(round(word.start, 3), round(word.end, 3), word.text) for word in cue.words)
    return Caption(cue.start, cue.end, cue.text, tuple(words))
