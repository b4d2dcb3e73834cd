"""Reading who speaks from the words beside a quotation, such as "said Tom" and "the keeper asked"."""

import re
from typing import NamedTuple

from mediastudio.voices.script import NARRATOR


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(word.replace('_', ' ') for word in words.split())})"


_GOING_ON = _any_of("added adds continued continues went_on resumed")
_VERB = _any_of(
    f"""{_GOING_ON} said says asked asks replied replies answered answers cried cries called called_out
    shouted shouts whispered whispers muttered murmured exclaimed remarked observed repeated returned demanded
    inquired enquired began insisted suggested explained agreed admitted snapped growled yelled screamed
    roared sighed laughed sobbed gasped groaned pleaded begged protested interrupted declared announced
    warned urged retorted rejoined responded stammered mumbled grumbled hissed breathed offered ordered
    promised concluded echoed put_in thought wondered told
    sagte fragte rief antwortete erwiderte flüsterte meinte dit demanda répondit cria murmura
    dijo preguntó respondió gritó disse chiese rispose"""
)
_PRONOUN = _any_of("he she they it we you someone somebody er sie es il elle él ella")
_FIRST_PERSON = _any_of("I ich Ich")
_NO_NAME = _any_of(
    """He She They It We You I Someone Somebody Nobody Everyone Everybody Er Sie Es Ich Il Elle The A An His
    Her My Their Then And But So Now When As At After Yet Still Finally Suddenly Presently Here There That
    This What Who No One Again Later Der Die Dann Le La El"""
)
_CAPITALISED = rf"(?!{_NO_NAME}\b)[A-ZÀ-ÖØ-ÞĀ-Ž](?:[^\W\d_]|['’-](?=[^\W\d_]{{2}}))+(?![\w'’])"
_TITLE = _any_of("Mr Mrs Ms Dr St Prof Capt Rev Mme")
_NAME = rf"(?:{_TITLE}\. )?{_CAPITALISED}(?: (?:(?:de|van|von) )?{_CAPITALISED}){{0,2}}"
_ADJECTIVE = _any_of(
    """old older oldest young younger youngest elder eldest little small big tall short fat thin poor good
    first second third other new strange"""
)
_ARTICLE = _any_of("[Tt]he [Hh]is [Hh]er [Mm]y [Tt]heir [Oo]ur [Dd]er [Dd]ie [Ll]e [Ll]a [Ee]l")
_NO_NOUN = _any_of("other others same word words rest latter former first second name way truth")
_AFTER_NOUN = _any_of(
    """in with to at as from of on over without after and but who when while again then now had under
    through for by behind aloud once"""
)
# What follows the noun shows that it is one, and not the "faithful" of "her faithful maid".
_NOUN = (
    rf"(?:{_ADJECTIVE} ){{0,2}}(?!(?:{_NO_NOUN}|{_AFTER_NOUN})\b)[a-zà-ÿ]+(?:-[a-z]+)*(?![\w'’-])"
    rf"(?= ?[^\w ]| *$| (?:{_AFTER_NOUN}|{_VERB}|[a-z]+(?:ly|ing))\b)"
)
_SUBJECT = (
    rf"(?:(?P<first_person>{_FIRST_PERSON})\b|(?P<pronoun>(?i:{_PRONOUN}))\b"
    rf"|(?:{_ARTICLE} )?(?:{_ADJECTIVE} )?(?P<name>{_NAME})|{_ARTICLE} (?P<noun>{_NOUN}))"
)
_ADVERB = r"(?: (?:[a-z]+ly|then|had|now|again))?"
_SILENT = r"(?! (?:nothing|no more|not)\b)"
_MANNER = r"(?: [\w'’]+){0,5}"
_AFTER = (
    re.compile(rf"[,—– -]*(?!told)(?P<verb>{_VERB}) {_SUBJECT}"),
    re.compile(rf"[,—– -]*{_SUBJECT}{_ADVERB} (?P<verb>{_VERB})\b{_SILENT}"),
)
_HAS_VERB = re.compile(rf"\b{_VERB}\b")
_BEFORE = (
    re.compile(rf"\b{_SUBJECT}{_ADVERB} (?P<verb>{_VERB})(?:{_SILENT},?{_MANNER} ?[,:])?$"),
    re.compile(rf"(?:^|[.!?] |Then |Dann )(?P<verb>(?i:{_VERB})) {_SUBJECT} ?[,:]$"),
)
_DOES_AND_SAYS = re.compile(
    rf"(?:^|[.!?] )(?:Then )?(?!\w+ing ){_SUBJECT} [^.!?]* and (?P<verb>{_VERB}){_MANNER}[,:]$"
)


class SpeechTag(NamedTuple):
    speaker: str  # It is empty for "he" or "she".
    is_certain: bool = True
    goes_on: bool = False  # As with "he added", whose speaker is the one before.


def tag_after(narration: str) -> SpeechTag | None:
    """The tag that opens the narration after a quotation."""
    return next((_tag(found) for pattern in _AFTER if (found := pattern.match(narration))), None)


def tag_before(narration: str) -> SpeechTag | None:
    """The tag that ends the narration before a quotation."""
    ending = narration.rstrip()[-120:]
    if ending.endswith((".", "!", "?")) or not _HAS_VERB.search(ending.lower()):
        return None
    for pattern in _BEFORE:
        if found := pattern.search(ending):
            return _tag(found)
    found = _DOES_AND_SAYS.search(ending)
    return _tag(found)._replace(is_certain=False) if found else None


def _tag(found: re.Match[str]) -> SpeechTag:
    speaker = NARRATOR if found["first_person"] else found["name"] or (found["noun"] or "").capitalize()
    return SpeechTag(speaker, goes_on=bool(re.fullmatch(_GOING_ON, found["verb"])))
