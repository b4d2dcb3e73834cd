"""Everything that we assume about the service's tools, and how it is checked against the live `tools/list`.

CoreSpeed publishes few of these names. Each entry gives ours first, then others that would mean the same.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mediastudio.backends.hosted import failures
from mediastudio.backends.hosted.arguments import DoesNotFit, fitted

Names = tuple[str, ...]

_MODEL: Names = ("model", "model_id", "id")
_JOB: Names = ("job_id", "jobId", "id")
_WAIT: Names = ("wait_seconds", "timeout_seconds", "wait")
_LIMIT: Names = ("limit", "page_size", "max_results")

# We choose these numbers ourselves, so the nearest that the live schema allows will do.
_OUR_CHOICE = ("wait_seconds", "limit")
# Where the live schema takes only whole numbers, these are rounded in the direction that costs less.
_ROUNDED = {"start_seconds": math.ceil, "end_seconds": math.floor, "max_cost_credits": math.floor}


@dataclass(frozen=True, kw_only=True)
class AssumedTool:
    needed: tuple[Names, ...] = ()
    optional: tuple[Names, ...] = ()  # These are left out if the live tool lacks them.
    # These need not be given, but one that is given must be sent, as when it limits the cost.
    binding: tuple[Names, ...] = ()
    hints: Names = ()  # Optional arguments that are also left out if the live schema refuses their value.
    other_names: Names = ()  # Of the tool itself.

    @property
    def arguments(self) -> tuple[Names, ...]:
        return (*self.needed, *self.optional, *self.binding)

    def may_leave_out(self, argument: str) -> bool:
        """Whether a call goes ahead without it, if the live schema refuses its value."""
        return argument in _OUR_CHOICE or argument in self.hints


TOOLS = {
    "media__list_models": AssumedTool(
        optional=(("query", "search", "q"), ("kind", "type"), ("category",), ("cursor", "page_token"))
    ),
    "media__get_model": AssumedTool(needed=(_MODEL,)),
    "media__generate": AssumedTool(needed=(_MODEL, ("input",)), optional=(_WAIT,)),
    "media__get_result": AssumedTool(needed=(_JOB,), optional=(_WAIT,)),
    "media__list_jobs": AssumedTool(optional=(_LIMIT,)),
    "media__list_voices": AssumedTool(
        optional=(
            ("query", "title", "search"),
            ("language",),
            ("licensed_only",),
            _LIMIT,
            ("page", "page_number"),
        )
    ),
    "media__cancel": AssumedTool(needed=(_JOB,)),
    "media__transcribe": AssumedTool(
        needed=(("media",),),
        optional=(("timestamps",), ("language",), ("tag_audio_events",)),
        hints=("language",),
    ),
    "media__understand": AssumedTool(
        needed=(("media",), ("prompt",)),
        optional=(("mime_type",),),
        binding=(("start_seconds",), ("end_seconds",), ("max_cost_credits",)),
        hints=("mime_type",),
    ),
    "drive__create_upload": AssumedTool(
        needed=(("mime_type",), ("size_bytes",)), other_names=("media__create_upload",)
    ),
    "drive__move": AssumedTool(
        needed=(("from", "source", "path", "from_path"), ("to", "destination", "new_path", "to_path"))
    ),
    "drive__get": AssumedTool(binding=(("path", "file", "name"), ("file_id", "id", "path", "file"))),
    "manage__approval_wait": AssumedTool(needed=(("approval_id", "id"),)),
}

# Fields of results.
MODEL_ROWS: Names = ("models", "items", "results")
JOB_ROWS: Names = ("jobs", "items", "results")
VOICE_ROWS: Names = ("voices", "items", "results")
MODEL_ID: Names = ("id", "model", "model_id")
MODEL_NAME: Names = ("name", "title")
JOB_ID: Names = _JOB
JOB_MODEL: Names = ("model", "model_id")
CREATED: Names = ("created_at", "createdAt")
CURSOR: Names = ("next_cursor", "nextCursor")
LINK: Names = ("uri", "url")
TEXT: Names = ("text", "transcript", "answer")
FILE_SIZE: Names = ("size_bytes", "size")
UPLOADED: Names = ("lands_at", "file_id", "file_uri")

# Seen in the `status` or `decision` of a wait for approval.
DENIED: Names = ("denied", "rejected", "declined", "expired", "canceled", "cancelled")
CARRIED_OUT: Names = ("approved", "executed", "succeeded", "success", "completed", "done", "ok")

# Only a transcript or an answer has these, so a reply with one is no receipt, whatever its text says.
TEXT_RESULT_FIELDS: Names = (
    "segments",
    "speaker_turns",
    "language_code",
    "analyzed_seconds",
    "truncated",
    "usage",
)

TEXT_CALL_SECONDS = 900  # What a transcription or a question may take.
JOBS_LISTED = 100
SUBMIT_WAIT_SECONDS = 0  # A wait would lengthen the time in which a job exists and we lack its id.
USUAL_SUBMIT_WAIT_SECONDS = 45  # What the service waits if it is not told.
LARGEST_UPLOAD = 2_000_000_000
DRIVE_SECONDS = 6.5 * 24 * 3600  # Files in tmp/ last 7 days. We stop relying on them a little sooner.


def is_of_interest(tool_name: str) -> bool:
    return any(tool_name in (name, *tool.other_names) for name, tool in TOOLS.items())


@dataclass(frozen=True)
class LiveTools:
    schemas: dict[str, dict[str, Any]] = field(default_factory=dict)  # Each tool's `inputSchema`.
    descriptions: dict[str, str] = field(default_factory=dict)

    def description_of(self, name: str) -> str:
        return self.descriptions.get(name, "")

    def adapt(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The tool and the arguments as the live service names them. Raises if they cannot be adapted."""
        if (live := self._live_name(name)) is None:
            # A receipt for approval proves that its tool exists, listed or not.
            if name == "manage__approval_wait":
                return name, arguments
            raise failures.missing_tool(name)
        adapted = {}
        tool = TOOLS[name]
        for names in tool.arguments:
            ours = names[0]
            if ours in arguments and (theirs := self._live_argument(live, names)):
                try:
                    adapted[theirs] = self._fitted(live, theirs, ours, arguments[ours])
                except DoesNotFit:
                    if not tool.may_leave_out(ours):
                        refusal = f"{live} does not take {arguments[ours]!r:.80} as {theirs}."
                        raise failures.failure("invalid_arguments", refusal) from None
            elif names in tool.needed or (names in tool.binding and ours in arguments):
                raise failures.failure("service_changed", f"{live} has no argument {ours}.")
        return live, adapted

    def wait_in(self, name: str, adapted: dict[str, Any]) -> float:
        """The seconds for which the service may keep an adapted call waiting."""
        usual = USUAL_SUBMIT_WAIT_SECONDS if name == "media__generate" else 0
        return float(next((adapted[other] for other in _WAIT if other in adapted), usual))

    def page_size(self, name: str, wanted: int) -> int:
        """The nearest to `wanted` that the tool takes as its limit."""
        _, adapted = self.adapt(name, {"limit": wanted})
        return max(1, int(float(next(iter(adapted.values()), wanted))))

    def value_differences(self, name: str, arguments: dict[str, Any]) -> list[str]:
        """What becomes of each of these values on its way to the tool, if anything."""
        if (live := self._live_name(name)) is None:
            return []
        tool = TOOLS[name]
        lines = []
        for names in tool.arguments:
            ours = names[0]
            if ours not in arguments or not (theirs := self._live_argument(live, names)):
                continue
            value = arguments[ours]
            try:
                if (sent := self._fitted(live, theirs, ours, value)) != value:
                    lines.append(f"{live} does not take {value!r} as {theirs}, so {sent!r} is sent; adapted.")
            except DoesNotFit:
                outcome = "left out" if tool.may_leave_out(ours) else "it cannot be used"
                lines.append(f"{live} does not take {value!r} as {theirs}; {outcome}.")
        return lines

    def differences(self) -> list[str]:
        return [line for name, tool in TOOLS.items() for line in self._differences(name, tool)]

    def _differences(self, name: str, tool: AssumedTool) -> list[str]:
        if (live := self._live_name(name)) is None:
            return [f"{name} is not listed."]
        lines = [] if live == name else [f"{name} is called {live}; adapted."]
        theirs = {names: self._live_argument(live, names) for names in tool.arguments}
        for names, found in theirs.items():
            if found is None:
                outcome = "left out" if names in tool.optional else "it cannot be used"
                lines.append(f"{live} has no {names[0]}; {outcome}.")
            elif found != names[0]:
                lines.append(f"{live} calls {names[0]} {found}; adapted.")
        required = self.schemas[live].get("required")
        unsent = (
            [other for other in required if other not in theirs.values()]
            if isinstance(required, list)
            else []
        )
        return lines + [f"{live} requires {other}, which we do not send." for other in unsent]

    def _fitted(self, live: str, theirs: str, ours: str, value: Any) -> Any:
        root = self.schemas[live]
        offered = root.get("properties")
        schema = offered[theirs] if isinstance(offered, dict) else {}
        if ours in _ROUNDED:
            with suppress(DoesNotFit):
                return fitted(value, schema, root, may_change=False)
            value = _ROUNDED[ours](value)
        return fitted(value, schema, root, may_change=ours in _OUR_CHOICE)

    def _live_name(self, name: str) -> str | None:
        return next((other for other in (name, *TOOLS[name].other_names) if other in self.schemas), None)

    def _live_argument(self, live: str, names: Names) -> str | None:
        offered = self.schemas[live].get("properties")
        if not isinstance(offered, dict):
            return names[0]  # The schema does not say.
        return next((other for other in names if other in offered), None)
