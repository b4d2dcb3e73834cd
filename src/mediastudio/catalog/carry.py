"""Taking the inputs that fit along to another model."""

from dataclasses import dataclass, field
from typing import Any

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.model_inputs import START_NAMES
from mediastudio.catalog.parsing import parse_text
from mediastudio.catalog.validation import check


@dataclass
class Carried:
    values: Values = field(default_factory=dict)
    # Labels, as the earlier form showed them.
    kept: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    unfit: list[str] = field(default_factory=list)

    def summary(self) -> str:
        sentences = [
            self.kept and f"Kept {_listed(self.kept)}.",
            self.absent and f"Left out {_listed(self.absent)}, which this model does not take.",
            self.unfit and f"Dropped {_listed(self.unfit)}: this model takes other values.",
        ]
        return " ".join(sentence for sentence in sentences if sentence)


def carry(values: Values, old: Form, new: Form) -> Carried:
    carried = Carried()
    for source in old.fields:
        if source.name not in values:
            continue
        target = _counterpart(source, values, old, new)
        if target is None or target.name in carried.values:
            carried.absent.append(source.label)
        elif (value := _fit(values[source.name], target)) is UNSET:
            carried.unfit.append(source.label)
        else:
            carried.values[target.name] = value
            carried.kept.append(source.label)
    return carried


def _counterpart(source: Field, values: Values, old: Form, new: Form) -> Field | None:
    if same := new.root.child(source.name):
        return same
    if source is old.prompt and new.prompt and new.prompt.name not in values:
        return new.prompt
    if source.name in START_NAMES and (starts := [each for each in new.fields if each.name in START_NAMES]):
        return starts[0]
    # `image_url` and `image_urls` differ only in number.
    return new.root.child(f"{source.name}s") or new.root.child(source.name.removesuffix("s"))


def _fit(value: Any, target: Field) -> Any:
    if target.is_prose and isinstance(value, str):
        return value  # It is kept even if it is too long, since dropping it would lose the person's words.
    candidates = [value]
    if target.kind is Kind.LIST:
        candidates.append([value])
    elif isinstance(value, list) and len(value) == 1:
        candidates.append(value[0])
    elif isinstance(value, str | int | float) and target.kind in (Kind.CHOICE, Kind.INTEGER, Kind.NUMBER):
        candidates.append(parse_text(target, str(value)))  # One model's 5 is another's "5".
    return next((each for each in candidates if not check(target.schema, each)), UNSET)


def _listed(labels: list[str]) -> str:
    names = [label[0].lower() + label[1:] if label[1:].islower() else label for label in labels]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
