"""Making shots from a script and from files. The film is the same whichever of them comes first."""

import re
import textwrap
from collections import Counter, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from mediastudio.backends.directions import without_directions
from mediastudio.backends.local.speech.sentences import split_sentences
from mediastudio.films.edits import has_picture, with_picture_of, with_shots
from mediastudio.films.film import Film, Music, Shot
from mediastudio.films.timing import has_words
from mediastudio.library.asset import Asset
from mediastudio.timeline.model import Motion
from mediastudio.voices.documents.wrapping import is_unfinished
from mediastudio.voices.script import Delivery, Line, Script
from mediastudio.workflows.templates import unused_name

UNTITLED = "Untitled film"
TITLE_SECONDS = 2  # The least that a title card lasts.

_MOTIONS: tuple[Motion, ...] = ("zoom_in", "pan_right", "zoom_out", "pan_left")
_LONGEST_PARAGRAPH = 280  # Characters. One picture grows dull in the 20 seconds that these take.
_LONGEST_HEADING = 60
_LONGEST_NAME = 40
_LETTERS_READ_A_SECOND = 15
_UPRIGHT_FOCUS = (0.5, 0.3)  # The faces in an upright picture are mostly above its middle.


def opening_words(text: str) -> str:
    """The start of a line, for a name or a title."""
    sentence = next(iter(split_sentences(without_directions(text[:400]))), "")
    if len(sentence) > _LONGEST_NAME:
        sentence = re.split(r"[,;:] |[，、；：]", sentence)[0]
    return next(iter(textwrap.wrap(sentence, _LONGEST_NAME)), "").rstrip(".。")


def title_card(title: str) -> Shot:
    """It lasts long enough to be read."""
    return Shot(title=title, duration=max(TITLE_SECONDS, round(len(title) / _LETTERS_READ_A_SECOND, 1)))


def with_lines(film: Film, lines: Sequence[Line], taken_names: Collection[str] = ()) -> Film:
    """Gives the lines to the shots that have none, in order, and makes a shot of each that is left over.

    A heading above a film's first script becomes its title card. An untitled film is named by its script.
    """
    lines = [line for line in lines if has_words(line.text)]
    if not lines:
        return film
    shots = list(film.shots)
    heading = "" if any(shot.narration or shot.title for shot in shots) else _heading_of(lines)
    if heading:
        if shots and shots[0].motion != "none" and shots[0].transition == "cut":
            shots[0] = replace(shots[0], transition="dissolve")  # As if the title had been there first.
        shots.insert(0, title_card(heading))
        lines = lines[1:]
    script = Script(id="", title="", lines=tuple(lines)).fully_cast()
    waiting = deque(
        Shot(narration=text, voice="" if line.speaker == lines[0].speaker else script.cast[line.speaker])
        for line in lines
        for text in _shot_texts(line.text, is_alone=len(lines) == 1)
    )
    for place, shot in enumerate(shots):
        if waiting and shot.title is None and not (shot.narration.strip() or shot.recording):
            spoken = waiting.popleft()
            voice = spoken.voice or shot.voice
            shots[place] = replace(shot, narration=spoken.narration, voice=voice, duration=None)
    if film.name.startswith(UNTITLED) and (name := heading or opening_words(lines[0].text)):
        film = replace(film, name=unused_name(name, taken_names))
    return with_shots(film, [*shots, *waiting])


def with_files(film: Film, assets: Sequence[Asset], first: int = 0) -> Film:
    """Gives pictures and clips to the shots that have none, in order, and makes shots of the rest.

    Filling begins at the place `first`, and then goes back to the start. The last sound becomes the music.
    """
    shots = list(film.shots)
    places = (place for place, shot in enumerate(shots) if not has_picture(shot))
    vacant = deque(sorted(places, key=lambda place: place < first))
    for asset in assets:
        if asset.kind == "audio":
            film = replace(film, music=Music(asset.id))
        elif asset.kind in ("image", "video"):
            if not vacant:
                vacant.append(len(shots))
                shots.append(Shot())
            place = vacant.popleft()
            shots[place] = with_file(shots[place], asset, earlier=shots[:place])
    return with_shots(film, shots)


def with_file(shot: Shot, asset: Asset, earlier: Sequence[Shot]) -> Shot:
    """A photo in a shot with no motion yet gets one that differs from the last, and dissolves in."""
    is_photo = asset.kind == "image"
    shown = Shot(file=asset.id, animate=shot.animate if is_photo else None)
    if (asset.info.height or 0) > (asset.info.width or 0):
        shown = replace(shown, focus=_UPRIGHT_FOCUS)
    changed = with_picture_of(shot, shown)
    if not is_photo:
        return replace(changed, motion="none")
    if shot.file or shot.motion != "none":
        return changed
    moving = sum(each.motion != "none" for each in earlier)
    # The first shot would dissolve from black, and sites show a film's first frame.
    transition = "dissolve" if earlier and shot.transition == "cut" else shot.transition
    return replace(changed, motion=_MOTIONS[moving % len(_MOTIONS)], transition=transition)


def from_script(film: Film, script: Script, takes: Mapping[int, Asset]) -> Film:
    """A shot for each line. `takes` has, by a line's place, the sound that is to stay its narration."""
    script = script.fully_cast()
    spoken = [(place, line) for place, line in enumerate(script.lines) if has_words(line.text)]
    voices = Counter(script.cast[line.speaker] for _place, line in spoken)
    main_voice = next((voice for voice, _count in voices.most_common(1)), "")
    shots = []
    for place, line in spoken:
        voice = script.cast[line.speaker]
        if place in takes:
            shots.append(Shot(narration=line.text, voice=voice, recording=takes[place].id))
        else:
            shots.append(Shot(narration=line.text, voice="" if voice == main_voice else voice))
    model = script.delivery.hosted_model
    return replace(
        with_shots(film, shots),
        voice=main_voice,
        voice_model="" if model == Delivery().hosted_model else model,
    )


def _heading_of(lines: Sequence[Line]) -> str:
    """A short first line with no full stop is a heading if the other lines end as sentences do."""
    first, *others = (line.text for line in lines)
    is_marked = first.startswith("#")
    stands_out = is_unfinished(first) and not any(map(is_unfinished, others))
    is_heading = others and len(first) <= _LONGEST_HEADING and (is_marked or stands_out)
    return first.lstrip("# ") if is_heading else ""


def _shot_texts(paragraph: str, is_alone: bool) -> list[str]:
    if not is_alone and len(paragraph) <= _LONGEST_PARAGRAPH:
        return [paragraph]
    texts: list[str] = []
    for sentence in split_sentences(paragraph):
        if texts and not (has_words(sentence) and has_words(texts[-1])):  # A direction is no shot.
            texts[-1] += f" {sentence}"
        else:
            texts.append(sentence)
    return texts
