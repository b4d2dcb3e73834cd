"""Reading a play as it is printed, where a speech opens with a name in capitals and a full stop."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.voices.documents.document import ROMAN, Block

_OPENING = re.compile(
    r"(?P<name>(?:(?:MR|MRS|MS|DR|ST)\. )?[^\W\d_][\w'’-]{1,20}(?: [\w'’-]{1,20}){0,2})"
    r"(?: ?[(\[](?P<aside>[^()\[\]]{1,60})[)\]])?\.(?: (?P<words>.*))?"
)
_NO_NAME = re.compile(rf"{ROMAN}|(?:act|scene|chapter|part|book) .*", re.IGNORECASE)


class Speech(NamedTuple):
    speaker: str  # It is empty for a heading or a stage direction.
    block: Block  # Without the name. It has no rows if the name stands alone.


def speeches_in(blocks: Sequence[Block]) -> list[Speech]:
    """Empty unless half of the paragraphs open with a name, and at least two names come back."""
    speeches: list[Speech] = []
    for speech in (speech for block in blocks for speech in _split_at_names(block)):
        follows_bare_name = bool(speeches) and not speeches[-1].block.rows
        if follows_bare_name and not speech.speaker and speech.block.level is None:
            speech = speech._replace(speaker=speeches.pop().speaker)
        speeches.append(speech)
    counts = Counter(speech.speaker for speech in speeches if speech.speaker)
    paragraphs = sum(speech.block.level is None for speech in speeches)
    returning = sum(count > 1 for count in counts.values())
    if returning < 2 or counts.total() * 2 < paragraphs:
        return []
    return [speech for speech in speeches if speech.block.rows]


def _split_at_names(block: Block) -> Iterator[Speech]:
    speech = Speech("", block._replace(rows=[]))
    for row in block.rows:
        opening = _OPENING.fullmatch(row) if block.level is None else None
        if opening and opening["name"].isupper() and not _NO_NAME.fullmatch(opening["name"]):
            if speech.speaker or speech.block.rows:
                yield speech
            direction = f"[{opening['aside']}]" if opening["aside"] else ""
            words = f"{direction} {opening['words'] or ''}".strip()
            speech = Speech(opening["name"].title(), block._replace(rows=[words] if words else []))
        else:
            speech.block.rows.append(row)
    yield speech
