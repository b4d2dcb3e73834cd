"""A question about a picture, a video or a recording, put to a vision-language model."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from mediastudio.backends.local.torch_extra import is_installed, kept_loaded
from mediastudio.backends.local.vision.files import find_model
from mediastudio.backends.local.vision.passages import Passage, most_relevant, passages_of
from mediastudio.backends.local.vision.pictures import frames_of, picture_of
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.containers import true_length
from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from mediastudio.backends.local.vision.network import VisionModel

_HEADING_TOKENS = 32
_FROM_EXCERPTS = "(The transcript is too long to be read whole, so this answer comes from excerpts.)"


class _Limits(NamedTuple):
    """How much the model is shown. These are set by the time that it takes, and not by its context."""

    frames: int
    transcript_tokens: int


_ON_CPU = _Limits(frames=8, transcript_tokens=3000)
_ON_GPU = _Limits(frames=24, transcript_tokens=12_000)


class ModelAnswer(NamedTuple):
    text: str
    truncated: bool
    analyzed_seconds: float | None  # None for a picture.
    model: str  # The one that answered, or empty if none had to.


def answer(
    question: str,
    path: Path,
    kind: str,
    transcript: Transcript | None,
    start: float,
    end: float | None,
    model: str,
    report: Report,
) -> ModelAnswer:
    """`kind` is image, video or audio. `model` is a hub name or a folder, or empty for the default."""
    if not (question := question.strip()):
        raise StudioError("invalid_input", "The question is empty.")
    if kind not in ("image", "video", "audio"):
        raise StudioError("invalid_input", "Questions can be about a picture, a video or a recording.")
    if kind == "image":
        prompt: list[str | Image.Image] = [picture_of(path), question]
        network = _network(model, report)
        _room_after(network, prompt)
        report(Progress("Looking"))
        text, truncated = network.reply(prompt, report)
        return ModelAnswer(text=text, truncated=truncated, analyzed_seconds=None, model=network.name)
    passages = _passages_between(transcript or Transcript(), start, math.inf if end is None else end)
    start, end = _window(path, kind, transcript, start, end)
    if kind == "audio" and not passages:
        return ModelAnswer(
            text="No speech was found there, so there is nothing to answer from.",
            truncated=False,
            analyzed_seconds=end - start,
            model="",
        )
    network = _network(model, report)
    limits = _ON_GPU if network.has_gpu else _ON_CPU
    shown = _frames(path, start, end, limits.frames, report) if kind == "video" else []
    room = min(_room_after(network, [*shown, question]), limits.transcript_tokens)
    read = most_relevant(passages, question, room - _HEADING_TOKENS, network.count_tokens)
    is_partial = len(read) < len(passages)
    report(Progress("Looking" if shown else "Reading"))
    text, truncated = network.reply([*shown, _quoted(read, is_partial), f"Question: {question}"], report)
    return ModelAnswer(
        text=f"{text}\n\n{_FROM_EXCERPTS}" if is_partial else text,
        truncated=truncated,
        analyzed_seconds=end - start,
        model=network.name,
    )


def _network(setting: str, report: Report) -> VisionModel:
    if not is_installed():
        raise StudioError("not_installed", "Answering on this computer needs Media Studio's torch extra.")
    return kept_loaded(("vision", setting.strip()), lambda: _load(setting.strip(), report))


def _load(setting: str, report: Report) -> VisionModel:
    name, folder = find_model(setting, report)
    report(Progress(f"Loading {name}"))
    from mediastudio.backends.local.vision.network import VisionModel

    return VisionModel(name, folder)


def _window(
    path: Path, kind: str, transcript: Transcript | None, start: float, end: float | None
) -> tuple[float, float]:
    """An end past the file's own is brought back to it."""
    length = (kind == "audio" and transcript and transcript.duration) or true_length(path) or 0
    if not 0 <= start < (math.inf if end is None else end):
        raise StudioError(
            "invalid_input", "The time window must start at 0 or later, and end after it starts."
        )
    if start and start >= length:
        message = f"The time window starts at {start:g} s, and the {kind} is only {length:.1f} s long."
        raise StudioError("invalid_input", message)
    return start, length if end is None else min(end, length)


def _passages_between(transcript: Transcript, start: float, end: float) -> list[Passage]:
    return passages_of([word for word in transcript.words if start <= word.start < end], transcript.speakers)


def _frames(path: Path, start: float, end: float, most: int, report: Report) -> list[str | Image.Image]:
    report(Progress("Reading the video"))
    shown: list[str | Image.Image] = ["These are frames from a video."]
    for seconds, frame in frames_of(path, start, end, most):
        shown += [f"\nFrame at {clock(seconds)}:", frame]
    return [*shown, "\n\n"]


def _room_after(network: VisionModel, prompt: Sequence[str | Image.Image]) -> int:
    if (room := network.room_after(prompt)) < _HEADING_TOKENS:
        raise StudioError("invalid_input", f"The question is too long for {network.name}.")
    return room


def _quoted(passages: Sequence[Passage], is_partial: bool) -> str:
    if not passages:
        return ""
    heading = "Excerpts from the transcript" if is_partial else "Transcript"
    return f"{heading}, with times that you can cite:\n{''.join(passage.line for passage in passages)}\n"
