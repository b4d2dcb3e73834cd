"""A voice's language, accent and gender, as far as its source states them. Nothing is guessed."""

import re
from typing import NamedTuple

from mediastudio.backends.local.whisper.sizes import LANGUAGES
from mediastudio.backends.models import Voice

GENDERS = ("female", "male")

_GENDER_WORDS = {
    **dict.fromkeys(("female", "females", "woman", "women", "feminine"), "female"),
    **dict.fromkeys(("male", "males", "man", "men", "masculine"), "male"),
}
_LANGUAGE_CODES = {name.casefold(): code for code, name in LANGUAGES.items()} | {
    "farsi": "fa",
    "kurdish": "ku",
    "mandarin": "zh",
}


class Accent(NamedTuple):
    region: str  # As in a locale such as `en-GB`.
    name: str
    other_names: tuple[str, ...] = ()


# These are the regions of the languages that are spoken with more than one accent.
_ACCENTS = (
    Accent("AR", "Argentinian", ("argentina", "argentine")),
    Accent("AT", "Austrian", ("austria",)),
    Accent("AU", "Australian", ("australia",)),
    Accent("BE", "Belgian", ("belgium", "flemish")),
    Accent("BR", "Brazilian", ("brazil",)),
    Accent("CA", "Canadian", ("canada",)),
    Accent("CH", "Swiss", ("switzerland",)),
    Accent("DE", "Germany"),
    Accent("ES", "Spain", ("castilian",)),
    Accent("FR", "France"),
    Accent("GB", "British", ("uk", "gb", "britain", "great britain", "united kingdom")),
    Accent("GB-SCT", "Scottish", ("scotland",)),
    Accent("IE", "Irish", ("ireland",)),
    Accent("IN", "Indian", ("india",)),
    Accent("MX", "Mexican", ("mexico",)),
    Accent("NL", "Netherlands"),
    Accent("NZ", "New Zealand"),
    Accent("PT", "Portugal"),
    Accent("US", "American", ("us", "usa", "america", "united states")),
    Accent("ZA", "South African", ("south africa",)),
)
_ACCENT_OF_REGION = {accent.region: accent.name for accent in _ACCENTS}
ACCENT_WORDS = {
    word: accent.name for accent in _ACCENTS for word in (accent.name.casefold(), *accent.other_names)
}


def gender_called(word: str) -> str:
    """`female` or `male`. Empty if the word is not one for a gender."""
    return _GENDER_WORDS.get(word.strip().casefold(), "")


def accent_called(written: str) -> str:
    """`British`, from `british`, `UK`, `GB` or `en-GB`. Empty if it names no accent that is known."""
    word = written.strip().casefold().removesuffix(" accent")
    return ACCENT_WORDS.get(word) or _ACCENT_OF_REGION.get(_region_in(word) or word.upper(), "")


def language_called(name: str) -> str:
    """The code of a language that is given by its English name. Empty for any other word."""
    return _LANGUAGE_CODES.get(name.strip().casefold(), "")


def gender_of(voice: Voice) -> str:
    """The gender that its tags state. Empty if they state none, or both."""
    stated = {gender_called(tag) for tag in voice.tags} - {""}
    return stated.pop() if len(stated) == 1 else ""


def accents_of(voice: Voice) -> list[str]:
    """The accents that its locales and its tags state."""
    of_locales = (_ACCENT_OF_REGION.get(_region_in(locale)) for locale in voice.languages)
    of_tags = (ACCENT_WORDS.get(tag.casefold().removesuffix(" accent")) for tag in voice.tags)
    return list(dict.fromkeys(filter(None, [*of_locales, *of_tags])))


def speaks(voice: Voice, language: str) -> bool:
    """`language` is a code such as `en` or `en-GB`, or an English name."""
    wanted = language_called(language) or language.strip().casefold().replace("_", "-")
    locales = (locale.casefold().replace("_", "-") for locale in voice.languages)
    return any(locale == wanted or locale.startswith(f"{wanted}-") for locale in locales)


def _region_in(locale: str) -> str:
    match = re.match(r"[a-z]{2,3}[-_]([a-z]{2})\b", locale, re.IGNORECASE)
    return match[1].upper() if match else ""
