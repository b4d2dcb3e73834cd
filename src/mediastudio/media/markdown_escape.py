"""Putting a document's own words into Markdown."""

import re

_INLINE_MARKUP = re.compile(
    r"[*`]|(?<![^\W_])_|_(?![^\W_])|\\(?=\W)|<(?=[a-zA-Z/!])|\](?=\()|~(?=~)|&(?=#?\w+;)"
)


def escape_inline(text: str) -> str:
    """Escapes only what would otherwise be read as markup, so that the text can still be searched."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)
