"""Changes to cues that concern a transcript and its translations together.

A `track` is a translation's language, or `ORIGINAL` for the transcript's own words.
"""

import re
from collections.abc import Sequence

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_editing import retimed, shifted_cues, with_text
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import (
    TimedText,
    translation_of,
    with_translated_cues,
    with_translation,
)

ORIGINAL = ""


def track_of(transcript: Transcript, track: str) -> Transcript:
    return transcript if track == ORIGINAL else translation_of(transcript, track)


def with_track(transcript: Transcript, track: str, changed: Transcript) -> Transcript:
    return changed if track == ORIGINAL else with_translation(transcript, changed)


def retimed_together(transcript: Transcript, cue: Cue, start: float, end: float) -> Transcript:
    """Like `retimed`. A translated cue that has the very same times goes along."""
    changed = retimed(transcript, cue, start, end)
    for translation in transcript.translations:
        twins = (each for each in cue_list(translation) if (each.start, each.end) == (cue.start, cue.end))
        if twin := next(twins, None):
            changed = with_translation(changed, retimed(translation, twin, start, end))
    return changed


def shifted_together(transcript: Transcript, seconds: float, since: float = 0) -> Transcript:
    """Like `shifted_cues`. A translation goes along if most of its cues start with the transcript's."""
    changed = shifted_cues(transcript, seconds, since=since)
    starts = {cue.start for cue in cue_list(transcript)}
    for translation in transcript.translations:
        cues = cue_list(translation)
        if 2 * sum(cue.start in starts for cue in cues) > len(cues):
            changed = with_translation(changed, shifted_cues(translation, seconds, since=since))
    return changed


def text_of_cues(cues: Sequence[Cue]) -> str:
    return "\n\n".join(cue.text for cue in cues)


def with_text_beside(
    transcript: Transcript, track: str, cue: Cue, beside: Sequence[Cue], text: str
) -> Transcript:
    """Changes the cues of `track` that stand beside `cue`. `text` has an empty line between each two.

    With fewer parts than cues, the last part takes the time of the rest. With no cues, it gets that of `cue`.
    """
    if not beside and track == ORIGINAL:
        raise StudioError("invalid_input", "Nothing is said at this cue, so there are no words to change.")
    if not beside:
        return with_translated_cues(transcript, track, [TimedText(cue.start, cue.end, text)])
    parts = re.split(r"\n\s*\n", text.strip(), maxsplit=len(beside) - 1)
    texts = [*parts, *[""] * (len(beside) - len(parts))]
    wanted = [*beside]
    wanted[len(parts) - 1] = beside[len(parts) - 1]._replace(end=beside[-1].end)
    changed = track_of(transcript, track)
    # From the last to the first, so that each cue's words are still at its places.
    for old, new, part in sorted(
        zip(beside, wanted, texts, strict=True), key=lambda each: -each[0].places.start
    ):
        if (part, new) != (old.text, old):
            changed = with_text(changed, new, part)
    return with_track(transcript, track, changed)
