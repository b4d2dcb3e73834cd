"""Reading text as the lines of a script: as dialogue where it names its speakers, and otherwise as prose."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.backends.directions import SPEAKER, marked_turns
from mediastudio.backends.local.speech.sentences import split_sentences
from mediastudio.voices.documents.document import Block, block_of, is_chapter_row
from mediastudio.voices.documents.furniture import without_contents, without_note_marks
from mediastudio.voices.documents.plain_text import WRAPPED, blocks_in
from mediastudio.voices.documents.wrapping import RowJoiner, ends_in_broken_word, is_unfinished, joined
from mediastudio.voices.printed_plays import speeches_in
from mediastudio.voices.script import NARRATOR, SCENE_BREAK, Line, LineRole, check_size

USUAL_LINE = 600  # Characters. A longer paragraph is cut at sentences, so that an edit costs little.

_NAMED = re.compile(
    r"((?:\d{1,2})?[^\W\d_][\w.'’&# -]{0,39}?) ?(?:\(([^()]{1,60})\) ?)?(?::(?!//|\d)|：) ?(.*)"
)
_WIDEST_WRAP = 100
_CHAPTER_LEVEL = 9  # Below any title.


class Turn(NamedTuple):
    speaker: str  # It is empty for the one before.
    text: str
    role: LineRole = "paragraph"


def lines_in(text: str, speaker: str = NARRATOR) -> list[Line]:
    """The lines in a text. `speaker` says the words before the first name."""
    return lines_from(blocks_in(text), speaker)


def lines_from(blocks: Sequence[Block], speaker: str = NARRATOR, *, is_published: bool = False) -> list[Line]:
    """The lines in a document's blocks. Quoted speech is left inside its paragraph's line.

    A book that `is_published` is seldom a play, so more of it must name speakers for it to be read as one.
    """
    if any(SPEAKER.search(row) for block in blocks for row in block.rows):
        turns = marked_turns("\n\n".join("\n".join(block.rows) for block in blocks))
        return lines_of(
            Turn(f"Speaker {number + 1}", paragraph.text)
            for number, turn in turns
            for paragraph in _paragraphs(blocks_in(turn), with_names=False)
        )
    blocks = _with_chapter_rows(without_contents(blocks))
    if _is_dialogue(blocks, is_published):
        named = _paragraphs(blocks, with_names=True)
        return lines_of((turn if turn.role == "heading" else turn_of(turn.text) for turn in named), speaker)
    if speeches := speeches_in(blocks):
        return lines_of(
            turn._replace(speaker=speech.speaker or speaker)
            for speech in speeches
            for turn in _paragraphs([speech.block], with_names=False)
        )
    prose = _paragraphs(blocks, with_names=False)
    return lines_of((turn._replace(text=without_note_marks(turn.text)) for turn in prose), speaker)


def lines_of(turns: Iterable[Turn], speaker: str = NARRATOR) -> list[Line]:
    """Turns as lines. Names that differ only in case, width or a final period are one speaker.

    `speaker` says the words before the first name, and the headings.
    """
    lines = []
    narrator = speaker
    spellings = {speaker.casefold(): speaker}
    for written, text, role in turns:
        if name := " ".join(written.split()):
            speaker = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        for place, part in enumerate(in_parts(" ".join(text.split()))):
            reader = narrator if role == "heading" and not name else speaker
            lines.append(Line(reader, part, role="run_on" if place else role))
    check_size(lines)
    return lines


def in_parts(text: str) -> list[str]:
    """Cuts a long text into parts of whole sentences, each with as many as fit in a line."""
    if len(text) <= USUAL_LINE:
        return [text] if text else []
    parts: list[str] = []
    for sentence in split_sentences(text, USUAL_LINE):
        if parts and len(parts[-1]) + len(sentence) < USUAL_LINE:
            parts[-1] = joined(parts[-1], sentence)
        else:
            parts.append(sentence)
    return parts


def has_names(rows: Sequence[str]) -> bool:
    return _is_dialogue(block_of("\n".join(rows)))


def turn_of(row: str) -> Turn:
    """Splits a row into a speaker and words. A screenplay's (aside) after the name becomes a direction."""
    named = _NAMED.fullmatch(row.strip())
    if not named or len(named[1].split()) > 3:
        return Turn("", row)
    return Turn(named[1], f"[{named[2]}] {named[3]}" if named[2] else named[3])


def _is_dialogue(blocks: Sequence[Block], is_published: bool = False) -> bool:
    """Prose has a "Note:" here and there, which is no speaker."""
    starts = [
        turn_of(" ".join(rows)).speaker.casefold() if block.level is None else ""
        for block in blocks
        for rows in _runs_of_rows(block, with_names=True)
    ]
    names = [name for name in starts if name]
    if returns := len(names) - len(set(names)):
        return len(names) * (5 if returns > 1 and not is_published else 2) >= len(starts)
    return len(names) >= 2 and all(starts[1:])  # The first may be a title.


def _with_chapter_rows(blocks: Sequence[Block]) -> list[Block]:
    """Where no more than a title is marked as a heading, "Chapter 3" alone on its row is one."""
    if sum(block.level is not None for block in blocks) > 1:
        return list(blocks)
    found = []
    for block in blocks:
        rows = block.rows
        first = 0
        for place, row in enumerate(rows if block.level is None else ()):
            if is_chapter_row(row) and _stands_alone(rows, place):
                found += [block._replace(rows=rows[first:place]), Block([row], level=_CHAPTER_LEVEL)]
                first = place + 1
        found.append(block._replace(rows=rows[first:]))
    return [block for block in found if block.rows]


def _stands_alone(rows: Sequence[str], place: int) -> bool:
    follows_on = place > 0 and len(rows[place - 1]) >= WRAPPED and is_unfinished(rows[place - 1])
    return not follows_on and not any(row[0].islower() for row in rows[place + 1 : place + 2])


def _paragraphs(blocks: Sequence[Block], with_names: bool) -> Iterator[Turn]:
    joiner = RowJoiner([row for block in blocks for row in block.rows])
    runs_by_block = [list(_runs_of_rows(block, with_names)) for block in blocks]
    cut_short = sorted(len(row) for runs in runs_by_block for rows in runs for row in rows[:-1])
    width = cut_short[len(cut_short) * 9 // 10] if cut_short else 0
    is_wrapped = WRAPPED <= width <= _WIDEST_WRAP
    follows_paragraph = False
    for block, runs in zip(blocks, runs_by_block, strict=True):
        role: LineRole = "paragraph" if block.level is None else "heading"
        if block.follows_rule and follows_paragraph and role == "paragraph" and not with_names:
            yield Turn("", SCENE_BREAK)
        follows_paragraph = role == "paragraph"
        for place, rows in enumerate(runs):
            # A sentence that happens to end with its row ends the line too, and so earlier takes are found.
            was_full = place > 0 and len(runs[place - 1][-1]) + len(rows[0].partition(" ")[0]) >= width - 5
            yield Turn(
                "", joiner.join(rows), "run_on" if is_wrapped and was_full and not with_names else role
            )


def _runs_of_rows(block: Block, with_names: bool) -> Iterator[list[str]]:
    """Each row is a paragraph, unless it carries on the sentence of the row above."""
    held = block.rows[:1]
    for row in block.rows[1:]:
        above = held[-1]
        is_cut_short = len(above) >= WRAPPED or row[0].islower() or ends_in_broken_word(above)
        goes_on = block.is_one_paragraph or (is_unfinished(above) and is_cut_short)
        if block.level is None and (not goes_on or (with_names and turn_of(row).speaker)):
            yield held
            held = []
        held.append(row)
    yield held
