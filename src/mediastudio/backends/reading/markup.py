"""Markdown and HTML that was left in a text, and that a voice would read as "asterisk" or "hash"."""

import html
import re

from mediastudio.backends.directions import DIRECTION, PAUSES
from mediastudio.backends.reading.changes import SpokenForm, TextChange

_HAS_MARKUP = re.compile(r"[*_`#>~&•◦▪=|\\\u00ad\u200b\u2060\ufeff]|\]\(|---|^[ \t]*[-+] ", re.MULTILINE)
_MARKUP = re.compile(
    rf"""
    (?P<link>!?\[[*_`]{{0,3}}+(?P<label>[^\[\]\n]{{0,200}}?)[*_`]{{0,3}}\]\((?=[^()\s]{{0,500}}[./\#])[^()\s]{{1,500}}\))
    | (?P<direction>(?-x:{DIRECTION.pattern}))
    | (?P<entity>&(?:[a-z]{{2,8}}|\#\d{{2,5}}|\#x[0-9a-fA-F]{{2,4}});)
    | ^[ \t]{{0,8}}(?:[-*_=~\#][ \t]{{0,8}}){{3,200}}+(?=\r?$)  # A rule, or a break between scenes.
    | ^[ \t]{{0,8}}(?:(?:\#{{1,6}}|>{{1,4}}|[*•◦▪]|[-+](?![ ]\d))[ \t]{{1,8}}){{1,4}}  # A line's marker.
    | (?<![\w*])(?:\\?[*_]|~~){{1,4}}+(?=[\w"'“‘(\[$£€¿¡«])(?!(?<=\*)\d+\#)  # Emphasis opens.
    | (?<=[^\s*_/])(?<!\bA)(?:\\?[*_]|~~){{1,4}}+(?![\w*(])  # Emphasis closes. A* is a grade.
    | (?<=[*_]A)[*_]{{1,3}}(?!\w)
    | `{{1,3}}(?![st]\b)  # Some type this in place of an apostrophe.
    | [\u00ad\u200b\u2060\ufeff]  # These are invisible, and would cut a word in two.
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_markup(text: str) -> SpokenForm:
    """Directions stay, and so does the asterisk in 2*3."""
    if not _HAS_MARKUP.search(text):
        return SpokenForm(text)
    changes = []
    for found in _MARKUP.finditer(text):
        if found["link"] and f"[{found['label'].lower()}]" not in PAUSES:
            changes.append(TextChange(found.start(), found.start("label"), ""))
            changes.append(TextChange(found.end("label"), found.end(), ""))
        elif found["entity"] and (sign := html.unescape(found[0])) != found[0]:
            # An angle bracket could join with the text around it to make a direction.
            changes.append(TextChange(*found.span(), " " if sign in "<>[]" else sign))
        elif not found.lastgroup:
            changes.append(TextChange(*found.span(), ""))
    return SpokenForm.of(text, changes)
