"""Writing cues as SRT or WebVTT, so that no player takes their words for markup."""

import html
import re
from collections.abc import Iterable, Sequence

from mediastudio.transcripts.cues import Cue, Markup
from mediastudio.transcripts.splitting import one_line

# SRT has no escapes. The word joiner, which is never drawn, spoils a tag and leaves it looking the same.
JOINER = "\u2060"

_SRT_MARKUP = re.compile(r"<(?=[^<>]*>|[A-Za-z/])|\{(?=\\|/?\w[:}])|&(?=#?\w+;)|\\(?=[Nh])|[-–—](?= ?>)")
# A line that begins so would be read as a change of speaker, or as times.
_MISLEADING_START = re.compile(r"[-‐–—]|>>|\d+:\d+:\d+[.,]\d")


def subtitle_file(cues: Iterable[Cue], format: str, voices: Sequence[str] = ()) -> str:
    """`srt` or `vtt`. WebVTT tags each cue with its speaker's name, if `voices` has the names."""
    if format == "vtt":
        blocks = (
            f"{_times(cue, '.')}\n{_voice_tag(voices, cue.speaker)}{_vtt_text(cue.lines)}\n" for cue in cues
        )
        return "\n".join(["WEBVTT\n", *blocks])
    return "\n".join(f"{n}\n{_times(cue, ',')}\n{_srt_text(cue.lines)}\n" for n, cue in enumerate(cues, 1))


def markup_of(format: str, voices: Sequence[str] = ()) -> Markup:
    """The most that `subtitle_file` adds to words, wherever in a line they fall."""
    if format == "vtt":
        return Markup(lambda text: len(_vtt_text([text])), lambda speaker: len(_voice_tag(voices, speaker)))
    return Markup(lambda text: len(_guarded(text)) + sum(map(text.count, "<>{&\\")))


def _voice_tag(voices: Sequence[str], speaker: int) -> str:
    return f"<v {html.escape(one_line(voices[speaker]), quote=False)}>" if voices else ""


def _vtt_text(lines: Sequence[str]) -> str:
    return html.escape("\n".join(map(_guarded, lines)), quote=False)


def _srt_text(lines: Sequence[str]) -> str:
    # Some players take any line with the arrow in it for the next cue's times.
    text = "\n".join(_guarded(line.replace("-->", "→")) for line in lines)
    return _SRT_MARKUP.sub(rf"\g<0>{JOINER}", text)


def _guarded(line: str) -> str:
    return JOINER + line if _MISLEADING_START.match(line) else line


def _times(cue: Cue, mark: str) -> str:
    return f"{_time(cue.start, mark)} --> {_time(cue.end, mark)}"


def _time(seconds: float, mark: str) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"
