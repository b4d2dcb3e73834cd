"""How long to wait before trying again."""

from mediastudio.backends.protocol import BackendError, NotRun
from mediastudio.errors import StudioError

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
LONGEST_ASKED_WAIT = 3600.0
TRIES_BEFORE_STUCK = 6


class Backoff:
    def __init__(self) -> None:
        self.failures = 0

    @property
    def is_exhausted(self) -> bool:
        """Whether so many tries have failed that a waiting command should report it. Tries may go on."""
        return self.failures >= TRIES_BEFORE_STUCK

    def wait_after(self, error: StudioError | None) -> float:
        wait = min(LONGEST_WAIT, FIRST_WAIT * 2.0 ** min(self.failures, 16))
        self.failures += 1
        asked = error.wait if isinstance(error, BackendError) else None
        return max(wait, min(asked or 0, LONGEST_ASKED_WAIT))


def needs_person(error: StudioError) -> bool:
    return isinstance(error, NotRun) and error.needs_person
