"""Variations from a table, in which each column that is named after a field fills that field."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.models import Model
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.parsing import parse_text
from mediastudio.catalog.prompt_lists import PromptTable, columns_by_field
from mediastudio.catalog.validation import unsendable
from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.studio.jobs.quotes import MOST_VARIATIONS, Variations

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def quote_table(
    studio: "Studio",
    model: Model,
    values: Values,
    vary: Variations,
    table: PromptTable,
    *,
    tell: Callable[[str], None],
) -> list[Quote]:
    """An empty cell leaves its field as `values` have it. `tell` hears of the columns that fill nothing."""
    form = Form(model.input_schema or {})
    headings = columns_by_field(form, [*table.other_columns])
    if unused := [heading for heading in table.other_columns if heading not in headings.values()]:
        tell(f"Not used, since {model.name} has no such field: {', '.join(unused)}.")
    if not headings:
        every_prompt = dataclasses.replace(vary, prompts=table.prompts)
        return [
            *(await studio.jobs.quote_group(model.id, values, every_prompt, paths_from=Path.cwd())).quotes
        ]
    quotes: list[Quote] = []
    for place, prompt in enumerate(table.prompts):
        cells = {
            field.name: parse_text(field, cell)
            for field in form.fields
            if field.name in headings and (cell := table.other_columns[headings[field.name]][place])
        }
        if problems := unsendable(cells):
            raise StudioError("invalid_input", f"Row {place + 1}: {problems[0]}")
        one_prompt = dataclasses.replace(vary, prompts=[prompt])
        try:
            group = await studio.jobs.quote_group(model.id, values | cells, one_prompt, paths_from=Path.cwd())
        except StudioError as error:
            raise StudioError(error.code, f"Row {place + 1}: {error.message}") from error
        if len(group.quotes) * len(table.prompts) > MOST_VARIATIONS:
            raise StudioError("too_large", f"A set of variations can have at most {MOST_VARIATIONS} jobs.")
        quotes += group.quotes
    return quotes
