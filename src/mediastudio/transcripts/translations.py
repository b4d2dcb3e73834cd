"""A transcript's translations. Each is a transcript itself, so it is listed, edited and exported alike.

To change one: `with_translation(transcript, retimed(translation_of(transcript, "fr"), cue, 1.0, 2.5))`.
"""

import bisect
import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_editing import typed_lines
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_places import NOWHERE, PlacedCue, with_placed_cues
from mediastudio.transcripts.cue_text import unbroken, with_openers, without_openers
from mediastudio.transcripts.cues import USUAL_LAYOUT, Cue, Layout, wrapped
from mediastudio.transcripts.edit import NO_EDIT
from mediastudio.transcripts.set_cue import SetCue
from mediastudio.transcripts.splitting import spread, words_in
from mediastudio.transcripts.transcript import ESTIMATED_TIMES, Transcript, Word

MOST_TRANSLATIONS = 30

_LANGUAGE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")


class TimedText(NamedTuple):
    start: float
    end: float
    text: str


def language_tag(text: str) -> str:
    """A language as it is usually written, such as `fr`, `pt-BR` or `zh-Hant`."""
    if not (found := _LANGUAGE.fullmatch(text.strip().lower().replace("_", "-"))):
        message = f"“{text[:40]}” is not a language code. Give one such as fr, pt-BR or zh-Hant."
        raise StudioError("invalid_input", message)
    language, script, region = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def translation_languages(transcript: Transcript) -> list[str]:
    return [each.language for each in transcript.translations]


def translation_of(transcript: Transcript, language: str) -> Transcript:
    """The translation as it is stored, to list or to change its cues."""
    language = language_tag(language)
    for translation in transcript.translations:
        if translation.language == language:
            return translation
    others = ", ".join(translation_languages(transcript)) or "none"
    raise StudioError(
        "translation_not_found", f"This transcript has no translation into {language}. It has: {others}."
    )


def translated(transcript: Transcript, language: str) -> Transcript:
    """The translation for an export, with the speakers and chapters that the original has now."""
    translation = translation_of(transcript, language)
    words = list(translation.words)
    for cue in cue_list(translation):
        speaker = _speaker_at(transcript.words, (cue.start + cue.end) / 2)
        for place in cue.places:
            words[place] = words[place]._replace(speaker=speaker)
    return dataclasses.replace(
        translation,
        words=tuple(words),
        speakers=transcript.speakers,
        duration=transcript.duration,
        edit=dataclasses.replace(NO_EDIT, chapters=transcript.edit.chapters),
    )


def with_translation(transcript: Transcript, translation: Transcript) -> Transcript:
    """Adds a translation, or puts it for the one in its `language`. One with no words removes that."""
    language = language_tag(translation.language)
    others = [each for each in transcript.translations if each.language != language]
    if not translation.words:
        return dataclasses.replace(transcript, translations=tuple(others))
    if len(others) >= MOST_TRANSLATIONS:
        raise StudioError("too_large", f"A transcript can have at most {MOST_TRANSLATIONS} translations.")
    new = Transcript(
        words=translation.words,
        language=language,
        duration=transcript.duration,
        notes=tuple(note for note in translation.notes if note == ESTIMATED_TIMES),
        set_cues=translation.set_cues,
    )
    ordered = sorted([*others, new], key=lambda each: each.language)
    return dataclasses.replace(transcript, translations=tuple(ordered))


def without_translation(transcript: Transcript, language: str) -> Transcript:
    gone = translation_of(transcript, language)
    others = tuple(each for each in transcript.translations if each is not gone)
    return dataclasses.replace(transcript, translations=others)


def translation_from(language: str, cues: Sequence[TimedText], layout: Layout = USUAL_LAYOUT) -> Transcript:
    """A translation with these cues. Text that has no line breaks of its own is broken as the layout says."""
    typed = (_typed_cue(cue, layout) for cue in cues)
    return _of_cues(language, [cue for cue in typed if cue.words])


def with_translated_cues(transcript: Transcript, language: str, cues: Sequence[TimedText]) -> Transcript:
    """Adds cues to a translation, or begins one. They replace those whose middles lie in their time."""
    new = translation_from(language, cues)
    if new.language not in translation_languages(transcript):
        return with_translation(transcript, new)
    old = translation_of(transcript, language)
    spans = sorted((cue.start, cue.end) for cue in cues)
    latest_ends = list(itertools.accumulate((end for _, end in spans), max))

    def is_replaced(cue: Cue) -> bool:
        middle = (cue.start + cue.end) / 2
        begun = bisect.bisect_right(spans, middle, key=lambda span: span[0])
        return begun > 0 and latest_ends[begun - 1] > middle

    staying = [cue for cue in cue_list(old) if not is_replaced(cue)]
    return with_translation(transcript, _of_cues(language, [*staying, *cue_list(new)]))


def beside(cues: Sequence[Cue], translated_cues: Sequence[Cue]) -> list[list[Cue]]:
    """For each cue, the translated cues to show beside it. Each goes with the cue that it overlaps most."""
    rows: list[list[Cue]] = [[] for _ in cues]
    for other in translated_cues if cues else ():
        first = max(0, bisect.bisect_left(cues, other.start, key=lambda cue: cue.start) - 1)
        stop = min(len(cues), bisect.bisect_left(cues, other.end, key=lambda cue: cue.start) + 1)
        shared = {
            n: min(cues[n].end, other.end) - max(cues[n].start, other.start) for n in range(first, stop)
        }
        rows[max(shared, key=shared.__getitem__)].append(other)
    return rows


def _typed_cue(timed: TimedText, layout: Layout) -> Cue:
    typed = typed_lines(timed.text)
    words = words_in(unbroken(typed.text))
    if words and "\n" not in typed.text and not typed.dashes:
        typed = typed._replace(text="\n".join(wrapped(words, layout)))
    lines, _ = with_openers(typed, typed.dashes)
    return Cue(round(timed.start, 3), round(timed.end, 3), lines, 0, tuple(words), openers=typed.dashes)


def _of_cues(language: str, cues: Sequence[Cue]) -> Transcript:
    """A translation that has these cues and no others."""
    words: list[Word] = []
    placed = []
    ordered = sorted(cues, key=lambda cue: cue.start)
    for cue, following in itertools.zip_longest(ordered, ordered[1:]):
        said = spread(cue.words, cue.start, min(cue.end, following.start) if following else cue.end)
        bare = without_openers(cue.lines, cue.italics, cue.openers)
        places = range(len(words), len(words) + len(said))
        placed.append(PlacedCue(SetCue(NOWHERE, NOWHERE, cue.start, cue.end, *bare), places))
        words += (word._replace(start=round(word.start, 3), end=round(word.end, 3)) for word in said)
    translation = Transcript(tuple(words), language=language_tag(language), notes=(ESTIMATED_TIMES,))
    return with_placed_cues(translation, placed)


def _speaker_at(words: Sequence[Word], seconds: float) -> int:
    place = bisect.bisect_right(words, seconds, key=lambda word: word.start)
    return words[max(0, place - 1)].speaker if words else 0
