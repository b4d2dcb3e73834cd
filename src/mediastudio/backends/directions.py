"""Directions: the tags in a text that tell a speech model how to say it."""

import re

# [whispers], <emphasis> and <|scene|>, but not [[double brackets]], a < b or <name@example.org>.
DIRECTION = re.compile(
    r"(?<!\[)\[[^\[\]\n]{1,200}\](?!\])|</?[A-Za-z][\w:-]{0,40}(?: [^<>\n]{0,200})?/?>|<\|[^<>|\n]{1,40}\|>"
)
SPEAKER = re.compile(r"<\|speaker:(\d{1,4})\|>")
# A local voice is given what is between these tags as it is written, with no number or title written out.
VERBATIM = re.compile(r"<verbatim>(?P<verbatim_text>[^<>]{0,400})</verbatim>")
PAUSES = {"[pause]": 0.6, "[long pause]": 1.5}  # Seconds. Local models follow no other direction.


def ignored_locally(text: str) -> list[str]:
    """The directions in `text` that no local model follows, each once."""
    found = dict.fromkeys(DIRECTION.findall(VERBATIM.sub("", SPEAKER.sub("", text))))
    return [tag for tag in found if tag.lower() not in PAUSES and not tag.startswith("</")]


def ignored_sentence(model_name: str, text: str) -> str:
    """Says which directions a local model will leave out. Empty if there are none."""
    tags = ignored_locally(text)
    more = f" and {len(tags) - 8} more" if len(tags) > 8 else ""
    return f"{model_name} ignores {', '.join(tags[:8])}{more}." if tags else ""


def without_directions(text: str) -> str:
    """A pair such as <emphasis> may sit inside a word, so it leaves no space."""
    return DIRECTION.sub(
        lambda tag: "" if re.fullmatch(r"</?\w+>", tag[0]) and tag[0] != "<br>" else " ", text
    )


def marked_turns(text: str) -> list[tuple[int, str]]:
    """Each speaker's number and words. Text before the first marker belongs to speaker 0."""
    parts = ["0", *SPEAKER.split(text)]
    return list(zip(map(int, parts[::2]), parts[1::2], strict=True))
