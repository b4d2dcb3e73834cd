"""Languages and model sizes, as people name them."""

import re

from mediastudio.backends.local.whisper.sizes import DEFAULT_SIZE as DEFAULT_SIZE
from mediastudio.backends.local.whisper.sizes import LANGUAGES as LANGUAGES
from mediastudio.backends.local.whisper.sizes import SIZES as SIZES
from mediastudio.errors import StudioError

_CODES = {name.casefold(): code for code, name in LANGUAGES.items()}
_CODES |= {"mandarin": "zh", "farsi": "fa", "filipino": "tl", "nb": "no", "jv": "jw", "auto": "", "": ""}


def language_code(written: str) -> str:
    """From `en`, `EN`, `en-GB` or `English`. Empty means that it is to be detected."""
    name = written.strip().casefold()
    code = _CODES.get(name, re.split("[-_]", name)[0])
    if (code := _CODES.get(code, code)) and code not in LANGUAGES:
        advice = "Give a code such as en or ja, or leave it out to have it detected."
        raise StudioError("invalid_input", f"There is no language {written[:40]}. {advice}")
    return code


def language_name(code: str) -> str:
    return LANGUAGES.get(code, code)
