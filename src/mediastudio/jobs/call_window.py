"""When a paid call could have made a job, on the service's clock."""

from dataclasses import dataclass, replace
from typing import Any

from mediastudio.backends.protocol import TimeSpan

# The `Date` header and a job's timestamp may come from two machines whose clocks differ a little.
CLOCK_SLACK_SECONDS = 2.0
# The service may go on with a call for a moment after our connection has broken.
LATE_SECONDS = 10.0
# As long as we would have waited for the reply. It stands in for an end that we never saw.
LONGEST_CALL_SECONDS = 70.0
# In a longer window, as after a wait for approval, a colleague's job is too likely to be taken unasked.
LONGEST_TRUSTED_SECONDS = 180.0


@dataclass(frozen=True)
class CallWindow:
    opens: float | None = None  # None where the service's time is not known.
    closes: float | None = None
    misfits: tuple[str, ...] = ()  # The ids of jobs within it whose results do not fit the request.

    @classmethod
    def opening(cls, now: TimeSpan | None) -> "CallWindow":
        """The window to store before sending. It is already right if the program is killed in the call."""
        if now is None:
            return cls()
        return cls(opens=now.earliest - CLOCK_SLACK_SECONDS, closes=now.latest + LONGEST_CALL_SECONDS)

    def closed_at(self, now: TimeSpan | None) -> "CallWindow":
        """The window of a call that has just ended without a job's id."""
        return replace(self, closes=None if now is None else now.latest + LATE_SECONDS)

    def left_open(self) -> "CallWindow":
        """The window of a call that is held for approval, and so may run at any later time."""
        return replace(self, closes=None)

    def with_misfit(self, handle: str) -> "CallWindow":
        return replace(self, misfits=(*self.misfits, handle))

    def excludes(self, created_at: float | None) -> bool:
        """Whether a job created then is certainly not this call's."""
        if created_at is None:
            return False
        is_earlier = self.opens is not None and created_at < self.opens
        is_later = self.closes is not None and created_at > self.closes
        return is_earlier or is_later

    def vouches_for(self, created_at: float | None) -> bool:
        """Whether a job created then is near enough to this call to be collected unasked."""
        if created_at is None or self.opens is None or self.closes is None:
            return False
        return self.closes - self.opens <= LONGEST_TRUSTED_SECONDS and not self.excludes(created_at)

    def as_json(self) -> dict[str, Any]:
        return {"opens": self.opens, "closes": self.closes, "misfits": list(self.misfits)}

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> "CallWindow":
        """A job stored before format 0003 has no window, which then excludes and vouches for nothing."""
        if stored is None:
            return cls()
        return cls(opens=stored["opens"], closes=stored["closes"], misfits=tuple(stored["misfits"]))
