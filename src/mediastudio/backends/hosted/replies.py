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
    listed: list[Any] = next((holder[name] for name in names if isinstance(holder.get(name), list)), [])
    return [row for row in listed if isinstance(row, dict)]


def text_of(row: Json, *names: str) -> str:
    return next((row[name] for name in names if isinstance(row.get(name), str) and row[name]), "")


def holder_of(name: str, value: Any) -> Json:
    """The outermost object, at any depth, that has text under `name`. Empty if there is none."""
    waiting = deque([value])
    while waiting:
        part = waiting.popleft()
        if isinstance(part, dict) and text_of(part, name):
            return part
        waiting.extend(part.values() if isinstance(part, dict) else part if isinstance(part, list) else ())
    return {}


def parse_object(text: str | bytes) -> Json:
    try:
        return as_object(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def has_word_signs(data: Json) -> bool:
    return any(name in data for name in assumptions.WORDS_SIGNS)


def retry_seconds(value: Any) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if (number := _decimal(value)) is not None:
        return float(number)
    date = email.utils.parsedate_tz(value) if isinstance(value, str) else None
    return max(0, email.utils.mktime_tz(date) - time.time()) if date else None


class ToolResult:
    """Both parts of a result: some tools fill only one, and the text is not always a copy of the other."""

    def __init__(self, raw: Json) -> None:
        self.text = "\n".join(text_of(block, "text") for block in rows(raw, "content"))
        self.parts = [as_object(raw.get("structuredContent")), parse_object(self.text)]
        self.is_error = bool(raw.get("isError"))

    @property
    def approval_id(self) -> str:
        """The shape of a receipt is unknown, even whether it counts as an error."""
        if found := text_of(holder_of("approval_id", self.parts), "approval_id"):
            return found
        among_prose = None if any(self.parts) else _APPROVAL_ID.search(self.text)
        return among_prose[1] if among_prose else ""

    @property
    def has_words(self) -> bool:
        return not self.is_error and has_word_signs(self.parts[0] or self.parts[1])

    @property
    def has_text(self) -> bool:
        """Besides a copy of its fields."""
        is_copy = bool(self.parts[1].keys() & {"approval_id", "status", "decision"})
        in_fields = text_of(self.parts[0] | self.parts[1], *assumptions.WORDS)
        return bool(in_fields or (self.text.strip() and not is_copy))

    def unwrapped(self) -> "ToolResult":
        """The held call's own result, where a wait for approval has put that inside its own."""
        inner = as_object((self.parts[0] or self.parts[1]).get("result"))
        if "content" in inner or "structuredContent" in inner:
            return ToolResult(inner)
        text = text_of(inner, *assumptions.WORDS)
        if text or has_word_signs(inner):
            text = text or ("" if self.parts[1] else self.text)
            return ToolResult({"content": [{"text": text}], "structuredContent": inner})
        return self

    @property
    def error(self) -> Json:
        return as_object(self.parts[0].get("error")) or as_object(self.parts[1].get("error"))

    def data(self) -> Json:
        """Raises the result's error, if it is one."""
        if not self.is_error:
            return self.parts[0] or self.parts[1]
        # This one form has no code, and only its opening words tell it.
        code = text_of(self.error, "code") or (
            "invalid_arguments" if self.text.startswith("Input validation") else None
        )
        text = text_of(self.error, "message") or ("" if self.parts[1] else self.text)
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
    about = text_of(row, "description")
    name = text_of(row, *assumptions.MODEL_NAME) or voice_id
    sample = text_of(row, "sample_url") or None
    return Voice(
        voice_id, name, about, texts("languages"), texts("tags"), None, row.get("licensed") is True, sample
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
            text_of(row, *assumptions.JOB_ID),
            text_of(row, *assumptions.JOB_MODEL),
            text_of(row, "status"),
            _moment(row),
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


def _moment(row: Json) -> float | None:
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
