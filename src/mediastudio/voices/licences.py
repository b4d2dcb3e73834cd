"""What a voice may be used for."""

import re

from mediastudio.backends.models import Voice

_NON_COMMERCIAL = re.compile(r"\bNC\b|non-?\s?commercial", re.IGNORECASE)


def kind_of(voice: Voice) -> str:
    """One word, for a badge."""
    if voice.is_own or not voice.model_id:
        return "Mine" if voice.is_own else "Licensed" if voice.licensed else "Community"
    return "Non-commercial" if caution_of(voice) else "Free"


def licence_of(voice: Voice) -> str:
    if voice.is_community:
        return "A community upload, which may imitate a real person. Not cleared for commercial work."
    if voice.licensed:
        return "Licensed by CoreSpeed for commercial work, at a surcharge."
    return (
        voice.licence
        or f"Not known. See {'its folder' if voice.file else 'its model card on huggingface.co'}."
    )


def caution_of(voice: Voice) -> str | None:
    """The mark for what is made with it."""
    name = " ".join(voice.name.split())[:80]
    if voice.is_community:
        return f"Made with the community voice “{name}”, which is not cleared for commercial work."
    if not voice.is_own and _NON_COMMERCIAL.search(voice.licence):
        return f"Made with the voice “{name}”, whose licence is not for commercial work."
    return None
