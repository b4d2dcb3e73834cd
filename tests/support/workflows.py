"""Shorthand for building and running workflows."""

import json
from pathlib import Path

from mediastudio.runs.run import FULL_CONSENT
from mediastudio.workflows.document import read_workflow
from mediastudio.workflows.workflow import Row, RowTable, Sheet
from tests.support.standin_models import ANIMATE, PICTURES, SPEECH

STILL = {"id": "still", "model": PICTURES, "input": {"prompt": "A {name}"}}
VOICE = {"id": "voice", "model": SPEECH, "input": {"text": "{name}. {tagline}."}}
CLIP = {"id": "clip", "model": ANIMATE, "input": {"prompt": "Turning {name}", "image_url": "{still}"}}
PRODUCTS = [
    {"Name": "mug", "Tagline": "Keeps the heat in"},
    {"Name": "lamp", "Tagline": "Light where you read"},
]


def table_of(rows, folder=None):
    columns = tuple(rows[0])
    cells = (tuple(row[column] for column in columns) for row in rows)
    return RowTable(columns, tuple(Row(str(n), each) for n, each in enumerate(cells, 1)), folder=folder)


def sheet_of(*steps, rows=PRODUCTS, folder=None, **document):
    workflow = read_workflow({"steps": list(steps)} | document)
    return Sheet(workflow, table_of(rows, folder) if rows else RowTable(), folder=folder)


def written(*steps, path="flow.json", **document):
    """Saves a workflow's file, and returns its path as a command is given it."""
    Path(path).write_text(json.dumps({"steps": list(steps)} | document))
    return path


async def run_sheet(studio, sheet, scope=None):
    return await studio.workflows.wait(await studio.workflows.start(sheet, scope, FULL_CONSENT))


def statuses(report):
    return [cell.status for cell in report.cells]


def counts(report):
    return report.price.to_make, report.price.reused
