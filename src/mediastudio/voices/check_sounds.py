"""Whether two short runs of words sound alike, as homophones, spelling variants and compounds do."""

import itertools
from collections.abc import Sequence


def sound_alike(expected: Sequence[str], heard: Sequence[str], language: str) -> bool:
    if "".join(expected) == "".join(heard):
        return True
    return _phones(expected, language) == _phones(heard, language)


def _phones(words: Sequence[str], language: str) -> list[int]:
    from mediastudio.backends.local.alignment.phones import phones_of

    phones = (phone for word in words for phone in phones_of(word, language))
    return [phone for phone, _ in itertools.groupby(phones)]
