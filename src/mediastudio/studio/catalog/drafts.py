"""What the person has typed and not yet sent, for each model."""

from typing import Any

from mediastudio.store.notes import Notes


class Drafts:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes

    async def last_model(self) -> str | None:
        model_id: str | None = self._notes.get("last_model")
        return model_id

    async def get(self, model_id: str) -> Any:
        """The values, or the text of a JSON view that did not parse, or None."""
        return self._notes.get(f"draft {model_id}")

    async def save(self, model_id: str, draft: Any) -> None:
        self._notes.set(f"draft {model_id}", draft)
        self._notes.set("last_model", model_id)
