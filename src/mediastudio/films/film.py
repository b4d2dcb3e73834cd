"""A film as plain data. A file is named by an asset's id, a link, or a path from the film's folder."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from mediastudio.timeline.model import CaptionStyle, Fit, Motion, Transition, Typeface

MOST_SHOTS = 1000
LONGEST_SHOT = 3600  # Seconds.
FILM_MODEL = "local/film"  # What a rendered film has as its model.

Corner = Literal["top_left", "top_right", "bottom_left", "bottom_right"]


def new_shot_id() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True)
class Animation:
    """A second model, which is given the shot's picture to set in motion."""

    model: str
    input: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Shot:
    """It has one of `title`, `file` and `model`. While it is being written it may have none."""

    title: str | None = None
    subtitle: str = ""
    file: str | None = None
    model: str | None = None
    input: dict[str, Any] = field(default_factory=dict, hash=False)
    animate: Animation | None = None
    narration: str = ""
    voice: str = ""  # In place of the film's.
    recording: str | None = None  # The narration as a file. `narration` then only gives its captions.
    duration: float | None = None
    start: float = 0  # With `end`, the part of a clip.
    end: float | None = None
    motion: Motion = "none"
    focus: tuple[float, float] = (0.5, 0.5)
    fit: Fit = "fill"
    transition: Transition = "cut"
    transition_seconds: float = 0.5
    text: str = ""
    volume: float = 1  # A factor on a clip's own sound.
    has_speech: bool = False  # A clip's own sound is speech, so the music drops under it.
    # It stays the same when the shot is edited or moved. It is no part of what the shot is.
    id: str = field(default_factory=new_shot_id, compare=False)


@dataclass(frozen=True)
class Music:
    file: str
    volume: float = 1  # A factor on the level that suits the narration.
    start: float = 0


@dataclass(frozen=True)
class Logo:
    file: str
    position: Corner = "top_right"
    size: float = 0.16  # A share of the frame's shorter side.
    opacity: float = 1


@dataclass(frozen=True)
class Film:
    name: str = "Film"
    shots: tuple[Shot, ...] = ()
    aspect_ratio: str = "16:9"
    resolution: str = "1080p"
    fps: float = 30
    voice: str = ""  # Empty for the usual local one.
    voice_model: str = ""  # The model for hosted voices. Empty for the usual one.
    music: Music | None = None
    captions: CaptionStyle | None = None  # With none, no captions are burned in.
    logo: Logo | None = None
    look: str = ""  # Words that follow the prompt of every generated shot.
    references: tuple[str, ...] = ()  # Pictures for every shot whose model takes references.
    palette: str = "dusk"  # Of its title cards: a built-in or a saved palette's name, or colour codes.
    font: Typeface = "sans"  # Of its titles, and of text over shots.
    loudness: float = -16  # LUFS.
    id: str = ""  # It is empty until the film is stored.
    folder: Path | None = None  # Where its paths start.


@dataclass(frozen=True)
class FilmScope:
    """What a run is to make. The default is all that the finished film needs."""

    shots: tuple[int, ...] | None = None  # By their numbers, from 1.
    # These get new takes, although they are made. A new picture is animated anew too.
    fresh: tuple[Literal["picture", "animation", "speech"], ...] = ()
    is_draft: bool = False  # Only what is free is made, and stand-ins replace the rest.
    only_timing: bool = False  # Only what decides the shots' times, which is all that subtitles need.
