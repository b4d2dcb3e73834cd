"""A spend counts against the day on which the clock said that it was made."""

import time
from decimal import Decimal

from mediastudio.jobs.job import State
from mediastudio.library.asset import PERSON
from tests.support.driving import make
from tests.support.faults import drop
from tests.support.standin_models import PICTURES


async def test_a_spend_made_while_the_clock_was_a_year_ahead_leaves_today_free(
    connected, service, monkeypatch
):
    with monkeypatch.context() as wrong_clock:
        next_year = time.time() + 365 * 86_400
        # Only the jobs are dated wrongly here, since the test's own timeouts need the real clock.
        wrong_clock.setattr("mediastudio.jobs.submitter.time", type("Clock", (), {"time": lambda: next_year}))
        service.fail("media__generate", drop)
        lost = await make(connected, PICTURES, prompt="One")
        await connected.jobs.retry(lost.id)  # Its first call is now remembered as doubtful.
        assert (await connected.jobs.wait(lost.id)).started_at == next_year
    await connected.money.set_limits(Decimal(100), Decimal(4))
    today = await connected.money.today()
    assert today.credits == 0
    assert today.unsettled_jobs == 0
    assert connected._spending.committed(PERSON) == 0
    assert (await make(connected, PICTURES, prompt="Two")).state is State.SUCCEEDED
    assert (await connected.money.today()).credits == 4
