"""What a voice may be used for. A local voice is judged only by what its model card says."""

import re

from mediastudio.backends.models import Voice

FREE = "Free"
NON_COMMERCIAL = "Non-commercial"
UNREAD = "Licence unread"
UNCLEAR = "Licence unclear"

_NON_COMMERCIAL = re.compile(r"\bNC\b|non-?\s?commercial|research (?:\w+ )?only", re.IGNORECASE)
# The whole statement must be one of these. Any further word may be a condition, and a voice that was
# finetuned from another may be bound by that one's licence.
_ALLOWS_COMMERCIAL_WORK = re.compile(
    r"(?:public domain|cc[- ]?0|cc[- ]by(?:[- ]sa)?|mit|apache|(?:the )?unlicense"
    r"|(?:creative commons )?attribution(?:[- ]sharealike)?"
    r"|https?://creativecommons\.org/(?:licenses/by(?:-sa)?|publicdomain/zero))"
    r"(?:[- /]\d\.\d)?(?: international| universal)?(?: licen[cs]e)?[./]?",
    re.IGNORECASE,
)


def kind_of(voice: Voice) -> str:
    """The kind of a voice's licence in a word or two, for a badge."""
    if voice.is_own:
        return "Mine"
    if not voice.model_id:
        return "Licensed" if voice.licensed else "Community"
    if not voice.licence:
        return UNREAD
    if _NON_COMMERCIAL.search(voice.licence):
        return NON_COMMERCIAL
    return FREE if _ALLOWS_COMMERCIAL_WORK.fullmatch(voice.licence) else UNCLEAR


def licence_of(voice: Voice) -> str:
    if voice.is_community:
        return "A community upload, which may imitate a real person. Not cleared for commercial work."
    if voice.licensed:
        return "Licensed by CoreSpeed for commercial work, at a surcharge."
    if not voice.licence:
        return f"Not read. See {'its folder' if voice.file else 'its model card on huggingface.co'}."
    if kind_of(voice) == UNCLEAR:
        return f"Unclear, so check before commercial work. Its card says: {voice.licence}"
    return voice.licence


def caution_of(voice: Voice) -> str | None:
    """The caution that goes on whatever is made with this voice, if it needs one."""
    name = " ".join(voice.name.split())[:80]
    if voice.is_community:
        return f"Made with the community voice “{name}”, which is not cleared for commercial work."
    if kind_of(voice) == NON_COMMERCIAL:
        return f"Made with the voice “{name}”, whose licence is not for commercial work."
    if kind_of(voice) == UNCLEAR:
        return f"Made with the voice “{name}”, whose licence is unclear. Check it before commercial work."
    return None
