"""A film and its files as a timeline, for the player and the renderer alike. It blocks."""

import functools
import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.alignment.typed_words import typed_captions
from mediastudio.backends.local.drawing.canvas import frame_size
from mediastudio.backends.text_language import guess_language
from mediastudio.errors import StudioError
from mediastudio.films.cards import Cards
from mediastudio.films.film import Film, Shot
from mediastudio.films.layout import logo_area, mark_area, text_area
from mediastudio.films.media import FilmMedia, ShotMedia
from mediastudio.films.timing import check_narration_fits, has_words, shot_seconds
from mediastudio.media.audio import sound_between, sound_shape
from mediastudio.media.containers import FileVersion, version_of
from mediastudio.media.loudness import SILENCE, amplitude, loudness, powers
from mediastudio.media.speech import require_sound
from mediastudio.timeline.mixer import LEVELLED_CEILING
from mediastudio.timeline.model import (
    SOUND_RATE,
    Caption,
    CaptionStyle,
    CaptionWord,
    Overlay,
    PictureClip,
    PictureOverlay,
    Size,
    SoundClip,
    TextOverlay,
    Timeline,
)
from mediastudio.timeline.sources import describe, whole_sound

MUSIC_BELOW_SPEECH = 6  # Decibels, where nobody speaks.
DUCKING = 12  # Decibels.
_MUSIC_FADE = 2  # Seconds, at the end.
_EDGE_FADE = 0.01  # A cut in a sound would click without it.
_PAN_REACH = 0.25  # Crossing the whole of a wide photo in an upright frame would race past its subject.
_MEASURED_SECONDS = 90
_MOST_GAIN = 30  # Decibels. More would only raise the noise of a recording that is all but silent.
_REMEMBERED = 4096
_TEXT_SIZE = 0.085  # Larger than the captions, so that the two are not taken for one another.
_MARK_SIZE = 0.04
_MARK_COLOUR = "#f2bd5b"


class Span(NamedTuple):
    start: float
    end: float


class AssembledFilm(NamedTuple):
    timeline: Timeline  # It has captions only if the film has them burned in.
    spans: tuple[Span, ...]  # One for each shot.
    problems: dict[int, StudioError]  # By a shot's place. Such a shot is a card that says so.


class _AssembledShot(NamedTuple):
    picture: PictureClip
    sounds: list[SoundClip]  # Their times are counted from the shot's start.
    captions: list[Caption]


class ShotMemory:
    """The shots as they were last assembled. An edit then costs only the shots that it touches."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, _AssembledShot, object]] = {}  # By a shot's id.

    def get(self, shot_id: str, made_from: object, build: Callable[[], _AssembledShot]) -> _AssembledShot:
        if kept := self._kept.get(shot_id):
            was_made_from, shot, versions = kept
            with suppress(OSError):  # One of its files has gone.
                if was_made_from == made_from and versions == _versions_of(shot):
                    return shot
        shot = build()
        self._kept[shot_id] = made_from, shot, _versions_of(shot)
        return shot


def _versions_of(shot: _AssembledShot) -> list[FileVersion]:
    return [version_of(path) for path in {shot.picture.source, *(clip.source for clip in shot.sounds)}]


def assemble(
    film: Film,
    media: FilmMedia[Path],
    cards: Cards,
    with_captions: bool = False,
    memory: ShotMemory | None = None,
) -> AssembledFilm:
    """`with_captions` times them even if they are not to be burned in, as subtitles need."""
    memory = memory or ShotMemory()
    film = replace(film, palette=media.palette or film.palette)
    settings = replace(film, shots=(), name="", music=None, logo=None)
    size = frame_size(film.aspect_ratio, film.resolution)
    fps = float(Timeline(fps=film.fps).frame_rate)
    said = " ".join(shot.narration for shot in film.shots)[:2000]
    language = guess_language(said) if film.captions or with_captions else None
    shots = []
    problems = {}
    for place, (shot, files) in enumerate(zip(film.shots, media.shots, strict=True)):
        build = functools.partial(_assembled, film, shot, files, cards, fps, language)
        try:
            shots.append(memory.get(shot.id, (shot, files, language, settings), build))
        except StudioError as error:
            problems[place] = error
            card = cards.stand_in(film, shot, heading="Cannot be shown")
            shots.append(_AssembledShot(PictureClip(card, shot_seconds(shot, None, None, fps)), [], []))
    edges = list(itertools.accumulate((shot.picture.duration for shot in shots), initial=0.0))
    spans = tuple(itertools.starmap(Span, itertools.pairwise(edges)))
    sounds = [
        replace(clip, at=clip.at + at) for shot, at in zip(shots, edges, strict=False) for clip in shot.sounds
    ]
    captions = [_moved(each, at) for shot, at in zip(shots, edges, strict=False) for each in shot.captions]
    if film.music and media.music and shots:
        sounds.append(_music(film, media.music, edges[-1], has_speech=any(clip.is_speech for clip in sounds)))
    overlays = [
        overlay
        for shot, files, span in zip(film.shots, media.shots, spans, strict=True)
        for overlay in _words_over(film, shot, files, span, size)
    ]
    if film.logo and media.logo:
        area = logo_area(film.logo, describe(media.logo).size, size)
        # It lies lowest, so that however large it is, it hides no words.
        overlays.insert(0, PictureOverlay(media.logo, area=area, opacity=film.logo.opacity))
    timeline = Timeline(
        pictures=tuple(shot.picture for shot in shots),
        sounds=tuple(sounds),
        overlays=tuple(overlays),
        captions=tuple(captions),
        caption_style=film.captions or CaptionStyle(),
        size=size,
        fps=film.fps,
        ceiling=LEVELLED_CEILING,
    )
    return AssembledFilm(timeline, spans, problems)


def _assembled(
    film: Film, shot: Shot, files: ShotMedia[Path], cards: Cards, fps: float, language: str | None
) -> _AssembledShot:
    source = describe(files.picture) if files.picture else None
    clip_seconds = source.duration if source and source.kind == "video" else None
    sounds = []
    captions = []
    if files.speech:
        require_sound(files.speech)
        speech = replace(
            whole_sound(files.speech), is_speech=True, gain=_gain_to(film.loudness, files.speech)
        )
        if (
            "voice" in files.stand_ins and shot.duration
        ):  # The real voice may well be quicker than its stand-in.
            speech = replace(speech, duration=min(speech.duration, shot.duration))
        check_narration_fits(shot, speech.duration)
        sounds.append(speech)
        if language is not None and has_words(shot.narration):
            captions = list(_captions(version_of(files.speech), shot.narration, language))
    duration = files.seconds or shot_seconds(shot, sounds[0].duration if sounds else None, clip_seconds, fps)
    picture = PictureClip(
        files.picture or _card(film, shot, cards),
        duration=duration,
        start=shot.start if clip_seconds else 0,
        end=shot.end or math.inf,
        fit=shot.fit,
        focus=shot.focus,
        motion=shot.motion,
        pan_reach=_PAN_REACH,
        transition=shot.transition,
        transition_seconds=shot.transition_seconds,
    )
    if files.picture and clip_seconds and shot.volume and sound_shape(files.picture):
        own_sound = SoundClip(
            files.picture,
            at=0,
            start=shot.start,
            duration=min(duration, min(shot.end or clip_seconds, clip_seconds) - shot.start),
            gain=shot.volume,
            fade_in=_EDGE_FADE,
            fade_out=_EDGE_FADE,
            is_speech=shot.has_speech and not files.speech,
            duck_decibels=DUCKING if files.speech else 0,
        )
        sounds.append(own_sound)
    return _AssembledShot(picture, sounds, [each for each in captions if each.start < duration])


def _card(film: Film, shot: Shot, cards: Cards) -> Path:
    if shot.title is not None:
        return cards.title(film, shot)
    if not shot.model:
        return cards.stand_in(film, shot, heading="Missing file" if shot.file else "No picture yet")
    prompt = shot.input.get("prompt") or shot.input.get("text")
    return cards.stand_in(film, shot, words=prompt if isinstance(prompt, str) else "")


def _music(film: Film, path: Path, duration: float, has_speech: bool) -> SoundClip:
    assert film.music is not None
    require_sound(path)
    start = film.music.start if film.music.start < describe(path).duration else 0
    level = film.loudness - (MUSIC_BELOW_SPEECH if has_speech else 0)
    return SoundClip(
        path,
        at=0,
        duration=duration,
        start=whole_sound(path).start + start,
        gain=_gain_to(level, path, start) * film.music.volume,
        fade_in=_EDGE_FADE,
        fade_out=min(_MUSIC_FADE, duration / 3),
        loops=True,
        duck_decibels=DUCKING,
    )


def _words_over(film: Film, shot: Shot, files: ShotMedia[Path], span: Span, size: Size) -> list[Overlay]:
    overlays: list[Overlay] = []
    if shot.text.strip():
        overlays.append(
            TextOverlay(
                shot.text, span.start, span.end, area=text_area(film), size=_TEXT_SIZE, font=film.font
            )
        )
    if files.stand_ins:
        mark = f"Stand-in {' and '.join(files.stand_ins)}"
        overlays.append(
            TextOverlay(
                mark, span.start, span.end, area=mark_area(film, size), size=_MARK_SIZE, colour=_MARK_COLOUR
            )
        )
    return overlays


def _gain_to(target: float, path: Path, start: float = 0) -> float:
    measured = _loudness(version_of(path), start)
    return amplitude(min(target - measured, _MOST_GAIN)) if measured > SILENCE else 1


@functools.lru_cache(_REMEMBERED)
def _loudness(file: FileVersion, start: float) -> float:
    blocks = sound_between(file.path, SOUND_RATE, 2, start, start + _MEASURED_SECONDS, block=5 * SOUND_RATE)
    return loudness(powers(block, SOUND_RATE) for block in blocks)


@functools.lru_cache(_REMEMBERED)
def _captions(file: FileVersion, text: str, language: str) -> tuple[Caption, ...]:
    return tuple(typed_captions(file.path, text, language))


def _moved(caption: Caption, by: float) -> Caption:
    words = tuple(CaptionWord(word.start + by, word.end + by, word.text) for word in caption.words)
    return Caption(caption.start + by, caption.end + by, caption.text, words)
