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
        while waiting := unsettled(await _open_jobs(studio)):
            for job in waiting:
                if job.state is State.AWAITING_APPROVAL:  # The person accepts a new rate, and nothing else.
                    await studio.jobs.retry(job.id)
            await asyncio.sleep(0.1 + len(waiting) / 500)


async def _open_jobs(studio):
    return await studio.jobs.listing(0, whole_groups=True)


def unsettled(jobs):
    """Those that the studio should still move on. The rest have ended, or wait for the person's word."""
    in_doubt = {job.id for job in jobs if job.is_unconfirmed or (job.state is State.UNKNOWN and job.searched)}
    return [
        job
        for job in jobs
        if not job.is_finished
        and not (job.state is State.UNKNOWN and job.searched)
        and not (job.state is State.BLOCKED and in_doubt.intersection(job.needed_ids))
    ]
