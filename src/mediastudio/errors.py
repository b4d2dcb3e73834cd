"""Failures that are meant for the person, as opposed to programming mistakes."""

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


def explain(error: BaseException) -> StudioError:
    """Words for any exception: trouble on this computer by its cause, and the rest as our own fault."""
    if isinstance(error, StudioError):
        return error
    if isinstance(error, OSError):
        where = f": {error.filename}" if error.filename else ""
        return StudioError("file_error", f"{error.strerror or error}{where}")
    summary = str(error).partition("\n")[0][:200]
    return StudioError(
        "internal_error", f"Media Studio ran into a fault ({type(error).__name__}: {summary}). See its log."
    )
