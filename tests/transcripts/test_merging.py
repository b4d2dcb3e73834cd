import asyncio
import dataclasses
import itertools
import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.studio.events import TranscriptChanged
from mediastudio.transcripts import cue_editing, cutting, edits
from mediastudio.transcripts.agent_change import AgentChange
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.merging import merged_changes
from mediastudio.transcripts.reverting import (
    changed_passages,
    open_changes,
    recorded,
    with_changes_undone,
    with_original_words,
)
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.translations import TimedText, with_translated_cues, without_translation
from tests.support import samples
from tests.support.transcripts import INTERVIEW, long_talk, spoken

pytestmark = pytest.mark.fast

BASE = unpacked(packed(spoken(*INTERVIEW)))
TALK = unpacked(packed(long_talk(0.02)))


def cut_at(transcript, place):
    word = transcript.words[place]
    cut = cutting.cut_of(transcript.words, range(place, place + 1), word.start, word.end)
    return cutting.with_cuts(transcript, [cut])


def by_agent(before, after, change_id="one"):
    return unpacked(packed(recorded(before, after, AgentChange(change_id, "Editor", 1, (), ()))))


def random_change(chance, seconds):
    """A change of any kind to what is said from that moment."""
    typed = " ".join(chance.choices(["new", "other", "words."], k=chance.randrange(4)))
    count = chance.randint(1, 3)
    kind = chance.randrange(5)

    def change(transcript):
        place = cutting.place_at(transcript.words, seconds)
        if kind == 0:
            cue = next(cue for cue in cue_list(TALK) if cue.start >= seconds)
            first = cutting.place_at(transcript.words, cue.words[0].start)
            cue = cue._replace(places=range(first, first + len(cue.words)))
            return cue_editing.retimed(transcript, cue, cue.start, cue.start + 1)
        if kind == 1:
            return cutting.with_chapter(transcript, place, f"At {seconds}")
        if kind == 2:
            return with_translated_cues(transcript, "fr", [TimedText(seconds, seconds + 1, f"à {typed}")])
        return edits.corrected(transcript, place, place + count, typed)

    return change


def after(transcript, changes):
    for change in changes:
        transcript = change(transcript)
    return unpacked(packed(transcript))


@pytest.mark.parametrize("seed", range(30))
def test_changes_in_different_places_merge_as_if_made_in_turn_and_can_be_undone(seed):
    chance = random.Random(seed)
    changes = [random_change(chance, seconds) for seconds in chance.sample(range(0, 61, 12), 6)]
    base = after(TALK, [lambda now: with_translated_cues(now, "fr", [TimedText(70, 71, "fin")])])
    mine = after(base, changes[:3])
    merged = merged_changes(base, mine, by_agent(base, after(base, changes[3:])))
    assert dataclasses.replace(merged, agent_changes=()) == after(base, changes)
    assert with_changes_undone(merged, ["one"]) == mine


@pytest.mark.parametrize("seed", range(30))
def test_changes_in_the_same_place_keep_mine_and_the_order_of_the_words(seed):
    chance = random.Random(seed)
    first, other = chance.randrange(4), chance.randrange(4)
    mine = edits.corrected(BASE, first, first + chance.randint(1, 3), "mine " * chance.randint(1, 3))
    theirs = edits.corrected(BASE, other, other + chance.randint(1, 3), "theirs " * chance.randint(0, 3))
    merged = merged_changes(BASE, mine, theirs)
    assert merged.text.count("mine") == mine.text.count("mine")
    assert merged.words[-30:] == BASE.words[-30:]
    assert all(one.start <= two.start for one, two in itertools.pairwise(merged.words))


def test_neighbouring_words_and_a_new_speaker_merge():
    mine = edits.reassigned(edits.corrected(BASE, 1, 2, "we"), 0, 15, 1)
    theirs = edits.renamed(edits.corrected(BASE, 2, 3, "once owned"), 1, "Ewan")
    merged = merged_changes(BASE, mine, theirs)
    assert merged.text.startswith("So we once owned the recordings")
    assert (merged.speakers, {word.speaker for word in merged.words[:16]}) == (("Host", "Ewan"), {1})


def test_undoing_leaves_what_the_person_has_changed_since():
    changed = edits.renamed(edits.corrected(edits.corrected(BASE, 4, 5, "reels,"), 1, 2, "we"), 0, "Ann")
    stored = by_agent(BASE, changed)
    [change] = open_changes(stored)
    assert [row[1:] for row in changed_passages(change)] == [("you", "we"), ("recordings,", "reels,")]
    undone = with_changes_undone(edits.corrected(stored, 4, 5, "tapes,"), [change.id])
    assert undone.text.startswith("So you had the tapes, and")
    assert (undone.speakers, undone.agent_changes) == (BASE.speakers, ())


def test_a_translation_comes_and_goes_with_an_undo():
    french = unpacked(packed(with_translated_cues(BASE, "fr", [TimedText(1, 2, "Alors,\nvous")])))
    assert with_changes_undone(by_agent(BASE, french), ["one"]) == BASE
    assert with_changes_undone(by_agent(french, without_translation(french, "fr")), ["one"]) == french


def test_the_original_words_come_back_under_the_edit_and_the_cues():
    worked = with_translated_cues(cut_at(BASE, 20), "fr", [TimedText(1, 2, "Alors")])
    worked = cue_editing.retimed(worked, cue_list(worked)[0], 0.1, 2)
    assert with_original_words(edits.corrected(worked, 1, 3, "we all once had"), BASE) == worked


async def interview(studio):
    asset = await studio.assets.import_bytes(samples.babble(12), "episode.wav")
    return await studio.transcripts.add(asset, BASE, "Test")


async def test_changes_at_the_same_time_are_all_kept_and_a_save_overwrites_none(studio):
    listed, base = await interview(studio)
    events = []
    studio.events.subscribe(events.append)
    changes = (lambda now, place=place: cut_at(now, place) for place in range(0, 40, 5))
    await asyncio.gather(*(studio.transcripts.change(listed.id, change) for change in changes))
    assert events.count(TranscriptChanged(listed.id)) == 8
    now = await studio.transcripts.of_asset(listed.asset.id)
    assert (now.is_changed, now.is_corrected) == (True, False)
    await studio.transcripts.save(listed, edits.corrected(base, 1, 2, "we"), base)
    now, stored = await studio.transcripts.open(listed.id)
    assert (len(stored.edit.cuts), stored.words[1].text, now.is_corrected) == (8, "we", True)


async def test_a_change_that_fails_stores_nothing(studio):
    listed, base = await interview(studio)
    with pytest.raises(StudioError, match="needs a name"):
        await studio.transcripts.change(listed.id, lambda now: edits.renamed(cut_at(now, 1), 0, ""))
    assert await studio.transcripts.open(listed.id) == (listed, base)
