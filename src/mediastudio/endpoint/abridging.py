"""The start of a result, for clients that read only its text when there is no room for it twice."""

import json
from typing import Any

LEAST_LENGTH = 200
CHARACTERS_AN_ITEM = 50


def compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def abridged(data: dict[str, Any], advice: str, room: int) -> str:
    """JSON of the same shape with its long texts and lists cut, or failing that its first characters."""
    length = max(room, LEAST_LENGTH)
    while length >= LEAST_LENGTH:
        if len(json.dumps(text := compact({"abridged": advice} | _cut(data, length)))) <= room:
            return text
        length = length * 3 // 4
    while len(json.dumps(text)) > room and len(text) > LEAST_LENGTH:
        text = text[: len(text) * 3 // 4]
    return f"{text}…"


def _cut(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {name: _cut(part, length) for name, part in value.items()}
    if isinstance(value, list):
        most = length // CHARACTERS_AN_ITEM
        return [_cut(part, length) for part in value[:most]] + ["…"] * (len(value) > most)
    if isinstance(value, str) and len(value) > length and not _is_link(value):
        return f"{value[:length]}…"
    return value


def _is_link(text: str) -> bool:
    return text.startswith("http://127.0.0.1:") and len(text) < 1000
