"""What a backend says about a model or a voice."""

import dataclasses
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

KINDS = ("image", "video", "audio")

SPEAKER_MARK = "#"  # It joins a voice's id to one of its speakers: `en_GB-vctk-medium#p239`.


@dataclass(frozen=True)
class Price:
    """A rate, not a total: `rate` credits for each `unit`."""

    rate: Decimal
    unit: str


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    kind: str
    category: str
    description: str = ""
    price: Price | None = None  # None while the service has no rate, when it refuses to run the model.
    featured: bool = False
    input_schema: dict[str, Any] | None = field(default=None, repr=False, hash=False)  # Absent from listings.
    to_download: int = 0  # The bytes that a local model needs before it can run with its usual settings.

    @property
    def is_local(self) -> bool:
        return is_local(self.id)


class ModelUse(NamedTuple):
    """A model with the input that it is about to be given, which need not be checked or complete."""

    model_id: str
    values: dict[str, Any]


class NeededDownload(NamedTuple):
    """Something that a local model must fetch before it can run."""

    name: str  # As it stands in a sentence, such as "the voice John".
    size: int | None  # Roughly, in bytes. None if only the download can tell.


@dataclass(frozen=True)
class Voice:
    id: str
    name: str
    description: str = ""
    languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    model_id: str | None = None  # For a local voice. A hosted one suits each of the service's speech models.
    licensed: bool = False  # By the service, for commercial use.
    sample_url: str | None = None
    licence: str = ""  # Empty while it is not known.
    to_download: int = 0  # The bytes that a local voice needs before it can speak.
    file: str = ""  # For one in a folder that the person has added.
    is_own: bool = False
    starred: bool = False
    note: str = ""
    speakers: tuple[str, ...] = dataclasses.field(default=(), repr=False)  # Their labels, if it has several.
    speaker: str = ""  # The label, if this is one speaker of such a voice.
    revision: str = ""  # A blend's mix, once that is no longer the one that it was first saved with.

    @property
    def base_id(self) -> str:
        """The id of the voice that this is a speaker of, or else its own."""
        return self.id.removesuffix(f"{SPEAKER_MARK}{self.speaker}") if self.speaker else self.id

    def with_speaker(self, label: str) -> "Voice":
        """One of its speakers, which shares its download and its licence, but not its star or its note."""
        return dataclasses.replace(
            self,
            id=f"{self.id}{SPEAKER_MARK}{label}",
            name=f"{self.name} {label}",
            tags=(*self.tags, *gender_tags(label)),
            starred=False,
            note="",
            speakers=(),
            speaker=label,
        )

    def speaker_called(self, name: str) -> "Voice | None":
        """Its speaker with this id, or with a name such as `Vctk p239` or `vctk#p239`."""
        for start in (self.id + SPEAKER_MARK, self.name + SPEAKER_MARK, f"{self.name} "):
            if name.casefold().startswith(start.casefold()):
                wanted = name[len(start) :]
                labels = [label for label in self.speakers if label.casefold() == wanted.casefold()]
                if labels:
                    return self.with_speaker(wanted if wanted in labels else labels[0])
        return None

    @property
    def is_community(self) -> bool:
        return not (self.model_id or self.licensed or self.is_own)


def gender_tags(label: str) -> tuple[str, ...]:
    """The gender that a publisher's label spells out, as `hfc_female` does. A given name states none."""
    return tuple(re.findall(r"(?<![a-z])(?:fe)?male(?![a-z])", label.casefold()))


def is_local(model_id: str) -> bool:
    return model_id.startswith("local/")
