"""A process that works through the queue, and is killed when jobs have entered a state so many times."""

import asyncio
import os
import signal

from mediastudio.folders import DataFolder
from mediastudio.jobs import backoff, follower
from mediastudio.jobs.job import State
from mediastudio.studio.events import JobChanged
from mediastudio.studio.studio import open_studio


def live(environment, fatal_state, count):
    os.environ.update(environment)
    # Only the waits are shortened, so that thousands of faults fit in minutes.
    backoff.FIRST_WAIT = 0.005
    backoff.LONGEST_WAIT = 0.1
    follower.SHORTEST_POLL = 0.05
    asyncio.run(_work(fatal_state, count))


async def _work(fatal_state, count):
    entries = set()

    def die_on_cue(event):
        if isinstance(event, JobChanged) and event.job.state == fatal_state:
            entries.add((event.job.id, event.job.revision))
            if len(entries) >= count:
                os.kill(os.getpid(), signal.SIGKILL)

    async with open_studio(DataFolder.from_environment()) as studio:
        studio.events.subscribe(die_on_cue)
        await studio.account.load_key()
        await studio.jobs.carry_on()
        while unsettled := [
            job for job in await studio.jobs.listing(0) if not (job.needs_person and job.searched)
        ]:
            for job in unsettled:
                if job.state is State.AWAITING_APPROVAL:  # The person accepts a new rate, and nothing else.
                    await studio.jobs.retry(job.id)
            await asyncio.sleep(0.1 + len(unsettled) / 500)
