"""Changes to a transcript's edit. Each gives a new transcript, so the one before it is the undo.

Nothing here listens to the recording. `mediastudio.cuts` finds where a cut should begin and end.
"""

import bisect
import dataclasses
import operator
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.timeline.model import Chapter
from mediastudio.transcripts.edit import Cut, CutKind, Proposal
from mediastudio.transcripts.splitting import one_line
from mediastudio.transcripts.transcript import Transcript, Word, text_of

LONGEST_TITLE = 200
SHORTEST_CUT = 0.02
_ROUNDING = 0.0006  # Words' times are stored in whole milliseconds.
_START = operator.attrgetter("start")


def with_edit(transcript: Transcript, **changes: Any) -> Transcript:
    """`changes` are fields of `Edit`, such as `denoise=True`."""
    return dataclasses.replace(transcript, edit=dataclasses.replace(transcript.edit, **changes))


def place_at(words: Sequence[Word], seconds: float) -> int:
    """The place of the first word that starts at this time or later."""
    return bisect.bisect_left(words, seconds - _ROUNDING, key=_START)


def cut_of(words: Sequence[Word], places: range, start: float, end: float, kind: CutKind = "words") -> Cut:
    """The cut that strikes these words, and takes out the sound from `start` to `end`."""
    last = words[places[-1]]
    last_ends = min(last.end, words[places.stop].start) if places.stop < len(words) else last.end
    return Cut(
        start=round(start, 4),
        end=round(end, 4),
        kind=kind,
        covers_from=words[places.start].start,
        covers_to=max(last_ends, last.start + 0.002),
    )


def places_of(cut: Cut, words: Sequence[Word]) -> range:
    """The words that a cut strikes. A pause has none, and its empty range starts at the word after it."""
    if cut.kind == "pause":
        after = place_at(words, cut.start)
        # Recognisers often stretch a word back over the silence before it.
        if after and words[after - 1].start > cut.covers_from - 0.1 and words[after - 1].end > cut.covers_to:
            after -= 1
        return range(after, after)
    return range(place_at(words, cut.covers_from), place_at(words, cut.covers_to))


def struck_places(transcript: Transcript) -> set[int]:
    return {place for cut in transcript.edit.cuts for place in places_of(cut, transcript.words)}


def cut_text(cut: Cut, words: Sequence[Word]) -> str:
    places = places_of(cut, words)
    return text_of(words[places.start : places.stop])


def cuts_as_json(transcript: Transcript) -> list[dict[str, Any]]:
    return [
        {
            "start": round(cut.start, 3),
            "end": round(cut.end, 3),
            "text": cut_text(cut, transcript.words),
            "kind": cut.kind,
        }
        for cut in transcript.edit.cuts
    ]


def with_cuts(transcript: Transcript, cuts: Iterable[Cut]) -> Transcript:
    """Adds cuts. One whose words are all struck already is left out, so that asking twice cuts once."""
    words = transcript.words
    struck = struck_places(transcript)
    new = [cut for cut in cuts if cut.kind == "pause" or not struck.issuperset(places_of(cut, words))]
    return with_edit(transcript, cuts=tuple(sorted({*transcript.edit.cuts, *new})))


def without_cuts(transcript: Transcript, cuts: Collection[Cut]) -> Transcript:
    restored = set(cuts)
    return with_edit(transcript, cuts=tuple(cut for cut in transcript.edit.cuts if cut not in restored))


def without_kind(transcript: Transcript, kind: CutKind) -> Transcript:
    restored = without_cuts(transcript, [cut for cut in transcript.edit.cuts if cut.kind == kind])
    return with_edit(restored, longest_pause=None) if kind == "pause" else restored


def with_pauses(transcript: Transcript, cuts: Iterable[Cut], longest: float) -> Transcript:
    """Puts these for the pauses that were shortened before."""
    return with_edit(with_cuts(without_kind(transcript, "pause"), cuts), longest_pause=longest)


def cuts_over(transcript: Transcript, places: range) -> list[Cut]:
    """The cuts that strike any of these words."""
    struck = ((cut, places_of(cut, transcript.words)) for cut in transcript.edit.cuts)
    return [cut for cut, own in struck if own and own.start < places.stop and places.start < own.stop]


def with_edges(transcript: Transcript, cut: Cut, start: float, end: float) -> Transcript:
    """Moves a cut's edges. A word is struck or restored when an edge passes its middle."""
    words = transcript.words
    start = round(min(max(0.0, start), transcript.duration - SHORTEST_CUT), 4)
    end = round(min(max(end, start + SHORTEST_CUT), transcript.duration), 4)
    own = places_of(cut, words)
    first = _moved_place(words, own.start, cut.start, start)
    stop = _moved_place(words, own.stop, cut.end, end)
    if first < stop:
        kind = cut.kind if own else "words"
        moved = cut_of(words, range(first, stop), start, end, kind)
    elif cut.kind == "pause":
        moved = Cut(start, end, "pause", min(start, cut.covers_from), max(end, cut.covers_to))
    else:
        moved = cut._replace(start=start, end=end)  # It keeps its words, or it could not be seen in the text.
    others = [each for each in transcript.edit.cuts if each != cut]
    return with_edit(transcript, cuts=tuple(sorted([*others, moved])))


def _moved_place(words: Sequence[Word], place: int, old_edge: float, new_edge: float) -> int:
    if new_edge < old_edge:
        while place and new_edge <= words[place - 1].middle:
            place -= 1
    elif new_edge > old_edge:
        while place < len(words) and words[place].middle <= new_edge:
            place += 1
    return place


def with_proposals(transcript: Transcript, proposals: Iterable[Proposal]) -> Transcript:
    """A cut that is made or proposed already is not proposed again."""
    by_cut = {each.cut: each for each in (*proposals, *transcript.edit.proposals)}
    made = set(transcript.edit.cuts)
    return with_edit(transcript, proposals=tuple(by_cut[cut] for cut in sorted(by_cut) if cut not in made))


def accepted(transcript: Transcript, proposal_ids: Collection[str]) -> Transcript:
    cuts = [each.cut for each in transcript.edit.proposals if each.id in proposal_ids]
    return with_cuts(rejected(transcript, proposal_ids), cuts)


def rejected(transcript: Transcript, proposal_ids: Collection[str]) -> Transcript:
    left = (each for each in transcript.edit.proposals if each.id not in proposal_ids)
    return with_edit(transcript, proposals=tuple(left))


def with_chapter(transcript: Transcript, place: int, title: str) -> Transcript:
    """Begins a chapter at this word, or renames the one that begins there. An empty title removes it."""
    title = one_line(title)
    if len(title) > LONGEST_TITLE:
        raise StudioError("invalid_input", f"A chapter's title can have at most {LONGEST_TITLE} characters.")
    words = transcript.words
    chapters = [each for each in transcript.edit.chapters if place_at(words, each.start) != place]
    if title:
        chapters.append(Chapter(words[place].start, title))
    return with_edit(transcript, chapters=tuple(sorted(chapters)))
