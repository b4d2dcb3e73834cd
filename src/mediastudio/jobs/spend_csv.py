"""Spending as a file for a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from mediastudio.catalog.csv_tables import as_text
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
                    "model": as_text(row.model),
                    "requester": as_text(row.requester),
                    "jobs": row.spend.jobs,
                    "estimated_credits": f"{row.spend.credits:f}",
                    "estimated_dollars": f"{row.spend.credits / CREDITS_PER_DOLLAR:f}",
                    "jobs_without_estimate": row.spend.unpriced_jobs,
                    "jobs_unsettled": row.spend.unsettled_jobs,
                }
            )
