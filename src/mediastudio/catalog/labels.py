"""Readable words for the names that schemas use."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

_CAPITALS = "aac ai cfg flac fps gif hd hdr id ip jpeg jpg json mp3 mp4 pcm png rgb srt svg uhd url vae wav"
_SPELLINGS = {word: word.upper() for word in _CAPITALS.split()}
_SPELLINGS |= {"lora": "LoRA", "loras": "LoRAs", "urls": "URLs", "ids": "IDs", "webp": "WebP", "webm": "WebM"}
_LINES_A_K = 540  # 4K is 2160p.


def words(name: str) -> str:
    """`image_size` and `text-to-image` become `Image size` and `Text to image`."""
    text = " ".join(_SPELLINGS.get(word, word) for word in re.split(r"[_\-\s]+", name.lower()) if word)
    return text[:1].upper() + text[1:] or name


def field_label(name: str, title: str, is_file: bool) -> str:
    # Most titles are only the name in title case.
    is_own_title = re.sub(r"[\W_]", "", title).lower() not in ("", re.sub(r"[\W_]", "", name).lower())
    label = title if is_own_title else words(re.sub(r"^num_", "number_of_", name))
    if is_file:
        label = re.sub(r"(?<=\w) urls?$", "", label, flags=re.IGNORECASE)
        label = re.sub(r"^url(s?)$", r"File\1", label, flags=re.IGNORECASE)
        label += "s" if name.endswith("_urls") and not label.endswith("s") else ""
    return "Voice" if label.lower() == "voice id" else label


def in_order_of_size(choices: Sequence[Any]) -> list[Any]:
    """Resolutions from the smallest up, after any such word as `auto`. Other choices keep their order."""
    lines = {choice: _lines_of(choice) for choice in choices if isinstance(choice, str)}
    if len(lines) < len(choices) or sum(map(bool, lines.values())) < max(2, len(choices) - 1):
        return list(choices)
    return sorted(choices, key=lines.__getitem__)


def _lines_of(resolution: str) -> float:
    """The height of `720p` or `4K`, or else 0."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([pk])", resolution, re.IGNORECASE)
    return float(match[1]) * (_LINES_A_K if match[2] in "kK" else 1) if match else 0


def choice_labels(choices: Sequence[Any]) -> list[str]:
    """One label for each choice. Those that tidying would make alike are shown as JSON."""
    labels = [_choice_label(choice) for choice in choices]
    uses = Counter(labels)
    return [
        label if uses[label] == 1 else json.dumps(choice, ensure_ascii=False)
        for choice, label in zip(choices, labels, strict=True)
    ]


def _choice_label(choice: Any) -> str:
    if not isinstance(choice, str):
        return json.dumps(choice, ensure_ascii=False)
    if re.fullmatch(r"[a-z]{3,}(_[a-z0-9]+)*|mp[34]", choice):
        return words(re.sub(r"(?<=_)(\d+)_(\d+)$", r"\1:\2", choice))
    return choice.strip() or "(empty)"
