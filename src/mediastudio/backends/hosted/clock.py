"""The service's clock, read from the `Date` header of its replies."""

import email.utils
import time

from mediastudio.backends.protocol import TimeSpan

DATE_RESOLUTION = 1.0  # The header is rounded down to a whole second.


class ServiceClock:
    """This computer's date may be wrong by any amount, so it is used for nothing here."""

    def __init__(self) -> None:
        self._offset: TimeSpan | None = None  # How far the service's clock is ahead of `time.monotonic()`.

    def note(self, date_header: str | None, asked_at: float) -> None:
        """Takes in a reply that has just come. `asked_at` is `time.monotonic()` before its request."""
        if (parts := email.utils.parsedate_tz(date_header or "")) is None:
            return
        date = email.utils.mktime_tz(parts)
        # The reply was dated at some moment between our asking and now.
        offset = TimeSpan(earliest=date - time.monotonic(), latest=date + DATE_RESOLUTION - asked_at)
        known = self._offset or offset
        shared = TimeSpan(max(offset.earliest, known.earliest), min(offset.latest, known.latest))
        # Replies that agree narrow it down. One that does not, as after the computer has slept, starts anew.
        self._offset = shared if shared.earliest <= shared.latest else offset

    def now(self) -> TimeSpan | None:
        """The earliest and the latest that it can be at the service. None until a reply has had a date."""
        if self._offset is None:
            return None
        now = time.monotonic()
        return TimeSpan(earliest=now + self._offset.earliest, latest=now + self._offset.latest)
