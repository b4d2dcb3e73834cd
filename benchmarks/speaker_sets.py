"""The recordings that speaker labels are tuned on, and those that are kept for reporting.

Tune only on `TUNING`. The two halves share no person.
"""

import itertools
from typing import NamedTuple

from tests.support.conversations import Voice, reader


class Half(NamedTuple):
    name: str
    readers: list[Voice]
    guests: list[Voice]  # Each joins the three readers, to make four.
    alone: list[Voice]  # Heard by themselves, as the readers are too.
    meetings: list[str]

    def casts(self):
        """Who takes part in each conversation: nine of two people, six of three and eight of four."""
        pairs = [list(pair) for pair in itertools.combinations(self.readers, 2)]
        fours = [[*self.readers, guest] for guest in self.guests]
        return pairs * 3 + [self.readers] * 6 + fours * 2


TUNING = Half(
    name="tuning",
    readers=[reader(1688), reader(1998), reader(2033)],
    guests=[reader(1998, 0.86), reader(1998, 1.16), reader(1688, 0.86), reader(2033, 1.16)],
    alone=[],
    meetings=["dev00", "dev01", "trn05"],  # The first two have the same people.
)

_OTHERS = [
    Voice("transcribed/1089-*.flac"),
    Voice("transcribed/jfk.flac"),
    Voice("transcribed/acoustic_corpus.wav"),
    Voice("transcribed/13697_*.opus"),
]
HELD_OUT = Half(
    name="held_out",
    readers=[reader(367), reader(533), reader(2414)],
    guests=_OTHERS,
    alone=[*_OTHERS, Voice("transcribed/cold_corpus.wav")],
    meetings=["trn03", "trn04", "trn06"],
)
