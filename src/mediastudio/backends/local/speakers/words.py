"""Giving each word its speaker."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mediastudio.backends.local.speakers.spans import SpeakerSpan
from mediastudio.transcripts.transcript import Word

# What a change of speaker costs, in seconds of words that are given to someone who was not speaking.
_IN_MID_SENTENCE = 0.5
_AFTER_A_CLAUSE = 0.2
_AT_A_BREAK = 0.01
_PAUSE = 0.5  # Seconds of silence that are as good as a full stop.
# A word weighs its length, within these limits. A longer one has mostly swallowed a pause.
_LIGHTEST_WORD = 0.1
_HEAVIEST_WORD = 0.45
_CLOSERS = "\"'”’»)]」』）"


def label_words(words: Sequence[Word], spans: Sequence[SpeakerSpan]) -> list[Word]:
    """Speakers are numbered from 0 as they first speak. With no spans there is one."""
    speakers = _best_path(words, sorted(spans)) if words and spans else [0] * len(words)
    numbers: dict[int, int] = {}
    return [
        word._replace(speaker=numbers.setdefault(speaker, len(numbers)))
        for word, speaker in zip(words, speakers, strict=True)
    ]


def _best_path(words: Sequence[Word], spans: Sequence[SpeakerSpan]) -> list[int]:
    """Viterbi's search. Both words' and spans' times are rough, so a change is drawn to the nearest break."""
    totals = dict.fromkeys((span.speaker for span in spans), 0.0)
    # At each word: who led, and who did best to take over from them.
    changes: list[tuple[int, set[int]]] = []
    costs = itertools.chain([0.0], itertools.starmap(_cost_of_change, itertools.pairwise(words)))
    for cost, support in zip(costs, _supports(words, spans), strict=True):
        leader = max(totals, key=totals.__getitem__)
        floor = totals[leader] - cost
        changes.append((leader, {speaker for speaker, total in totals.items() if total < floor}))
        totals = {speaker: max(total, floor) + support.get(speaker, 0) for speaker, total in totals.items()}
    path = [max(totals, key=totals.__getitem__)]
    for leader, takers in reversed(changes[1:]):
        path.append(leader if path[-1] in takers else path[-1])
    return path[::-1]


def _cost_of_change(word: Word, following: Word) -> float:
    text = word.text.rstrip(_CLOSERS)
    if text.endswith(tuple(".?!…。？！؟।")) or following.start - word.end >= _PAUSE:
        return _AT_A_BREAK
    return _AFTER_A_CLAUSE if text.endswith(tuple(",;:—，、；：،")) else _IN_MID_SENTENCE


def _supports(words: Sequence[Word], spans: Sequence[SpeakerSpan]) -> Iterator[dict[int, float]]:
    """For each word, the weight of evidence that each speaker said it."""
    upcoming = 0
    ended = spans[0]
    near: list[SpeakerSpan] = []
    for word in words:
        end = max(word.end, word.start + 0.01)
        while upcoming < len(spans) and spans[upcoming].start < end:
            near.append(spans[upcoming])
            upcoming += 1
        ended = max([ended, *(span for span in near if span.end <= word.start)], key=lambda span: span.end)
        near = [span for span in near if span.end > word.start]
        shared: dict[int, float] = defaultdict(float)
        for span in near:
            if (seconds := min(span.end, end) - max(span.start, word.start)) > 0:
                shared[span.speaker] += seconds
        if not shared:
            around = [ended, *near, *spans[upcoming : upcoming + 1]]
            shared[min(around, key=lambda span: max(span.start - end, word.start - span.end)).speaker] = 1
        weight = min(max(end - word.start, _LIGHTEST_WORD), _HEAVIEST_WORD) / max(shared.values())
        yield {speaker: seconds * weight for speaker, seconds in shared.items()}
