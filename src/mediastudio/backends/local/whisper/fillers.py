"""Keeping the ums, uhs and repeated words that Whisper tidies away.

After a hesitant sentence as its prompt, Whisper writes hesitations. A prompt can also make it skip, loop or
recite, so the words come from a reading with no prompt, and the prompted one only adds hesitations to them.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from mediastudio.backends.local.whisper.spelling import SpelledWord


class Hesitation(NamedTuple):
    prompt: str  # It is short, since a long one leaves less room for the text.
    filler: str  # A pattern for one filler, in lower case. "Um" is a word in German and Portuguese.


HESITATIONS = {
    "en": Hesitation(
        " Um, well, I was, uh, thinking that, um, it's, uh, fine.", "u+[hm]+|erm?|ah+|eh+|h?mm+|hm"
    ),
    "de": Hesitation(" Ähm, also, ich, äh, dachte, dass, ähm, es, äh, geht.", "[äö]+h+m*|ehm+|h?mm+|hm"),
    "es": Hesitation(" Eh, bueno, yo, em, pensaba que, eh, está, mmm, bien.", "e+[hm]+|h?mm+"),
    "fr": Hesitation(" Euh, alors, je, euh, pensais que, hum, c'est, euh, bien.", "h?euh*m?|hum+|h?mm+"),
    "it": Hesitation(" Ehm, allora, io, eh, pensavo che, ehm, va, eh, bene.", "[eu]+h+m*|h?mm+"),
    "ja": Hesitation(
        "えーと、その、えー、私は、あのー、いいと、えー、思います。", "えー+っ?と?|えっと|あのー+|うーん"
    ),
    "ko": Hesitation(" 음, 그러니까, 어, 제 생각에는, 음, 그게, 어, 괜찮아요.", "음|어"),
    "nl": Hesitation(" Ehm, nou, ik, eh, dacht dat, ehm, het, eh, goed is.", "(e|u|eu)h+m*|h?mm+"),
    "pl": Hesitation(" Yyy, no, ja, eee, myślałem, że, yyy, to jest, eee, dobre.", "yy+|ee+|h?mm+"),
    "pt": Hesitation(" Hã, bom, eu, ahn, achava que, hum, está, hã, bem.", "hã+|ahn+|éh+|hum+|h?mm+"),
    "ru": Hesitation(" Эм, ну, я, э-э, думал, что, эм, это, э-э, хорошо.", "э+м*|х?мм+|хм"),
    "sv": Hesitation(" Ehm, alltså, jag, eh, tänkte att, öh, det är, eh, bra.", "[eö]+h+m*|h?mm+"),
    "zh": Hesitation("嗯，那个，我，呃，觉得，嗯，这样，呃，可以。", "嗯|呃"),
}
_LONGEST_FILLER = 4  # In words, as each character may be one in Japanese.
_LONGEST_REPEAT = 4  # Words that a speaker says twice. More is likelier to be Whisper's own loop.


def with_hesitations(
    plain: list[SpelledWord], prompted: list[SpelledWord], language: str
) -> list[SpelledWord]:
    """Every word of `plain`, with the fillers and the repeats that only `prompted` has."""
    words: list[SpelledWord] = []
    plain_letters = _letters(plain)
    matcher = SequenceMatcher(None, plain_letters, _letters(prompted), autojunk=False)
    for change, first, stop, start, end in matcher.get_opcodes():
        ours = plain[first:stop]
        theirs = prompted[start:end]
        if change == "equal":
            words += theirs  # Their capitals and commas fit the fillers around them.
        elif change == "insert":
            fillers = filler_places(theirs, language)
            others = [letters for at, letters in enumerate(_letters(theirs)) if at not in fillers]
            is_repeat = _is_repeat(others, before=plain_letters[:first], after=plain_letters[first:])
            words += theirs if is_repeat else [theirs[at] for at in fillers]
        else:
            words += _with_fillers_of(ours, theirs, language)
    return words


def is_filler(letters: str, language: str) -> bool:
    return language in HESITATIONS and bool(re.fullmatch(HESITATIONS[language].filler, letters.casefold()))


def filler_places(words: list[SpelledWord], language: str) -> list[int]:
    letters = _letters(words)
    places: list[int] = []
    at = 0
    while at < len(words):
        stop = at + _filler_length(words[at : at + _LONGEST_FILLER], letters[at:], language)
        places += range(at, stop)
        at = max(stop, at + 1)
    return places


def _filler_length(words: list[SpelledWord], letters: list[str], language: str) -> int:
    """How many of the first words make one filler, with no space inside it."""
    for count in range(len(words), 0, -1):
        is_unbroken = not any(word.text[:1].isspace() for word in words[1:count])
        if is_unbroken and is_filler("".join(letters[:count]), language):
            return count
    return 0


def _with_fillers_of(ours: list[SpelledWord], theirs: list[SpelledWord], language: str) -> list[SpelledWord]:
    """Where the readings disagree, our words stay, and each of their fillers goes as far into them."""
    fillers = filler_places(theirs, language)
    other_count = len(theirs) - len(fillers)
    # If they have only fillers here, they have taken a word such as "a" for one.
    if not other_count or filler_places(ours, language):
        return ours
    words = list(ours)
    for earlier_fillers, at in enumerate(fillers):
        share = (at - earlier_fillers) / other_count
        words.insert(round(share * len(ours)) + earlier_fillers, theirs[at])
    return words


def _is_repeat(added: list[str], before: list[str], after: list[str]) -> bool:
    count = len(added)
    return 0 < count <= _LONGEST_REPEAT and added in (before[-count:], after[:count])


def _letters(words: list[SpelledWord]) -> list[str]:
    return [word.letters.casefold() for word in words]
