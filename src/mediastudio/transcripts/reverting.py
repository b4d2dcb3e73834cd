"""Recording an agent's changes, undoing them later, and going back to the original words."""

import dataclasses
import heapq
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from mediastudio.transcripts.agent_change import AgentChange, Excerpt, Patch
from mediastudio.transcripts.cue_places import Replacement
from mediastudio.transcripts.cutting import place_at, places_of, struck_places, with_edit
from mediastudio.transcripts.edit import Proposal
from mediastudio.transcripts.merging import in_order, merged_cues, merged_items, merged_names, word_changes
from mediastudio.transcripts.stored import packed_words, unpacked_words
from mediastudio.transcripts.transcript import ESTIMATED_TIMES, Transcript, Word, text_of

MOST_CHANGES = 500  # That a transcript remembers. The oldest then counts as kept.

ProposalState = Literal["waiting", "accepted", "rejected"]


def recorded(before: Transcript, after: Transcript, change: AgentChange) -> Transcript:
    """`after`, with `change` noted in it together with what is needed to undo that."""
    languages = sorted({each.language for each in (*before.translations, *after.translations)})
    patches = [
        _patch("", before, after),
        *(_patch(each, _translation(before, each), _translation(after, each)) for each in languages),
    ]
    known = {each.id for each in before.edit.proposals}
    change = change._replace(
        patches=tuple(patch for patch in patches if patch.before != patch.after),
        proposals=tuple(each for each in after.edit.proposals if each.id not in known),
    )
    if not change.patches and not change.proposals:
        return after
    return dataclasses.replace(after, agent_changes=(*after.agent_changes, change)[-MOST_CHANGES:])


def open_changes(transcript: Transcript) -> list[AgentChange]:
    """The changes that the person has neither kept nor undone, the oldest first."""
    return [change for change in transcript.agent_changes if change.patches]


def summary_of(changes: Sequence[AgentChange]) -> str:
    """Such as "2 corrections and 1 chapter", or "nothing"."""
    totals = sum((Counter(dict(change.counts)) for change in changes), Counter[str]())
    *others, last = [f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in totals.items()] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def undo_size(transcript: Transcript) -> int:
    """The characters of words that it keeps in order to undo its open changes."""
    patches = (patch for change in transcript.agent_changes for patch in change.patches)
    return sum(len(passage) for _, old, new in patches for passage in (*old.passages, *new.passages))


def changed_passages(change: AgentChange) -> Iterator[tuple[float, str, str]]:
    """The time, the old words and the new words of each passage of the transcript itself that it changed."""
    for patch in change.patches:
        for old, new in _passages(patch) if not patch.translation else ():
            yield (new or old)[0].start, text_of(old), text_of(new)


def with_changes_kept(transcript: Transcript, change_ids: Collection[str]) -> Transcript:
    changes = (
        each._replace(patches=()) if each.id in change_ids else each for each in transcript.agent_changes
    )
    return dataclasses.replace(
        transcript, agent_changes=tuple(c for c in changes if c.patches or c.proposals)
    )


def with_changes_undone(transcript: Transcript, change_ids: Collection[str]) -> Transcript:
    """Takes these changes back. Whatever has been changed again since then stays as it is now."""
    for change in reversed(transcript.agent_changes):
        for patch in change.patches if change.id in change_ids else ():
            if patch.translation:
                undone = _undone(_translation(transcript, patch.translation), patch)
                others = [each for each in transcript.translations if each.language != patch.translation]
                both = sorted([*others, undone] if undone.words else others, key=lambda each: each.language)
                transcript = dataclasses.replace(transcript, translations=tuple(both))
            else:
                transcript = _undone(transcript, patch)
    return with_changes_kept(transcript, change_ids)


def proposal_states(transcript: Transcript, agent: str) -> list[tuple[Proposal, ProposalState]]:
    """Every cut that this agent has proposed, in the order of the recording, and what became of it."""
    waiting = {each.cut: each for each in transcript.edit.proposals if each.agent == agent}
    past = {
        each.cut: each
        for change in transcript.agent_changes
        if change.agent == agent
        for each in change.proposals
    }
    struck = struck_places(transcript)
    states: list[tuple[Proposal, ProposalState]] = []
    for cut, proposal in sorted((past | waiting).items()):
        is_cut = cut in transcript.edit.cuts or not struck.isdisjoint(places_of(cut, transcript.words))
        states.append((proposal, "waiting" if cut in waiting else "accepted" if is_cut else "rejected"))
    return states


def with_original_words(transcript: Transcript, original: Transcript) -> Transcript:
    """The words and speakers as they first came. The edit, the set cues and the translations stay."""
    # A filler that was found later and cut stays too, or its cut could not be seen in the text.
    cuts = (cut for cut in transcript.edit.cuts if cut.kind == "filler")
    starts = {round(word.start, 3) for word in original.words}
    fillers = (
        word._replace(speaker=word.speaker if word.speaker < len(original.speakers) else 0)
        for place in sorted({place for cut in cuts for place in places_of(cut, transcript.words)})
        if round((word := transcript.words[place]).start, 3) not in starts
    )
    # Shifting imported cues moves their words with them, and then the two can only go back together.
    staying = sum(round(word.start, 3) in starts for word in transcript.words)
    is_shifted = bool(original.set_cues) and staying * 2 < len(transcript.words)
    return dataclasses.replace(
        original,
        words=tuple(heapq.merge(original.words, fillers, key=lambda word: word.start)),
        edit=transcript.edit,
        set_cues=original.set_cues if is_shifted or not transcript.words else transcript.set_cues,
        translations=transcript.translations,
        agent_changes=transcript.agent_changes,
    )


def _translation(transcript: Transcript, language: str) -> Transcript:
    empty = Transcript(language=language, duration=transcript.duration, notes=(ESTIMATED_TIMES,))
    return next((each for each in transcript.translations if each.language == language), empty)


def _patch(translation: str, before: Transcript, after: Transcript) -> Patch:
    retyped = list(word_changes(before.words, after.words))
    reassigned = _speaker_changes(before.words, after.words, retyped)
    changes = sorted([*retyped, *reassigned], key=lambda change: (change.first, change.stop))
    return Patch(
        translation=translation,
        before=_excerpt(before, after, [before.words[first:stop] for first, stop, _ in changes]),
        after=_excerpt(after, before, [change.words for change in changes]),
    )


def _speaker_changes(
    old: Sequence[Word], new: Sequence[Word], retyped: Sequence[Replacement]
) -> Iterator[Replacement]:
    """The stretches between the `retyped` ones in which nothing but the speaker has changed."""
    if old is new:
        return
    done = shift = 0
    for first, stop, words in [*retyped, Replacement(len(old), len(old), ())]:
        speakers = [(old[place].speaker, new[place + shift].speaker) for place in range(done, first)]
        for (was, now), stretch in itertools.groupby(speakers):
            end = done + len(list(stretch))
            if was != now:
                yield Replacement(done, end, new[done + shift : end + shift])
            done = end
        shift += len(words) - (stop - first)
        done = stop


def _excerpt(own: Transcript, other: Transcript, passages: Sequence[Sequence[Word]]) -> Excerpt:
    return Excerpt(
        passages=tuple(map(packed_words, passages)),
        speakers=own.speakers if own.speakers != other.speakers else (),
        set_cues=tuple(sorted({*own.set_cues} - {*other.set_cues})),
        chapters=tuple(sorted({*own.edit.chapters} - {*other.edit.chapters})),
    )


def _passages(patch: Patch) -> Iterator[tuple[tuple[Word, ...], tuple[Word, ...]]]:
    for old, new in zip(patch.before.passages, patch.after.passages, strict=True):
        yield unpacked_words(old), unpacked_words(new)


def _undone(transcript: Transcript, patch: Patch) -> Transcript:
    _, before, after = patch
    words = list(transcript.words)
    for old, new in reversed(list(_passages(patch))):
        if _is_speaker_change(old, new):
            _give_back(words, old, new)
        else:
            _put_back(words, old, new)
    # A speaker whom the agent added keeps a place, since other words may have been given to them since.
    names = (*before.speakers, *after.speakers[len(before.speakers) :])
    chapters = merged_items(
        after.chapters, transcript.edit.chapters, before.chapters, lambda each: each.start
    )
    return dataclasses.replace(
        with_edit(transcript, chapters=tuple(sorted(chapters))),
        words=in_order(words),
        speakers=merged_names(after.speakers, transcript.speakers, names),
        set_cues=merged_cues(after.set_cues, transcript.set_cues, before.set_cues),
    )


def _is_speaker_change(old: Sequence[Word], new: Sequence[Word]) -> bool:
    return [word[:3] for word in old] == [word[:3] for word in new] and old[0].speaker != new[0].speaker


def _give_back(words: list[Word], old: Sequence[Word], new: Sequence[Word]) -> None:
    """Returns a passage to its old speaker, even if it has been corrected since."""
    first = place_at(words, old[0].start - 0.001)
    stop = place_at(words, old[-1].start + 0.001)
    for place in range(first, stop):
        if words[place].speaker == new[0].speaker:
            words[place] = words[place]._replace(speaker=old[0].speaker)


def _put_back(words: list[Word], old: Sequence[Word], new: Sequence[Word]) -> None:
    """Puts the old words for the new ones, if those still stand as the agent left them."""
    first = place_at(words, (new or old)[0].start)
    stop = place_at(words, (new or old)[-1].start + 0.001)
    if not new:
        # Words that last for no time come before any that start at the same moment.
        while first < stop and words[first].end <= old[0].start < old[-1].end:
            first += 1
        there = words[first : place_at(words, max(old[-1].end, old[-1].start + 0.001))]
        if text_of(old) not in text_of(there):  # The person may have typed them back.
            words[first:first] = old
        return
    if not old:
        added = {word[:3] for word in new}  # Each one's text and times.
        stored = unpacked_words(packed_words(words[first:stop]))
        words[first:stop] = (word for word in stored if word[:3] not in added)
        return
    texts = [word.text for word in new]
    for place in range(first, stop - len(new) + 1):
        if [word.text for word in words[place : place + len(new)]] == texts:
            speaker = words[place].speaker  # The person may have given the passage to someone else since.
            said = (
                word._replace(speaker=speaker) if word.speaker == new[0].speaker else word for word in old
            )
            words[place : place + len(new)] = said
            return
