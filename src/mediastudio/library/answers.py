"""Answers in the database, each with the asset or the link that it is about. These methods block."""

import dataclasses

from sqlalchemy import ColumnElement, func, select

from mediastudio.errors import StudioError
from mediastudio.library.family import keep
from mediastudio.library.index import SearchIndex
from mediastudio.library.search_terms import searchable, terms_of
from mediastudio.store.database import Database
from mediastudio.store.tables import answers
from mediastudio.transcripts.answer import Answer

_COLUMNS = [answers.c[field.name] for field in dataclasses.fields(Answer)]


class AnswerRecords:
    def __init__(self, database: Database, index: SearchIndex) -> None:
        self._database = database
        self._index = index

    def add(self, answer: Answer, is_persons_work: bool = True) -> None:
        """Stores an answer and indexes its words. It is safe to repeat."""
        folded = searchable(f"{answer.link or ''} {answer.question} {answer.text}")
        about = [answer.asset_id] if answer.asset_id else []
        with self._database.write() as db:
            db.execute(answers.insert().prefix_with("OR IGNORE"), vars(answer) | {"folded": folded})
            keep(db, about if is_persons_work else [])
            self._index.refresh(db, about)

    def get(self, answer_id: str) -> Answer | None:
        return next(iter(self._where(answers.c.id == answer_id)), None)

    def require(self, answer_id: str) -> Answer:
        if (answer := self.get(answer_id)) is None:
            raise StudioError("answer_not_found", "That answer has been deleted.")
        return answer

    def about(self, subject: str) -> list[Answer]:
        """The answers about an asset's id or a link, the oldest first."""
        return self._where((answers.c.asset_id == subject) | (answers.c.link == subject))

    def links(self, text: str = "", limit: int = 200) -> list[tuple[str, int]]:
        """Each link that has been asked about, the latest first, with its number of matching answers."""
        said = [func.instr(answers.c.folded, f" {term}") > 0 for term in terms_of(text)]
        query = select(answers.c.link, func.count()).where(answers.c.link.is_not(None), *said)
        query = query.group_by(answers.c.link).order_by(func.max(answers.c.created_at).desc())
        with self._database.read() as db:
            return [(link, count) for link, count in db.execute(query.limit(limit))]

    def remove(self, answer: Answer) -> None:
        with self._database.write() as db:
            db.execute(answers.delete().where(answers.c.id == answer.id))
            self._index.refresh(db, [answer.asset_id] if answer.asset_id else [])

    def _where(self, condition: ColumnElement[bool]) -> list[Answer]:
        query = select(*_COLUMNS).where(condition).order_by(answers.c.created_at)
        with self._database.read() as db:
            return [Answer(*row) for row in db.execute(query)]
