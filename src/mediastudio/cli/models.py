"""`models`."""

import json
import textwrap
from typing import TYPE_CHECKING

import click

from mediastudio.backends.models import KINDS, Model
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form
from mediastudio.catalog.money import rate_text
from mediastudio.cli.output import json_option, print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.studio.jobs.results import model_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.argument("query", default="")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False))
@click.option("--category", default="", help="Such as text-to-image.")
@json_option
def models(query: str, kind: str | None, category: str, as_json: bool) -> None:
    """List models with their rates. Given a model's id, also list its fields."""
    found = in_studio(lambda studio: _find(studio, query, kind or "", category))
    exact = found[0] if found and found[0].id == query and found[0].input_schema is not None else None
    if as_json:
        rows = [model_json(m) | ({"input_schema": m.input_schema} if m is exact else {}) for m in found]
        print_json({"models": rows, "next_cursor": None})
    elif not found:
        tell("No model matches.")
    else:
        print_table([(model.id, model.name, model.category, rate_text(model.price)) for model in found])
    if exact and not as_json:
        click.echo()
        print_table([_describe(field) for field in Form(exact.input_schema or {}).fields])


async def _find(studio: "Studio", query: str, kind: str, category: str) -> list[Model]:
    suggested: list[str] = []
    try:
        await studio.account.load_key()
        if query or kind or category:
            suggested = await studio.models.ask_service(query, kind, category)
        else:
            await studio.models.refresh()
        if query in (await studio.models.overview()).index.by_id:
            return [await studio.models.get(query)]
    except StudioError as error:
        tell(f"{error.message} Showing the models already known.")
    return (await studio.models.overview()).index.search(query, kind, category, suggested)


def _describe(field: Field) -> tuple[str, str, str]:
    takes = "|".join(map(str, field.choices[:8])) + "|…" * (len(field.choices) > 8)
    if field.kind is Kind.UNION:
        takes = " or ".join(branch.kind for branch in field.children)
    default = (
        "" if field.default is UNSET else f"default {json.dumps(field.default, ensure_ascii=False)[:40]}"
    )
    about = ", ".join(part for part in (takes or field.kind, "required" * field.required, default) if part)
    return f"  {field.name}", about, textwrap.shorten(field.description, 80, placeholder="…")
