"""Finding models."""

from mediastudio.backends.models import KINDS, Model
from mediastudio.client.arguments import check_choice
from mediastudio.client.connection import Feature
from mediastudio.studio.requests.models import find_models


class Models(Feature):
    def search(self, query: str = "", *, kind: str = "", category: str = "") -> list[Model]:
        """`kind` is `image`, `video` or `audio`. Use `get` for a model's `input_schema`."""
        check_choice(KINDS, kind=kind)
        found = self._connection.run(find_models(self._studio, query, kind, category))
        if found.trouble:
            self._connection.warn(f"{found.trouble} These are the models already known.")
        return found.models

    def get(self, model_id: str) -> Model:
        return self._connection.run(self._studio.models.get(model_id))
