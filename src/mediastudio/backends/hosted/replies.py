"""Reading the service's replies. Few of their fields are documented, so each is treated as optional."""

import json
import time
from decimal import Decimal, InvalidOperation
from typing import Any

from mediastudio.backends.hosted.failures import failure, no_reply
from mediastudio.backends.models import KINDS, Model, Price
from mediastudio.backends.protocol import DriveCopy, Output

# The service keeps outputs for 7 days. We stop relying on them a little sooner.
DRIVE_SECONDS = 6.5 * 24 * 3600
_BAD_ENDINGS = {
    "failed": "generation_failed",
    "canceled": "generation_canceled",
    "expired": "generation_expired",
}

Json = dict[str, Any]


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def rows(value: Any) -> list[Json]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def text_of(row: Json, name: str) -> str:
    return value if isinstance(value := row.get(name), str) else ""


def parse_object(text: str | bytes) -> Json:
    try:
        return as_object(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def seconds(value: Any) -> float | None:
    number = _decimal(value)
    return None if number is None else float(number)


def read_result(result: Json) -> Json:
    """The data of a tool result, from its structured part or else its text. Raises its error."""
    text = "\n".join(text_of(block, "text") for block in rows(result.get("content")))
    data = as_object(result.get("structuredContent")) or parse_object(text)
    if not result.get("isError"):
        return data
    error = as_object(data.get("error")) or as_object(parse_object(text).get("error"))
    wait = seconds(error.get("retry_after_seconds"))
    raise failure(text_of(error, "code") or None, text_of(error, "message") or text, wait=wait)


def read_model(row: Json, fallback_id: str = "") -> Model:
    model_id = text_of(row, "id") or text_of(row, "model") or text_of(row, "model_id") or fallback_id
    category = text_of(row, "category")
    made = category.rpartition("-")[2].replace("speech", "audio")
    schema = row.get("input_schema")
    return Model(
        id=model_id,
        name=text_of(row, "name") or text_of(row, "title") or model_id,
        kind=text_of(row, "kind") or (made if made in KINDS else ""),
        category=category,
        description=text_of(row, "description"),
        price=_read_price(as_object(row.get("price"))),
        input_schema=schema if isinstance(schema, dict) else None,
    )


def read_outputs(job: Json, account: str) -> list[Output] | None:
    """A finished job's files, or None while it runs."""
    status = text_of(job, "status")
    if status in _BAD_ENDINGS:
        reason = text_of(job, "error") or text_of(as_object(job.get("error")), "message")
        raise failure(_BAD_ENDINGS[status], reason or f"The job ended as {status}.")
    assets = rows(job.get("assets"))
    if status != "succeeded" and (status or not assets):
        return None
    if not assets or not all(text_of(asset, "uri") for asset in assets):
        raise no_reply()
    return [_read_output(asset, account) for asset in assets]


def _read_output(asset: Json, account: str) -> Output:
    path, size = text_of(asset, "path"), asset.get("size")
    drive = DriveCopy(path, account, time.time() + DRIVE_SECONDS) if path else None
    return Output(asset["uri"], size if isinstance(size, int) and size > 0 else None, drive)


def _read_price(price: Json) -> Price | None:
    rate = _decimal(price.get("credits_per_unit"))
    if rate is None or price.get("state") == "unavailable":
        return None
    return Price(rate, text_of(price, "unit") or "unit")


def _decimal(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() and number >= 0 else None
