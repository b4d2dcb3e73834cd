"""Spending as a file for a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from mediastudio.catalog.money import CREDITS_PER_DOLLAR
from mediastudio.jobs.spend import SpendRow

_COLUMNS = (
    "day",
    "model",
    "requester",
    "jobs",
    "estimated_credits",
    "estimated_dollars",
    "jobs_without_estimate",
    "jobs_unsettled",
)


def write_csv(rows: Iterable[SpendRow], target: Path) -> None:
    # The byte order mark is how Excel knows UTF-8.
    with target.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, _COLUMNS)
        writer.writeheader()
        for row in rows:
            writer.writerow(
                {
                    "day": row.day,
                    "model": _as_text(row.model),
                    "requester": _as_text(row.requester),
                    "jobs": row.spend.jobs,
                    "estimated_credits": f"{row.spend.credits:f}",
                    "estimated_dollars": f"{row.spend.credits / CREDITS_PER_DOLLAR:f}",
                    "jobs_without_estimate": row.spend.unpriced_jobs,
                    "jobs_unsettled": row.spend.unsettled_jobs,
                }
            )


def _as_text(name: str) -> str:
    """A spreadsheet would run a formula, or read a number or a date, in anything not opened by a letter."""
    return name if name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
