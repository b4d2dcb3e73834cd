"""The `models` command, which lists models and their fields."""

import json
import textwrap

import click

from mediastudio.backends.models import KINDS
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form
from mediastudio.catalog.money import rate_text
from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.studio.jobs.results import model_json
from mediastudio.studio.requests.models import find_models

_CHOICES_SHOWN = 8


@click.command()
@click.argument("query", default="")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False))
@click.option("--category", default="", help="Such as text-to-image.")
@json_option
def models(query: str, kind: str | None, category: str, as_json: bool) -> None:
    """List models with their rates. Given a model's id, also list its fields."""
    found, trouble = in_studio(lambda studio: find_models(studio, query, kind=kind or "", category=category))
    if trouble:
        tell(f"{trouble} Showing the models already known.")
    exact = found[0] if found and found[0].id == query and found[0].input_schema is not None else None
    if as_json:
        rows = [model_json(model) for model in found]
        if exact:
            rows[0]["input_schema"] = exact.input_schema
        print_json({"models": rows, "next_cursor": None})
    elif not found:
        tell("No model matches.")
    else:
        print_table([(model.id, model.name, model.category, rate_text(model.price)) for model in found])
    if exact and not as_json:
        click.echo()
        print_table([_describe(field) for field in Form(exact.input_schema or {}).fields])


def _describe(field: Field) -> tuple[str, str, str]:
    if field.kind is Kind.UNION:
        facts = [" or ".join(branch.kind for branch in field.children)]
    elif field.choices:
        more = "|…" if len(field.choices) > _CHOICES_SHOWN else ""
        facts = ["|".join(map(str, field.choices[:_CHOICES_SHOWN])) + more]
    else:
        facts = [field.kind]
    if field.required:
        facts.append("required")
    if field.default is not UNSET:
        facts.append(f"default {json.dumps(field.default, ensure_ascii=False)[:40]}")
    return f"  {field.name}", ", ".join(facts), textwrap.shorten(field.description, 80, placeholder="…")
