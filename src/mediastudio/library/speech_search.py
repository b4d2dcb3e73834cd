"""What is said in an asset and about it, for the search index."""

import bisect
import itertools
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from mediastudio.library.query import Match
from mediastudio.library.search_terms import fold, has_term
from mediastudio.store.database import among
from mediastudio.store.tables import answers, transcripts
from mediastudio.transcripts.stored import unpacked
from mediastudio.transcripts.transcript import Word, text_of

# Words in an excerpt.
_BEFORE = 8
_AFTER = 16


def with_words(db: Connection, asset_ids: Collection[str]) -> set[str]:
    """The ids, among these, of the assets that have a transcript or an answer."""
    spoken, asked = (
        select(t.c.asset_id).where(among(t.c.asset_id, asset_ids)) for t in (transcripts, answers)
    )
    return set(db.scalars(spoken.union(asked)))


def folded_words(db: Connection, asset_ids: Collection[str]) -> list[str]:
    spoken, asked = (select(t.c.folded).where(among(t.c.asset_id, asset_ids)) for t in (transcripts, answers))
    return list(db.scalars(spoken.union_all(asked)))


def match_in_words(
    db: Connection, asset_ids: Collection[str], terms: Sequence[str], excerpts: bool
) -> Match | None:
    spoken = select(transcripts.c.id, transcripts.c.folded).where(among(transcripts.c.asset_id, asset_ids))
    corrected_first = transcripts.c.corrected.is_(None), transcripts.c.changed_at.desc()
    for row in db.execute(spoken.order_by(*corrected_first)).all():
        if has_term(row.folded, terms[0]):
            return _moment(db, row.id, terms) if excerpts else Match("speech", transcript_id=row.id)
    for answer in db.execute(answers.select().where(among(answers.c.asset_id, asset_ids))):
        if has_term(answer.folded, terms[0]):
            return Match("answer", None, " ".join(f"{answer.question} {answer.text}".split())[:160])
    return None


def first_said(words: Sequence[Word], terms: Sequence[str]) -> int | None:
    """The place of the first word of the terms as one phrase, or failing that of the first that is there."""
    pieces = [f" {folded}" if (folded := " ".join(fold(word.text).split())) else "" for word in words]
    text = "".join(pieces)
    ends = list(itertools.accumulate(map(len, pieces)))
    places = (text.find(f" {term}") for term in (" ".join(terms), *terms))
    return next((bisect.bisect_right(ends, place) for place in places if place >= 0), None)


def _moment(db: Connection, transcript_id: str, terms: Sequence[str]) -> Match:
    current = select(transcripts.c.original, transcripts.c.corrected).where(transcripts.c.id == transcript_id)
    original, corrected = db.execute(current).one()
    words = unpacked(corrected or original).words
    at = first_said(words, terms) or 0
    excerpt = text_of(words[max(0, at - _BEFORE) : at + _AFTER])
    return Match("speech", None, excerpt, seconds=words[at].start, transcript_id=transcript_id)
