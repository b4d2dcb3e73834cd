import dataclasses
import itertools
import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.transcripts import cue_editing, cues, edits
from mediastudio.transcripts.captions import transcript_captions
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_problems import problems_of
from mediastudio.transcripts.cues import Cue, Layout
from mediastudio.transcripts.cutting import cut_of, with_cuts
from mediastudio.transcripts.edit_clock import EditClock, after_cuts, kept_spans
from mediastudio.transcripts.excerpts import between
from mediastudio.transcripts.exporting import subtitles
from mediastudio.transcripts.importing import read_subtitles
from mediastudio.transcripts.search import SearchTerms, find
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.transcript import Transcript, Word, numbered_speakers

pytestmark = pytest.mark.fast

SRT = """1
00:00:00,300 --> 00:00:02,300
We spent
a whole winter,

2
00:00:03,200 --> 00:00:04,500
<i>all of it,
every day</i>

3
00:00:04,000 --> 00:00:07,700
on the <i>Kestrel</i>'s tapes.

4
00:00:08,100 --> 00:00:08,900
- Did you?
- We did

5
00:00:08,900 --> 00:00:10,600
and found singing.
"""
VOCABULARY = [
    "we",
    "the",
    "a",
    "winter",
    "tapes,",
    "singing.",
    "weather",
    "report?",
    "and",
    "of",
    "extraordinary",
    "天",
    "気。",
    "[laughter]",
    "R&D",
]


@pytest.fixture
def read(tmp_path):
    def transcript_of(text):
        (path := tmp_path / "cues.srt").write_text(text, encoding="utf-8")
        return unpacked(packed(read_subtitles(path)))

    return transcript_of


def spoken(seed, count=120, overlong=0.01):
    """Words as a recogniser gives them, some of which start at the same moment."""
    chance = random.Random(seed)
    words = []
    time = 0.5
    speaker = 0
    for _ in range(count):
        length = chance.choice([0, 0.2, 0.3, 0.3, 0.45])
        text = "x" * 100 if chance.random() < overlong else chance.choice(VOCABULARY)
        speaker ^= chance.random() < 0.04
        words.append(Word(text, round(time, 3), round(time + length, 3), speaker))
        time += length + chance.choice([0] * 12 + [0.4, 2])
    return Transcript(tuple(words), numbered_speakers(2), "en", time + 2)


def shown(transcript):
    return [(cue.start, cue.end, cue.text, cue.italics) for cue in cue_list(transcript)]


def letters(texts):
    return "".join("".join(texts).split())


def replace_all(transcript, old, new):
    return edits.replaced(transcript, find(transcript.words, SearchTerms(old)), new)


def edited(transcript, *passages):
    words = transcript.words
    cuts = [cut_of(words, places, words[places[0]].start, words[places[-1]].end) for places in passages]
    cut = with_cuts(transcript, cuts)
    return after_cuts(cut, EditClock(kept_spans(cut, (0, cut.duration))))


def test_imported_cues_are_exported_as_they_came(read):
    transcript = read(SRT)
    assert subtitles(transcript, "srt") == SRT
    assert subtitles(read(subtitles(transcript, "vtt")), "srt") == SRT
    assert [caption.text for caption in transcript_captions(transcript)] == [c[2] for c in shown(transcript)]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("<I>one\ntwo", "<i>one\ntwo</i>"),
        ("<i>one</i>\n<i>two</i>", "<i>one\ntwo</i>"),
        ("{\\an8\\i1}one{\\i0} two", "<i>one</i> two"),
        ("<em>one &amp; </em><b>two</b>", "<i>one &</i> two"),
        ("<i>- one</i>\n-two", "- <i>one</i>\n-two"),
        ("one <i></i>\ufffetwo", "one two"),
        ("<i>天気</i>は\n晴れ", "<i>天気</i>は\n晴れ"),
    ],
)
def test_italics_are_read_in_each_way_that_they_are_written(read, written, kept):
    times = "1\n00:00:01,000 --> 00:00:02,000\n"
    assert subtitles(read(times + written), "srt") == f"{times}{kept}\n"


def test_two_speakers_in_one_cue_keep_their_voices(read):
    vtt = "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\n<v Ann>Did you?</v>\n<v Bo><i>We did.</i>\n"
    assert subtitles(read(vtt), "vtt") == vtt
    assert "Ann: Did you?\nBo: <i>We did.</i>" in subtitles(read(vtt), "srt", Layout(names_speakers=True))


def test_a_correction_shows_in_its_cue_and_leaves_times_breaks_and_italics(read):
    transcript = read(SRT)
    for old, new in [("spent", "lost nearly"), ("every", "each and every"), ("We did", "We did indeed")]:
        transcript = replace_all(transcript, old, new)
    expected = SRT.replace("spent", "lost nearly").replace("every", "each and every")
    assert subtitles(transcript, "srt") == expected.replace("We did", "We did indeed")


def test_a_word_typed_before_a_sentence_joins_the_cue_of_that_sentence(read):
    transcript = read(SRT)
    typed = transcript.text.replace("Did you", "And did you")
    corrected = edits.corrected(transcript, 0, len(transcript.words), typed)
    assert subtitles(corrected, "srt") == SRT.replace("Did you", "And did you")


def test_splitting_and_merging_keep_dashes_and_italics(read):
    transcript = read(SRT)
    apart = cue_editing.split(transcript, cue_list(transcript)[3], 12, seconds=8.5)
    assert shown(apart)[3:5] == [(8.1, 8.5, "- Did you?", ()), (8.5, 8.9, "- We did", ())]
    assert subtitles(cue_editing.merged(apart, *cue_list(apart)[3:5]), "srt") == SRT
    joined = cue_editing.merged(transcript, *cue_list(transcript)[:2])
    assert "04,500\nWe spent a whole winter,\n<i>all of it, every day</i>\n" in subtitles(joined, "srt")
    with pytest.raises(StudioError, match="follow each other"):
        cue_editing.merged(transcript, *cue_list(transcript)[::4])


def test_new_text_corrects_the_words_and_a_break_moves(read):
    transcript = read(SRT)
    typed = cue_editing.with_text(transcript, cue_list(transcript)[2], " on the Kestrel's\r\n\n<b>reels</b>")
    assert "Kestrel's <b>reels</b> Did" in typed.text
    assert "on the <i>Kestrel</i>'s\n<\u2060b>reels<\u2060/b>\n" in subtitles(typed, "srt")
    moved = cue_editing.with_line_break(transcript, cue_list(transcript)[0], 16)
    assert (shown(moved)[0][2], moved.words) == ("We spent a whole\nwinter,", transcript.words)
    assert len(shown(cue_editing.with_text(transcript, cue_list(transcript)[0], " "))) == 4


def test_a_shift_moves_estimated_words_but_not_recognised_ones(read):
    late = cue_editing.shifted_cues(read(SRT), 2)
    assert (late.words[0].start, shown(late)[0][:3]) == (2.3, (2.3, 4.3, "We spent\na whole winter,"))
    assert subtitles(cue_editing.shifted_cues(late, -2), "srt") == SRT
    recognised = dataclasses.replace(read(SRT), notes=())
    assert cue_editing.shifted_cues(recognised, 2).words == recognised.words
    with pytest.raises(StudioError, match=r"at most 2\.25 s earlier"):
        cue_editing.shifted_cues(recognised, -3)


@pytest.mark.parametrize("times", [(-1, 2), (2, 2), (3, 1), (float("nan"), 2), (1, float("inf"))])
def test_impossible_times_are_refused(read, times):
    transcript = read(SRT)
    with pytest.raises(StudioError, match="starts at 0 or later"):
        cue_editing.retimed(transcript, cue_list(transcript)[0], *times)


def test_an_edit_retimes_cues_and_takes_out_their_cut_words(read):
    transcript = read(SRT)
    result = shown(edited(transcript, range(5), range(6, 8)))
    assert [text for _, _, text, _ in result[:2]] == ["All\nevery day", "on the Kestrel's tapes."]
    assert (result[0][0], result[0][3]) == (1.2, ((0, 13),))
    gone = 2 + transcript.words[7].end - transcript.words[6].start
    assert result[-1][:2] == pytest.approx((8.9 - gone, 10.6 - gone))


def test_a_clip_has_its_cues_on_its_own_clock(read):
    assert shown(between(read(SRT), 8, 11))[0] == (0.1, 0.9, "- Did you?\n- We did", ())


@pytest.mark.parametrize(
    ("seconds", "lines", "kinds"),
    [
        (2, ["x" * 40], []),
        (1, ["x" * 21], ["too_fast"]),
        (1, ["天" * 11], ["too_fast"]),
        (0.9, ["x"], ["too_short"]),
        (7.1, ["x"], ["too_long"]),
        (5, ["x" * 43], ["too_long"]),
        (5, ["天" * 22], ["too_long"]),
        (5, ["x", "x", "x"], ["too_long"]),
    ],
)
def test_problems_are_named(seconds, lines, kinds):
    assert [problem.kind for problem in problems_of(Cue(1, 1 + seconds, tuple(lines), 0))] == kinds


def test_an_automatic_neighbour_makes_room():
    words = (
        Word(text, n / 2, n / 2 + 0.5, n // 4)
        for n, text in enumerate(["a", "b", "c", "d.", "e", "f", "g", "h."])
    )
    transcript = Transcript(tuple(words), numbered_speakers(2), duration=5)
    longer = cue_editing.retimed(transcript, cue_list(transcript)[0], 0, 2.75)
    assert [cue[:2] for cue in shown(longer)] == [(0, 2.75), (2.75, 4)]
    assert cue_editing.made_automatic(longer, cue_list(longer)[:1]) == transcript


@pytest.mark.parametrize("seed", range(20))
def test_setting_a_cue_as_it_stands_changes_no_cue(seed):
    transcript = spoken(seed, overlong=0)
    listed = cue_list(transcript)
    chosen = random.Random(seed).sample(listed, len(listed) // 3)
    assert shown(cue_editing.with_cues_set(transcript, chosen)) == shown(transcript)
    transcript = spoken(seed)
    all_set = cue_editing.with_cues_set(transcript, cue_list(transcript))
    assert shown(unpacked(packed(all_set))) == shown(transcript)


def changed_at_random(transcript, chance):
    listed = sorted(cue_list(transcript), key=lambda cue: (cue.places.start, cue.letters_before))
    number = chance.randrange(len(listed) - 1)
    cue = listed[number]
    offset = chance.randrange(len(cue.text))
    first = chance.randrange(len(transcript.words) - 4)
    typed = " ".join(chance.choices(VOCABULARY, k=chance.randrange(5)))
    start = max(0, cue.start + chance.uniform(-3, 3))
    changes = [
        lambda: cue_editing.retimed(transcript, cue, start, start + chance.uniform(0.1, 6)),
        lambda: cue_editing.split(transcript, cue, offset),
        lambda: cue_editing.merged(transcript, cue, listed[number + 1]),
        lambda: cue_editing.with_line_break(transcript, cue, offset),
        lambda: cue_editing.with_italics(transcript, cue, True, (offset, offset + 9)),
        lambda: cue_editing.with_text(transcript, cue, f"- {typed} so\n- {cue.lines[-1].lstrip('- ')}"),
        lambda: cue_editing.made_automatic(transcript, [cue]),
        lambda: cue_editing.shifted_cues(transcript, 0.25, since=cue.start),
        lambda: edits.corrected(transcript, first, first + chance.randint(1, 4), typed),
    ]
    try:
        return chance.choice(changes)()
    except StudioError:
        return transcript


@pytest.mark.parametrize("seed", range(25))
def test_after_any_changes_each_word_is_in_one_cue_and_saving_changes_none(seed, read):
    chance = random.Random(seed)
    transcript = spoken(seed)
    for _ in range(25):
        transcript = changed_at_random(transcript, chance)
        listed = cue_list(transcript)
        assert all(0 <= cue.start < cue.end and all(cue.lines) for cue in listed)
        assert all(one.start <= two.start for one, two in itertools.pairwise(listed))
        in_order = sorted(listed, key=lambda cue: (cue.places.start, cue.letters_before))
        assert letters(cue.text.replace("-", "") for cue in in_order) == letters([transcript.text])
    set_ones = [cue[:3] for cue in listed if cue.is_set]
    assert [cue[:3] for cue in cue_list(unpacked(packed(transcript))) if cue.is_set] == set_ones
    for format in ("srt", "vtt"):
        written = subtitles(transcript, format)
        assert subtitles(read(written), format) == written


@pytest.mark.parametrize("seed", range(20))
def test_a_set_cue_survives_corrections_elsewhere(seed):
    chance = random.Random(seed)
    transcript = spoken(seed)
    cue = chance.choice(cue_list(transcript)[2:-2])
    transcript = cue_editing.retimed(transcript, cue, cue.start + 0.1, cue.start + 2)
    for _ in range(20):
        [own] = [each for each in cue_list(transcript) if each.is_set]
        assert (own.text, own.start) == (cue.text, round(cue.start + 0.1, 3))
        first = chance.choice([own.places.start - 1, own.places.stop])
        typed = " ".join(chance.choices(VOCABULARY, k=chance.randrange(1, 4)))
        transcript = edits.corrected(transcript, first, first + 1, typed)


def test_after_one_change_only_the_cues_around_it_are_cut_again(monkeypatch):
    transcript = spoken(0, count=3000)
    cue_list(transcript)
    cutters = []
    cutter = cues._CueCutter
    monkeypatch.setattr(cues, "_CueCutter", lambda *given: cutters.append(given) or cutter(*given))
    assert len(cue_list(edits.corrected(transcript, 1500, 1501, "something else"))) > 250
    assert 0 < len(cutters) < 15
