import itertools
import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.timeline.model import Chapter
from mediastudio.transcripts import cutting, edits
from mediastudio.transcripts.edit import Bumper, Cut, Proposal
from mediastudio.transcripts.edit_clock import EditClock, after_cuts, kept_spans
from mediastudio.transcripts.splitting import letters_of
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support.transcripts import long_talk

pytestmark = pytest.mark.fast

NUMBERS = Transcript(
    words=tuple(Word(text, n, n + 0.8) for n, text in enumerate(["zero", "one", "two", "three", "four"])),
    speakers=("Ann",),
    language="en",
    duration=5,
)


def cut(first, stop, transcript=NUMBERS):
    words = transcript.words
    return cutting.cut_of(words, range(first, stop), words[first].start, words[stop - 1].end)


def edited(transcript, lead=0):
    return after_cuts(transcript, EditClock(kept_spans(transcript, (0, transcript.duration)), lead=lead))


def test_cut_words_leave_the_edit_and_the_rest_move_up():
    after = edited(cutting.with_cuts(NUMBERS, [cut(1, 3)]))
    assert after.text == "zero three four"
    assert [word.start for word in after.words] == pytest.approx([0, 1.2, 2.2])
    assert after.duration == pytest.approx(3.2)


def test_cutting_twice_cuts_once_and_restoring_gives_the_first_transcript():
    once = cutting.with_cuts(NUMBERS, [cut(1, 3)])
    assert cutting.with_cuts(once, [cut(1, 3), cut(2, 3)]) == once
    assert cutting.without_cuts(once, cutting.cuts_over(once, range(2, 4))) == NUMBERS


def test_a_cut_keeps_its_words_through_corrections_before_and_inside_it():
    transcript = cutting.with_cuts(NUMBERS, [cut(2, 3)])
    transcript = edits.corrected(transcript, 2, 3, "to be")
    transcript = edits.corrected(transcript, 0, 1, "nought and a half")
    assert cutting.cuts_as_json(transcript) == [{"start": 2, "end": 2.8, "text": "to be", "kind": "words"}]
    assert edited(transcript).text == "nought and a half one three four"


def test_no_scrap_of_sound_stays_between_the_cuts_of_two_words_in_a_row():
    transcript = cutting.with_cuts(NUMBERS, [cut(1, 2), cut(2, 3)])
    assert kept_spans(transcript, (0, 5)) == [(0, 1), (2.8, 5)]


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [(1.9, 2.9, "two"), (1.3, 2.8, "one two"), (2, 9, "two three four"), (2.6, 2.7, "two"), (3, 1, "two")],
)
def test_an_edge_strikes_a_word_when_it_passes_its_middle(start, end, text):
    moved = cutting.with_edges(cutting.with_cuts(NUMBERS, [cut(2, 3)]), cut(2, 3), start, end)
    [row] = cutting.cuts_as_json(moved)
    assert row["text"] == text
    assert 0 <= row["start"] < row["end"] <= 5


def test_a_proposal_cuts_nothing_until_it_is_accepted():
    proposals = [Proposal("a", cut(1, 2), "Editor"), Proposal("b", cut(3, 4), "Editor")]
    proposed = cutting.with_proposals(NUMBERS, proposals)
    assert edited(proposed).text == NUMBERS.text
    assert cutting.with_proposals(proposed, [Proposal("c", cut(1, 2), "Editor")]) == proposed
    decided = cutting.rejected(cutting.accepted(proposed, ["a"]), ["b"])
    assert (edited(decided).text, decided.edit.proposals) == ("zero two three four", ())


def test_chapters_move_with_the_cuts_and_one_that_is_cut_out_goes():
    transcript = NUMBERS
    for place, title in [(0, "Start"), (1, "Aside"), (3, "Wrong"), (3, " The\nend ")]:
        transcript = cutting.with_chapter(transcript, place, title)
    chapters = edited(cutting.with_cuts(transcript, [cut(1, 3)]), lead=10).edit.chapters
    assert chapters == (Chapter(0, "Start"), Chapter(pytest.approx(11), "The end"))
    assert len(cutting.with_chapter(transcript, 1, "").edit.chapters) == 2
    with pytest.raises(StudioError, match="at most 200"):
        cutting.with_chapter(transcript, 1, "x" * 201)


def test_a_whole_edit_is_stored_and_an_empty_one_takes_no_room():
    transcript = cutting.with_cuts(cutting.with_chapter(NUMBERS, 1, "One"), [cut(2, 3)])
    transcript = cutting.with_pauses(transcript, [Cut(0.85, 0.95, "pause", 0.8, 1)], longest=0.1)
    transcript = cutting.with_proposals(transcript, [Proposal("a", cut(4, 5), "Editor", "An aside")])
    transcript = cutting.with_edit(transcript, denoise=True, speaker_gains=(1.5,), intro=Bumper("ast_1"))
    assert unpacked(packed(transcript)) == transcript
    assert "edit" not in packed(NUMBERS)


@pytest.mark.parametrize("seed", range(20))
def test_any_cuts_leave_the_other_words_in_order_before_and_after_storing(seed):
    chance = random.Random(seed)
    transcript = long_talk(0.02)
    count = len(transcript.words)
    firsts = chance.sample(range(count), 30)
    passages = [range(first, min(count, first + chance.randint(1, 6))) for first in firsts]
    for each in passages:
        transcript = cutting.with_cuts(transcript, [cut(each.start, each.stop, transcript)])
    struck = set(itertools.chain(*passages))
    kept = [letters_of(word.text) for place, word in enumerate(transcript.words) if place not in struck]
    for version in (transcript, unpacked(packed(transcript))):
        words = edited(version).words
        assert [letters_of(word.text) for word in words] == kept
        assert all(word.end - word.start == pytest.approx(0.3, abs=0.002) for word in words)
        assert all(a.end <= b.start for a, b in itertools.pairwise(words))
    clock = EditClock(kept_spans(transcript, (0, transcript.duration)), lead=3)
    for moment in (chance.uniform(3, clock.duration) for _ in range(20)):
        assert clock.edit_time(clock.recording_time(moment)) == pytest.approx(moment)
