"""The `models` command, which lists models and their fields."""

import json
import textwrap
from decimal import Decimal

import click

from mediastudio.backends.models import KINDS, Model
from mediastudio.catalog.comparison import ORDERS, ModelCriteria, ModelOrder
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form
from mediastudio.catalog.job_prices import JobPrice, SampleJobs, read_sample_jobs
from mediastudio.catalog.model_inputs import INPUT_WORDS, Input
from mediastudio.catalog.money import rate_text, read_credits
from mediastudio.cli.options import json_option, parsed_with
from mediastudio.cli.output import print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.library.amounts import counted, size_text
from mediastudio.studio.jobs.results import model_json
from mediastudio.studio.requests.models import find_models, job_price_json

_CHOICES_SHOWN = 8


@click.command()
@click.argument("query", default="")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False))
@click.option("--category", default="", help="Such as text-to-image.")
@click.option(
    "--price-of",
    "jobs",
    metavar="JOB",
    default="",
    callback=parsed_with(read_sample_jobs),
    help="The job to price, such as 10s, 4mp or 5000chars. By default 5s, 1mp or 1000chars.",
)
@click.option("--sort", "order", type=click.Choice(ORDERS, case_sensitive=False), default="match")
@click.option(
    "--max-credits", metavar="N", callback=parsed_with(read_credits), help="The most that the job may cost."
)
@click.option(
    "--takes",
    type=click.Choice(list(INPUT_WORDS), case_sensitive=False),
    multiple=True,
    help="Only models that take this. May be repeated.",
)
@click.option("--check", is_flag=True, help="With --takes: first ask about the models not checked yet.")
@json_option
def models(
    query: str,
    kind: str | None,
    category: str,
    jobs: SampleJobs,
    order: ModelOrder,
    max_credits: Decimal | None,
    takes: tuple[Input, ...],
    check: bool,
    as_json: bool,
) -> None:
    """List models with their rates, and what one job costs on each. Given an id, also list its fields."""
    criteria = ModelCriteria(jobs=jobs, order=order, max_credits=max_credits, takes=takes)
    on_check = _announce_check if check else None
    selection, facts, trouble = in_studio(
        lambda studio: find_models(studio, query, kind or "", category, criteria, on_check)
    )
    if trouble:
        tell(f"{trouble} Showing the models already known.")
    found = selection.models
    exact = found[0] if found and found[0].id == query and found[0].input_schema is not None else None
    if as_json:
        rows = [model_json(model) | job_price_json(facts[model.id].price) for model in found]
        if exact:
            rows[0]["input_schema"] = exact.input_schema
        left_out = {"unchecked": [model.id for model in selection.unchecked]} if takes else {}
        print_json({"models": rows, "next_cursor": None} | left_out)
    elif not found:
        tell("No model matches.")
    else:
        print_table([_row(model, facts[model.id].price) for model in found])
    if remark := selection.left_out(how_to_check="" if check else "Add --check to ask CoreSpeed."):
        tell(remark)
    if exact and not as_json:
        click.echo()
        print_table([_describe(field) for field in Form(exact.input_schema or {}).fields])


def _announce_check(count: int) -> None:
    tell(f"Checking {counted(count, 'model')}, at about two a second. What is learned is kept.")


def _row(model: Model, price: JobPrice) -> tuple[str, ...]:
    download = f"about {size_text(model.to_download)} to download" if model.to_download else ""
    cost = download if price.credits == 0 else price.phrase
    return model.id, model.name, model.category, rate_text(model.price), cost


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
