"""What is said for each written word, so that a caption's "$49.95" can be timed against six spoken ones."""

import bisect
import difflib
import itertools
from collections.abc import Sequence

from mediastudio.backends.reading.spoken_form import for_speech_model


def said_words(written: Sequence[str], respelled: Sequence[str], locale: str) -> list[str]:
    """One text for each written word. `respelled` has the words that the voice was given, if they differ."""
    words = _paired(written, respelled) if respelled else list(written)
    text = " ".join(words)
    starts = list(itertools.accumulate((len(word) + 1 for word in words), initial=0))
    said = list(words)
    # Going backwards leaves the earlier part of each word where `starts` says that it is.
    for start, end, replacement in reversed(for_speech_model(text, locale).changes):
        first = bisect.bisect(starts, start) - 1
        last = bisect.bisect(starts, end - 1) - 1
        whole = said[first][: start - starts[first]] + replacement + said[last][end - starts[last] :]
        if first == last:
            said[first] = whole
        else:
            sizes = [len(for_speech_model(word, locale).text) for word in words[first : last + 1]]
            said[first : last + 1] = _shared(whole, sizes)
    return said


def _paired(written: Sequence[str], respelled: Sequence[str]) -> list[str]:
    paired: list[str] = []
    opcodes = difflib.SequenceMatcher(None, written, respelled).get_opcodes()
    for kind, first, stop, given_first, given_stop in opcodes:
        given = respelled[given_first:given_stop]
        if kind == "equal":
            paired += given
        elif first < stop:
            paired += _shared(" ".join(given), [len(word) for word in written[first:stop]])
        elif paired:
            paired[-1] = " ".join([paired[-1], *given])
    return paired


def _shared(said: str, sizes: Sequence[int]) -> list[str]:
    """The words of `said`, dealt out in proportion to `sizes`. Each gets one while there are enough."""
    words = said.split()
    spare = max(0, len(words) - len(sizes))
    total = sum(sizes) or 1
    stops = [count + spare * done // total for count, done in enumerate(itertools.accumulate(sizes), 1)]
    return [" ".join(words[first:stop]) for first, stop in itertools.pairwise([0, *stops])]
