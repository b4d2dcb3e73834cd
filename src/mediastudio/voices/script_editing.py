"""What typing, Enter, Backspace and pasting do to the lines of a script.

Each edit leaves every line that it does not touch as it was, so that only the edited line is spoken again.
In prose, the lines of a paragraph stand side by side, and one voice's words never run into another's.
In rows, each line stands alone, and two rows join as the paragraphs of any text do.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.voices.documents.wrapping import is_unfinished
from mediastudio.voices.script import NARRATOR, Line, LineRole

Lines = tuple[Line, ...]

_CLOSING_QUOTES = ("”", '"', "»", "«", "“", "」")


class TextSpot(NamedTuple):
    place: int
    offset: int  # Characters into the line.


class ScriptEdit(NamedTuple):
    lines: Lines
    caret: TextSpot


def lines_between(lines: Lines, start: TextSpot, end: TextSpot) -> list[Line]:
    """The lines of a selection, with the first and the last cut to it."""
    pieces = list(lines[start.place : end.place + 1])
    pieces[-1] = pieces[-1]._replace(text=pieces[-1].text[: end.offset])
    pieces[0] = pieces[0]._replace(text=pieces[0].text[start.offset :])
    return pieces


def type_text(lines: Lines, start: TextSpot, end: TextSpot, text: str, *, in_prose: bool) -> ScriptEdit:
    """Puts `text` in place of what is between two spots. Deleting is typing nothing."""
    head = _before(lines, start)
    tail = _after(lines, end)
    if in_prose and text == " " and start == end and _ends_a_quoted_paragraph(lines, start):
        narration = Line(narrator_near(lines, start.place), "", role="run_on")
        return _spliced(lines, start, end, [head, narration], TextSpot(start.place + 1, 0))
    head = head._replace(text=head.text + text)
    if start.place == end.place:
        made = [head._replace(text=head.text + tail.text)]
    else:
        made = _joined(head, tail, in_prose)
    return _spliced(lines, start, end, made, TextSpot(start.place, len(head.text)))


def break_paragraph(lines: Lines, spot: TextSpot, *, in_prose: bool) -> ScriptEdit:
    """What Enter does."""
    line = lines[spot.place]
    below = TextSpot(spot.place + 1, 0)
    if in_prose and spot.offset == 0 and line.role == "run_on":
        return _spliced(lines, spot, spot, [line._replace(role="paragraph")], spot)
    if in_prose and spot.offset == len(line.text) and _runs_on(lines, below.place):
        return _spliced(lines, below, below, [lines[below.place]._replace(role="paragraph")], below)
    blank = Line(narrator_near(lines, spot.place) if line.attribution else line.speaker, "")
    if spot.offset == len(line.text):
        made = [line, blank]
    elif spot.offset == 0:
        made = [blank, line]
    else:
        tail = _after(lines, spot)._replace(role="heading" if line.role == "heading" else "paragraph")
        made = [_before(lines, spot)._replace(pause=None), tail]
    return _spliced(lines, spot, spot, made, below)


def paste_lines(
    lines: Lines, start: TextSpot, end: TextSpot, pasted: Sequence[Line], *, in_prose: bool
) -> ScriptEdit:
    """As in any text, the first line joins what is before the caret, and the last what is after it."""
    head = _before(lines, start)
    tail = _after(lines, end)
    first, *others = pasted
    if head.text or not first.text:
        made = [*_joined(head, first, in_prose), *others]
    else:
        opens_as: LineRole = "run_on" if head.role == "run_on" else "paragraph"
        made = [first if first.role == "heading" else first._replace(role=opens_as), *others]
    last = made[-1]
    caret = TextSpot(start.place + len(made) - 1, len(last.text))
    if in_prose and not tail.text and _runs_on(lines, end.place + 1):
        # A cut across two voices left the rest of its last line here, and that line is made whole again.
        following = lines[end.place + 1]
        if not last.text or _flows_into(last, following):
            end = TextSpot(end.place + 1, 0)
            tail = following
    if tail.text and not last.text:
        # The selection ended at the very start of a line, and `last` says what that line was.
        if head.text and (not in_prose or (last.speaker == tail.speaker and last.role != "heading")):
            made[-1] = last._replace(text=tail.text)
        else:
            made[-1] = tail if tail.role == "heading" else tail._replace(role=_body_role(last))
    elif tail.text:
        made[-1:] = _joined(last, tail, in_prose)
    return _spliced(lines, start, end, made, caret)


def make_quote(lines: Lines, start: TextSpot, end: TextSpot) -> ScriptEdit:
    """Makes words within one line a line of their own in the same paragraph, with nobody cast yet."""
    line = lines[start.place]
    before = line._replace(text=line.text[: start.offset].rstrip())
    quote = line._replace(
        speaker=narrator_near(lines, start.place),
        text=line.text[start.offset : end.offset].strip(),
        attribution="unknown",
    )
    after = line._replace(text=line.text[end.offset :].lstrip())
    parts = [part._replace(role="run_on", pause=None) for part in (before, quote, after) if part.text]
    parts[0] = parts[0]._replace(role=line.role)
    parts[-1] = parts[-1]._replace(pause=line.pause)
    return _spliced(lines, start, end, parts, TextSpot(start.place + bool(before.text), 0))


def toggle_heading(lines: Lines, spot: TextSpot) -> ScriptEdit:
    line = lines[spot.place]
    made = [line._replace(role="paragraph" if line.role == "heading" else "heading")]
    return _spliced(lines, spot, spot, made, spot)


def narrator_near(lines: Lines, place: int) -> str:
    """Who reads the nearest narration above a line, since the narrator may have been renamed."""
    above = (lines[at] for at in range(place, -1, -1))
    return next((line.speaker for line in above if line.attribution in ("", "unknown")), NARRATOR)


def spot_of_change(before: Lines, after: Lines) -> TextSpot:
    """Where the caret goes after an undo: the end of what differs in the first line that does."""
    pairs = enumerate(zip(before, after, strict=False))
    place = next((at for at, (old, new) in pairs if old != new), min(len(before), len(after) - 1))
    old_text = before[place].text if place < len(before) else ""
    text = after[place].text
    _, same_end = same_ends(old_text, text)
    return TextSpot(place, len(text) - same_end)


def same_ends(first: Sequence[object], second: Sequence[object], keep: int = 0) -> tuple[int, int]:
    """How many items are the same at the start, and at the end. `keep` items of each are left between."""
    most = min(len(first), len(second)) - keep
    start = next((at for at in range(most) if first[at] != second[at]), most)
    end = next((at for at in range(most - start) if first[-1 - at] != second[-1 - at]), most - start)
    return start, end


def _before(lines: Lines, spot: TextSpot) -> Line:
    return lines[spot.place]._replace(text=lines[spot.place].text[: spot.offset])


def _after(lines: Lines, spot: TextSpot) -> Line:
    return lines[spot.place]._replace(text=lines[spot.place].text[spot.offset :])


def _runs_on(lines: Lines, place: int) -> bool:
    return place < len(lines) and lines[place].role == "run_on"


def _ends_a_quoted_paragraph(lines: Lines, spot: TextSpot) -> bool:
    line = lines[spot.place]
    return _is_closed_quote(line) and spot.offset == len(line.text) and not _runs_on(lines, spot.place + 1)


def _is_closed_quote(line: Line) -> bool:
    return bool(line.attribution) and len(line.text) > 1 and line.text.endswith(_CLOSING_QUOTES)


def _flows_into(head: Line, tail: Line) -> bool:
    """Whether two pieces are one line that was cut, and not two lines that each may have a take."""
    if head.speaker != tail.speaker or bool(head.attribution) != bool(tail.attribution):
        return False
    if "heading" in (head.role, tail.role):
        return head.role == tail.role
    if not any(sign.isalnum() for sign in tail.text):
        return True
    return not _is_closed_quote(head) and (is_unfinished(head.text) or tail.text.startswith(" "))


def _joined(head: Line, tail: Line, in_prose: bool) -> list[Line]:
    """What two pieces become when nothing is left between them."""
    if not tail.text:
        return [head if head.text else head._replace(role=_body_role(head))]
    if not head.text:
        keeps_role = tail.role == "heading" or head.role == "heading"
        return [tail._replace(role=tail.role if keeps_role and tail.role != "run_on" else _body_role(head))]
    if not in_prose or _flows_into(head, tail):
        respellings = tuple(dict([*tail.respellings, *head.respellings]).items())
        pause = head.pause if tail.pause is None or not in_prose else tail.pause
        return [head._replace(text=head.text + tail.text, pause=pause, respellings=respellings)]
    return [head, tail if tail.role == "heading" else tail._replace(role="run_on")]


def _body_role(line: Line) -> LineRole:
    return "run_on" if line.role == "run_on" else "paragraph"


def _spliced(lines: Lines, start: TextSpot, end: TextSpot, made: list[Line], caret: TextSpot) -> ScriptEdit:
    spliced = [*lines[: start.place], *made, *lines[end.place + 1 :]]
    # A heading is a paragraph by itself, so nothing runs on from it.
    for place in range(start.place, min(start.place + len(made) + 1, len(spliced))):
        if spliced[place].role == "run_on" and (place == 0 or spliced[place - 1].role == "heading"):
            spliced[place] = spliced[place]._replace(role="paragraph")
    return ScriptEdit(tuple(spliced), caret)
