"""Reading web addresses, mail addresses and file names in English."""

import re

from mediastudio.backends.reading.number_words import digit_by_digit
from mediastudio.backends.reading.rules import RuleList, spelled, word_set

ADDRESS_RULES = RuleList()

_LABEL = r"[A-Za-z0-9][A-Za-z0-9-]{0,62}+"
_ENDINGS = "com|org|net|edu|gov|info|io|ai|dev|app|tv|fm|uk|ca|au|nz|de|fr|eu|co"
_FILE_ENDINGS = "txt|pdf|docx?|xlsx?|csv|json|html?|jpe?g|png|gif|mp[34]|wav|zip|exe|py|js|md"
_PATH = r"(?::\d{1,5})?(?:[/?#](?:[\w/?#=&%+~.@:-]{0,300}[\w/])?)?"
_SIGNS = {
    ".": "dot",
    "/": "slash",
    "@": "at",
    "-": "dash",
    "_": "underscore",
    ":": "colon",
    "?": "question mark",
    "#": "hash",
    "=": "equals",
    "&": "and",
    "%": "percent",
    "+": "plus",
    "~": "tilde",
}
_SPELLED = word_set("io ai uk ca au nz de eu us ac edu faq api exe")


@ADDRESS_RULES.add(
    rf"(?:[\w.+-]{{1,64}}+@{_LABEL}(?:\.{_LABEL}){{1,6}}"
    rf"|(?:https?://|(?=www\.)){_LABEL}(?:\.{_LABEL}){{0,6}}{_PATH}"
    rf"|(?:{_LABEL}\.){{1,6}}(?:{_ENDINGS})\b{_PATH}"
    rf"|[\w-]{{1,64}}+\.(?:{_FILE_ENDINGS})\b)"
)
def _address(found: re.Match[str], is_british: bool) -> str:
    address = re.sub("^https?://", "", found[0]).rstrip("/")
    return " ".join(map(_part, re.findall(r"[^\W\d_]+|\d+|.", address)))


def _part(written: str) -> str:
    if written.isdecimal():
        return digit_by_digit(written)
    if written in _SPELLED or (written.isascii() and re.fullmatch("(?i)[b-df-hj-np-tv-xz]{1,5}", written)):
        return spelled(written)
    return _SIGNS.get(written, written)
