"""Finding models by words, fast enough to run on every keystroke."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mediastudio.backends.models import Model
from mediastudio.catalog.labels import words

_SEPARATORS = re.compile(r"[\W_]+")


def _fold(text: str) -> str:
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _SEPARATORS.sub(" ", text.casefold())


class _Entry(NamedTuple):
    model: Model
    name: str  # Folded, as is all that is searched.
    searched_text: str
    is_prominent: bool
    name_words: int


def _entry_for(model: Model) -> _Entry:
    name = _fold(model.name)
    joined_name = name.replace(" ", "")  # So that "nanobanana" finds "Nano Banana".
    rest = _fold(f"{model.id} {model.category} {model.description}")
    return _Entry(
        model=model,
        name=name,
        searched_text=f"{name} {joined_name} {rest}",
        is_prominent=model.featured or model.is_local,
        name_words=name.count(" "),
    )


def _rank(query: str, terms: list[str], entry: _Entry) -> tuple[int, ...]:
    """The best match sorts first."""
    is_in_name = terms[0] in entry.name and terms[-1] in entry.name
    return (
        entry.model.id != query,
        not is_in_name,
        not entry.name.startswith(terms[0]),
        not entry.is_prominent,
        entry.name_words,
    )


class ModelIndex:
    def __init__(self, models: Iterable[Model]) -> None:
        self.models = sorted(
            models, key=lambda model: (not model.is_local, not model.featured, model.name.lower())
        )
        self.by_id = {model.id: model for model in self.models}
        self.shared_names = {name for name, uses in Counter(m.name for m in self.models).items() if uses > 1}
        self._namesakes: dict[str, list[Model]] = {}
        for model in self.models:
            if model.name in self.shared_names:
                self._namesakes.setdefault(model.name, []).append(model)
        self._entries = [_entry_for(model) for model in self.models]

    def search(
        self, query: str = "", kind: str = "", category: str = "", suggested: Iterable[str] = ()
    ) -> list[Model]:
        """Models that have every word of `query`, those with them in their name first.

        `suggested` are the ids that the service found for it, which follow even if they lack the words.
        """
        terms = _fold(query).split()
        allowed = self._entries
        if kind:
            allowed = [entry for entry in allowed if entry.model.kind == kind]
        if category:
            allowed = [entry for entry in allowed if entry.model.category == category]
        found = [] if query.strip() and not terms else allowed
        for term in terms:
            found = [entry for entry in found if term in entry.searched_text]
        if terms:
            found.sort(key=functools.partial(_rank, query.strip(), terms))
        if suggested and (others := set(suggested).difference(entry.model.id for entry in found)):
            found = found + [entry for entry in allowed if entry.model.id in others]
        return [entry.model for entry in found]

    def variant_of(self, model: Model) -> str:
        """What tells it from the other models of its name: its category, or else the parts of its id."""
        namesakes = [other for other in self._namesakes.get(model.name, ()) if other.id != model.id]
        if not namesakes:
            return ""
        if model.category and all(other.category != model.category for other in namesakes):
            return words(model.category)
        own = model.id.split("/")
        alike = [other for other in namesakes if other.category == model.category] or namesakes
        shared = set(own).intersection(*(other.id.split("/") for other in alike))
        return " ".join(part for part in own if part not in shared) or words(model.category)

    def categories(self, kind: str = "") -> list[str]:
        return sorted(
            {model.category for model in self.models if model.category and kind in ("", model.kind)}
        )
