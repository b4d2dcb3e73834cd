"""What makes a subtitle cue hard to read."""

from typing import Literal, NamedTuple

from mediastudio.transcripts.cues import USUAL_LAYOUT, WIDE, Cue, Layout

FASTEST = 20  # Characters in a second. One of Chinese, Japanese or Korean counts as two.
_ROUNDING = 0.0015  # Cues are timed in whole milliseconds.


class CueProblem(NamedTuple):
    kind: Literal["too_fast", "too_long", "too_short"]
    message: str


def reading_speed(cue: Cue) -> float:
    """The characters that must be read in each second."""
    text = "".join(cue.lines)
    return (len(text) + _wide_count(text)) / max(0.001, cue.end - cue.start)


def problems_of(cue: Cue, layout: Layout = USUAL_LAYOUT) -> list[CueProblem]:
    """A cue is too long if it stays too long, has too many lines or has a line that is too wide."""
    problems = []
    seconds = cue.end - cue.start
    if (speed := round(reading_speed(cue))) > FASTEST:
        problems.append(CueProblem("too_fast", f"Too fast: {speed} characters a second, over {FASTEST}"))
    if excess := _excess(cue, layout):
        problems.append(CueProblem("too_long", f"Too long: {excess}"))
    if seconds < layout.shortest - _ROUNDING:
        message = f"Too short: on show for {round(seconds, 3):g} s, under {layout.shortest:g} s"
        problems.append(CueProblem("too_short", message))
    return problems


def _excess(cue: Cue, layout: Layout) -> str:
    if (seconds := cue.end - cue.start) > layout.longest + _ROUNDING:
        return f"on show for {round(seconds, 3):g} s, over {layout.longest:g} s"
    if len(cue.lines) > layout.lines:
        return f"{len(cue.lines)} lines, over {layout.lines}"
    wide_limit = min(layout.wide_line_length, layout.line_length)
    for line in cue.lines:
        wide = _wide_count(line)
        if (len(line) - wide) * wide_limit + wide * layout.line_length > wide_limit * layout.line_length:
            return f"a line of {len(line)} characters, over {wide_limit if wide else layout.line_length}"
    return ""


def _wide_count(text: str) -> int:
    return 0 if text.isascii() else len(WIDE.findall(text))
