"""A transcript as text, for the database and for the worker's results: a heading, then lines of words."""

import json
from collections.abc import Sequence

from mediastudio.transcripts.agent_change import agent_change_from_json
from mediastudio.transcripts.edit import NO_EDIT, edit_as_json, edit_from_json
from mediastudio.transcripts.set_cue import set_cue_from_json
from mediastudio.transcripts.transcript import Transcript, Word

_WORDS_A_LINE = 1000  # The JSON module holds the interpreter for a whole call, and the window shares it.
# A changed transcript begins with this if its words and speakers are still those of its original.
UNCORRECTED = '{"is_uncorrected": true, '


def packed(transcript: Transcript) -> str:
    heading = {name: getattr(transcript, name) for name in ("speakers", "language", "duration", "notes")}
    # What earlier versions lack is left out where it is empty, so that an unchanged transcript packs as then.
    if transcript.is_verbatim:
        heading["is_verbatim"] = True
    if transcript.edit != NO_EDIT:
        heading["edit"] = edit_as_json(transcript.edit)
    if transcript.set_cues:
        heading["set_cues"] = transcript.set_cues
    if transcript.translations:
        heading["translations"] = [packed(each) for each in transcript.translations]
    if transcript.agent_changes:
        heading["agent_changes"] = transcript.agent_changes
    words = transcript.words
    lines = (packed_words(words[at : at + _WORDS_A_LINE]) for at in range(0, len(words), _WORDS_A_LINE))
    return "".join([json.dumps(heading), "\n", *lines])


def unpacked(text: str) -> Transcript:
    first, _, rest = text.partition("\n")
    heading = json.loads(first)
    speakers = tuple(heading["speakers"])
    notes = tuple(heading["notes"])
    return Transcript(
        words=unpacked_words(rest),
        speakers=speakers,
        language=heading["language"],
        duration=heading["duration"],
        notes=notes,
        is_verbatim=heading.get("is_verbatim", False),
        edit=edit_from_json(heading["edit"]) if "edit" in heading else NO_EDIT,
        set_cues=tuple(map(set_cue_from_json, heading.get("set_cues", ()))),
        translations=tuple(map(unpacked, heading.get("translations", ()))),
        agent_changes=tuple(map(agent_change_from_json, heading.get("agent_changes", ()))),
    )


def marked(text: str, original: str) -> str:
    """A packed transcript, beginning with `UNCORRECTED` if that is true of it."""
    heading, _, words = text.partition("\n")
    old_heading, _, old_words = original.partition("\n")
    if words == old_words and json.loads(heading)["speakers"] == json.loads(old_heading)["speakers"]:
        return UNCORRECTED + text.removeprefix("{")
    return text


def unmarked(text: str) -> str:
    return "{" + text.removeprefix(UNCORRECTED) if text.startswith(UNCORRECTED) else text


def packed_words(words: Sequence[Word]) -> str:
    """Words as one line of JSON, column by column, with times and confidences in thousandths."""
    if not words:
        return ""
    texts, starts, ends, speakers, confidences, joins = zip(*words, strict=True)
    figures = ([round(figure * 1000) for figure in column] for column in (starts, ends, confidences))
    return json.dumps([texts, *figures, speakers, joins], separators=(",", ":")) + "\n"


def unpacked_words(lines: str) -> tuple[Word, ...]:
    """Reads lines from `packed_words`. A last line that is still being written is left out."""
    words: list[Word] = []
    for line in lines.split("\n")[:-1]:
        texts, *figures, speakers, joins = json.loads(line)
        starts, ends, confidences = ([figure / 1000 for figure in column] for column in figures)
        words += map(Word._make, zip(texts, starts, ends, speakers, confidences, joins, strict=True))
    return tuple(words)
