"""One call of a declared operation, and the JSON messages that carry it and its replies.

A request is `{"operation", "arguments", "caller"}`. Each reply is `{"kind", "value"}`: any number of the
kinds `event`, `mismatch` and `progress`, and then one `result`, `error` or `left`.
"""

import functools
import importlib
import inspect
import json
import pkgutil
import typing
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mediastudio.aliases import RENAMED_ATTRIBUTES
from mediastudio.errors import StudioError
from mediastudio.ipc.caller_settings import CallerSettings, Mismatch
from mediastudio.ipc.json_codec import MISFITS, Codecs
from mediastudio.ipc.operations import GROUPS, OPERATIONS
from mediastudio.studio.events import JobChanged, QueueChanged

Notice = JobChanged | QueueChanged | Mismatch
SendReply = Callable[[bytes], None]

HOW_TO_RESTART = "Close its window, or run `mediastudio serve --stop`, and try again."

# What the owner sends is not checked, since a stray None in one field must not lose a paid result.
_REPLY_CODECS = Codecs()
_ARGUMENT_CODECS = Codecs(checks_scalars=True)
# Another process has another working directory, so paths go to it as absolute ones.
_REMOTE_ARGUMENT_CODECS = Codecs(checks_scalars=True, absolute_paths=True)
_REPLY_TYPES = {"event": JobChanged | QueueChanged, "mismatch": Mismatch, "error": StudioError, "left": Any}


class Unanswered(Exception):
    """The owner has gone, and the call may be made again to the next one."""


class NotUnderstood(StudioError):
    def __init__(self) -> None:
        cause = "The running Media Studio and this command do not understand each other"
        super().__init__("version_mismatch", f"{cause}, as happens after an update. {HOW_TO_RESTART}")


class Operation:
    """A declaration, together with the types that its method is annotated with."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.declaration = OPERATIONS[name]
        self.group, _, self.method_name = name.partition(".")
        method = getattr(pkgutil.resolve_name(GROUPS[self.group]), self.method_name)
        late_types: dict[str, Any] = {}
        for module in self.declaration.type_modules:
            late_types |= vars(importlib.import_module(module))
        hints = typing.get_type_hints(method, localns=late_types)
        self.result_type = hints["return"]
        _self, *parameters = inspect.signature(method).parameters.values()
        named = [parameter for parameter in parameters if parameter.kind is not parameter.VAR_KEYWORD]
        self.argument_types = {parameter.name: hints[parameter.name] for parameter in named}
        self.argument_types |= self.declaration.keywords
        for keyword in self.declaration.keywords:
            named.append(inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=None))
        self.signature = inspect.Signature(named)

    def progress_type(self, argument: str) -> Any:
        """For an argument that is a progress function, the tuple that it is called with. Otherwise None."""
        hint = self.argument_types[argument]
        if typing.get_origin(hint) is not abc.Callable:
            return None
        return tuple[*typing.get_args(hint)[0]]  # type: ignore[misc]


@functools.cache
def operation_named(name: str) -> Operation:
    """Also by the name that it had in an earlier release."""
    group, _, method = name.partition(".")
    group = RENAMED_ATTRIBUTES["Studio"].get(group, group)
    class_name = GROUPS.get(group, "").partition(":")[2]
    method = RENAMED_ATTRIBUTES.get(class_name, {}).get(method, method)
    if f"{group}.{method}" not in OPERATIONS:
        raise StudioError("unknown_operation", f"{name} is not an operation that another process can call.")
    return Operation(f"{group}.{method}")


class CallResult(NamedTuple):
    """Wraps what an operation returned, since that may be None."""

    value: Any


class OperationCall(NamedTuple):
    operation: Operation
    arguments: dict[str, Any]  # By name. Those that are left out take the owner's defaults.
    caller: CallerSettings | None = None  # With each call, since the owner may change between two.

    @classmethod
    def of(
        cls,
        name: str,
        positional: Sequence[Any] = (),
        named: Mapping[str, Any] | None = None,
        caller: CallerSettings | None = None,
    ) -> "OperationCall":
        operation = operation_named(name)
        return cls(operation, operation.signature.bind(*positional, **(named or {})).arguments, caller)

    @property
    def is_repeatable(self) -> bool:
        return self.operation.declaration.is_repeatable

    # The caller's side.

    def request(self, *, is_remote: bool) -> bytes:
        codecs = _REMOTE_ARGUMENT_CODECS if is_remote else _ARGUMENT_CODECS
        arguments: dict[str, Any] = {}
        try:
            for name, value in self.arguments.items():
                if self.operation.progress_type(name):
                    arguments[name] = True
                else:
                    arguments[name] = codecs.of(self.operation.argument_types[name]).encode(value)
            name = "an argument"
            caller = codecs.of(CallerSettings | None).encode(self.caller)
            return _packed({"operation": self.operation.name, "arguments": arguments, "caller": caller})
        except MISFITS as error:
            message = f"{self.operation.name} cannot take that for {name}: {error}."
            raise StudioError("invalid_input", message) from None

    def take_reply(self, reply: bytes, on_notice: Callable[[Notice], None]) -> CallResult | None:
        """Passes on progress or a notice and returns None, or returns the result, or raises the error."""
        try:
            message = json.loads(reply)
            kind = message["kind"]
            value = _REPLY_CODECS.of(self._reply_type(kind, message.get("argument"))).decode(message["value"])
        except MISFITS as error:
            raise NotUnderstood from error
        if kind == "error":
            raise value
        if kind == "left":
            raise Unanswered
        if kind == "result":
            return CallResult(value)
        if kind == "progress":
            self.arguments[message["argument"]](*value)
        else:
            on_notice(value)
        return None

    # The owner's side.

    @classmethod
    def from_request(cls, request: bytes) -> "OperationCall":
        """Each progress function comes as True, for the owner to replace."""
        try:
            message = json.loads(request)
            operation = operation_named(message["operation"])
            arguments = {
                name: _ARGUMENT_CODECS.of(
                    bool if operation.progress_type(name) else operation.argument_types[name]
                ).decode(data)
                for name, data in message["arguments"].items()
            }
            caller = _ARGUMENT_CODECS.of(CallerSettings | None).decode(message["caller"])
            return cls.of(operation.name, named=arguments, caller=caller)
        except (*MISFITS, StudioError) as error:
            raise NotUnderstood from error

    def result_reply(self, result: Any) -> bytes:
        return _packed(
            {"kind": "result", "value": _REPLY_CODECS.of(self.operation.result_type).encode(result)}
        )

    def progress_reply(self, argument: str, values: tuple[Any, ...]) -> bytes:
        value = _REPLY_CODECS.of(self.operation.progress_type(argument)).encode(values)
        return _packed({"kind": "progress", "argument": argument, "value": value})

    def _reply_type(self, kind: str, argument: str) -> Any:
        if kind == "progress":
            return self.operation.progress_type(argument)
        return self.operation.result_type if kind == "result" else _REPLY_TYPES[kind]


def reply_of(kind: str, value: Any = None) -> bytes:
    """A reply whose type is the same for every operation."""
    return _packed({"kind": kind, "value": _REPLY_CODECS.of(_REPLY_TYPES[kind]).encode(value)})


def _packed(message: dict[str, Any]) -> bytes:
    # Escaping all but ASCII lets a file name that is not UTF-8 cross unchanged.
    return json.dumps(message, separators=(",", ":"), default=_plain_number).encode()


def _plain_number(value: Any) -> Any:
    """NumPy's scalars pass for numbers in an annotation, and `json` does not know them."""
    if type(value).__module__ == "numpy":
        return value.item()
    raise TypeError(f"{type(value).__name__} is not JSON")
