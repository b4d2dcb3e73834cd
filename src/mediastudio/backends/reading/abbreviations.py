"""Reading English titles, abbreviations, initials and signs."""

import re

from mediastudio.backends.reading.dates import MONTH_NAMES, MONTHS
from mediastudio.backends.reading.rules import (
    SENTENCE_OPENERS,
    SPACE,
    WORD_END,
    RuleList,
    certain_full_stop,
    full_stop,
    is_sentence_start,
    spelled,
    word_after,
    word_before,
    word_set,
    words_before,
)

ABBREVIATION_RULES = RuleList()
SIGN_RULES = RuleList()


def _table(entries: str) -> dict[str, str]:
    pairs = (entry.strip().partition(" ") for entry in re.split("[,\n]", entries.strip()))
    return {written: said for written, _, said in pairs}


# These stand before a name, so their full stop ends no sentence.
_TITLES = _table("""
    Mr Mister, Mrs Missus, Ms Miz, Mx Mix, Messrs Messers, Mme Madame, Mlle Mademoiselle, Prof Professor
    Rev Reverend, Revd Reverend, Fr Father, Sr Sister, Msgr Monsignor, Hon Honorable, Rt Right, Pres President
    Gov Governor, Sen Senator, Rep Representative, Gen General, Col Colonel, Maj Major, Capt Captain
    Lt Lieutenant, Lieut Lieutenant, Sgt Sergeant, Cpl Corporal, Pvt Private, Adm Admiral, Cmdr Commander
    Cdr Commander, Brig Brigadier, Det Detective, Insp Inspector, Supt Superintendent, Mt Mount, Ft Fort
    MR Mister, MRS Missus, DR Doctor
""")
# These may end a sentence.
_CLOSING = _table("""
    Jr Junior, Sr Senior, Jnr Junior, Snr Senior, Esq Esquire, Inc Incorporated, Ltd Limited, Corp Corporation
    Co Company, Bros Brothers, Dept Department, dept department, Univ University, Assn Association
    Ave Avenue, Blvd Boulevard, Rd Road, Ln Lane, Hwy Highway, Pkwy Parkway, Sq Square, Ct Court
    Mr Mister, Mrs Missus, Prof Professor, Capt Captain, Sgt Sergeant, Lt Lieutenant
    etc et cetera, Etc Et cetera, govt government, Govt Government, misc miscellaneous, appt appointment
    asst assistant, Asst Assistant, mgr manager, avg average, qty quantity, tbsp tablespoon, tsp teaspoon
    lbs pounds, oz ounces, hrs hours, mins minutes, yrs years, ft feet
""")
# These lead on to more words.
_LEADING = _table("""
    approx approximately, Approx Approximately, vs versus, Vs Versus, cf compare, Cf Compare, viz namely
    incl including, excl excluding, esp especially, Attn Attention, feat featuring
""")
# These are words or names too, unless a number follows.
_BEFORE_NUMBER = _table("""
    No Number, no number, Nos Numbers, nos numbers, p page, pp pages, pg page, Vol Volume, vol volume
    vols volumes, Ch Chapter, ch chapter, Chap Chapter, chap chapter, Fig Figure, fig figure, Figs Figures
    Sec Section, sec section, Art Article, para paragraph, Eq Equation, Op Opus, op opus, Ep Episode, Pt Part
    Apt Apartment, apt apartment, Ste Suite, Rm Room, ext extension, Ext Extension
    Tel Telephone, tel telephone
    c circa, ca circa, b born, d died, est established, Est Established, max maximum, min minimum, ver version
""")
_DAYS = _table("""
    Mon Monday, Tue Tuesday, Tues Tuesday, Wed Wednesday, Thu Thursday, Thur Thursday, Thurs Thursday
    Fri Friday, Sat Saturday, Sun Sunday
""")
_PHRASES = {"e.g.": "for example", "i.e.": "that is", "a.k.a.": "also known as", "n.b.": "note"}
_SAINTS = word_set(
    """Albans Andrew Andrews Anne Anthony Augustine Bernard Clair Edmunds Francis George Helena Helens Ives
    James John Johns Joseph Kilda Kitts Laurent Lawrence Louis Lucia Luke Mark Martin Mary Michael Moritz
    Nicholas Pancras Patrick Paul Peter Petersburg Stephen Thomas Valentine Vincent"""
)
_SIGNS = {
    "&": "and",
    "§": "section",
    "§§": "sections",
    "¶": "paragraph",
    "№": "number",
    "=": "equals",
    "+": "plus",
    "×": "times",
    "÷": "divided by",
    "≤": "at most",
    "≥": "at least",
    "<": "less than",
    ">": "more than",
}
_DAY = "|".join(sorted(_DAYS, key=len, reverse=True))
_SHORT_MONTH = "|".join(sorted(MONTH_NAMES.keys() - MONTHS, reverse=True))
_NUMBER_FOLLOWS = re.compile(rf"{SPACE}?[(+]?\d|{SPACE}(?:[IVXL]{{2,8}}|[ivx]{{2,8}})\b")
_NUMERAL_FOLLOWS = re.compile(rf"{SPACE}[IVX]\b")

# These are also written with no full stop, as the British do.
UNDOTTED = word_set(
    """Mr Mrs Ms Mx Dr St Prof Revd Rev Fr Mme Mlle Messrs Capt Lt Sgt Cpl Col Insp Supt Mt Jr Sr Jnr Snr Ltd
    Inc Ave Blvd Rd Hwy Dept govt etc approx vs MR MRS"""
)
CANDIDATES = "|".join([*sorted(UNDOTTED), _DAY, _SHORT_MONTH])


def _is_name(word: str) -> bool:
    return word[:1].isupper() and word not in SENTENCE_OPENERS


@ABBREVIATION_RULES.add(r"(?i:e\.g\.|i\.e\.|a\.k\.a\.|n\.b\.)")
def _phrase(found: re.Match[str], is_british: bool) -> str:
    said = _PHRASES[found[0].lower()]
    return said.capitalize() if found[0][0].isupper() else said


@ABBREVIATION_RULES.add(r"w/o\b|w/(?= )|c/o\b|and/or\b|(?i:n/a)\b")
def _slashed(found: re.Match[str], is_british: bool) -> str:
    said = {"w/o": "without", "w/": "with", "c/o": "care of", "and/or": "and or", "n/a": "not applicable"}
    return said[found[0].lower()]


@ABBREVIATION_RULES.add(r"(?<=\bet )al\.")
def _et_al(found: re.Match[str], is_british: bool) -> str:
    return "al" + certain_full_stop(found)


@ABBREVIATION_RULES.add(rf"(?:Ph\.{SPACE}?D|[BM]\.Sc|[ap]\.m|(?:[A-Z]\.){{1,7}}[A-Z]){WORD_END}\.?")
def _dotted_letters(found: re.Match[str], is_british: bool) -> str:
    return spelled(found[0]) + certain_full_stop(found)


@ABBREVIATION_RULES.add(
    r"([NSEW])\.(?= (?:\d+(?:st|nd|rd|th)|[A-Z][a-z]+) (?:St|Street|Ave|Avenue|Rd|Road|Blvd)\b)"
)
def _side_of_town(found: re.Match[str], is_british: bool) -> str:
    return {"N": "North", "S": "South", "E": "East", "W": "West"}[found[1]]


@ABBREVIATION_RULES.add(rf"(?:[A-Z]\.{SPACE}){{0,4}}[A-Z]\.(?={SPACE}[A-Z])")
def _initials(found: re.Match[str], is_british: bool) -> str | None:
    """A capital also ends sentences such as "It was plan B." and "So did I.", and is then left."""
    previous = word_before(found)
    if len(found[0]) == 2:
        is_label = previous.lower() in (
            "plan",
            "vitamin",
            "exhibit",
            "appendix",
            "grade",
            "option",
            "an",
            "a",
        )
        is_pronoun = found[0] == "I." and not _is_name(previous)
        if is_label or is_pronoun or not _is_name(word_after(found)):
            return None
    return spelled(found[0]) + certain_full_stop(found)


@ABBREVIATION_RULES.add(rf"(St|Dr){WORD_END}\.?")
def _title_or_street(found: re.Match[str], is_british: bool) -> str:
    title, street = ("Saint", "Street") if found[1] == "St" else ("Doctor", "Drive")
    earlier, previous = words_before(found, 2)
    following = word_after(found)
    follows_name = previous.isalnum() and (_is_name(previous) or previous[0].isdigit())
    if _is_name(following) or (len(following) == 1 and not follows_name) or following in ("de", "van", "von"):
        is_saint = following.removesuffix("'s") in _SAINTS
        is_in_address = follows_name and not is_sentence_start(earlier) and not previous.isdigit()
        if found[1] == "Dr" or is_saint or not is_in_address:
            return title
    return (street if follows_name or found[1] == "St" else title) + full_stop(found)


@ABBREVIATION_RULES.add(rf"({_DAY})\b\.?(?:[-–]({_DAY})\b\.?)?")
def _weekday(found: re.Match[str], is_british: bool) -> str | None:
    if found[2]:
        return f"{_DAYS[found[1]]} to {_DAYS[found[2]]}{full_stop(found)}"
    date = re.match(r",? (\d|[A-Z][a-z]+)", found.string[found.end() : found.end() + 14])
    is_in_date = date and (date[1].isdigit() or date[1] in MONTH_NAMES)
    is_no_word = found[1] not in ("Mon", "Wed", "Sat", "Sun", "Thu")
    is_dotted_day = found[0].endswith(".") and word_before(found) in ("on", "next", "last", "every")
    if (is_in_date and word_before(found).lower() != "the") or is_no_word or is_dotted_day:
        return _DAYS[found[1]] + ("" if is_in_date else full_stop(found))
    return None


@ABBREVIATION_RULES.add(rf"({_SHORT_MONTH})\b\.?")
def _month(found: re.Match[str], is_british: bool) -> str | None:
    if word_after(found)[:1].isdigit():
        return MONTH_NAMES[found[1]]
    return None if found[1] in ("Jan", "Mar", "Jun") else MONTH_NAMES[found[1]] + full_stop(found)


@ABBREVIATION_RULES.add(r"v\.?(?= [A-Z])")
def _versus(found: re.Match[str], is_british: bool) -> str | None:
    return "versus" if _is_name(word_before(found)) else None


@ABBREVIATION_RULES.add(rf"(?<!['’])([A-Za-z]{{1,6}}){WORD_END}(\.(?!\.))?")
def _abbreviation(found: re.Match[str], is_british: bool) -> str | None:
    word = found[1]
    if not found[2] and word not in UNDOTTED:
        return None
    if word in _BEFORE_NUMBER:
        return _before_number(found)
    following = word_after(found)
    is_senior = word == "Sr" and _is_name(word_before(found).rstrip(","))
    always_leads = word in ("Mr", "Mrs", "Ms") and (following in ("and", "or") or len(following) == 1)
    if word in _TITLES and (_is_name(following) or always_leads) and not is_senior:
        return _TITLES[word]
    if word in _LEADING and (word != "feat" or (_is_name(following) and not word_before(found).islower())):
        return _LEADING[word] + ("" if word.lower() == "vs" and following else certain_full_stop(found))
    if word == "Co" and _is_name(following) and word_before(found) in ("in", "from", "of"):
        return "County"
    return _CLOSING[word] + full_stop(found) if word in _CLOSING else None


def _before_number(found: re.Match[str]) -> str | None:
    word = found[1]
    is_volume = word.lower() in ("vol", "ch", "pt") and _NUMERAL_FOLLOWS.match(found.string, found.end())
    if not (is_volume or _NUMBER_FOLLOWS.match(found.string, found.end())):
        return None
    if word in ("c", "ca", "b", "d") and not re.match(
        r" ?\d{3}", found.string[found.end() : found.end() + 4]
    ):
        return None
    if word.lower() == "no" and word_before(found).rstrip(",") in ("said", "say", "says", "Oh", "oh", "or"):
        return None
    if word.lower() == "no" and re.match(
        r" \d+ of (?:them|us|you|those)\b", found.string[found.end() : found.end() + 20]
    ):
        return None
    return _BEFORE_NUMBER[word] + (" " if found.string[found.end()].isdigit() else "")


@SIGN_RULES.add(r"(?<= )[&=+×÷](?= )|(?:§§?|¶|№|[≤≥]|(?<![\w-])[<>])(?= ?[$£€]?\d)")
def _sign(found: re.Match[str], is_british: bool) -> str:
    return _SIGNS[found[0]] + ("" if found.string[found.end()] == " " else " ")


@SIGN_RULES.add(r"(?<![\w&/])[#@](?=[A-Za-z]\w)")
def _tag(found: re.Match[str], is_british: bool) -> str:
    return "hashtag " if found[0] == "#" else "at "


@SIGN_RULES.add(r"&c\.")
def _old_et_cetera(found: re.Match[str], is_british: bool) -> str:
    return "et cetera" + full_stop(found)
