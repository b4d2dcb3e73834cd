"""How blocking work tells how far it has come."""

from collections.abc import Callable

# It raises once the work has been canceled, which is how work in a thread is stopped.
Report = Callable[[float], None]


def unreported(_done: float) -> None:
    """For work that nobody watches."""


def part_of(report: Report, whole: float, before: float = 0) -> Report:
    """Takes amounts such as bytes or seconds, and reports them as a fraction of `whole`."""
    return lambda done: report(min(1, (before + done) / whole) if whole else 0)
