"""Whether a voice can read the writing system of a text."""

import functools
import itertools
import unicodedata
from collections.abc import Sequence

from mediastudio.backends.directions import without_directions

# The languages of each writing system, which is the first word of a letter's Unicode name.
# Latin is left out, since every voice can read it after a fashion.
_LANGUAGES = {
    "CYRILLIC": "ru uk bg kk sr be mk mn ky tt uz",
    "GREEK": "el",
    "ARABIC": "ar fa ur ku ps",
    "HEBREW": "he yi",
    "DEVANAGARI": "hi mr ne",
    "CJK": "zh ja ko yue cmn",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "THAI": "th",
    "LAO": "lo",
    "KHMER": "km",
    "MYANMAR": "my",
    "TIBETAN": "bo",
    "ETHIOPIC": "am",
    "BENGALI": "bn as",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "KANNADA": "kn",
    "MALAYALAM": "ml",
    "TAMIL": "ta",
    "TELUGU": "te",
    "SINHALA": "si",
    "GEORGIAN": "ka",
    "ARMENIAN": "hy",
}
_NAMES = {"CJK": "Chinese characters", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}


def cannot_read(voice_name: str, languages: Sequence[str], text: str) -> str:
    """Why the voice would garble `text`, or nothing. A voice of unknown language is trusted."""
    known = {language.lower().replace("_", "-").partition("-")[0] for language in languages}
    if not known or text.isascii():
        return ""
    for system, letters in itertools.groupby(without_directions(text), _system_of):
        word = "".join(letters)
        is_symbol = system == "GREEK" and len(word) == 1  # Such as π, which any voice calls by its name.
        if system and not is_symbol and known.isdisjoint(_LANGUAGES[system].split()):
            name = _NAMES.get(system, f"{system.title()} letters")
            return f"{voice_name} cannot read {name}, as in “{word[:20]}”. Choose a voice for that language."
    return ""


def language_of(word: str, language: str) -> str:
    """`language`, or if that does not use the word's writing system, the commonest one that does."""
    code = language.lower().replace("_", "-").partition("-")[0]
    users = next((_LANGUAGES[system].split() for system in map(_system_of, word) if system), [code])
    return language if code in users else users[0]


@functools.cache
def _system_of(letter: str) -> str:
    system = unicodedata.name(letter, "").partition(" ")[0]
    return system if system in _LANGUAGES and unicodedata.category(letter)[0] in "LM" else ""
