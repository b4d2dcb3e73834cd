import pytest

from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.paired_cues import shifted_together, with_text_beside
from mediastudio.transcripts.translations import TimedText, translation_of, with_translated_cues
from tests.support.transcripts import spoken

ORIGINAL = spoken("Where did you begin?", "With the worst tape.")


def cues_in(transcript, language):
    return [(cue.start, cue.end, cue.text) for cue in cue_list(translation_of(transcript, language))]


def test_a_shift_takes_along_only_a_translation_that_was_timed_by_these_cues():
    transcript = with_translated_cues(ORIGINAL, "fr", [TimedText(0, 2, "Où ?"), TimedText(3, 5, "Là.")])
    transcript = with_translated_cues(transcript, "de", [TimedText(0.4, 2, "Wo?"), TimedText(3.4, 5, "Da.")])
    shifted = shifted_together(transcript, 0.5)
    assert [cue.start for cue in cue_list(shifted)] == [0.5, 3.5]
    assert cues_in(shifted, "fr") == [(0.5, 2.5, "Où ?"), (3.5, 5.5, "Là.")]
    assert cues_in(shifted, "de") == cues_in(transcript, "de")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Par où donc\n\ncommencer ?", [(0, 1, "Par où donc"), (1, 2.5, "commencer ?")]),
        ("Par où\ncommencer ?", [(0, 2.5, "Par où\ncommencer ?")]),
        ("Un\n\nDeux\n\nTrois", [(0, 1, "Un"), (1, 2.5, "Deux\nTrois")]),
        ("", []),
    ],
)
def test_several_cues_beside_one_are_typed_with_an_empty_line_between_them(typed, expected):
    cues = [TimedText(0, 1, "Par où"), TimedText(1, 2.5, "débuter ?"), TimedText(3, 5, "Là.")]
    transcript = with_translated_cues(ORIGINAL, "fr", cues)
    beside = cue_list(translation_of(transcript, "fr"))[:2]
    changed = with_text_beside(transcript, "fr", cue_list(transcript)[0], beside, typed)
    assert cues_in(changed, "fr") == [*expected, (3, 5, "Là.")]
