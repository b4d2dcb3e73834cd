"""Finding models by words, fast enough to run on every keystroke."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from mediastudio.backends.models import Model

_SEPARATORS = re.compile(r"[\W_]+")


def _fold(text: str) -> str:
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _SEPARATORS.sub(" ", text.casefold())


def _rank(query: str, terms: list[str], entry: tuple[Model, str, str]) -> tuple[int, ...]:
    model, name, _ = entry
    in_name = terms[0] in name and terms[-1] in name
    is_favoured = model.featured or model.is_local
    return model.id != query, not in_name, not name.startswith(terms[0]), not is_favoured, name.count(" ")


class ModelIndex:
    def __init__(self, models: Iterable[Model]) -> None:
        self.models = sorted(
            models, key=lambda model: (not model.is_local, not model.featured, model.name.lower())
        )
        self.by_id = {model.id: model for model in self.models}
        self.shared_names = {name for name, uses in Counter(m.name for m in self.models).items() if uses > 1}
        self._entries = [self._entry(model) for model in self.models]

    def search(
        self, query: str = "", kind: str = "", category: str = "", suggested: Iterable[str] = ()
    ) -> list[Model]:
        """Models that have every word of `query`, those with them in their name first.

        `suggested` are the ids that the service found for it, which follow even if they lack the words.
        """
        terms = _fold(query).split()
        allowed = [e for e in self._entries if kind in ("", e[0].kind) and category in ("", e[0].category)]
        found = [] if query.strip() and not terms else allowed
        for term in terms:
            found = [entry for entry in found if term in entry[2]]
        if terms:
            found.sort(key=functools.partial(_rank, query.strip(), terms))
        if others := set(suggested).difference(entry[0].id for entry in found):
            found = found + [entry for entry in allowed if entry[0].id in others]
        return [entry[0] for entry in found]

    def categories(self, kind: str = "") -> list[str]:
        return sorted(
            {model.category for model in self.models if model.category and kind in ("", model.kind)}
        )

    @staticmethod
    def _entry(model: Model) -> tuple[Model, str, str]:
        name = _fold(model.name)
        # Without its spaces too, so that "nanobanana" finds "Nano Banana".
        everything = (
            f"{name} {name.replace(' ', '')} {_fold(f'{model.id} {model.category} {model.description}')}"
        )
        return model, name, everything
