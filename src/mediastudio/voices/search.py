"""Which voices a search finds, and which it shows first."""

import functools
import re
import unicodedata
from collections.abc import Container, Sequence
from typing import NamedTuple

from mediastudio.backends.local.speech.inputs import SUGGESTED_VOICES
from mediastudio.backends.models import SPEAKER_MARK, Model, Voice, gender_tags
from mediastudio.voices.traits import (
    ACCENT_WORDS,
    accent_called,
    accents_of,
    gender_called,
    gender_of,
    language_called,
    speaks,
)

_WORD = re.compile(r"\d+|[^\W\d_]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1100-\u11ff\u3040-\u9fff]")  # Thai, Lao, Korean, Japanese, Chinese.
_FILLERS = ("voice", "voices", "accent", "with", "a", "an")  # As in “a male voice with a British accent”.
_ACCENT_PHRASE = re.compile(rf"\b({'|'.join(words for words in ACCENT_WORDS if ' ' in words)})\b")


class VoiceQuery(NamedTuple):
    text: str = ""
    language: str = ""  # A code such as `en` or `en-GB`, or a name such as English.
    licensed_only: bool = False
    accent: str = ""  # A name such as British, or a region such as GB.
    gender: str = ""

    def fits(self, voice: Voice) -> bool:
        return self.passes_filters(voice) and all(_answers(voice, term) for term in _terms_in(self.text))

    def passes_filters(self, voice: Voice) -> bool:
        """Whether it fits, leaving the words aside."""
        speaks_any = voice.is_own and not voice.languages  # A clip lends its sound to every language.
        return (
            (not self.language or speaks_any or speaks(voice, self.language))
            and (not self.accent or _has_accent(voice, self.accent))
            and (not self.gender or gender_of(voice) == gender_called(self.gender))
            and (voice.licensed or not self.licensed_only)
        )

    @property
    def asks_for_traits(self) -> bool:
        """Whether it asks for more than the hosted service searches, which is names and one language."""
        return bool(self.accent or self.gender) or any(map(_is_trait, _terms_in(self.text)))

    def without_traits(self) -> "VoiceQuery":
        """The part of it that the hosted service can search for."""
        terms = _terms_in(self.text)
        named = next(filter(None, map(language_called, terms)), "")
        text = " ".join(term for term in terms if not _is_trait(term))
        return VoiceQuery(text, self.language or named, self.licensed_only)


def matching(voices: Sequence[Voice], query: VoiceQuery, opened: Container[str] = ()) -> list[Voice]:
    """The voices that fit, in their order.

    A voice with several speakers is one result, followed by its speakers if its id is in `opened`. If only
    some of its speakers fit, they stand in its place.
    """
    marked = {voice.id: voice for voice in voices if voice.speaker}
    found: dict[str, Voice] = {}
    for voice in voices:
        labels: Sequence[str]
        if not query.fits(voice):
            labels = _fitting_speakers(voice, query)
        else:
            found.setdefault(voice.id, voice)
            labels = voice.speakers if voice.id in opened else ()
        for speaker in map(voice.with_speaker, labels):
            found.setdefault(speaker.id, marked.get(speaker.id, speaker))
    return list(found.values())


def suits(voice: Voice, model: Model | None) -> bool:
    """Whether the model can speak in the voice. With no model, any voice will do."""
    return model is None or voice.model_id == (model.id if model.is_local else None)


def comes_first(voice: Voice) -> bool:
    """Whether a voice is listed ahead of the hosted library, so that the list opens on free voices."""
    is_here = bool(voice.model_id) and not voice.to_download
    return voice.starred or voice.is_own or is_here or voice.id in SUGGESTED_VOICES


def in_order_of(shown: Sequence[Voice], voices: Sequence[Voice]) -> list[Voice]:
    """`voices`, with those that are already `shown` left in the order that they have there."""
    places = {voice.id: place for place, voice in enumerate(shown)}
    staying = iter(sorted((v for v in voices if v.id in places), key=lambda voice: places[voice.id]))
    return [next(staying) if voice.id in places else voice for voice in voices]


def _fitting_speakers(voice: Voice, query: VoiceQuery) -> list[str]:
    """It reads only the labels, since making a `Voice` of thousands of speakers would slow typing."""
    if not voice.speakers or not query._replace(gender="").passes_filters(voice):
        return []
    labels = list(voice.speakers)
    for term in _terms_in(query.text):
        if not _is_trait(term) and not _answers(voice, term):
            whole, _, start = term.rpartition(SPEAKER_MARK)  # The term may be a speaker's whole id.
            if whole and not _answers(voice, whole):
                return []
            labels = [label for label in labels if _starts_a_word(start, label)]
        elif gender := gender_called(term):
            labels = [label for label in labels if gender in gender_tags(label)]
        elif not _answers(voice, term):
            return []
    if query.gender:
        labels = [label for label in labels if gender_called(query.gender) in gender_tags(label)]
    return labels


def _answers(voice: Voice, term: str) -> bool:
    """A word for a trait must be stated or stand whole, or `male` would find female and `man` Norman."""
    written = " ".join([voice.name, voice.description, voice.note, *voice.tags])
    if gender := gender_called(term):
        stated = gender_of(voice)
        return stated == gender if stated else term in _words_in(written)
    if term in ACCENT_WORDS:
        return _has_accent(voice, term) or f" {term} " in f" {' '.join(_words_in(written))} "
    if language_called(term) and speaks(voice, term):
        return True
    return _starts_a_word(term, " ".join([voice.id, written, gender_of(voice), *accents_of(voice)]))


def _has_accent(voice: Voice, accent: str) -> bool:
    if known := accent_called(accent):
        return known in accents_of(voice)
    # Any other accent may still be stated, as a tag or as the region of a locale.
    wanted = accent.strip().casefold().replace("_", "-")
    locales = [locale.casefold() for locale in voice.languages if "-" in locale]
    stated = [*(tag.casefold() for tag in voice.tags), *locales, *(each.split("-")[1] for each in locales)]
    return wanted in stated


def _is_trait(term: str) -> bool:
    return bool(gender_called(term) or term in ACCENT_WORDS or language_called(term))


def _starts_a_word(term: str, text: str) -> bool:
    """A term of several parts, such as the id `en_GB-cori`, must have them in a row."""
    if _UNSPACED.search(term) or not (parts := _words_in(term)):
        return _folded(term) in _folded(text)
    return f" {' '.join(parts)}" in f" {' '.join(_words_in(text))}"


@functools.lru_cache(maxsize=64)
def _terms_in(text: str) -> tuple[str, ...]:
    """The words of a search. An accent of two words, such as `new zealand`, is one term."""
    terms: list[str] = []
    for place, piece in enumerate(_ACCENT_PHRASE.split(text.casefold())):
        terms += [piece] if place % 2 else piece.replace(",", " ").split()
    is_description = any(map(_is_trait, terms))
    return tuple(term for term in terms if not (is_description and term in _FILLERS))


@functools.lru_cache(maxsize=8192)
def _words_in(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_folded(text)))


def _folded(text: str) -> str:
    """In lower case and without diacritics, so that `tugao` finds Tugão."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
