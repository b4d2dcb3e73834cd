"""One pass over an English text, which tries the reading rules wherever one might apply."""

import re

from mediastudio.backends.directions import DIRECTION, VERBATIM
from mediastudio.backends.reading.abbreviations import ABBREVIATION_RULES, CANDIDATES, SIGN_RULES
from mediastudio.backends.reading.addresses import ADDRESS_RULES
from mediastudio.backends.reading.amounts import MEASURE_RULES, NUMBER_RULES, VULGAR_FRACTIONS
from mediastudio.backends.reading.changes import SpokenForm, TextChange
from mediastudio.backends.reading.codes import CODE_RULES
from mediastudio.backends.reading.dates import DATE_RULES, YEAR_RULES
from mediastudio.backends.reading.roman_numerals import ROMAN_RULES
from mediastudio.backends.reading.rules import ReadingRule

_NUMBER_RULES = (*ADDRESS_RULES, *DATE_RULES, *CODE_RULES, *MEASURE_RULES, *YEAR_RULES, *NUMBER_RULES)
# The groups of `_CANDIDATE`, each with its rules in the order in which they are tried.
_RULES: dict[str | None, tuple[ReadingRule, ...]] = {
    "direction": (ReadingRule(VERBATIM, lambda found, is_british: found["verbatim_text"]),),
    "number": _NUMBER_RULES,
    "sign": (*_NUMBER_RULES, *SIGN_RULES),
    "word": (*ADDRESS_RULES, *ROMAN_RULES, *ABBREVIATION_RULES),
}
# Most words can match no rule, and this passes over them without a step in Python.
_CANDIDATE = re.compile(
    rf"""
    (?<![^\W_])(?:
        (?P<number>
            (?:[vV]|[A-Z]{{1,2}}\$|(?:USD|GBP|EUR|JPY|INR|CNY|CHF|AUD|CAD|NZD|HKD)[ ]?)?
            [0-9{VULGAR_FRACTIONS}](?:\w|[.*^+=/:](?=\d))*+  # All of this is skipped if no rule reads it.
        )
        | (?P<word>
            [A-Za-z]++(?=[\w+-]{{0,63}}+(?:[.@/]|:/))
            | (?:[IVXLCDM]++|[ivx]++|WW(?:II?|[12])|(?=[A-Zaegv])(?:{CANDIDATES}))(?![^\W_])
        )
    )
    | (?P<direction>(?-x:{DIRECTION.pattern}))
    | (?P<sign>[$£€¥₹₩₽₿&§¶№+=×÷≤≥<>\#@]|[-−–±~≈](?=[$£€]?\.?\d)|(?<![\w.])[.('’‘](?=\d))
    """,
    re.VERBOSE,
)
_SENTENCE_BREAK = re.compile(r"[.!?][\"'”’)]?\s+[\"'“‘(]?$")


def english_form(text: str, is_british: bool) -> SpokenForm:
    changes: list[TextChange] = []
    position = 0
    while candidate := _CANDIDATE.search(text, position):
        change = _first_change(text, candidate.start(), _RULES[candidate.lastgroup], is_british)
        position = change.end if change else candidate.end()
        # A rule such as that of "3x" in "3x4" stops inside a word, where no candidate is looked for.
        while change:
            changes.append(_with_capital(change, text, changes[-1].end if changes else 0))
            position = change.end
            is_inside_word = text[position - 1].isalpha() and text[position : position + 1].isdecimal()
            change = _first_change(text, position, _NUMBER_RULES, is_british) if is_inside_word else None
    return SpokenForm.of(
        text, [change for change in changes if text[change.start : change.end] != change.said]
    )


def _with_capital(change: TextChange, text: str, earlier_end: int) -> TextChange:
    """Without its capital, a sentence that starts with a number would be run into the one before.

    A full stop before `earlier_end` belongs to an abbreviation.
    """
    before = text[max(earlier_end, change.start - 8) : change.start]
    if text[change.start].islower() or not (change.start == 0 or _SENTENCE_BREAK.search(before)):
        return change
    return change._replace(said=change.said[:1].upper() + change.said[1:])


def _first_change(
    text: str, start: int, rules: tuple[ReadingRule, ...], is_british: bool
) -> TextChange | None:
    for pattern, wording in rules:
        if (found := pattern.match(text, start)) and (said := wording(found, is_british)) is not None:
            if said.endswith(".") and found[0].endswith(
                "."
            ):  # The sentence's own full stop is no part of the change.
                return TextChange(start, found.end() - 1, said[:-1])
            return TextChange(start, found.end(), said)
    return None
