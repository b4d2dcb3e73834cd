"""The transcript of speech that we made, from the text that it was made from. It blocks."""

from collections.abc import Sequence
from pathlib import Path

from mediastudio.backends.directions import without_directions
from mediastudio.backends.local.alignment.passage import TypedPassage
from mediastudio.backends.local.alignment.typed_words import align_text
from mediastudio.backends.protocol import Progress, Report
from mediastudio.backends.text_language import guess_language
from mediastudio.timeline.sources import describe
from mediastudio.transcripts.excerpts import between
from mediastudio.transcripts.parts import shifted
from mediastudio.transcripts.transcript import Transcript, Word

ROUGH_TIMES_NOTE = (
    "The sound does not seem to say all the words that were typed, so their times are rough. "
    "`transcribe --recognise` gives what is heard."
)


def typed_transcript(
    recording: Path, passages: Sequence[TypedPassage], language: str, report: Report
) -> Transcript:
    """`language` overrules that of the passages."""
    words: list[Word] = []
    speakers: dict[str, int] = {}
    languages = []
    is_heard = True
    for done, passage in enumerate(passages):
        report(Progress("Timing the words", done / len(passages)))
        languages.append(
            language or passage["language"] or guess_language(without_directions(passage["text"]))
        )
        alignment = align_text(
            Path(passage["sound"]), passage["text"], languages[-1], passage.get("respelled", "")
        )
        is_heard = is_heard and (alignment.is_heard or not alignment.words)
        part = between(Transcript(tuple(alignment.words)), passage["start"], passage["end"])
        names = dict(enumerate(passage["speakers"]))
        for word in shifted(part.words, passage["at"]):
            name = names.get(word.speaker, f"Speaker {word.speaker + 1}")
            words.append(word._replace(speaker=speakers.setdefault(name, len(speakers))))
    return Transcript(
        words=tuple(words),
        speakers=tuple(speakers),
        language=languages[0] if words else "",
        duration=describe(recording).duration,
        notes=() if is_heard else (ROUGH_TIMES_NOTE,),
    )
