"""Short lists of models for a file in hand, ranked by fit and by the person's own use."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mediastudio.backends.models import Model
from mediastudio.catalog.comparison import ModelComparison, price_rank
from mediastudio.catalog.fields import Field
from mediastudio.catalog.file_limits import accepts
from mediastudio.catalog.form import Form
from mediastudio.catalog.job_prices import JobPrice
from mediastudio.catalog.model_inputs import input_of, is_named_an_animator, naming, needed_fields
from mediastudio.catalog.overview import ModelOverview

ANIMATING = "image-to-video"
MOST_ANIMATORS = 8
MOST_OF_A_FAMILY = 2
MOST_USED = 5
MOST_USES = 14

# These make a face speak, or apply a set effect to a person, so they do nothing for most pictures.
_FOR_PEOPLE = re.compile(r"avatar|lip.?sync|talk|human|portrait|effects")
_NEEDS_WEIGHTS = re.compile(r"\blora\b")


class FileUse(NamedTuple):
    """A field that can take the file."""

    model: Model
    field_name: str
    label: str
    price: JobPrice


def animators(comparison: ModelComparison) -> list[Model]:
    """The models that can make a clip from any picture, with nothing more than a prompt."""
    overview = comparison.overview

    def rank(model: Model) -> tuple[object, ...]:
        return *_own_rank(overview, model), price_rank(comparison.facts[model.id].price)

    fitting = [model for model in overview.index.search(category=ANIMATING) if _animates(comparison, model)]
    listed = []
    families: Counter[str] = Counter()
    for model in sorted(fitting, key=rank):
        # One maker's many versions would otherwise fill the list.
        family = _family(model)
        families[family] += 1
        if families[family] <= MOST_OF_A_FAMILY or model.is_local or _is_own(overview, model):
            listed.append(model)
    return listed[:MOST_ANIMATORS]


def familiar_ids(overview: ModelOverview) -> list[str]:
    """The models that may be offered a file, the person's own first."""
    used = set(list(overview.usual_seconds)[:MOST_USED])
    familiar = [
        model
        for model in overview.index.models
        if model.is_local or model.featured or model.id in used or model.id in overview.starred
    ]
    return [model.id for model in sorted(familiar, key=lambda model: _own_rank(overview, model))]


def file_uses(
    comparison: ModelComparison,
    models: Sequence[Model],
    kind: str,
    kinds_at_hand: Collection[str],
    open_model_id: str = "",
) -> list[FileUse]:
    """Where a file of that `kind` can go among `models`, which have their schemas and are in order.

    The open model offers every field. Another is left out if it needs a kind of file that is not at hand,
    and comes last if it needs any more than this one.
    """
    ranked = []
    for model in models:
        form = Form(model.input_schema or {})
        is_open = model.id == open_model_id
        for field in fields_for(form, kind):
            others = [each for each in needed_fields(form) if each is not field]
            if is_open or _suits(comparison.overview, model, field, others, kinds_at_hand):
                fit = 0 if is_open else 1 + bool(others) + (field.file_media != kind)
                ranked.append(
                    (fit, FileUse(model, field.name, field.label, comparison.facts[model.id].price))
                )
    return [use for _fit, use in sorted(ranked, key=lambda pair: pair[0])][:MOST_USES]


def fields_for(form: Form, kind: str) -> list[Field]:
    return [
        field for field in form.fields if field.file_media is not None and accepts(field.file_media, kind)
    ]


def _suits(
    overview: ModelOverview, model: Model, field: Field, others: list[Field], kinds_at_hand: Collection[str]
) -> bool:
    if input_of(field, model) in (None, "mask") and not model.is_local:
        return False
    if _FOR_PEOPLE.search(naming(model)) and not _is_own(overview, model):
        return False
    return all(
        other.is_prose or (other.file_media in kinds_at_hand and input_of(other, model) != "mask")
        for other in others
    )


def _animates(comparison: ModelComparison, model: Model) -> bool:
    inputs = comparison.facts[model.id].inputs
    if model.price is None or _FOR_PEOPLE.search(naming(model)):
        return False
    if inputs.also_needs is not None:
        return "start-picture" in inputs.takes and not inputs.also_needs
    # With no schema to go by, a model must be named as a plain animator, or be starred or featured.
    is_vouched_for = not inputs.hinted and (model.featured or _is_own(comparison.overview, model))
    return (is_named_an_animator(model) or is_vouched_for) and not _NEEDS_WEIGHTS.search(naming(model))


def _own_rank(overview: ModelOverview, model: Model) -> tuple[bool, int, bool, bool]:
    return (
        model.id not in overview.starred,
        -overview.runs.get(model.id, 0),
        not model.is_local,
        not model.featured,
    )


def _is_own(overview: ModelOverview, model: Model) -> bool:
    return model.id in overview.starred or model.id in overview.runs


def _family(model: Model) -> str:
    """Such as `fal-ai/ltx` for both `fal-ai/ltx-2/image-to-video` and `fal-ai/ltxv-13b`."""
    vendor, _, rest = model.id.partition("/")
    return f"{vendor}/{rest[:3]}"
