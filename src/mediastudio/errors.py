"""Failures that are meant for the person, as opposed to programming mistakes."""

import errno
from collections.abc import Sequence
from typing import Any, NamedTuple

Location = tuple[str | int, ...]


class StudioError(Exception):
    """A failure with a stable code for programs and a plain message for people."""

    def __init__(self, code: str, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retryable = retryable

    def __reduce__(self) -> tuple[Any, ...]:
        """So that any subclass reaches another process whole, whatever its constructor takes."""
        return Exception.__new__, (type(self), self.message), vars(self)


class Problem(NamedTuple):
    """What is wrong with one field of a model's input."""

    location: Location
    message: str

    def __str__(self) -> str:
        name = ".".join(str(step) for step in self.location)
        return f"{name}: {self.message}" if name else self.message


class InvalidInput(StudioError):
    def __init__(self, problems: Sequence[Problem]) -> None:
        more = f" ({len(problems) - 3} more problems.)" if len(problems) > 3 else ""
        super().__init__("invalid_input", " ".join(str(problem) for problem in problems[:3]) + more)
        self.problems = tuple(problems)


class DiskFull(StudioError):
    """No room is left on a disk, or in the person's quota on it."""

    def __init__(self, path: object = None) -> None:
        disk = f"The disk is full: there is no room for {path}." if path else "The disk is full."
        advice = (
            "Free some space and try again. To free the library's, empty its trash or run "
            "`mediastudio gc --max-age-days 7`."
        )
        super().__init__("disk_full", f"{disk} {advice}")


class DatabaseDamaged(StudioError):
    """The library's database is missing, empty or unreadable."""

    def __init__(self, problem: str) -> None:
        advice = (
            "To mend it, start the window again, or run `mediastudio verify --repair` "
            "or `mediastudio restore BACKUP`."
        )
        super().__init__("database_damaged", f"{problem} {advice}")
        self.problem = problem


def is_disk_full(error: BaseException | None) -> bool:
    """FFmpeg's errors carry the system's number too, without all being an `OSError`."""
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def first_line(error: BaseException) -> str:
    """As much of a library's error as fits in a message."""
    return str(error).partition("\n")[0][:200]


def explain(error: BaseException) -> StudioError:
    """Words for any exception: trouble on this computer by its cause, and the rest as our own fault."""
    for suspect in (error, error.__cause__):  # Code that words an error itself may not know of a full disk.
        if is_disk_full(suspect) and not isinstance(error, DiskFull):
            return DiskFull(getattr(suspect, "filename", None))
    if isinstance(error, StudioError):
        return error
    if isinstance(error, OSError):
        where = f": {error.filename}" if error.filename else ""
        return StudioError("file_error", f"{error.strerror or error}{where}")
    summary = first_line(error)
    return StudioError(
        "internal_error", f"Media Studio ran into a fault ({type(error).__name__}: {summary}). See its log."
    )
