"""Reading the service's replies. Few of their fields are documented, so each is treated as optional."""

import datetime
import email.utils
import json
import re
import time
from collections import deque
from decimal import Decimal, InvalidOperation
from typing import Any

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.models import KINDS, Model, Price, Voice
from mediastudio.backends.protocol import DriveCopy, ListedJob, Output
from mediastudio.media.info import MediaInfo

_BAD_ENDINGS = {
    "failed": "generation_failed",
    "canceled": "generation_canceled",
    "expired": "generation_expired",
}
_APPROVAL_ID = re.compile(r'"approval_id":\s*"([^"\\]+)"')

Json = dict[str, Any]


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def rows(holder: Json, *names: str) -> list[Json]:
    """The objects in the first of these fields that is a list."""
    listed: list[Any] = next((holder[name] for name in names if isinstance(holder.get(name), list)), [])
    return [row for row in listed if isinstance(row, dict)]


def text_of(row: Json, *names: str) -> str:
    """The first of these fields that has text. Empty if none has."""
    return next((row[name] for name in names if isinstance(row.get(name), str) and row[name]), "")


def holder_of(name: str, value: Any) -> Json:
    """The outermost object, at any depth, that has text under `name`. Empty if there is none."""
    waiting = deque([value])
    while waiting:
        part = waiting.popleft()
        if isinstance(part, dict) and text_of(part, name):
            return part
        if isinstance(part, dict):
            waiting.extend(part.values())
        elif isinstance(part, list):
            waiting.extend(part)
    return {}


def parse_object(text: str | bytes) -> Json:
    try:
        return as_object(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def has_text_result_fields(data: Json) -> bool:
    return any(name in data for name in assumptions.TEXT_RESULT_FIELDS)


def retry_seconds(value: Any) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if (number := _decimal(value)) is not None:
        return float(number)
    date = email.utils.parsedate_tz(value) if isinstance(value, str) else None
    return max(0, email.utils.mktime_tz(date) - time.time()) if date else None


class ToolResult:
    """A tool's result. It may have structured content, text or both, and the text may be JSON."""

    def __init__(self, raw: Json) -> None:
        self.text = "\n".join(text_of(block, "text") for block in rows(raw, "content"))
        self.structured = as_object(raw.get("structuredContent"))
        self.text_as_json = parse_object(self.text)
        self.fields = self.structured or self.text_as_json
        self.is_error = bool(raw.get("isError"))

    def holder_of(self, name: str) -> Json:
        return holder_of(name, [self.structured, self.text_as_json])

    @property
    def approval_id(self) -> str:
        """The shape of a receipt is unknown, even whether it counts as an error."""
        if found := text_of(self.holder_of("approval_id"), "approval_id"):
            return found
        among_prose = None if self.fields else _APPROVAL_ID.search(self.text)
        return among_prose[1] if among_prose else ""

    @property
    def is_text_result(self) -> bool:
        """Whether it is plainly a transcript or an answer, and so no receipt for approval."""
        return not self.is_error and has_text_result_fields(self.fields)

    @property
    def carries_text(self) -> bool:
        """Whether it has any text that is not merely its fields written as JSON."""
        is_copy = bool(self.text_as_json.keys() & {"approval_id", "status", "decision"})
        in_fields = text_of(self.structured | self.text_as_json, *assumptions.TEXT)
        return bool(in_fields or (self.text.strip() and not is_copy))

    def unwrapped(self) -> "ToolResult":
        """The held call's own result, where a wait for approval has put that inside its own."""
        inner = as_object(self.fields.get("result"))
        if "content" in inner or "structuredContent" in inner:
            return ToolResult(inner)
        text = text_of(inner, *assumptions.TEXT)
        if text or has_text_result_fields(inner):
            text = text or ("" if self.text_as_json else self.text)
            return ToolResult({"content": [{"text": text}], "structuredContent": inner})
        return self

    @property
    def error(self) -> Json:
        return as_object(self.structured.get("error")) or as_object(self.text_as_json.get("error"))

    def data(self) -> Json:
        """Raises the result's error, if it is one."""
        if not self.is_error:
            return self.fields
        # A refusal of the arguments has no code, and is known only by its opening words.
        code = text_of(self.error, "code") or (
            "invalid_arguments" if self.text.startswith("Input validation") else None
        )
        text = text_of(self.error, "message") or ("" if self.text_as_json else self.text)
        raise failure(code, text, wait=retry_seconds(self.error.get("retry_after_seconds")))


def read_model(row: Json, fallback_id: str = "") -> Model:
    model_id = text_of(row, *assumptions.MODEL_ID) or fallback_id
    category = text_of(row, "category")
    made = category.rpartition("-")[2].replace("speech", "audio")
    schema = row.get("input_schema")
    return Model(
        id=model_id,
        name=text_of(row, *assumptions.MODEL_NAME) or model_id,
        kind=text_of(row, "kind") or (made if made in KINDS else ""),
        category=category,
        description=text_of(row, "description"),
        price=_read_price(as_object(row.get("price"))),
        input_schema=schema if isinstance(schema, dict) else None,
    )


def read_voice(row: Json) -> Voice:
    def texts(name: str) -> tuple[str, ...]:
        return (
            tuple(text for text in row[name] if isinstance(text, str))
            if isinstance(row.get(name), list)
            else ()
        )

    voice_id = text_of(row, "voice_id", "id")
    return Voice(
        id=voice_id,
        name=text_of(row, *assumptions.MODEL_NAME) or voice_id,
        description=text_of(row, "description"),
        languages=texts("languages"),
        tags=texts("tags"),
        licensed=row.get("licensed") is True,
        sample_url=text_of(row, "sample_url") or None,
    )


def read_jobs(reply: Json) -> list[ListedJob]:
    """A list that cannot be read whole is refused: a row left out could be taken for a job that never ran."""
    listed: list[Any] = next(
        (reply[name] for name in assumptions.JOB_ROWS if isinstance(reply.get(name), list)), [None]
    )
    if not all(text_of(as_object(row), *assumptions.JOB_ID) for row in listed):
        raise failure("service_changed", "The list of jobs cannot be read.")
    return [
        ListedJob(
            handle=text_of(row, *assumptions.JOB_ID),
            model_id=text_of(row, *assumptions.JOB_MODEL),
            status=text_of(row, "status"),
            created_at=_created_at(row),
        )
        for row in listed
    ]


def read_outputs(job: Json, account: str) -> list[Output] | None:
    """A finished job's files, or None while it runs."""
    status = text_of(job, "status")
    if status in _BAD_ENDINGS:
        raise failure(
            _BAD_ENDINGS[status], text_of(job, "error") or text_of(as_object(job.get("error")), "message")
        )
    assets = rows(job, "assets")
    if status != "succeeded" and (status or not assets):
        return None
    if not any(text_of(asset, *assumptions.LINK) for asset in assets):
        raise failure("files_gone")
    return [_read_output(asset, account) for asset in assets]


def drive_copy(path: str, account: str) -> DriveCopy:
    return DriveCopy(path, account, time.time() + assumptions.DRIVE_SECONDS)


def _read_output(asset: Json, account: str) -> Output:
    path = text_of(asset, "path", "file_id")
    size = asset.get("size")
    stated_size = size if isinstance(size, int) and size > 0 else None
    return Output(
        location=text_of(asset, *assumptions.LINK),
        size=stated_size,
        drive=drive_copy(path, account) if path else None,
        info=_stated_info(asset),
    )


def _stated_info(asset: Json) -> MediaInfo | None:
    if not (mime_type := text_of(asset, "mimeType")):
        return None
    return MediaInfo(
        mime_type,
        width=int(_decimal(asset.get("width")) or 0) or None,
        height=int(_decimal(asset.get("height")) or 0) or None,
    )


def _read_price(price: Json) -> Price | None:
    rate = _decimal(price.get("credits_per_unit"))
    if rate is None or price.get("state") == "unavailable":
        return None
    return Price(rate, text_of(price, "unit") or "unit")


def _created_at(row: Json) -> float | None:
    try:
        moment = datetime.datetime.fromisoformat(text_of(row, *assumptions.CREATED))
        # A time with no zone is the service's, which is UTC, and not this computer's.
        return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _decimal(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() and number >= 0 else None
