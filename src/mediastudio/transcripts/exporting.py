"""A transcript as a document, as data or as subtitles."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.paragraphs import paragraphs_of
from mediastudio.transcripts.splitting import one_line
from mediastudio.transcripts.subtitle_writer import markup_of, subtitle_file
from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Transcript, Word, text_of

FORMATS = {
    "txt": "Plain text",
    "md": "Markdown",
    "docx": "Word",
    "json": "JSON",
    "srt": "SRT subtitles",
    "vtt": "WebVTT subtitles",
}

# A bracket is markup only where a link's address or label follows, so [laughter] stays readable.
_MARKDOWN = re.compile(r"[\\`*_<>#~|$]|&(?=#?\w+;)|\](?=[(\[:])|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


def write_transcript(
    transcript: Transcript, title: str, format: str, target: Path, layout: Layout = USUAL_LAYOUT
) -> None:
    """`format` is a key of `FORMATS`. Text is UTF-8."""
    if format == "docx":
        from mediastudio.media.word_writer import write_word

        write_word(as_markdown(transcript, title), target)
    else:
        text = as_format(transcript, title, format, layout)
        target.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def as_format(transcript: Transcript, title: str, format: str, layout: Layout) -> str:
    """The transcript as text, in any of `FORMATS` but Word's."""
    if format == "txt":
        return as_text(transcript)
    if format == "md":
        return as_markdown(transcript, title)
    if format == "json":
        return json.dumps(as_json(transcript), ensure_ascii=False, indent=2) + "\n"
    if format in FORMATS:
        return subtitles(transcript, format, layout)
    message = f"A transcript cannot be saved as {format}. Use one of: {', '.join(FORMATS)}."
    raise StudioError("unsupported_format", message)


def as_json(transcript: Transcript) -> dict[str, Any]:
    names = _names(transcript)
    turns = (transcript.words[turn.first : turn.stop] for turn in transcript.turns)
    return {
        "text": transcript.text,
        "language_code": transcript.language,
        "duration": round(transcript.duration, 3),
        "segments": [
            {**_timed([word]), "speaker": names[word.speaker], "confidence": round(word.confidence, 3)}
            for word in transcript.words
            if not word.is_event
        ],
        "speaker_turns": [{"speaker": names[words[0].speaker], **_timed(words)} for words in turns],
        "notes": list(transcript.notes),
    }


def as_text(transcript: Transcript) -> str:
    """Paragraphs with no times. Where there are several speakers, each is named as they begin."""
    names = _voices(transcript)
    paragraphs = []
    last = None
    for words in _paragraphs(transcript):
        name = f"{names[words[0].speaker]}: " if names and words[0].speaker != last else ""
        paragraphs.append(one_line(name + text_of(words)) + "\n")
        last = words[0].speaker
    return "\n".join(paragraphs)


def as_markdown(transcript: Transcript, title: str) -> str:
    names = _names(transcript)
    blocks = [f"# {_literal(title) or 'Transcript'}", *(f"> {_literal(note)}" for note in transcript.notes)]
    for words in _paragraphs(transcript):
        # The name has a paragraph to itself, or it would set the direction of Arabic or Hebrew words.
        label = f"**{_literal(names[words[0].speaker])}** ({clock(words[0].start)})"
        blocks += [label, _literal(text_of(words))]
    return "\n\n".join(blocks if transcript.words else [*blocks, "No speech."]) + "\n"


def subtitles(transcript: Transcript, format: str, layout: Layout = USUAL_LAYOUT) -> str:
    """`srt` or `vtt`. WebVTT has tags for the speakers, so it never names them in the text."""
    if format not in ("srt", "vtt"):
        raise StudioError("unsupported_format", f"Subtitles cannot be saved as {format}. Use srt or vtt.")
    voices = _voices(transcript)
    if format == "vtt":
        layout = layout._replace(names_speakers=False)
    return subtitle_file(cue_list(transcript, layout, markup_of(format, voices)), format, voices)


def _names(transcript: Transcript) -> tuple[str, ...]:
    return tuple(map(one_line, transcript.speaker_names))


def _voices(transcript: Transcript) -> tuple[str, ...]:
    """The names, if more than one person speaks."""
    return _names(transcript) if len(transcript.turns) > 1 else ()


def _timed(words: Sequence[Word]) -> dict[str, Any]:
    start = words[0].start
    end = max(word.end for word in words)
    return {"text": text_of(words), "start": round(start, 3), "end": round(end, 3)}


def _paragraphs(transcript: Transcript) -> Iterator[Sequence[Word]]:
    return (transcript.words[first:stop] for _, first, stop in paragraphs_of(transcript))


def _literal(text: str) -> str:
    """Markdown that shows exactly this text."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKDOWN.sub(r"\\\g<0>", one_line(text)))
