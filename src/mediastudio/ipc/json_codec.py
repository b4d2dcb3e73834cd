"""Turning values into JSON and back, by their type annotations.

pydantic's `TypeAdapter` is not used for this, because loading it would add a tenth to the time of a command.
"""

import dataclasses
import enum
import functools
import pkgutil
import typing
from collections import abc
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union

from mediastudio.backends.models import Model
from mediastudio.catalog.search import ModelIndex
from mediastudio.errors import StudioError

# What a codec raises when a value, or its JSON, does not fit the type.
MISFITS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)

# The Python types that each scalar annotation accepts.
_SCALARS: dict[Any, tuple[type, ...]] = {
    str: (str,),
    bool: (bool, int),
    int: (int,),
    float: (float, int),
    NoneType: (NoneType,),
}
# The class that each annotation of a collection is rebuilt as.
_COLLECTIONS: dict[Any, type] = {
    list: list,
    set: set,
    frozenset: frozenset,
    tuple: tuple,
    abc.Sequence: tuple,
    abc.Collection: tuple,
}


class Codec(NamedTuple):
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


def _unchanged(value: Any) -> Any:
    return value


_AS_IT_IS = Codec(encode=_unchanged, decode=_unchanged)


class Codecs:
    """Builds the codec of a type, and raises `TypeError` for one that cannot cross.

    Only the annotation decides which class is built, except for an error, which names its own.
    """

    def __init__(self, *, checks_scalars: bool = False, absolute_paths: bool = False) -> None:
        self._checks_scalars = checks_scalars
        self._absolute_paths = absolute_paths
        self.of: Callable[[Any], Codec] = functools.cache(self._build)

    def _build(self, hint: Any) -> Codec:
        origin = typing.get_origin(hint) or hint
        parameters = typing.get_args(hint)
        if hint is Any:  # It must be JSON already, as a model's input is.
            return _AS_IT_IS
        if hint in _SCALARS or origin is Literal:
            return _checked_scalar(hint) if self._checks_scalars else _AS_IT_IS
        if origin in (Union, UnionType):
            return self._union(parameters)
        if origin is tuple and parameters and parameters[-1] is not Ellipsis:
            return self._fixed_tuple(parameters)
        if origin in _COLLECTIONS and parameters:
            return self._collection(_COLLECTIONS[origin], parameters[0])
        if origin in (dict, abc.Mapping) and parameters:
            return self._mapping(*parameters)
        if dataclasses.is_dataclass(origin) or hasattr(origin, "_fields"):
            return self._record(origin, parameters)
        return self._other_class(hint)

    def _other_class(self, hint: Any) -> Codec:
        if hint is Path:
            return Codec(lambda path: str(Path(path).absolute() if self._absolute_paths else path), Path)
        if hint is Decimal:
            return Codec(lambda amount: str(Decimal(str(amount))), Decimal)
        if hint is ModelIndex:  # It is built again from its models.
            models = self.of(list[Model])
            return Codec(lambda index: models.encode(index.models), lambda data: hint(models.decode(data)))
        if isinstance(hint, type) and issubclass(hint, enum.Enum):
            return Codec(lambda member: hint(member).value, hint)
        if isinstance(hint, type) and issubclass(hint, StudioError):
            return Codec(self._encode_error, self._decode_error)
        raise TypeError(f"{hint} cannot cross as JSON. Use a dataclass or a NamedTuple of types that can.")

    def _union(self, members: tuple[Any, ...]) -> Codec:
        present = [member for member in members if member is not NoneType]
        if all(member in _SCALARS for member in present) and len(present) > 1:
            return _AS_IT_IS
        codec = self.of(present[0]) if len(present) == 1 else self._tagged_union(present)
        if NoneType not in members or codec is _AS_IT_IS:
            return codec
        return Codec(
            encode=lambda value: None if value is None else codec.encode(value),
            decode=lambda data: None if data is None else codec.decode(data),
        )

    def _tagged_union(self, members: list[Any]) -> Codec:
        """Each value goes with the name of its class, as in `{"type": "Asset", "value": ...}`."""
        classes = [typing.get_origin(member) or member for member in members]
        if not all(isinstance(each, type) for each in classes) or len(set(classes)) < len(classes):
            raise TypeError(f"The members of the union of {members} cannot be told apart by their classes.")
        codecs = {each.__name__: self.of(member) for each, member in zip(classes, members, strict=True)}

        def encode(value: Any) -> Any:
            for each in classes:
                if isinstance(value, _SCALARS.get(each, each)):
                    return {"type": each.__name__, "value": codecs[each.__name__].encode(value)}
            raise _wrong_type(value, " or ".join(codecs))

        return Codec(encode, lambda data: codecs[data["type"]].decode(data["value"]))

    def _fixed_tuple(self, members: tuple[Any, ...]) -> Codec:
        codecs = [self.of(member) for member in members]
        return Codec(
            encode=lambda items: [codec.encode(item) for codec, item in zip(codecs, items, strict=True)],
            decode=lambda data: tuple(codec.decode(item) for codec, item in zip(codecs, data, strict=True)),
        )

    def _collection(self, container: type, item_hint: Any) -> Codec:
        item = self.of(item_hint)

        def encode(items: Any) -> Any:
            if isinstance(items, str):  # It would pass for a list of its letters.
                raise _wrong_type(items, "a list")
            return [item.encode(each) for each in items]

        return Codec(encode, lambda data: container([item.decode(each) for each in data]))

    def _mapping(self, key_hint: Any, value_hint: Any) -> Codec:
        if key_hint is not str:  # JSON has no other keys, so this goes as a list of pairs.
            pairs = self.of(list[tuple[key_hint, value_hint]])
            return Codec(lambda items: pairs.encode(items.items()), lambda data: dict(pairs.decode(data)))
        value = self.of(value_hint)
        return Codec(
            encode=lambda items: {key: value.encode(each) for key, each in items.items()},
            decode=lambda data: {key: value.decode(each) for key, each in data.items()},
        )

    def _record(self, record: Any, parameters: tuple[Any, ...]) -> Codec:
        """A dataclass or a NamedTuple, as an object. `parameters` are those of a generic one."""
        variables = dict(zip(getattr(record, "__parameters__", ()), parameters, strict=True))
        hints = typing.get_type_hints(record)
        names = getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]
        fields = {name: self._field(_filled_in(hints[name], variables), record) for name in names}

        def encode(value: Any) -> Any:
            if not isinstance(value, record):
                raise _wrong_type(value, record.__name__)
            return {name: codec.encode(getattr(value, name)) for name, codec in fields.items()}

        def decode(data: Any) -> Any:
            return record(**{name: fields[name].decode(each) for name, each in data.items()})

        return Codec(encode, decode)

    def _field(self, hint: Any, record: Any) -> Codec:
        """A record may hold others of its kind, whose codec is looked up only once it has been built."""
        if record not in typing.get_args(hint):
            return self.of(hint)
        return Codec(lambda value: self.of(hint).encode(value), lambda data: self.of(hint).decode(data))

    def _encode_error(self, error: StudioError) -> Any:
        # A plugin's own class may not be importable at the other end, so its nearest base of ours stands in.
        kind = next(each for each in type(error).__mro__ if each.__module__.startswith("mediastudio."))
        hints = error_fields(kind)
        fields = {
            name: self.of(hints[name]).encode(each) for name, each in vars(error).items() if name in hints
        }
        return {"type": f"{kind.__module__}:{kind.__qualname__}", "fields": fields}

    def _decode_error(self, data: Any) -> StudioError:
        kind = _error_class(data["type"])
        hints = error_fields(kind)
        fields = {
            name: self.of(hints[name]).decode(each) for name, each in data["fields"].items() if name in hints
        }
        # Each subclass has a constructor of its own, so none is called.
        error = kind.__new__(kind, fields["message"])
        vars(error).update(fields)
        return error


def error_fields(kind: type) -> dict[str, Any]:
    """An error's attribute has the type of the constructor's argument, or class attribute, of its name."""
    hints: dict[str, Any] = {}
    for each in reversed(kind.__mro__):
        if issubclass(each, StudioError):
            defaults = {name: value for name, value in vars(each).items() if isinstance(value, enum.Enum)}
            hints |= {name: type(value) for name, value in defaults.items()}
            hints |= typing.get_type_hints(each.__init__)
    return hints | typing.get_type_hints(kind)


def _error_class(name: str) -> type[StudioError]:
    if name.startswith("mediastudio."):
        with suppress(ImportError, AttributeError):
            found = pkgutil.resolve_name(name)
            if isinstance(found, type) and issubclass(found, StudioError):
                return found
    return StudioError


def _checked_scalar(hint: Any) -> Codec:
    choices = typing.get_args(hint)

    def check(value: Any) -> Any:
        if choices and value not in choices:
            raise ValueError(f"it must be {' or '.join(map(repr, choices))}")
        if not choices and not isinstance(value, _SCALARS[hint]):
            raise _wrong_type(value, hint.__name__)
        return value

    return Codec(encode=check, decode=check)


def _filled_in(hint: Any, variables: dict[Any, Any]) -> Any:
    """The type of a generic record's field, such as `list[Asset]` for the `list[R]` of `Outcome[Asset]`."""
    if isinstance(hint, TypeVar):
        return variables[hint]
    open_variables = getattr(hint, "__parameters__", ()) if typing.get_origin(hint) else ()
    return hint[tuple(variables[each] for each in open_variables)] if open_variables else hint


def _wrong_type(value: Any, wanted: str) -> TypeError:
    return TypeError(f"it must be {wanted}, not {type(value).__name__}")
