"""The sounds of hesitation in each language."""

import re

from mediastudio.media.language_tags import short_code
from mediastudio.transcripts.transcript import Transcript

# Each matches a whole word in small letters, drawn out or not. None is also a word of its language: "um" is
# one in German and Portuguese, "er" in German, Dutch and Danish, and "mm" or "uh-huh" is an answer.
# These are cut, so they are stricter than the patterns by which Whisper's fillers are only written down.
_PATTERNS = {
    "en": "u+h+m*|u+m+|e+r+m+|er|e+h+m+",
    "de": "ä+h+m*|ö+h+m*|ä+m+|e+h+m+|u+h+m*",
    "fr": "h?e+u+h+m*|e+u+m+|u+h+m*",
    "es": "e+h+m*|e+m+|ee+|u+h+m*|u+m+",
    "it": "e+h+m+|e+e+h*|e+mm+|u+h+m*",
    "pt": "ã+h*n*|h+ã+|a+h+[nm]+|éé+h*|é+h+|e+h+m+|u+h+",
    "nl": "e+h+m*|u+h+m*|e+u+h+m*",
    "da": "ø+h+m*|æ+h+m*",
    "no": "e+h+m*|ø+h+m*",
    "sv": "e+h+m*|ö+h+m*",
    "fi": "öö+h*m*|ää+h*m*",
    "pl": "yy+|ee+m*",
    "cs": "e+h+m+|ee+h*",
    "tr": "ıı+h*|ee+",
    "ru": "э+м*|э(-э)+м*",
    "uk": "ее+м*|е(-е)+м*|ем+",
    "ja": "え[ーえっ]+と[ー]*|えー+|あのー+|そのー+",
    "ko": "어+|음+",
    "zh": "呃+",
}
_ANY_LANGUAGE = "u+h+m*|u+mm+|e+h+m+"  # For a language that is not known or not listed.
_PUNCTUATION = re.compile(r"^\W+|\W+$")


def filler_places(transcript: Transcript) -> list[int]:
    """The places of the words that are fillers. Phrases such as "you know" are words, and are left alone."""
    pattern = re.compile(_PATTERNS.get(short_code(transcript.language), _ANY_LANGUAGE))
    words = transcript.words
    found = []
    for place, word in enumerate(words):
        bare = _PUNCTUATION.sub("", word.text)
        is_initials = len(bare) > 1 and bare.isupper() and not _is_shouted(transcript, place)  # As in "ER".
        if pattern.fullmatch(bare.lower()) and not is_initials and not _is_in_compound(transcript, place):
            found.append(place)
    return found


def _is_shouted(transcript: Transcript, place: int) -> bool:
    """Some subtitles are in capitals throughout."""
    return "".join(word.text for word in transcript.words[max(0, place - 2) : place + 3]).isupper()


def _is_in_compound(transcript: Transcript, place: int) -> bool:
    """Recognisers split "uh-huh" and "uh-oh" at the hyphen."""
    return any(word.is_joined and word.text.startswith("-") for word in transcript.words[place : place + 2])
