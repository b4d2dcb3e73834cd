"""Translations' languages, as people name them."""

from contextlib import suppress
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.studio.transcripts.languages import LANGUAGES, language_name
from mediastudio.transcripts.paired_cues import ORIGINAL
from mediastudio.transcripts.translations import language_tag


def track_name(track: str) -> str:
    """Such as `French`, or `Portuguese (BR)` for `pt-BR`."""
    if track == ORIGINAL:
        return "The original"
    language, _, variant = track.partition("-")
    return f"{language_name(language)} ({variant})" if variant else language_name(language)


def tag_of(typed: str) -> str:
    """From a name such as `French`, or from a code."""
    named = (code for code, name in LANGUAGES.items() if name.casefold() == typed.strip().casefold())
    return next(named, None) or language_tag(typed)


def language_in_name(path: Path) -> str:
    """What a name such as `talk.fr.srt` says, as a person would type it, or nothing."""
    with suppress(StudioError):
        tag = tag_of(Path(path.stem).suffix[1:])
        if tag.partition("-")[0] in LANGUAGES:
            return language_name(tag)
    return ""
