"""The public test data, which is kept outside the project."""

import functools
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("MEDIASTUDIO_TEST_DATA") or ROOT.parent / "shared")
CATALOG = FOLDER / "schemas" / "catalog.jsonl"

needs_schemas = pytest.mark.skipif(
    not CATALOG.exists(), reason=f"{CATALOG} is absent; set MEDIASTUDIO_TEST_DATA to the folder of schemas/"
)


@functools.cache
def schema_rows():
    if not CATALOG.exists():
        return []
    return [json.loads(line) for line in CATALOG.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


SPEECH = FOLDER / "speech"

needs_speech = pytest.mark.skipif(
    not SPEECH.exists(), reason=f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/"
)
