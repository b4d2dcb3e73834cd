"""Which voices a search finds, and which it shows first."""

from typing import NamedTuple

from mediastudio.backends.local.speech.inputs import SUGGESTED_VOICES
from mediastudio.backends.models import Voice


class VoiceQuery(NamedTuple):
    text: str = ""
    language: str = ""  # A code such as `en` or `en-GB`, or for a local voice a name such as English.
    licensed_only: bool = False

    def fits(self, voice: Voice) -> bool:
        about = " ".join([voice.id, voice.name, voice.description, voice.note, *voice.tags]).casefold()
        language = self.language.casefold().replace("_", "-")
        spoken = {tongue.casefold() for tongue in (*voice.languages, *voice.description.split()[:1])}
        speaks_any = voice.is_own and not voice.languages  # A clip lends its sound to every language.
        return (
            all(word in about for word in self.text.casefold().split())
            and (not language or language in spoken or speaks_any)
            and (voice.licensed or not self.licensed_only)
        )


def comes_first(voice: Voice) -> bool:
    """Whether a voice is listed ahead of the hosted library, so that the list opens on free voices."""
    is_here = bool(voice.model_id) and not voice.to_download
    return voice.starred or voice.is_own or is_here or voice.id in SUGGESTED_VOICES
