"""A sheet works out its keys and prices by a short way, which must agree with a full quote."""

import random

import pytest

from mediastudio.backends.hosted.replies import read_model
from mediastudio.catalog.fields import Kind
from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.runs.step import Step
from mediastudio.workflows.templates import Placeholder, escaped, parse_template
from tests.support import samples
from tests.support.driving import PIPER, TITLE
from tests.support.shared import needs_schemas
from tests.support.standin_models import FISH, real_models, speech_models
from tests.support.workflows import sheet_of

TEXTS = ["Plain words", "Ünïcödé 歌 🎵", "{braces} and }{", "x" * 300]


async def compare(studio, model_id, template, rows, filled):
    """Returns how many cells were valid."""
    sheet = sheet_of({"id": "step", "model": model_id, "input": template}, rows=rows)
    opened = await studio.workflows.open("", on_stale=lambda: None)
    cells = [row[0] for row in (await opened.show(sheet)).priced.cells]
    await opened.close()
    for cell, values in zip(cells, filled, strict=True):
        try:
            [planned] = (await studio.runs.plan([Step("step", values, model=model_id)])).steps
        except StudioError:
            assert cell.input is None, model_id
            continue
        key = studio._kinds["generate"].key_of(planned.quote)
        assert cell.input, (model_id, cell.error)
        assert (cell.input.key, cell.input.estimate) == (key, planned.quote.estimate), model_id
    return sum(cell.input is not None for cell in cells)


@pytest.mark.slow
@needs_schemas
async def test_keys_and_prices_agree_with_full_quotes_for_real_schemas(connected, service):
    service.tools.models |= {row["id"]: row for row in real_models()}
    files = {
        "image": await connected.assets.import_bytes(samples.picture((512, 512)), "a.png"),
        "audio": await connected.assets.import_bytes(samples.tone(5), "a.wav"),
        "video": await connected.assets.import_bytes(samples.clip(5), "a.mp4"),
    }
    valid = 0
    for model in map(read_model, random.Random(15).sample(real_models(), 80)):
        template = {}
        fixed = {}
        for field in Form(model.input_schema).fields:
            if field.kind is Kind.TEXT and (field.is_prose or field.required):
                template[field.name] = "{text}"
            elif field.kind in (Kind.FILE, Kind.LIST) and field.file_media in files:
                template[field.name] = f"{{{field.file_media}}}"
                asset_id = files[field.file_media].id
                fixed[field.name] = asset_id if field.kind is Kind.FILE else [asset_id]
        rows = [{"text": text} | {kind: asset.id for kind, asset in files.items()} for text in TEXTS]
        filled = [dict.fromkeys(template, text) | fixed for text in TEXTS]
        valid += await compare(connected, model.id, template, rows, filled)
    assert valid > 150


@pytest.mark.parametrize(
    ("model_id", "field", "choices"),
    [
        (PIPER, "voice_id", ["john", "en_US-john-medium"]),
        (FISH, "voice_id", ["abc"]),
        (TITLE, "subtitle", TEXTS),
    ],
)
async def test_they_agree_where_a_voice_is_cast_or_a_model_is_free(
    connected, service, model_id, field, choices
):
    service.tools.models |= {row["id"]: row for row in speech_models()}
    filled = [{"text": text, field: choice} for text in TEXTS[:3] for choice in choices]
    assert await compare(connected, model_id, {"text": "{text}", field: f"{{{field}}}"}, filled, filled) > 2


def test_any_text_is_escaped_and_read_back_and_any_template_is_read_or_refused():
    chance = random.Random(15)
    for _ in range(2000):
        text = "".join(chance.choices("{}a ", k=chance.randrange(8)))
        assert "".join(parse_template(escaped(text))) == text
        try:
            parts = parse_template(text)
        except ValueError as refusal:
            assert "brace" in str(refusal)
        else:
            assert all(part.name for part in parts if isinstance(part, Placeholder))
