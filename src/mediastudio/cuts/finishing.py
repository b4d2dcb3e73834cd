"""An edit as it is to be shown or saved: in its shape, with its captions and at its loudness. It blocks."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.drawing.audiogram import (
    AudiogramLook,
    as_audiogram,
    audiogram_backdrop,
)
from mediastudio.backends.local.drawing.canvas import frame_size
from mediastudio.cuts.assembly import assemble
from mediastudio.cuts.output import VIDEOS, EditOutput
from mediastudio.errors import StudioError
from mediastudio.library.disk import write_whole
from mediastudio.timeline.caption_style import USUAL_STYLE, style_from_json
from mediastudio.timeline.model import Timeline, WaveformOverlay
from mediastudio.transcripts.captions import transcript_captions
from mediastudio.transcripts.cutting import with_edit
from mediastudio.transcripts.edit_clock import EditClock, Span, after_cuts
from mediastudio.transcripts.retiming import with_only
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import translated

_SHORTER_SIDE = 1080  # Pixels. It is the most that a clip in a new shape has, and what an audiogram has.
_LONGEST_TITLE = 200


class FinishedEdit(NamedTuple):
    timeline: Timeline
    transcript: Transcript  # What it says, on its own clock.
    written: Transcript  # The same, or the translation that is wanted for its subtitles.


def finish(
    recording: Path,
    transcript: Transcript,
    files: Mapping[str, Path],
    output: EditOutput,
    backdrops: Path,
) -> FinishedEdit:
    """`files` has the intro and the outro by their ids, and audiograms' pictures are kept in `backdrops`."""
    timeline, clock = assemble(recording, transcript, files, output.within)
    spoken = _part_of(transcript, output.within) if output.within else transcript
    said = after_cuts(spoken, clock)
    if not clock.kept or (spoken.words and not said.words):
        part = "Everything in this clip" if output.within else "Everything"
        raise StudioError("nothing_left", f"{part} is cut, so there is nothing to save. Restore some of it.")
    written = translated(said, output.language) if output.language else said
    if output.captions is not None:
        captions = tuple(transcript_captions(written, output.layout))
        timeline = replace(timeline, captions=captions, caption_style=style_from_json(output.captions))
    if output.format not in VIDEOS and output.is_rendered:
        timeline = replace(timeline, pictures=())
    elif output.shape and timeline.pictures:
        timeline = _reshaped(timeline, recording, output)
    elif output.shape:
        timeline = _audiogram(timeline, recording, clock, output, backdrops)
    timeline = replace(timeline, loudness=output.loudness if timeline.sounds else None)
    return FinishedEdit(timeline, said, written)


def _part_of(transcript: Transcript, span: Span) -> Transcript:
    """A word that only touches the clip's edge is not heard in it, so it gets no caption."""
    start, end = span
    words = enumerate(transcript.words)
    inside = [place for place, word in words if start <= (word.start + word.end) / 2 <= end]
    return with_edit(with_only(transcript, inside, new_time=lambda time: time), chapters=())


def _reshaped(timeline: Timeline, recording: Path, output: EditOutput) -> Timeline:
    """An intro or an outro keeps its bars, since the point to keep in view is the recording's."""
    pictures = tuple(
        replace(clip, fit=output.fit, focus=output.focus) if clip.source == recording else clip
        for clip in timeline.pictures
    )
    size = frame_size(output.shape, f"{min(*timeline.size, _SHORTER_SIDE)}p")
    return replace(timeline, pictures=pictures, size=size)


def _audiogram(
    timeline: Timeline, recording: Path, clock: EditClock, output: EditOutput, backdrops: Path
) -> Timeline:
    style = timeline.caption_style
    look = AudiogramLook(
        size=frame_size(output.shape, f"{_SHORTER_SIDE}p"),
        palette=output.palette,
        font=style.font,
        title=output.title.strip()[:_LONGEST_TITLE],
        cover=None,
    )
    has_captions = bool(timeline.captions)
    key = hashlib.sha256(json.dumps([look, has_captions]).encode()).hexdigest()[:32]
    backdrop = backdrops / f"{key}.png"
    if not backdrop.exists():
        write_whole(backdrop, lambda new: audiogram_backdrop(look, has_captions).save(new, compress_level=1))
    waveform = WaveformOverlay(recording, start=clock.lead, end=clock.body_end, spans=clock.kept)
    audiogram = as_audiogram(timeline, waveform, look, backdrop)
    if style.colour == USUAL_STYLE.colour:
        return audiogram  # The palette's own ink can be read on it, which white cannot on paper.
    return replace(audiogram, caption_style=replace(audiogram.caption_style, colour=style.colour))
