import pytest

from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.heard_fillers import heard_fillers, with_heard_fillers
from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.transcript import Transcript, Word

pytestmark = pytest.mark.fast


def timed(*words):
    return Transcript(tuple(Word(*word) for word in words), ("Ann", "Ben"), "en", 10)


@pytest.mark.parametrize(
    ("language", "text", "fillers"),
    [
        ("en", "Um, so, uhh... I erm went, er, home", ["Um,", "uhh...", "erm", "er,"]),
        ("eng", "Uh-huh, the ER has an umbrella, you know. Mm.", []),
        ("en-GB", "SO, UM, WE LEFT", ["UM,"]),
        ("de", "Er kommt, ähm, um acht", ["ähm,"]),
        ("pt", "É, hã, um dia", ["hã,"]),
        ("nl", "Er is, eh, niets", ["eh,"]),
        ("fr", "Il a, euh, eu peur", ["euh,"]),
        ("", "Er kommt, uh, um acht", ["uh,"]),
    ],
)
def test_fillers_are_found_by_language(language, text, fillers):
    transcript = Transcript(tuple(words_between(text, 0, 5)), language=language)
    assert [transcript.words[place].text for place in filler_places(transcript)] == fillers


def test_a_heard_filler_takes_its_time_back_from_the_words_around_it():
    tidy = timed(("So", 0, 0.9, 1), ("Stornoway", 0.9, 2, 1), ("called.", 2, 2.5, 1))
    verbatim = timed(("So,", 0, 0.3), ("um,", 0.5, 1.2), ("Stornoway", 1.4, 2), ("called.", 2, 2.5))
    merged = with_heard_fillers(tidy, heard_fillers(verbatim))
    assert [word[:4] for word in merged.words] == [
        ("So", 0, 0.5, 1),
        ("um,", 0.5, 1.2, 1),
        ("Stornoway", 1.4, 2, 1),
        ("called.", 2, 2.5, 1),
    ]
    assert merged.is_verbatim
    assert with_heard_fillers(merged, heard_fillers(verbatim)) == merged


def test_fillers_go_in_at_both_ends_in_a_row_and_beside_corrected_words():
    corrected = timed(("Ceilidh", 2, 2.5), ("tonight.", 4, 4.5))
    verbatim = timed(("Uh,", 0, 0.4), ("um,", 1, 1.5), ("Kayleigh", 2, 2.5), ("uh", 3, 3.5), ("uh", 5, 5.4))
    assert with_heard_fillers(corrected, heard_fillers(verbatim)).text == "Uh, um, Ceilidh uh tonight. uh"


def test_a_real_word_is_never_taken_for_a_filler():
    tidy = timed(("It's", 0, 0.4), ("a", 0.4, 0.8), ("plan.", 0.8, 1.2))
    verbatim = timed(("It's", 0, 0.4), ("uh", 0.4, 0.8), ("plan.", 0.8, 1.2))
    assert with_heard_fillers(tidy, heard_fillers(verbatim)).words == tidy.words
