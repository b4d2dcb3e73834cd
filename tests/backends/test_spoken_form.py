import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.backends.local.speech.sentences import split_script
from mediastudio.backends.reading.changes import SpokenForm
from mediastudio.backends.reading.number_words import cardinal
from mediastudio.backends.reading.spoken_form import spoken_form
from tests.support.shared import ABSENT, FOLDER

pytestmark = pytest.mark.fast

MISREAD = FOLDER / "faults" / "spoken-forms.tsv"


def rows(table):
    return [tuple(row.strip().split(" → ")) for row in table.strip().splitlines()]


AMERICAN = """
    It was $1, then $0.05. → It was one dollar, then five cents.
    A $5 bill and €2bn. → A five dollar bill and two billion euros.
    It is $5-$10/month. → It is five to ten dollars per month.
    Pay 20 USD or US$1. → Pay twenty U S dollars or one U S dollar.
    Come at 9:30 a.m. Bring tea. → Come at nine thirty A M. Bring tea.
    Come at 9:30 a.m. Tuesday. → Come at nine thirty A M Tuesday.
    Open Mon-Fri 9-5pm. → Open Monday to Friday nine to five P M.
    It left at 14:00. → It left at fourteen hundred.
    On Mar. 5, 2024 it fell. → On March fifth, twenty twenty-four it fell.
    Due 3/5/2004. → Due March fifth, two thousand four.
    In 1914-18, the '90s and 44 BC. → In nineteen fourteen to eighteen, the nineties and forty-four B C.
    He led 1234 soldiers. → He led one thousand two hundred thirty-four soldiers.
    The 21st and the 100th. → The twenty-first and the hundredth.
    Add 1½ tsp and 1/2 oz. → Add one and a half teaspoons and half an ounce.
    It was -5°C at 60 km/h. → It was minus five degrees Celsius at sixty kilometers per hour.
    Up 10-20%, or 0.5. → Up ten to twenty percent, or zero point five.
    A 3x4 m rug, 16:9. → A three by four meter rug, sixteen to nine.
    It was 1984. 30 men came. → It was nineteen eighty-four. Thirty men came.
    She was 5 ft 4 in tall. → She was five feet four inches tall.
    On W. 42nd St. at 0600 hours. → On West forty-second Street at oh six hundred hours.
    A party on 12/25. → A party on December twenty-fifth.
    He had a .45, and 2 + 2 = 4. → He had a forty-five, and two plus two equals four.
    No. 3 of them are. → No. Three of them are.
    Put 5 in the box. → Put five in the box.
    Dial (555) 010-4567. → Dial five five five, zero one zero, four five six seven.
    Get v1.20.3 in room 101. → Get version one point twenty point three in room one oh one.
    Elizabeth I was queen. → Elizabeth the First was queen.
    Act III, scene ii. → Act Three, scene two.
    J. R. R. Tolkien saw the U.S. Army. → J R R Tolkien saw the U S Army.
    Go to Elm St. Then ask Dr. Lee. → Go to Elm Street. Then ask Doctor Lee.
    See No. 5, pp. 3-4, etc. → See Number five, pages three to four, et cetera.
    Ask jo_ann@example.co.uk. → Ask jo underscore ann at example dot co dot U K.
    At https://example.org/help. → At example dot org slash help.
    # _Dr._ **Ames** &amp; [his dog](dog.html) → Doctor Ames and his dog
"""
BRITISH = """
    It was £3.50, or 50p. → It was three pounds and fifty pence, or fifty pence.
    Due 3/5/2004. → Due the third of May, two thousand and four.
    On March 5 or the 6 May. → On March the fifth or the sixth of May.
    Mr Lee ran 105 m, up 0.5%. → Mister Lee ran one hundred and five metres, up nought point five per cent.
    The £5m scheme, and the £5 he owed. → The five million pound scheme, and the five pounds he owed.
    The 17.45 train, at –3°C. → The seventeen forty-five train, at minus three degrees Celsius.
    He was 12st 4lb on the 21st. → He was twelve stone four pounds on the twenty-first.
    They won 3-0. → They won three nil.
"""
LEFT_ALONE = [
    "I",
    "MIX",
    "2*3",
    "No. He left.",
    "So did I. Tom went.",
    "The book I read, and the part I liked.",
    "I told Henry I was late.",
    "Malcolm X had an IV drip in Washington DC.",
    "It was plan B. Then we sat. Sun came in.",
    "R2D2 sells B2B, and got an A* for snake_case.",
    "[pause] [sighs 2 times] <|speaker:1|> <break time='1s'/>",
]


@pytest.mark.parametrize(("written", "said"), rows(AMERICAN))
def test_an_american_voice_reads_as_a_person_would(written, said):
    assert spoken_form(written, "en-US").text == said


@pytest.mark.parametrize(("written", "said"), rows(BRITISH))
def test_a_british_voice_has_its_own_habits(written, said):
    assert spoken_form(written, "en_GB").text == said


@pytest.mark.skipif(not MISREAD.exists(), reason=f"{MISREAD} {ABSENT}")
def test_what_was_reported_as_misread_is_read_right():
    cases = [row.split("\t") for row in MISREAD.read_text("utf-8").splitlines()[1:]]
    assert cases and [spoken_form(case[0], "en-US").text for case in cases] == [case[2] for case in cases]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_only_looks_like_a_number_or_an_abbreviation_is_left(text):
    assert spoken_form(text, "en-US") == SpokenForm(text)


def test_another_language_loses_only_its_markup():
    assert spoken_form("Dr. Roth zahlt **1.500,50 €**.", "de-DE").text == "Dr. Roth zahlt 1.500,50 €."


def test_a_change_covers_what_was_written_and_not_the_end_of_the_sentence():
    text = "It is **$5** on Elm St."
    changes = [(text[start:end], said) for start, end, said in spoken_form(text, "en").changes]
    assert changes == [("**", ""), ("$5", "five dollars"), ("**", ""), ("St", "Street")]


def test_each_speaker_reads_by_their_own_locale_before_sentences_are_cut():
    text = "Gen. Lee has 101. [pause] At 9 am.<|speaker:1|>101<|speaker:2|>101"
    assert [piece.text or piece.pause for piece in split_script(text, ["en-US", "en-GB", "de-DE"])] == [
        "General Lee has one hundred one.",
        0.6,
        "At nine Eh M.",
        "One hundred and one",
        "101",
    ]


WRITTEN = """0 1 5 00 12 31 1908 2000 1,000 999999999999 ٣ ² ½ $ £ € % ° . , : / - – + # & ' ( ) * ** _ @ x s
    I V II MIX Henry Chapter March Mar. St. Dr No. a.m. pm kg in th v BC www. .com &amp; The é"""
PIECES = st.sampled_from([*WRITTEN.split(), *[" "] * 12, "\n", " [pause] "])


@settings(max_examples=400)
@given(st.lists(PIECES, max_size=14).map("".join), st.sampled_from(["en-US", "en-GB", "fr"]))
def test_the_changes_alone_turn_any_text_into_its_spoken_form(text, locale):
    form = spoken_form(text, locale)
    edges = [0, *itertools.chain.from_iterable(change[:2] for change in form.changes), len(text)]
    assert edges == sorted(edges)
    assert SpokenForm.of(text, form.changes).text == form.text
    assert form.text.count("[pause]") == text.count("[pause]")


@given(st.integers(0, 10**15 - 1), st.booleans())
def test_a_number_in_words_adds_up_to_the_number(number, is_british):
    values = {cardinal(value): value for value in [*range(20), *range(20, 100, 10)]}
    scales = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
    total = group = 0
    for word in re.split("[ -]", cardinal(number, is_british).replace(" and ", " ")):
        if word in scales:
            total, group = total + group * scales[word], 0
        else:
            group = group * 100 if word == "hundred" else group + values[word]
    assert total + group == number
