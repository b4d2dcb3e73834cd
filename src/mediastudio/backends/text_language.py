"""Guessing the language of a text, where nothing states it."""

import re
from collections import Counter

from mediastudio.backends.writing_systems import language_of

# The commonest words of the commonest languages in Latin letters. English is first, and so wins a tie.
_COMMON_WORDS = {
    "en": "the and of to is it that you for with was are this in a i on we not have",
    "es": "el la los las de que y en un una es por con para del se no su al a",
    "fr": "le la les de des et un une est que pas pour dans du il je vous nous ce qui en",
    "de": "der die das und ist nicht ein eine ich zu den mit von sie es auf für dem in wir",
    "it": "il la di che e è un una per non con del della sono gli le in a si ho",
    "pt": "o a os as de que e não um uma para com do da em é no na se você",
    "nl": "de het een en van ik niet dat is op te zijn met voor je die in we",
    "pl": "i w nie na się z że do jest to jak co ale o po tak",
    "sv": "och att det är en som på av för med jag inte den har till i",
    "tr": "bir ve bu için ile de da ne çok ben değil gibi daha var",
    "id": "yang dan di ini itu dengan untuk tidak dari saya akan ke ada",
}
_SAMPLE = 5000  # Characters.


def guess_language(text: str) -> str:
    """A code such as `de`. Latin letters with no telling word are taken for English."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    if re.search("[\u3041-\u30ff]", text[:_SAMPLE]):  # Kana tell Japanese from Chinese.
        return "ja"
    letters_by_language: Counter[str] = Counter()
    for word in words:
        letters_by_language[language_of(word, "")] += len(word)
    if words and (by_script := letters_by_language.most_common(1)[0][0]):
        return by_script
    counts = Counter(words)
    return max(_COMMON_WORDS, key=lambda code: sum(counts[word] for word in _COMMON_WORDS[code].split()))
