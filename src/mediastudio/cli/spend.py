"""The `spend` command, which shows what hosted jobs have cost."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.catalog.money import credits_text, dollars_text
from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.studio.jobs.results import spend_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.option("--by", type=click.Choice(["day", "model", "requester"]), default="day", show_default=True)
@click.option("--days", type=click.IntRange(1, 3660), default=30, show_default=True)
@click.option(
    "-o", "--output", type=Path, metavar="FILE.csv", help="Also save a row for each day, model and requester."
)
@json_option
def spend(by: Any, days: int, output: Path | None, as_json: bool) -> None:
    """Show what this studio's hosted jobs cost. Every figure is an estimate."""
    from mediastudio.jobs.spend import totals

    async def work(studio: "Studio") -> None:
        sums = totals(await studio.money.rows(days), by)
        if output:
            await studio.money.export(days, output.expanduser())
        if as_json:
            print_json({"spend": [{by: name} | spend_json(total) for name, total in sums.items()]})
        elif not sums:
            tell("Nothing was spent in that time.")
        else:
            print_table([(name, *_amounts(total.credits), total.job_words) for name, total in sums.items()])

    in_studio(work)


def _amounts(credits: Decimal) -> tuple[str, str]:
    """With no sum, the jobs were free, unsettled or of unknown cost, and their own words say which."""
    return (f"≈ {credits_text(credits)}", dollars_text(credits)) if credits else ("", "")
