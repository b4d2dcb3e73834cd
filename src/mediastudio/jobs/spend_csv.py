"""Spending as a file for a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from mediastudio.catalog.money import CREDITS_PER_DOLLAR
from mediastudio.jobs.spend import SpendRow


def write_csv(rows: Iterable[SpendRow], target: Path) -> None:
    # The byte order mark is how Excel knows UTF-8.
    with target.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        amounts = (
            "jobs",
            "estimated_credits",
            "estimated_dollars",
            "jobs_without_estimate",
            "jobs_unsettled",
        )
        writer.writerow(("day", "model", "requester", *amounts))
        for row in rows:
            spend = row.spend
            money = (f"{spend.credits:f}", f"{spend.credits / CREDITS_PER_DOLLAR:f}")
            names = (row.day, _as_text(row.model), _as_text(row.requester))
            writer.writerow((*names, spend.jobs, *money, spend.unpriced_jobs, spend.unsettled_jobs))


def _as_text(name: str) -> str:
    """A spreadsheet would run a formula, or read a number or a date, in anything not opened by a letter."""
    return name if name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
