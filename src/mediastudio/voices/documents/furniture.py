"""What is printed in a book and not read aloud: page numbers, running heads, contents and footnote marks."""

import re
from collections import Counter
from collections.abc import Sequence

from mediastudio.voices.documents.document import ROMAN, Block, is_chapter_row, letters_of

_PAGE_NUMBER = re.compile(
    rf"[-–—\[(|· ]*(?:(?i:page|pg\.?|p\.|seite|página) ?)?"
    rf"(?:\d{{1,4}}|{ROMAN})(?: ?(?:of|/) ?\d{{1,4}})?[-–—\])|· ]*"
)
_CONTENTS = re.compile(
    r"(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|sommaire|[ií]ndice)[.:]?",
    re.IGNORECASE,
)
_LEADER = re.compile(rf"(?:[.·…_] ?){{4}}(?:\d{{1,4}}|{ROMAN})$")
_PAGE_AT_END = re.compile(rf"(?<=[ .·…_])(?:\d{{1,4}}|{ROMAN})$")
# A raised digit after a short word is a power, as in "m²".
_NOTE_MARK = re.compile(
    r"(?=[\[⁰¹²³⁴-⁹†‡])(?:(?<=[.,;:!?”’\"])|(?<=[^\W\d_]{4}))(?:[⁰¹²³⁴-⁹]+|[†‡]|(?:\[\d{1,3}\])+)(?!\w)"
)
_LONGEST_HEAD = 100


def is_page_number(row: str) -> bool:
    return len(row) < 30 and bool(_PAGE_NUMBER.fullmatch(row))


def running_heads(edge_rows: Sequence[str], least: int) -> set[str]:
    """Of rows from the tops and feet of pages, those that come `least` times, whatever their numbers."""
    short = [row for row in edge_rows if len(row) <= _LONGEST_HEAD]
    counts = Counter(map(_without_page, short))
    return {row for row in short if counts[_without_page(row)] >= least}


def without_note_marks(text: str) -> str:
    return _NOTE_MARK.sub("", text)


def without_contents(blocks: Sequence[Block]) -> list[Block]:
    """Leaves out the list under "Contents", and any row whose dots lead to a page number."""
    rows = [(row, block.level is not None) for block in blocks for row in block.rows]
    left_out = {place for place, (row, _) in enumerate(rows) if _LEADER.search(row[-16:])}
    labels = [place for place, (row, _) in enumerate(rows) if len(row) < 25 and _CONTENTS.fullmatch(row)]
    for label in labels[:5]:
        if count := _count_entries(rows[label + 1 :]):
            left_out.update(range(label, label + count + 1))
    if not left_out:
        return list(blocks)
    places = iter(range(len(rows)))
    kept = (
        block._replace(rows=[row for row in block.rows if next(places) not in left_out]) for block in blocks
    )
    return [block for block in kept if block.rows]


def _without_page(row: str) -> str:
    """Chapters' headings differ only in their numbers too, and are no running heads."""
    bare = re.sub(r"^\d+|\d+(?: of \d+)?$", "", row).strip()
    return row if is_chapter_row(row) and not is_chapter_row(bare) else bare.casefold()


def _count_entries(rows: Sequence[tuple[str, bool]]) -> int:
    """How many of the first rows are entries. Each row comes with whether it is marked as a heading."""
    last_places = {letters_of(row): place for place, (row, _) in enumerate(rows) if len(row) <= _LONGEST_HEAD}
    listed: list[str] = []
    for place, (row, is_heading) in enumerate(rows):
        name = letters_of(row)
        unnumbered = letters_of(re.sub(r"^(?:\d+|[IVXLC]+)[.):]? ", "", row))
        comes_later = max(last_places.get(name, 0), last_places.get(unnumbered, 0)) > place
        has_page = bool(_PAGE_AT_END.search(row[-8:])) and not is_chapter_row(row)
        is_first_again = bool(listed) and listed[0].startswith(name) and not comes_later
        is_followed_by_entry = any(
            is_chapter_row(following) or len(following) < 50 for following, _ in rows[place + 1 : place + 2]
        )
        is_chapter = is_chapter_row(row) and (name not in listed) and (is_followed_by_entry or bool(listed))
        is_entry = (comes_later or has_page or is_chapter or name == "page") and not is_heading
        if not _LEADER.search(row[-16:]) and (is_first_again or not is_entry):
            break
        listed.append(name)
    return len(listed) if len(listed) > 1 else 0
