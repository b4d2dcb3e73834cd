"""What was heard in each take, and which takes the person has passed. Both are kept by the take's content."""

from collections.abc import Collection, Mapping

from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.voices.check_marks import Hearing


class CheckRecords:
    """A take has a first hearing, among other takes, and may have a second by itself."""

    def __init__(self, database: Database) -> None:
        self._first = Documents(database, "take_heard")
        self._second = Documents(database, "take_heard_alone")
        self._accepted = Documents(database, "take_accepted")

    def hearings(self, contents: Collection[str], *, alone: bool) -> dict[str, Hearing]:
        found = (self._second if alone else self._first).with_ids(contents)
        return {content: Hearing.from_json(body) for content, body in found.items()}

    def add_hearings(self, hearings: Mapping[str, Hearing], *, alone: bool) -> None:
        bodies = {content: hearing._asdict() for content, hearing in hearings.items()}
        (self._second if alone else self._first).put_all(bodies)

    def accepted(self, contents: Collection[str]) -> set[str]:
        return set(self._accepted.with_ids(contents))

    def set_accepted(self, content: str, is_accepted: bool) -> None:
        if is_accepted:
            self._accepted.put(content, {})
        else:
            self._accepted.delete(content)
