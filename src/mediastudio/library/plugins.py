"""Finding the producers and refiners of other packages."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from mediastudio.entry_points import load_plugins
from mediastudio.library import producers, refiners
from mediastudio.library.extending import Producer, Refiner


class Plugins:
    """The producers and refiners, which are loaded on first use. The built-in ones come first."""

    def __init__(self, may_use_hardware: bool = False) -> None:
        self._may_use_hardware = may_use_hardware
        self._failures: dict[str, str] = {}

    @cached_property
    def producers(self) -> list[Producer]:
        built_in = producers.built_in_producers(self._may_use_hardware)
        return [*built_in, *self._load("mediastudio.producers", _check_producer)]

    @cached_property
    def refiners(self) -> list[Refiner]:
        return [*refiners.BUILT_IN, *self._load("mediastudio.refiners", _check_refiner)]

    def failures(self) -> list[str]:
        """A sentence for each plugin that does not load."""
        _ = self.producers, self.refiners
        return sorted(self._failures.values())

    def _load(self, group: str, check: Callable[[Any], None]) -> list[Any]:
        loaded = load_plugins(group, check)
        self._failures |= loaded.failures
        return loaded.plugins


def _check_producer(producer: Producer) -> None:
    _check_texts([producer.plugin, producer.operation], producer.source_types, producer.source_extensions)
    _check_texts(producer.formats.values())
    if not callable(producer.produce) or not all(re.fullmatch("[a-z0-9]{1,8}", f) for f in producer.formats):
        raise TypeError("it needs a produce method, and formats that are extensions such as md")


def _check_refiner(refiner: Refiner) -> None:
    _check_texts(refiner.types)
    if not callable(refiner.refine):
        raise TypeError("it needs a refine method")


def _check_texts(*lists: Any) -> None:
    for texts in lists:
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise TypeError(f"{texts!r} should be a list of strings")
