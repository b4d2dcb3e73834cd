"""The one passage that an agent means by the words it quotes, or an error that tells it what to quote."""

import bisect
import difflib
from collections.abc import Sequence

from mediastudio.errors import StudioError
from mediastudio.transcripts.phrases import places_said
from mediastudio.transcripts.transcript import Transcript, text_of

FARTHEST = 30  # Seconds between a passage and the time that is given for it.
_MOST_NAMED = 8
_MOST_COMPARED = 300


def quoted_passages(
    transcript: Transcript,
    words: str,
    *,
    through: str = "",
    at: float | None = None,
    occurrence: int | None = None,
    is_every: bool = False,
) -> list[range]:
    """With `through`, each passage goes on to the end of the next place at which that is said."""
    if sum((at is not None, occurrence is not None, is_every)) > 1:
        raise StudioError("invalid_input", "Give only one of at, occurrence and all.")
    found = _said(transcript, words)
    chosen = found if is_every else [_one_of(found, transcript, words, at, occurrence)]
    if not through:
        return chosen
    if is_every:
        raise StudioError("invalid_input", "through is for one passage, so it cannot go with all.")
    [opening] = chosen
    endings = _said(transcript, through)
    if (place := bisect.bisect_left(endings, opening.stop, key=lambda each: each.stop)) == len(endings):
        raise StudioError("words_not_found", f"“{through[:80]}” is not said after “{words[:80]}”.")
    return [range(opening.start, endings[place].stop)]


def _one_of(
    found: Sequence[range], transcript: Transcript, words: str, at: float | None, occurrence: int | None
) -> range:
    starts = [transcript.words[each.start].start for each in found]
    times = ", ".join(f"{start:.1f}" for start in starts[:_MOST_NAMED]) + (
        "…" if len(found) > _MOST_NAMED else ""
    )
    where = f"“{words[:80]}” is said {'once' if len(found) == 1 else f'{len(found):,} times'}, at {times} s."
    if at is not None:
        distance, place = min((abs(start - at), place) for place, start in enumerate(starts))
        if distance > FARTHEST:
            raise StudioError("words_not_found", f"{where} That is not near {at:g} s.")
        return found[place]
    if occurrence is not None and occurrence > len(found):
        raise StudioError("words_not_found", f"{where} There is no occurrence {occurrence}.")
    if occurrence is None and len(found) > 1:
        advice = "Quote more words, or add at (seconds), occurrence (from 1) or all: true."
        raise StudioError("ambiguous_words", f"{where} {advice}")
    return found[(occurrence or 1) - 1]


def _said(transcript: Transcript, words: str) -> list[range]:
    try:
        return places_said(transcript, words)
    except StudioError as error:
        if error.code != "words_not_found":
            raise
        raise StudioError(error.code, f"{error.message}{_suggestion(transcript, words)}") from None


def _suggestion(transcript: Transcript, phrase: str) -> str:
    """The passage that is most like the phrase, among those that share one of its rarer words."""
    said = [word.text.casefold().strip(".,;:!?") for word in transcript.words]
    wanted = [word.strip(".,;:!?") for word in phrase[:200].casefold().split()]
    places: dict[str, list[int]] = {}
    for place, word in enumerate(said):
        places.setdefault(word, []).append(place)
    shared = [(offset, word) for offset, word in enumerate(wanted) if word in places]
    shared = shared or [(0, word) for word in difflib.get_close_matches(wanted[0], places)]
    shared.sort(key=lambda pair: len(places[pair[1]]))
    firsts = [max(0, place - offset) for offset, word in shared for place in places[word]][:_MOST_COMPARED]

    def likeness(first: int) -> float:
        return difflib.SequenceMatcher(
            None, " ".join(said[first : first + len(wanted)]), " ".join(wanted)
        ).ratio()

    if (best := max(firsts, key=likeness, default=None)) is None or likeness(best) < 0.6:
        return ""
    passage = transcript.words[best : best + len(wanted)]
    return f" The nearest is “{text_of(passage)}”, at {passage[0].start:.1f} s."
