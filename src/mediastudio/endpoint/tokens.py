"""An upper estimate of the tokens that a model's tokenizer makes of a reply.

No tokenizer is used, since each client has its own, and loading one would slow every call. The estimate is
set above what GPT-2's and SmolLM2's give. The first is wasteful with any script but Latin, and the second
spends a token on each digit. `tests/endpoint/test_reply_size.py` compares it with both.
"""

import json
from typing import Any

_TOKENS_A_PICTURE_BYTE = 1.15  # Some clients count a picture's base64 as text.
_VOWELS = b"aeiou"
_CONSONANTS = b"bcdfghjklmnpqrstvwxyz"
_AS_LETTER_KINDS = bytes.maketrans(_VOWELS + _CONSONANTS, b"a" * len(_VOWELS) + b"b" * len(_CONSONANTS))
# Each of these begins with two characters that make one token. No two such pairs can overlap.
_PAIRS = (b"ba", b" a", b" bb")


def most_tokens(value: Any) -> int:
    """For `value` as JSON with all but ASCII escaped, which is the longest that a client could make it.

    Each character counts as a token, as it nearly is in an id or a signature. Only words are cheaper: a
    small consonant shares a token with the vowel after it, and a space with a small letter.
    """
    kinds = json.dumps(value, separators=(",", ":")).encode().translate(_AS_LETTER_KINDS)
    return len(kinds) - sum(map(kinds.count, _PAIRS))


def most_picture_tokens(picture: bytes) -> int:
    return round(len(picture) * _TOKENS_A_PICTURE_BYTE) + 50
