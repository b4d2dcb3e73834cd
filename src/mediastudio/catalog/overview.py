"""All the models that we know of, with the person's own record of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mediastudio.backends.models import Model
from mediastudio.catalog.search import ModelIndex

MOST_RECENT = 3


@dataclass(frozen=True)
class ModelOverview:
    index: ModelIndex
    starred: tuple[str, ...] = ()
    # Its keys are the models used lately, the latest first.
    usual_seconds: dict[str, float | None] = field(default_factory=dict)
    runs: dict[str, int] = field(default_factory=dict)  # How often the person has run each lately.
    last_results: dict[str, str] = field(default_factory=dict)  # The id of each model's newest asset.

    def sections(
        self, models: list[Model], recent: Iterable[str] | None = None
    ) -> list[tuple[str, list[Model]]]:
        """`models` under headings, each model once. `recent` takes the place of those used lately."""
        left = {model.id: model for model in models}
        starred = [left.pop(model_id) for model_id in self.starred if model_id in left]
        used = self.usual_seconds if recent is None else recent
        recent_ids = [model_id for model_id in used if model_id in left][:MOST_RECENT]
        sections = {"Starred": starred, "Recent": [left.pop(model_id) for model_id in recent_ids]}
        sections |= {"On this computer": [], "Featured": [], "More models": []}
        for model in left.values():
            if model.is_local:
                sections["On this computer"].append(model)
            else:
                sections["Featured" if model.featured else "More models"].append(model)
        return [(heading, listed) for heading, listed in sections.items() if listed]
