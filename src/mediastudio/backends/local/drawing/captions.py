"""Captions for the video models: their style, and their times from subtitle text or from the sound."""

import re
from dataclasses import replace
from pathlib import Path

from mediastudio.backends.local.alignment.typed_words import typed_captions, with_word_times
from mediastudio.backends.local.extending import Values
from mediastudio.timeline.caption_style import SAVED_LOOK, saved_style
from mediastudio.timeline.model import Caption, CaptionLook, CaptionStyle
from mediastudio.transcripts.subtitle_reader import read_cues

_CUE_TIMES = re.compile(r"\d:\d\d[.,]\d+\s*-->\s*\d")


def chosen_style(values: Values, usual_look: CaptionLook) -> CaptionStyle:
    """The saved style, in the look that a model's input asks for. `usual_look` holds if neither has one."""
    style = saved_style(values["saved_caption_style"], CaptionStyle(look=usual_look))
    return style if values["caption_style"] == SAVED_LOOK else replace(style, look=values["caption_style"])


def read_captions(text: str, sound: Path, style: CaptionStyle) -> list[Caption]:
    """SRT and WebVTT keep their times. Plain text is timed against `sound`."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    if not text.strip():
        return []
    if not _CUE_TIMES.search(text):
        return typed_captions(sound, text)
    captions = [
        Caption(cue.start, cue.end, "\n".join(row.text for row in cue.rows)) for cue in read_cues(text)
    ]
    return with_word_times(sound, captions) if style.look == "highlight" else captions
