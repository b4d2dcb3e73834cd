"""Reading the cues of SRT and WebVTT, which differ too little in real files to be told apart.

pysubs2 passes over times that it cannot read, drops text that is a number and reads comments as speech.
"""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.splitting import one_line
from mediastudio.transcripts.subtitle_writer import ITALICS_OFF, ITALICS_ON, JOINER

MOST_LINES = 400_000

_TIME = r"(?:\d{1,4}: ?)?\d{1,3}: ?\d{1,2}(?:[.,] ?\d{1,9}|:\d{3})?"
_EXACT_TIME = r"\d{1,4}:\d\d:\d\d[.,]\d{1,3}"
_TIMES = re.compile(rf"(?:\d{{1,9}}\s++)?({_TIME})\s*+[-–—]{{1,3}} ?>\s*+({_TIME})(?:\s|$)")
_TIMES_WITH_NO_ARROW = re.compile(rf"({_EXACT_TIME})[-–—→,\s]++({_EXACT_TIME})$")
_MEANT_AS_TIMES = re.compile(
    r"\W{0,3}\d{1,9}[:：] ?\d[^>]{0,24}(?<=[-–—]) ?>"
    r"|[\d.,\s]*+-->(?:\s*+\d++[:.,]\d|\s*+\d++$)"
    r"|[^\s>]{1,20}\s*+-->\s*+\d++:\d"
    rf"|{_EXACT_TIME}(?:\W*+$|\W++\d++:)"
)
_EXAMPLE_SRT_TIMES = "00:00:01,000 --> 00:00:02,500"
_EXAMPLE_VTT_TIMES = "00:01.000 --> 00:02.500"
_HEADER = re.compile(r"(?:kind|language|style|region|x-[\w-]+) ?[:=]|::cue|[}#]|[\w-]+:.*;$", re.IGNORECASE)
_SETTING = re.compile(r"\w{1,12}[:=]\S")
_NUMBER = re.compile(r"#?(\d{1,9})\.?")
_COMMENT = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
# Only the tags that subtitles use, so that <inaudible> and "a < b" are kept.
_STYLING = re.compile(
    r"<r[tp]>[^<>]{0,200}</r[tp]>"
    r"|<(?:/ ?)?(?:[biusp]|em|strong|ruby|r[tp]) ?>|</?(?:c|font|span|lang)(?:[. ][^<>]{0,200})?>|</v>"
    r"|\x1b\[[0-9;]{0,40}m",  # The colours of a terminal, from which some transcribers' output is copied.
    re.IGNORECASE,
)
_SRT_STYLING = re.compile(r"\{(?:\\[^{}]{0,200}|/?[biu]|[yY]:[^{}]{1,20})\}")
_ITALICS_TAG = re.compile(r"<(/ ?)?(?:i|em)(?: |\.[^\s<>]{1,80})?>", re.IGNORECASE)
_SRT_ITALICS_TAG = re.compile(r"\{(?:(/)?i|(?:\\[^{}]{0,100}?)?\\i(?:1|(0))(?:\\[^{}]{0,100})?|[yY]:i)\}")
_ITALICS_MARK = re.compile(f"([{ITALICS_ON}{ITALICS_OFF}])")
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?(?:\s([^<>]{0,400}))?>")
_WORD_TIME = re.compile(rf"<({_TIME})>")
_ENTITY = re.compile(r"&#?\w{1,30};")
_EDGE_MARKS = " \u200b\u200e\u200f\u202a\u202b\u202c"  # Of direction, which some services put on every line.
_FLASH = 0.05  # Seconds. Rolling captions show the old line alone for a moment.
_STRAIGHT_AFTER = 0.5
_ROLLED_ROWS = 3


class Row(NamedTuple):
    """A line of a cue, or one voice's part of a line."""

    guarded: str  # It still has the joiners that say that a dash or a tag is only text.
    voice: str = ""
    # Each with the count of letters from there to the end of the row, which holds if a name is taken off.
    word_times: tuple[tuple[int, float], ...] = ()
    italics: tuple[tuple[int, int], ...] = ()  # Where each stretch begins and ends, counted in the same way.
    dash: str = ""  # The mark of a new speaker that has been taken off it.

    @property
    def text(self) -> str:
        return self.guarded.replace(JOINER, "")


class FileCue(NamedTuple):
    start: float
    end: float  # As written, so it may come before the start.
    rows: tuple[Row, ...]
    line: int  # The number of the line that has its times.


def read_cues(text: str) -> list[FileCue]:
    """The cues that have words, in order, without what rolling captions repeat."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    if text.count("\n") > MOST_LINES:
        raise StudioError("too_large", f"Subtitles can have at most {MOST_LINES:,} lines. Split the file.")
    lines = [line.strip() for line in text.split("\n")]
    cues = {cue[:3]: cue for cue in _cues(lines) if cue.rows}  # One that is there twice counts once.
    return _unrolled(sorted(cues.values(), key=lambda cue: cue.start))


def letters_in(text: str) -> int:
    return len(text) - text.count(" ") - text.count(JOINER)


def _cues(lines: list[str]) -> Iterator[FileCue]:
    is_vtt = any(line.upper().startswith("WEBVTT") for line in itertools.islice(filter(None, lines), 5))
    lines = list(_without_comments(lines))
    timed = [(place, times) for place, line in enumerate(lines) if (times := _times(line, place))]
    if not timed:
        _check_empty(lines, is_vtt)
        return
    number = _number(next(filter(None, reversed(lines[: timed[0][0]])), ""))
    _check_opening(lines[: timed[0][0]], number, is_vtt)
    due = 1  # The number that the next cue should have, which is known even if this one has lost its own.
    for (place, times), stop in zip(timed, [*(place for place, _ in timed[1:]), None], strict=True):
        # At the end of the file, a number is text unless it stands apart.
        body = lines[place + 1 : stop] if stop else [*lines[place + 1 :], ""]
        due = (due if number is None else number) + 1
        body, following = _without_label(body, number, due, is_vtt)
        if (lost := _cue_without_times(body, number, due, following)) is not None:
            raise _no_times(body[lost], place + lost + 2, is_vtt)
        yield FileCue(*times, tuple(_rows([_words_beside(lines[place]), *body], is_vtt)), place + 1)
        number = following


def _check_opening(lines: list[str], number: int | None, is_vtt: bool) -> None:
    """Before the first times there may be a title or a header, and the first cue's label, but no cue."""
    filled = [place for place, line in enumerate(lines) if line]
    if number is not None or (is_vtt and lines and lines[-1]):
        filled.pop()
    for place in filled:
        line = lines[place]
        if is_vtt:
            opens_block = place > 0 and not lines[place - 1]
            is_cue = opens_block and not _HEADER.match(line)
        else:
            is_cue = number == 2 or (_number(line) in (0, 1) and place != filled[-1])
        if is_cue:
            raise _no_times(line, place + 1, is_vtt)


def _cue_without_times(body: list[str], number: int | None, due: int, following: int | None) -> int | None:
    """Where, in the lines of the cue with `number`, another begins that has lost its times."""
    filled = [place for place, line in enumerate(body) if line]
    if not filled or following == due:  # The numbers show that no cue is missing.
        return None
    # In a double-spaced file even the first line of text has a blank one above it.
    spacing = filled[0] + 1
    apart = [place for above, place in itertools.pairwise(filled) if place - above > spacing]
    is_one_missing = following == due + 1
    for place in filled:
        may_be_label = place in apart or (is_one_missing and place != filled[-1])
        if may_be_label and _number(body[place]) == due:
            return place
    for place in apart:
        has_lost_its_times = _number(body[place]) is not None and place != filled[-1]
        if has_lost_its_times or is_one_missing or (number is None and following is None):
            return place
    return None


def _no_times(text: str, line: int, is_vtt: bool) -> StudioError:
    example = _EXAMPLE_VTT_TIMES if is_vtt else _EXAMPLE_SRT_TIMES
    if (number := _number(text)) is not None:
        message = (
            f"Subtitle {number}, on line {line}, has no times. Put them on line {line + 1}, as {example}."
        )
    else:
        message = (
            f"The text on line {line} has no times: “{one_line(text[:60])}”. "
            f"Give it times such as {example}, or remove the blank line above it."
        )
    return StudioError("invalid_input", message)


def _words_beside(times: str) -> str:
    """Settings such as `align:start` follow the times, and so do the words when a line break is lost."""
    rest = times[found.end() :] if (found := _TIMES.match(times)) else ""
    return "" if _SETTING.match(rest.lstrip()) else rest


def _without_comments(lines: Sequence[str]) -> Iterator[str]:
    """Blanks the comments, so that the other lines keep their numbers."""
    is_comment = False
    previous = ""
    for line in lines:
        is_comment = bool(
            line and not _TIMES.match(line) and (is_comment if previous else _COMMENT.match(line))
        )
        yield "" if is_comment else line
        previous = line


def _check_empty(lines: Sequence[str], is_vtt: bool) -> None:
    if any(lines):
        example = _EXAMPLE_VTT_TIMES if is_vtt else _EXAMPLE_SRT_TIMES
        message = f"No line has times such as {example}. Save the subtitles as SRT or WebVTT."
        raise StudioError("invalid_input", message)


def _times(line: str, place: int) -> tuple[float, float] | None:
    if found := _TIMES.match(line) or _TIMES_WITH_NO_ARROW.match(line):
        return _seconds(found[1]), _seconds(found[2])
    if _MEANT_AS_TIMES.match(line) and not line.startswith(JOINER):
        message = f"The times on line {place + 1} are not clear: “{one_line(line[:60])}”."
        raise StudioError("invalid_input", f"{message} Write them as {_EXAMPLE_SRT_TIMES}.")
    return None


def _seconds(time: str) -> float:
    clock, _, fraction = re.sub(r",|:(?=\d{3}$)", ".", time.replace(" ", "")).partition(".")
    whole = sum(int(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))
    return round(float(f"{whole}.{fraction}"), 3)


def _number(line: str) -> int | None:
    return int(found[1]) if (found := _NUMBER.fullmatch(line)) else None


def _without_label(
    body: list[str], number: int | None, due: int, is_vtt: bool
) -> tuple[list[str], int | None]:
    """Takes the next cue's number or id off the lines of the cue with `number`, and gives that as well."""
    filled = [place for place, line in enumerate(body) if line]
    if not filled:
        return [], None
    last = filled[-1]
    has_text = len(filled) > 1
    following = _number(body[last])
    is_apart = last > 0 and not body[last - 1]
    touches_times = last == len(body) - 1
    if following is None:
        is_label = is_vtt and is_apart and touches_times
    elif is_apart and touches_times:
        is_label = True
    elif number is None:
        is_label = following == due and has_text and (is_apart or touches_times)
    else:
        is_label = (has_text and (is_apart or touches_times)) or (touches_times and following == due)
    return (body[:last], following) if is_label else (body, None)


def _rows(body: Sequence[str], is_vtt: bool) -> Iterator[Row]:
    text = _LINE_BREAK.sub("\n", _ITALICS_MARK.sub("", "\n".join(body)))
    text = _STYLING.sub("", _ITALICS_TAG.sub(_italics_mark, text))
    if not is_vtt:
        text = _SRT_ITALICS_TAG.sub(_italics_mark, text)
        text = _SRT_STYLING.sub("", text).replace("\\N", "\n").replace("\\h", " ")
    parts = _VOICE.split(text)
    state = ITALICS_OFF
    for voice, said in zip(["", *parts[1::2]], parts[::2], strict=True):
        for line in said.split("\n"):
            if (row := _row(line, _plain(voice or ""))).text.strip():
                yield row._replace(italics=_italics_in(state + line))
            state = _ITALICS_MARK.findall(state + line)[-1]


def _italics_mark(tag: re.Match[str]) -> str:
    return ITALICS_OFF if any(tag.groups()) else ITALICS_ON


def _italics_in(line: str) -> tuple[tuple[int, int], ...]:
    """The line begins with the mark that holds from the line above."""
    if ITALICS_ON not in line:
        return ()
    parts = _ITALICS_MARK.split(_WORD_TIME.sub("", line))
    spans = []
    left = 0
    for mark, text in zip(parts[-2::-2], map(_plain, parts[:0:-2]), strict=True):
        if mark == ITALICS_ON:
            spans.append((left + letters_in(text), left))
        left += letters_in(text)
    return tuple(spans)


def _row(line: str, voice: str) -> Row:
    parts = _WORD_TIME.split(line)
    left = itertools.accumulate(letters_in(_plain(part)) for part in parts[:0:-2])
    times = [*zip(left, map(_seconds, parts[-2::-2]), strict=True)]
    return Row(_plain("".join(parts[::2])), voice, tuple(reversed(times)))


def _plain(text: str) -> str:
    """Decodes HTML entities, but only whole ones, since SRT has "R&D" and "this&not that" as they are."""
    return one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)).strip(_EDGE_MARKS)


def _unrolled(cues: list[FileCue]) -> list[FileCue]:
    """Drops the lines that rolling captions repeat. Most of their cues repeat, where few of a song's do."""
    repeats = [0, *itertools.starmap(_repeated, itertools.pairwise(cues))][: len(cues)]
    repeating = [(cue, count) for cue, count in zip(cues, repeats, strict=True) if count]
    flashes = sum(cue.end - cue.start < _FLASH for cue, _ in repeating)
    rolls = flashes + sum(count < len(cue.rows) for cue, count in repeating)
    has_word_times = any(row.word_times for cue in cues for row in cue.rows)
    if not (rolls and has_word_times) and rolls < max(2, len(cues) / 2):
        return cues
    fresh = (cue._replace(rows=cue.rows[count:]) for cue, count in zip(cues, repeats, strict=True))
    return [cue for cue in fresh if cue.rows]


def _repeated(before: FileCue, cue: FileCue) -> int:
    """How many of its rows were on show already. One with word times is always new."""
    if cue.start - before.end <= _STRAIGHT_AFTER:
        for count in range(min(len(before.rows), len(cue.rows), _ROLLED_ROWS), 0, -1):
            pairs = zip(before.rows[-count:], cue.rows, strict=False)
            if all(new == old._replace(word_times=()) for old, new in pairs):
                return count
    return 0
