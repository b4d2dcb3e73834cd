"""Whether two short runs of words sound alike, as homophones, spelling variants and compounds do."""

import itertools
import re
from collections.abc import Sequence
from typing import Literal

from mediastudio.backends.local.alignment.phones import ANY_SPEECH, CLASS_OF, phones_of

# `exact` is for figures, where a small slip changes the meaning. `loose` is for words of which Whisper was
# unsure, since it then often writes a commoner word that sounds nearly the same.
Strictness = Literal["exact", "usual", "loose"]

_MOST_WORDS = 6  # A longer run of different words is no accident of spelling.
_CONTRACTIONS = {
    "n't": ["not"],
    "'ll": ["will", "shall"],
    "'ve": ["have"],
    "'re": ["are"],
    "'m": ["am"],
    "'d": ["would", "had"],
    "'s": ["is", "has", "us"],
}
_IRREGULAR = {"can't": "cannot", "won't": "willnot", "shan't": "shallnot"}
_CONTRACTION = re.compile(f"(.+)({'|'.join(_CONTRACTIONS)})")

# Phones that are easily taken for each other, with what that costs. Any other change costs 1.
_CONFUSIONS = (
    ("iɪeaɑouəɹ", 0.4),
    ("pbtdkɡ", 0.4),
    ("szʃfvh", 0.4),
    ("mn", 0.4),
    ("lɹwu", 0.4),
    ("ptksʃf", 0.5),
    ("bdɡzv", 0.5),
)
_CHANGE_COSTS = {
    (CLASS_OF[first], CLASS_OF[second]): cost
    for letters, cost in reversed(_CONFUSIONS)
    for first, second in itertools.permutations(letters, 2)
}
_FAINT = {CLASS_OF[letter] for letter in "iɪuəɹwh"}  # These come and go with the accent and the pace.
_FAINT_COST = 0.5


def sound_alike(expected: Sequence[str], heard: Sequence[str], language: str, strictness: Strictness) -> bool:
    if max(len(expected), len(heard)) > _MOST_WORDS:
        return False
    if _spelled_out(expected) & _spelled_out(heard):
        return True
    if sorted(expected) == sorted(heard):  # Swapped words, such as "is it" for "it is".
        return False
    if _negations(expected) != _negations(heard):  # One phone turns "can" into its opposite.
        return False
    first = phones_of(" ".join(expected), language)
    second = phones_of(" ".join(heard), language)
    if ANY_SPEECH in first + second:  # eSpeak cannot read kanji, so only their length can be judged.
        return 0.5 <= len(first) / max(1, len(second)) <= 2
    allowed = _allowed_distance(min(len(first), len(second)), strictness, is_split=len(heard) > len(expected))
    return _distance(first, second) <= allowed


def _allowed_distance(length: int, strictness: Strictness, *, is_split: bool) -> float:
    """Whisper gets one phone of a word wrong more often than a voice does, so that much usually passes.

    It does not in a word of two phones, nor in one that came apart, as "Scalloway" does in "scale away".
    """
    if strictness == "exact":
        return 0
    if strictness == "loose":
        return min(max(1.3, 0.3 * length), 2.5) if length > 2 else 0.95
    if is_split or length <= 2:
        return min(0.12 * length, 0.85)
    return min(max(1, 0.25 * length), 2)


def _negations(words: Sequence[str]) -> int:
    return sum(word.endswith("n't") or word == "cannot" for word in words)


def _spelled_out(words: Sequence[str]) -> set[str]:
    """Each way to write the words without spaces and without English contractions."""
    choices = []
    for word in words:
        short = _CONTRACTION.fullmatch(word)
        long_forms = [short[1] + ending for ending in _CONTRACTIONS[short[2]]] if short else []
        choices.append([_IRREGULAR.get(word, word), *long_forms])
    return {"".join(each) for each in itertools.product(*choices)}


def _distance(first: Sequence[int], second: Sequence[int]) -> float:
    """The edit distance, in which easy confusions count for less."""
    gaps = [_FAINT_COST if phone in _FAINT else 1 for phone in second]
    above = list(itertools.accumulate(gaps, initial=0.0))
    for phone in first:
        own_gap = _FAINT_COST if phone in _FAINT else 1
        row = [above[0] + own_gap]
        for at, other in enumerate(second):
            change = 0 if phone == other else _CHANGE_COSTS.get((phone, other), 1)
            row.append(min(above[at] + change, above[at + 1] + own_gap, row[at] + gaps[at]))
        above = row
    return above[-1]
