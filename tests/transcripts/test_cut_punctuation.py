"""The text that is left on either side of a cut."""

import pytest

from mediastudio.transcripts.cut_punctuation import with_joins_mended
from mediastudio.transcripts.transcript import text_of
from tests.support.transcripts import spoken

pytestmark = pytest.mark.fast


@pytest.mark.parametrize(
    ("turns", "struck", "left"),
    [
        (["Um, singing. Uh, so it was."], {0, 2}, "Singing. So it was."),
        (["Was it", "Um, singing."], {2}, "Was it Singing."),
        (["Um, iPhones."], {0}, "iPhones."),
        (["um so it was"], {0}, "so it was"),
        (["Unlike the, uh, other one."], {2}, "Unlike the other one."),
        (["Apples, um, pears."], {1}, "Apples, pears."),
        (["It rained, you know. We left."], {2, 3}, "It rained. We left."),
        (["Did it rain, then? It did. We left."], {3, 4, 5}, "Did it rain? We left."),
        (["We left, um... and ran."], {2}, "We left, and ran."),
        (["We met Dr. Low there."], {2}, "We met Low there."),
        (["Yes. No. Maybe."], {0, 1, 2}, ""),
    ],
)
def test_what_is_left_reads_properly(turns, struck, left):
    words = with_joins_mended(spoken(*turns), struck).words
    assert text_of(word for place, word in enumerate(words) if place not in struck) == left
