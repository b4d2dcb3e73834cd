"""The public test data, which is kept outside the project."""

import functools
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("MEDIASTUDIO_TEST_DATA") or ROOT.parent / "shared")
CATALOG = FOLDER / "schemas" / "catalog.jsonl"
SPEECH = FOLDER / "speech"
# Whoever has the folder, or has named one, means all of these tests to run.
IS_EXPECTED = FOLDER.exists() or bool(os.environ.get("MEDIASTUDIO_TEST_DATA"))
ABSENT = "is absent; set MEDIASTUDIO_TEST_DATA to the folder of the test data"

needs_schemas = pytest.mark.skipif(not CATALOG.exists(), reason=f"{CATALOG} {ABSENT}")
needs_speech = pytest.mark.skipif(not SPEECH.exists(), reason=f"{SPEECH} {ABSENT}")


@functools.cache
def schema_rows():
    if not CATALOG.exists():
        return []
    return [json.loads(line) for line in CATALOG.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
