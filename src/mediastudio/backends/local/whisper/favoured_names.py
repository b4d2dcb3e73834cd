"""Names to favour. A name may respell words that were heard, and never adds any.

Given a list as its prompt, Whisper at times recites it, or copies its style and stops punctuating. So the
text comes from a reading with no prompt, and a prompted reading lends it nothing but the names.
"""

import functools
import itertools
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from faster_whisper.tokenizer import Tokenizer

from mediastudio.backends.local.whisper.spelling import SpelledWord, is_unspaced, letters_of

_ALIKE = 0.65
_HINT_TOKENS = 80
_CONFUSED = str.maketrans("eiouypfvwcgqxzdm", "aaaaabbbbkkksstn", "h")


def hint_for(names: Sequence[str], words: list[SpelledWord], tokenizer: Tokenizer) -> list[int]:
    """The names that these words may be a mishearing of, likeliest first, so that any length of list fits."""
    runs = {_letters(words[at : at + count]) for at in range(len(words)) for count in range(1, 5)}
    likeness = {name: _nearest(letters_of(name), runs) for name in names if letters_of(name)}
    hint: list[int] = []
    for name in sorted(likeness, key=likeness.__getitem__, reverse=True):
        tokens = tokenizer.encode(f" {name.strip()},")
        if likeness[name] >= _ALIKE and len(hint) + len(tokens) <= _HINT_TOKENS:
            hint += tokens
    return [*hint[:-1], *tokenizer.encode(".")] if hint else []


def with_names(
    names: Sequence[str], plain: list[SpelledWord], hinted: list[SpelledWord]
) -> list[SpelledWord]:
    named = _places_of(names, hinted)
    words = []
    matcher = SequenceMatcher(None, [w.letters for w in plain], [w.letters for w in hinted], autojunk=False)
    for change, first, stop, start, end in matcher.get_opcodes():
        places = sorted(named.intersection(range(start, end)))
        if change == "replace" and places:
            words += _respelled(plain[first:stop], hinted[places[0] : places[-1] + 1])
        else:
            words += plain[first:stop]
    return words


def _respelled(heard: list[SpelledWord], name: list[SpelledWord]) -> list[SpelledWord]:
    """The name takes the place of the run of words that is most like it, if any is."""

    def fit(run: tuple[int, int]) -> tuple[float, int]:
        ours = _letters(name)
        theirs = _letters(heard[run[0] : run[1]])
        return _likeness(ours, theirs), -abs(len(ours) - len(theirs))

    first, stop = best = max(itertools.combinations(range(len(heard) + 1), 2), key=fit)
    return heard[:first] + name + heard[stop:] if fit(best)[0] >= _ALIKE else heard


def _places_of(names: Sequence[str], words: list[SpelledWord]) -> set[int]:
    text = [word.letters.casefold() for word in words]
    owners = [place for place, letters in enumerate(text) for _ in letters]
    joined = "".join(text)
    found = set[int]()
    for name in filter(None, (letters_of(name).casefold() for name in names)):
        for at in range(len(joined)):
            if joined.startswith(name, at) and (at == 0 or owners[at - 1] != owners[at] or is_unspaced(name)):
                found.update(owners[at : at + len(name)])
    return found


def _nearest(name: str, runs: set[str]) -> float:
    return max((_likeness(name, run) for run in runs), default=0)


def _likeness(name: str, heard: str) -> float:
    short, long = sorted((len(name), len(heard)))
    if long > (2 * short if is_unspaced(name) else 1.4 * short + 1):
        return 0
    matcher = SequenceMatcher(None, _sounds(heard), _sounds(name))
    likeness = matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0
    # Characters that sound alike look nothing alike, so for them only the length is left to go by.
    return max(_ALIKE, likeness) if is_unspaced(name) else likeness


@functools.lru_cache(maxsize=4096)
def _sounds(letters: str) -> str:
    """A rough key, in which letters that are easily misheard for each other are the same."""
    bare = letters_of(unicodedata.normalize("NFD", letters.casefold()))
    return "".join(sound for sound, _ in itertools.groupby(bare.translate(_CONFUSED)))


def _letters(words: list[SpelledWord]) -> str:
    return "".join(word.letters for word in words)
