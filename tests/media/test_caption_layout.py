import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.timeline.caption_drawing import caption_painter
from mediastudio.timeline.caption_preview import CaptionPreview
from mediastudio.timeline.caption_style import LOOKS, TYPEFACES, style_as_json, style_from_json
from mediastudio.timeline.captions import caption_cards
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import Caption, CaptionStyle, CaptionWord, PictureClip, Timeline
from mediastudio.timeline.planes import frame_from, picture_of
from mediastudio.transcripts.splitting import words_between

pytestmark = pytest.mark.fast

UPRIGHT = (540, 960)
SQUARE = (540, 540)
WIDE = (960, 540)
HIGHLIGHT = CaptionStyle(look="highlight", highlight_colour="#e00000")
TIDES = "The cause is the moon. Its gravity\npulls the ocean into two bulges."


def timed(text, start=0, end=4):
    words = words_between(text, start, end)
    return Caption(start, end, text, tuple(CaptionWord(word.start, word.end, word.text) for word in words))


def pages(caption, style, size):
    return list(dict.fromkeys(each.card.text for each in caption_cards([caption], style, size)))


def drawn(card, style, size, backdrop="grey"):
    frame = frame_from(Image.new("RGB", size, backdrop))
    caption_painter(card, style, size)(frame, 0)
    return np.asarray(picture_of(frame), int)


def first_card(caption, style, size):
    return caption_cards([caption], style, size)[0].card


def box_of(mask):
    """Left, top, right and bottom, as shares of the frame."""
    rows, columns = np.nonzero(mask)
    height, width = mask.shape
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / ([width, height] * 2)


def inked(pixels):
    return np.abs(pixels - 128).max(axis=2) > 25


def red(pixels):
    return pixels[..., 0] - pixels[..., 1] > 120


def marks_of(text, size=WIDE):
    """The box of the mark on each word in turn."""
    cards = [each.card for each in caption_cards([timed(text)], HIGHLIGHT, size) if each.card.marked]
    return [box_of(red(drawn(card, HIGHLIGHT, size))) for card in cards]


class TestPages:
    def test_lines_that_fit_are_kept_and_others_are_shown_a_page_at_a_time(self):
        assert pages(timed(TIDES), HIGHLIGHT, WIDE) == [TIDES]
        assert pages(timed(TIDES), HIGHLIGHT, SQUARE) == [
            "The cause is the moon.",
            "Its gravity pulls the\nocean into two bulges.",
        ]
        assert all(page.count("\n") <= 1 for page in pages(timed(TIDES), HIGHLIGHT, UPRIGHT))

    def test_a_page_turns_when_its_first_word_is_spoken(self):
        caption = timed(TIDES)
        turn = next(
            each for each in caption_cards([caption], CaptionStyle(), SQUARE) if "Its" in each.card.text
        )
        assert turn.start == caption.words[5].start and turn.end == caption.end

    def test_a_caption_without_word_times_is_shown_whole_and_unmarked(self):
        [(start, end, card)] = caption_cards([Caption(1, 3, TIDES)], HIGHLIGHT, UPRIGHT)
        assert (start, end, card.marked, card.text.split()) == (1, 3, (), TIDES.split())
        assert not red(pixels := drawn(card, HIGHLIGHT, UPRIGHT)).any() and pixels.max() > 240

    def test_each_word_is_marked_while_it_is_spoken_and_none_in_a_pause(self):
        words = (CaptionWord(0, 0, "Ann:"), CaptionWord(0.2, 0.5, "go"), CaptionWord(0.6, 1, "go"))
        cards = caption_cards(
            [Caption(0, 3, "Ann: go go now", (*words, CaptionWord(2, 3, "now")))], HIGHLIGHT, WIDE
        )
        assert [(start, card.marked) for start, _, card in cards] == [
            (0, ()),
            (0.2, (2,)),
            (0.6, (4,)),
            (1.3, ()),
            (2, (6,)),
        ]

    def test_captions_that_overlap_each_have_their_mark(self):
        cards = caption_cards([timed("No, wait", 1, 3), timed("Yes we can", 0, 2)], HIGHLIGHT, WIDE)
        card = next(card for start, end, card in cards if start <= 1.9 < end)
        assert card.text == "Yes we can\nNo, wait"
        assert [card.runs[number] for number in card.marked] == ["can", "wait"]

    def test_a_card_is_the_same_wherever_in_time_it_is(self):
        early, late = (caption_cards([timed(TIDES, at, at + 4)], HIGHLIGHT, UPRIGHT) for at in (0, 100))
        assert [repr(each.card) for each in early] == [repr(each.card) for each in late]
        assert len({each.card for each in early}) == len(early)

    def test_another_speakers_dash_starts_a_line(self):
        caption = Caption(0, 2, "- Are you sure that you are coming?\n- No.")
        assert pages(caption, CaptionStyle(), UPRIGHT)[0].endswith("coming?\n- No.")

    def test_japanese_gains_no_spaces_and_no_line_opens_with_punctuation(self):
        text = "今日はとても良い天気ですね。「散歩」に\n行きましょう、ゆっくりと。"
        lines = "\n".join(pages(timed(text), HIGHLIGHT, UPRIGHT)).split("\n")
        assert len(lines) > 2 and "".join(lines) == text.replace("\n", "")
        assert not any(line[0] in "。、」ょっ" or line[-1] == "「" for line in lines)

    @pytest.mark.parametrize("cluster", ["👩‍👩‍👧", "🇬🇧", "👍🏽", "e\u0301", "कि"])
    def test_a_long_run_is_never_cut_inside_a_letter_or_an_emoji(self, cluster):
        lines = "\n".join(pages(Caption(0, 9, cluster * 60), HIGHLIGHT, UPRIGHT)).split("\n")
        assert len(lines) > 1 and all(line.replace(cluster, "") == "" for line in lines)

    @given(
        text=st.text(st.sampled_from("ab W.-\n\t\x00天。「שก\u200d👍"), max_size=150),
        times=st.lists(st.floats(-1, 5), max_size=60),
        size=st.floats(0.5, 2),
        frame=st.sampled_from([UPRIGHT, SQUARE, WIDE]),
    )
    def test_any_text_is_shown_for_all_of_its_time_and_loses_nothing(self, text, times, size, frame):
        style = CaptionStyle(look="highlight", size=size)
        words = tuple(map(CaptionWord, times[::2], times[1::2], text.split()))
        cards = caption_cards([Caption(0, 4, text, words)], style, frame)
        letters = "".join(text.replace("\0", "").split())
        edges = [0, *(edge for start, end, _ in cards for edge in (start, end)), 4]
        assert edges[::2] == edges[1::2] if letters else not cards
        untimed = caption_cards([Caption(0, 4, text)], style, frame)
        assert "".join("".join(each.card.text for each in untimed).split()) == letters


class TestDrawing:
    @pytest.mark.parametrize("look", LOOKS)
    @pytest.mark.parametrize("full", [(1080, 1920), (1080, 1080), (1920, 1080)])
    def test_a_tiny_preview_has_the_exports_lines_and_proportions(self, look, full):
        style = CaptionStyle(look=look)
        tiny = Timeline(size=full).with_longest_side(203).size
        assert caption_cards([timed(TIDES)], style, tiny) == caption_cards([timed(TIDES)], style, full)
        card = first_card(timed(TIDES), style, full)
        assert box_of(inked(drawn(card, style, tiny))) == pytest.approx(
            box_of(inked(drawn(card, style, full))), abs=0.025
        )

    @pytest.mark.parametrize("position", ["top", "bottom"])
    @pytest.mark.parametrize("text", [TIDES, "W" * 13, "x" * 300, "\n".join("abcdefghijklmnopqrst")])
    def test_the_largest_captions_keep_clear_of_a_phones_controls(self, text, position):
        style = CaptionStyle(look="highlight", size=2, position=position)
        left, top, right, bottom = box_of(
            inked(drawn(first_card(timed(text), style, UPRIGHT), style, UPRIGHT))
        )
        assert 0.13 < left < right < 0.87 and 0.12 < top < bottom < 0.79

    def test_only_the_mark_moves_from_word_to_word(self):
        cards = [each.card for each in caption_cards([timed(TIDES)], HIGHLIGHT, WIDE)]
        unmarked = drawn(cards[0]._replace(marked=()), HIGHLIGHT, WIDE)
        for card in cards:
            pixels = drawn(card, HIGHLIGHT, WIDE)
            assert box_of(np.abs(pixels - unmarked).max(axis=2) > 30) == pytest.approx(
                box_of(red(pixels)), abs=0.008
            )
            assert np.mean((pixels.min(axis=2) > 200) != (unmarked.min(axis=2) > 200)) < 0.0005

    def test_the_mark_follows_the_direction_of_reading(self):
        assert np.argsort([box[0] for box in marks_of("one two three")]).tolist() == [0, 1, 2]
        assert np.argsort([box[0] for box in marks_of("אחת שתיים שלוש")]).tolist() == [2, 1, 0]
        assert np.argsort([box[0] for box in marks_of("مرحبا Media Studio اليوم")]).tolist() == [3, 1, 2, 0]

    def test_markup_is_drawn_as_it_is_written(self):
        boxes = marks_of("#pagebreak() // *b* $x$ <i> \\")
        assert len(boxes) == 6 and all(a[0] < b[0] for a, b in itertools.pairwise(boxes))

    @pytest.mark.parametrize("look", LOOKS)
    @pytest.mark.parametrize("colour", ["#ffffff", "#000000"])
    def test_letters_stand_out_from_a_picture_of_their_own_colour(self, look, colour):
        style = CaptionStyle(look=look, colour=colour)
        light = drawn(first_card(Caption(0, 1, "Hello"), style, WIDE), style, WIDE, colour).mean(axis=2)
        assert np.sum(np.abs(light - light[0, 0]) > 150) > 300

    def test_a_word_turns_dark_on_a_light_mark(self):
        style = CaptionStyle(look="highlight", highlight_colour="#ffe14d")
        light = drawn(first_card(timed("Hello"), style, WIDE), style, WIDE).mean(axis=2)
        assert np.sum(light < 40) > 300 and np.sum(light > 245) < 20

    def test_typeface_size_colour_position_and_area_each_count(self):
        def picture(**fields):
            style = CaptionStyle(**fields)
            return drawn(first_card(Caption(0, 1, "Little hills"), style, WIDE), style, WIDE)

        usual = box_of(inked(picture()))
        assert len({box_of(inked(picture(font=font)))[0] for font in TYPEFACES}) == 3
        assert 0.5 - box_of(inked(picture(size=2)))[0] == pytest.approx(2 * (0.5 - usual[0]), abs=0.01)
        assert red(picture(colour="#ff0000")).any() and not red(picture()).any()
        assert box_of(inked(picture(position="top")))[3] < 0.2 < 0.8 < usual[1]
        assert box_of(inked(picture(position="middle")))[1::2].mean() == pytest.approx(0.5, abs=0.02)
        left, top, right, bottom = box_of(inked(picture(area=(0.5, 0.3, 0.9, 0.34))))
        assert 0.5 <= left < right <= 0.9 and 0.295 <= top < bottom <= 0.345

    def test_in_a_low_area_one_line_and_two_have_the_same_size(self):
        style = CaptionStyle(area=(0, 0.7, 1, 0.8))
        cards = (
            first_card(Caption(0, 1, text), style, SQUARE) for text in ("Little hills", "Little hills\nby")
        )
        one, two = (box_of(inked(drawn(card, style, SQUARE))) for card in cards)
        assert one[::2] == pytest.approx(two[::2], abs=0.004)

    def test_a_player_and_an_export_can_draw_at_once(self):
        cards = [first_card(timed(f"Line {number}"), HIGHLIGHT, WIDE) for number in range(12)]
        with ThreadPoolExecutor(4) as pool:
            assert all(red(pixels).any() for pixels in pool.map(lambda c: drawn(c, HIGHLIGHT, WIDE), cards))

    def test_the_editors_preview_is_the_frame_that_is_exported(self, tmp_path):
        Image.effect_noise(WIDE, 40).save(still := tmp_path / "still.png")
        caption = Caption(0, 2, "A gravity well", (CaptionWord(0.5, 1.5, "gravity"),))
        timeline = Timeline((PictureClip(still, 2),), captions=(caption,), caption_style=HIGHLIGHT, size=WIDE)
        with Compositor(timeline) as compositor:
            exported = picture_of(compositor.frame(30))
        preview = CaptionPreview(timeline, longest_side=960)
        assert preview.picture(CaptionStyle()) != exported == preview.picture(HIGHLIGHT)
        assert red(np.asarray(preview.sample(HIGHLIGHT, (120, 42)), int)).any()


class TestStyleAsJson:
    def test_what_is_left_out_stays_and_all_of_it_comes_back(self):
        base = CaptionStyle(font="serif", position="top")
        given = {"style": "Highlight", "size": 2, "colour": "#FC0", "highlight_colour": "red", "font": None}
        style = style_from_json(given, base)
        assert style == CaptionStyle("highlight", "serif", 2, "#ffcc00", "top", highlight_colour="#e5392f")
        assert style_from_json(style_as_json(style)) == style

    @pytest.mark.parametrize(
        ("values", "message"),
        [
            ("highlight", "is an object"),
            ({"color": "red"}, "Did you mean colour"),
            ({"style": "karaoke"}, "one of plain, boxed, highlight, and not 'karaoke'"),
            ({"size": 48}, "from 0.5 to 2"),
            ({"size": float("nan")}, "from 0.5 to 2"),
            ({"size": True}, "a number"),
            ({"colour": '#fff") + panic("'}, "a code such as"),
            ({"position": ["top"]}, "one of top"),
        ],
    )
    def test_a_mistake_is_named(self, values, message):
        with pytest.raises(StudioError, match=message):
            style_from_json(values)
