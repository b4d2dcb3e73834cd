"""What a tool is. Its function gives its description and its arguments, so neither can drift from it."""

import asyncio
import enum
import functools
import inspect
import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import pydantic
from mcp import types
from pydantic import Field
from pydantic_core import PydanticCustomError

from mediastudio.agents.roster import Agent
from mediastudio.catalog.parsing import parse_json
from mediastudio.catalog.validation import Unparsed
from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import Json, output_schema
from mediastudio.endpoint.uploads import Uploads
from mediastudio.errors import StudioError
from mediastudio.studio.studio import Studio

LONGEST_WAIT = 300
LONGEST_PAGE = 100
_PROBLEMS = {
    "missing": "is required",
    "string_pattern_mismatch": "is not in the right form",
    "blank": "is blank",
}


def _refuse_blank(text: str) -> str:
    if all(unicodedata.category(character)[0] in "CZ" for character in text):
        raise PydanticCustomError("blank", "is blank")
    return text


Wait = Annotated[float, Field(ge=0, le=LONGEST_WAIT, description="Then it answers `running`.")]
Limit = Annotated[int, Field(ge=1, description=f"The most rows wanted. A page has at most {LONGEST_PAGE}.")]
Cursor = Annotated[
    str, Field(pattern=r"^[0-9]{0,18}(\.[0-9]{1,12})?$", description="The last `next_cursor`.")
]
Save = Annotated[bool, Field(description="Saves it for the person to open, even in a dry run.")]
DryRun = Annotated[bool, Field(description="Only check and price it.")]
ShortText = Annotated[str, Field(max_length=1000)]
NonBlankText = Annotated[ShortText, Field(min_length=1), pydantic.AfterValidator(_refuse_blank)]
AssetId = Annotated[NonBlankText, Field(description="An asset's `asset_id` or `path`.")]


class Arguments(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Effect(enum.Enum):
    READS = "Read-only"
    ADDS = "Adds only"
    DESTROYS = "Destructive"


class ToolCall(NamedTuple):
    studio: Studio
    agent: Agent
    uploads: Uploads
    closing: asyncio.Event
    hung_up: asyncio.Event
    progress: Callable[[float, None, str], Awaitable[None]]
    began: float


Run = Callable[[ToolCall, Any], Awaitable[Reply]]


@dataclass(frozen=True)
class Tool:
    run: Run
    title: str
    effect: Effect
    result: Json
    is_repeatable: bool  # Calling it again changes nothing more.
    reaches_out: bool  # To the hosted service or the web.

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    @functools.cached_property
    def arguments(self) -> type[Arguments]:
        model: type[Arguments] = [*inspect.signature(self.run).parameters.values()][1].annotation
        return model

    @functools.cached_property
    def input_schema(self) -> Json:
        schema = self.arguments.model_json_schema()
        fields = {name: _plain(field) for name, field in schema["properties"].items()}
        kept = {name: part for name, part in schema.items() if name not in ("title", "description")}
        return kept | {"properties": fields}

    @functools.cached_property
    def listed(self) -> types.Tool:
        hints = types.ToolAnnotations(
            title=self.title,
            read_only_hint=self.effect is Effect.READS,
            destructive_hint=self.effect is Effect.DESTROYS,
            idempotent_hint=self.is_repeatable,
            open_world_hint=self.reaches_out,
        )
        return types.Tool(
            name=self.name,
            title=self.title,
            description=self.description,
            input_schema=self.input_schema,
            output_schema=output_schema(self.result),
            annotations=hints,
        )

    def read(self, given: Json) -> Arguments:
        """Null counts as left out, since many clients fill every field."""
        if isinstance(given.get("fresh"), list) and given["fresh"] and given.get("cursor"):
            raise bad_arguments("Ask for a later page without fresh, which would pay for more takes.")
        try:
            return self.arguments.model_validate(
                {name: value for name, value in given.items() if value is not None}
            )
        except pydantic.ValidationError as error:
            raise bad_arguments(" ".join(map(self._problem, error.errors()[:5]))) from None

    def _problem(self, problem: Any) -> str:
        name = ".".join(map(str, problem["loc"]))[:80]
        fields = self.input_schema["properties"]
        if problem["type"] == "extra_forbidden":
            return f"{name} is not an argument of {self.name}, which takes: {', '.join(fields)}."
        about = fields.get(name, {}).get("description", "")
        if words := _PROBLEMS.get(problem["type"]):
            return f"{name} {words}. {about}".strip()
        return f"{name}: {problem['msg']}."


def tool(
    title: str, effect: Effect, result: Json, *, is_repeatable: bool = True, reaches_out: bool = False
) -> Callable[[Run], Tool]:
    return lambda run: Tool(
        run=run,
        title=title,
        effect=effect,
        result=result,
        is_repeatable=is_repeatable,
        reaches_out=reaches_out,
    )


def cursor_number(cursor: str) -> int:
    """The number in a `Cursor` that holds an offset or an asset's number. An empty one is 0."""
    return int(cursor.partition(".")[0] or 0)


def bad_arguments(problem: str) -> StudioError:
    """Clients of the hosted service know this fault by its opening words."""
    return StudioError("invalid_arguments", f"Input validation error: {problem.strip()}")


def document_or_name(argument: str, given: Any) -> Json | str:
    """For an argument that is a document, or the name of a saved one."""
    if isinstance(given, str) and given.lstrip().startswith("{"):  # Some clients send objects as text.
        given = parse_json(given)
    if isinstance(given, Unparsed):
        raise bad_arguments(f"{argument}: {given.reason}")
    if not isinstance(given, str | dict):
        raise bad_arguments(f"{argument} is required: a document, or a saved {argument}'s name.")
    return given


def _plain(field: Json) -> Json:
    """A field's schema without its union, which several clients cannot pass on to their models."""
    field = field | next((option for option in field.get("anyOf", ()) if option != {"type": "null"}), {})
    left_out = {"title", "anyOf"}
    if field.get("default") in (None, "") or field["default"] is False:
        left_out.add("default")
    return {keyword: value for keyword, value in field.items() if keyword not in left_out}
