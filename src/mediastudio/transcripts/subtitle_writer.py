"""Writing cues as SRT or WebVTT, so that no player takes their words for markup."""

import functools
import html
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from mediastudio.transcripts.cue_list import line_speakers
from mediastudio.transcripts.cue_text import dash_of
from mediastudio.transcripts.cues import Cue, Markup
from mediastudio.transcripts.splitting import one_line

# SRT has no escapes. The word joiner, which is never drawn, spoils a tag and leaves it looking the same.
JOINER = "\u2060"

_SRT_MARKUP = re.compile(
    r"<(?=[^<>]*[>\ufffe\uffff]|[A-Za-z/])|\{(?=\\|/?\w[:}])|&(?=#?\w+;)|\\(?=[Nh])|[-–—](?= ?>)"
)
# A line that begins so would be read as a change of speaker, or as times.
_MISLEADING_START = re.compile(r"[-‐–—]|>>|\d+:\d+:\d+[.,]\d")
# These stand for the tags of italics while the text around them is made safe. No cue's text can hold them.
ITALICS_ON = "\ufffe"
ITALICS_OFF = "\uffff"


def subtitle_file(cues: Iterable[Cue], format: str, voices: Sequence[str] = ()) -> str:
    """`srt` or `vtt`. WebVTT tags each cue with its speaker's name, if `voices` has the names."""
    if format == "vtt":
        blocks = (f"{_times(cue, '.')}\n{_vtt_text(cue, voices)}\n" for cue in cues)
        return "\n".join(["WEBVTT\n", *blocks])
    return "\n".join(f"{n}\n{_times(cue, ',')}\n{_srt_text(cue)}\n" for n, cue in enumerate(cues, 1))


# Cues are remembered by their markup too, which must therefore be the same object each time.
@functools.lru_cache(maxsize=16)
def markup_of(format: str, voices: tuple[str, ...] = ()) -> Markup:
    """The most that `subtitle_file` adds to words, wherever in a line they fall."""
    if format == "vtt":
        return Markup(
            size=lambda text: len(html.escape(_guarded(text), quote=False)),
            opening=lambda speaker: len(_voice_tag(voices, speaker)),
        )
    return Markup(lambda text: len(_guarded(text)) + sum(map(text.count, "<>{&\\")))


def _voice_tag(voices: Sequence[str], speaker: int) -> str:
    return f"<v {html.escape(one_line(voices[speaker]), quote=False)}>" if voices else ""


def _vtt_text(cue: Cue, voices: Sequence[str]) -> str:
    lines = [html.escape(line, quote=False) for line in _marked_lines(cue)]
    speakers = [cue.speaker] * len(lines)
    if voices and cue.is_set:
        openers = cue.openers or itertools.repeat("")
        speakers = list(line_speakers(list(map(str.removeprefix, cue.lines, openers)), cue.words))
    turns = itertools.groupby(zip(speakers, lines, strict=True), key=lambda pair: pair[0])
    said = (_voice_tag(voices, who) + _with_tags("\n".join(line for _, line in run)) for who, run in turns)
    return "</v>\n".join(said) if voices else _with_tags("\n".join(lines))


def _srt_text(cue: Cue) -> str:
    # Some players take any line with the arrow in it for the next cue's times.
    text = "\n".join(_marked_lines(cue, arrow="→"))
    return _with_tags(_SRT_MARKUP.sub(rf"\g<0>{JOINER}", text))


def _marked_lines(cue: Cue, arrow: str = "-->") -> Iterator[str]:
    """Its lines, in each of which the italics begin and end. A dash that marks a speaker needs no guard."""
    origin = 0
    for line, opener in itertools.zip_longest(cue.lines, cue.openers, fillvalue=""):
        marked = line
        for begin, end in reversed(cue.italics):
            first = max(0, begin - origin)
            if first < (stop := min(len(line), end - origin)):
                marked = f"{marked[:first]}{ITALICS_ON}{marked[first:stop]}{ITALICS_OFF}{marked[stop:]}"
        is_misleading = _MISLEADING_START.match(line.replace("-->", arrow)) and not dash_of(f"{opener}a")
        yield (JOINER if is_misleading else "") + marked.replace("-->", arrow)
        origin += len(line) + 1


def _with_tags(text: str) -> str:
    joined = text.replace(f"{ITALICS_OFF}\n{ITALICS_ON}", "\n")
    return joined.replace(ITALICS_ON, "<i>").replace(ITALICS_OFF, "</i>")


def _guarded(line: str) -> str:
    return JOINER + line if _MISLEADING_START.match(line) else line


def _times(cue: Cue, mark: str) -> str:
    return f"{_time(cue.start, mark)} --> {_time(cue.end, mark)}"


def _time(seconds: float, mark: str) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"
