"""Every declared operation exists, and all that it takes, gives and raises crosses as JSON."""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
import typing
from collections import abc
from decimal import Decimal
from pathlib import Path
from types import NoneType, UnionType

import numpy as np
import pytest

import mediastudio
from mediastudio.backends.protocol import Charged, NotRun, Refused
from mediastudio.catalog.search import ModelIndex
from mediastudio.errors import DiskFull, InvalidInput, Problem, StudioError
from mediastudio.ipc.calls import OperationCall, operation_named, reply_of
from mediastudio.ipc.claim import hosting
from mediastudio.ipc.client import StudioClient
from mediastudio.ipc.json_codec import Codecs
from mediastudio.ipc.operations import GROUPS, OPERATIONS
from mediastudio.ipc.owner import Role
from mediastudio.library.sniffing import TypeRefused
from mediastudio.runs.run import ConfirmationRequired
from mediastudio.voices.script import Delivery
from tests.library.helpers import refused
from tests.support.driving import TITLE

SOURCE = Path(mediastudio.__file__).parent
SIMPLE_EXAMPLES = {
    typing.Any: {"any": [1, 2.5, "three", None]},
    str: "né \udcff",  # With a byte of a file name that is not UTF-8.
    bool: True,
    int: 7,
    float: 2.5,
    NoneType: None,
    Decimal: Decimal("0.10"),
    Path: Path("some file").absolute(),
    StudioError: InvalidInput([Problem(("sizes", 0), "Too large.")]),
}


def example(hint, choice, variables=None):
    """A value with every field filled. `choice` picks among the members of each union."""
    origin = typing.get_origin(hint) or hint
    parameters = typing.get_args(hint)

    def of(inner):
        return example(inner, choice, variables)

    if isinstance(hint, typing.TypeVar):
        return of(variables[hint])
    if hint in SIMPLE_EXAMPLES:
        return SIMPLE_EXAMPLES[hint]
    if origin in (typing.Union, UnionType):
        return of(parameters[choice % len(parameters)])
    if origin is typing.Literal or isinstance(hint, enum.EnumType):
        return (parameters or list(hint))[0]
    if origin in (dict, abc.Mapping):
        return {of(parameters[0]): of(parameters[1])}
    if origin in (tuple, list, set, frozenset, abc.Sequence, abc.Collection):
        items = [of(inner) for inner in parameters if inner is not Ellipsis]
        return tuple(items) if inspect.isabstract(origin) else origin(items)
    if hint is ModelIndex:
        return ModelIndex(of(typing.get_type_hints(ModelIndex.search)["return"]))
    variables = dict(zip(getattr(origin, "__parameters__", ()), parameters, strict=True))
    fields = typing.get_type_hints(origin)
    plain = {name: of(inner) for name, inner in fields.items() if origin not in typing.get_args(inner)}
    # A record that holds others of its kind, as a transcript does its translations, gets one of them.
    return origin(**plain, **{name: (origin(**plain),) for name in fields.keys() - plain.keys()})


def contents(value):
    """For comparing. It tells a tuple from a list, a NamedTuple from a tuple and 1 from 1.0."""
    if isinstance(value, StudioError | ModelIndex):
        return type(value), contents(vars(value))
    if dataclasses.is_dataclass(value):
        return type(value), [contents(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return [(contents(key), contents(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [contents(each) for each in value]
    return type(value), value


def crossed(error):
    with pytest.raises(StudioError) as raised:
        OperationCall.of("owner.role").take_reply(reply_of("error", error), print)
    return raised.value


@pytest.mark.parametrize("name", OPERATIONS)
def test_arguments_progress_and_result_come_through_the_same(name):
    operation = operation_named(name)
    for choice in range(3):
        heard = []
        callbacks = [argument for argument in operation.argument_types if operation.progress_type(argument)]
        values = {
            argument: example(hint, choice)
            for argument, hint in operation.argument_types.items()
            if argument not in callbacks
        }
        listeners = dict.fromkeys(callbacks, lambda *progress, heard=heard: heard.append(progress))
        sent = OperationCall.of(name, named=values | listeners)
        received = OperationCall.from_request(sent.request(is_remote=True))
        assert contents({argument: received.arguments[argument] for argument in values}) == contents(values)

        for argument in callbacks:
            progress = example(operation.progress_type(argument), choice)
            sent.take_reply(received.progress_reply(argument, progress), print)
            assert contents(heard.pop()) == contents(progress)

        result = example(operation.result_type, choice)
        assert contents(sent.take_reply(received.result_reply(result), print).value) == contents(result)


async def test_each_group_is_the_studios_own_and_each_operation_a_coroutine(studio):
    for group in GROUPS.keys() - {"owner"}:
        assert type(getattr(studio, group)) is pkgutil.resolve_name(GROUPS[group])
    for group, _, method in (name.partition(".") for name in OPERATIONS if not name.startswith("owner.")):
        assert inspect.iscoroutinefunction(getattr(getattr(studio, group), method))


def test_the_commands_and_the_python_client_call_only_declared_operations():
    files = [*SOURCE.glob("cli/*.py"), *SOURCE.glob("client/*.py"), *SOURCE.glob("studio/requests/*.py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    called = set(re.findall(r"(?<![a-z])studio\.([a-z_]+\.[a-z_]+)\(", text))
    assert len(called) > 50
    assert {name for name in called if not name.startswith("events.")} - OPERATIONS.keys() == set()


@pytest.mark.parametrize("hint", [bytes, object, list, Path | list[int] | list[str], abc.Callable[[], int]])
def test_a_type_that_cannot_cross_is_refused_before_any_value_is_seen(hint):
    with pytest.raises(TypeError):
        Codecs().of(hint)


def test_a_whole_number_in_a_float_field_stays_whole():
    codec = Codecs(checks_scalars=True).of(Delivery)
    assert json.dumps(codec.decode(json.loads(json.dumps(codec.encode(Delivery(speed=1))))).speed) == "1"


def test_numpy_numbers_cross_as_plain_ones():
    call = OperationCall.of("own_voices.best_part", [None])
    assert call.take_reply(call.result_reply((np.float32(0.5), np.int64(2))), print).value == (0.5, 2)


class TestErrors:
    @pytest.mark.parametrize(
        "error",
        [
            StudioError("offline", "No network.", retryable=True),
            InvalidInput([Problem(("sizes", 0), "Too large.")]),
            DiskFull(Path("out.png")),
            ConfirmationRequired("It costs 600 credits."),
            TypeRefused("A program.", "Pictures are taken."),
            NotRun("rate_limited", "Too fast.", "Wait.", needs_person=True, wait=2.5),
        ],
    )
    def test_one_keeps_its_class_its_fields_and_its_words(self, error):
        assert contents(crossed(error)) == contents(error)
        assert str(crossed(error)) == str(error)

    def test_a_class_attribute_that_one_overrides_crosses_too(self):
        error = Refused("failed", "It failed.")
        error.charged = Charged.YES
        assert crossed(error).charged is Charged.YES

    def test_a_plugins_own_class_comes_as_its_base(self):
        class PluginRefusal(Refused):
            pass

        error = crossed(PluginRefusal("no", "Not today."))
        assert (type(error), error.code, error.cause) == (Refused, "no", "Not today.")

    @pytest.mark.parametrize(
        "name", ["pathlib:Path", "mediastudio.folders:DataFolder", "mediastudio.new:Error"]
    )
    def test_a_name_that_is_no_error_of_ours_builds_a_plain_one(self, name):
        error = Codecs().of(StudioError).decode({"type": name, "fields": {"code": "x", "message": "Words."}})
        assert (type(error), error.code, str(error)) == (StudioError, "x", "Words.")

    def test_every_field_of_every_error_has_a_type_that_crosses(self):
        from mediastudio.ipc.json_codec import error_fields

        checked = []
        for file in SOURCE.rglob("*.py"):
            module_name = ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts)
            is_front_end = module_name.split(".")[1] in ("ui", "endpoint", "cli", "client")
            names = re.findall(r"^class (\w+)\((?:Studio|Backend)Error\)", file.read_text("utf-8"), re.M)
            for name in [] if is_front_end else names:
                kind = getattr(importlib.import_module(module_name), name)
                for field in re.findall(r"self\.(\w+) = ", inspect.getsource(kind)):
                    Codecs().of(error_fields(kind)[field])  # It raises for a type that cannot cross.
                    checked.append(f"{name}.{field}")
        assert {"InvalidInput.problems", "AlreadyHosted.role"} <= set(checked)


@pytest.fixture(params=["own studio", "window"])
async def client(request, folder):
    client = StudioClient(folder, print)
    if request.param == "window":
        async with hosting(folder, Role.WINDOW):
            yield client
    else:
        yield client
    await client.close()


async def test_a_method_that_is_not_declared_cannot_be_called(client):
    for undeclared in (client.account.disconnect, client.jobs._cancel, client.folder_of.anything):
        with refused("unknown_operation"):
            await undeclared()


async def test_an_argument_of_the_wrong_type_is_named(client):
    with refused("invalid_input", "jobs.get cannot take that for job_id: it must be str, not int"):
        await client.jobs.get(7)
    with refused("invalid_input", "job_ids: it must be a list"):
        await client.jobs.cancel_all("job_1")
    with refused("invalid_input", "set is not JSON"):
        await client.jobs.quote(TITLE, {"text": {"a set"}})


async def test_a_refusal_keeps_its_problems(client):
    with pytest.raises(InvalidInput) as raised:
        await client.jobs.quote(TITLE, {})
    assert raised.value.problems == (Problem(("text",), "Required."),)


async def test_an_error_with_a_field_that_cannot_cross_still_gives_its_code(client, monkeypatch):
    async def refuse(_self, job_id):
        raise TypeRefused(cause=object(), allowed="Pictures.")

    operation_named("jobs.get")  # Its types are read from the real method.
    monkeypatch.setattr(pkgutil.resolve_name(GROUPS["jobs"]), "get", refuse)
    with refused("unsupported_type", "Pictures"):
        await client.jobs.get("job_1")


async def test_released_operation_names_still_lead_to_their_operations(client):
    assert TITLE in (await client.models.shelf()).index.by_id
    assert operation_named("transcribing.quote").name == "transcription.quote"
