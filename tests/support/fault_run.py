"""Many jobs through a seeded storm of faults and kills, judged by the stand-in's own ledger."""

import asyncio
import hashlib
import itertools
import multiprocessing
import os
import random
import signal
from collections import Counter
from dataclasses import dataclass
from unittest import mock

from mediastudio.jobs.job import Origin, State
from mediastudio.studio.quotes import MOST_VARIATIONS, Variations
from mediastudio.studio.studio import open_studio
from tests.support import doomed
from tests.support.faults import cut_download, drop, error_code, expire_links, hold, http_error, run_then
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import PICTURES

COMMON_STATES = ("submitting", "running", "collecting", "succeeded")
RARE_STATES = ("unknown", "held", "queued", "failed")


@dataclass
class Verdict:
    jobs: int
    charged: int
    charged_twice: int
    lost: int  # Charged, and neither in the library nor shown as unknown.
    unknown: int
    recovered: int
    wrongly_adopted: int
    unmarked_adoptions: int
    unsettled: int
    kills: Counter
    faults: Counter


class Storm:
    def __init__(self, service, seed, strength):
        self.process, self.faults, self.kills = None, Counter(), Counter()
        self._service, self._strength = service, strength
        self._chances = {}
        self._seed = seed
        passing = {"dropped": drop, "429": http_error(429, Retry_After=0.05), "5xx": http_error(502)}
        self._menus = {
            "media__generate": passing
            | {
                "dropped after acceptance": run_then(drop),
                "5xx after acceptance": run_then(http_error(504)),
                "database fault": http_error(503, "platform_db_unavailable"),
                "database fault after acceptance": run_then(http_error(503, "platform_db_unavailable")),
                "no rate": error_code("pricing_unavailable"),
                "held": hold("approved"),
                "denied": hold("denied"),
                "colleague, and dropped": self._with_colleague(drop),
                "colleague, and dropped after acceptance": self._with_colleague(run_then(drop)),
                "colleague": self._with_colleague(lambda handler: handler.answer()),
                "supplier fails": self._fail_the_job,
                "killed during the call": self._kill_after_acceptance,
            },
            "download": passing | {"cut": cut_download, "link expired": expire_links},
            "manage__approval_wait": passing | {"dropped after acceptance": run_then(drop)},
        }
        self._menus |= dict.fromkeys(
            ("media__get_result", "media__list_jobs", "media__get_model", "tools/list"), passing
        )

    def fault_for(self, name):
        """Each kind of request draws from its own sequence, so that threads do not disturb the seed."""
        chance = self._chances.setdefault(name, random.Random(f"{self._seed} {name}"))
        if name not in self._menus or chance.random() > self._strength * (
            2 if name == "media__generate" else 1
        ):
            return None
        label, fault = chance.choice(list(self._menus[name].items()))
        self.faults[f"{name}: {label}"] += 1
        return fault

    def _with_colleague(self, fault):
        return lambda handler: (self._service.colleague(PICTURES), fault(handler))

    def _fail_the_job(self, handler):
        self._service.tools.next_ending = "failed"
        handler.answer()

    def _kill_after_acceptance(self, handler):
        handler.run_tool()
        self.kills["during a call"] += 1
        self.process.kill()


def fault_run(folder, count, seed, strength=0.12):
    with StandIn() as service:
        environment = {
            "MEDIASTUDIO_HOME": str(folder.root),
            "MEDIASTUDIO_SERVICE_URL": service.url,
            "CORESPEED_API_KEY": KEY,
        }
        with mock.patch.dict(os.environ, environment):
            asyncio.run(_enqueue(folder, count))
            service.tools.job_seconds = 0.05
            storm = Storm(service, seed, strength)
            service.weather = storm.fault_for
            _work_through(service, storm, random.Random(seed), count)
            service.tools.finish_all()
            return _judge(service, storm, *asyncio.run(_what_is_there(folder, count)))


async def _enqueue(folder, count):
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(True)
        for first in range(0, count, MOST_VARIATIONS):
            prompts = [f"job {n}" for n in range(first, min(count, first + MOST_VARIATIONS))]
            group = await studio.jobs.quote_group(PICTURES, {"num_images": 2}, Variations(prompts=prompts))
            await studio.jobs.submit_group(group.quotes)
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(False)


def _cues(service, chance, count):
    """When each process is to die: on which entry into which state. After the last, none does."""
    for _ in range(1 + count // 250):
        yield from ((state, chance.randint(1, max(3, count // 40))) for state in COMMON_STATES)
        yield from ((state, 1) for state in RARE_STATES)
    service.tools.models[PICTURES]["price"]["credits_per_unit"] += 1
    yield "awaiting_approval", 1
    yield from itertools.repeat(("never", 1))


def _work_through(service, storm, chance, count):
    """Restarts the studio after each kill, until it has nothing more to do."""
    for state, entries in _cues(service, chance, count):
        while True:
            in_call = storm.kills["during a call"]
            if _lives_to_the_end(storm, state, entries):
                return
            if storm.kills["during a call"] == in_call:  # Otherwise this state's turn is still to come.
                storm.kills[state] += 1
                break


def _lives_to_the_end(storm, state, entries):
    # Forked from a process that has done the imports, which take longer than most of these lives.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([doomed.__name__, "mediastudio.backends.hosted.client"])
    storm.process = processes.Process(target=doomed.live, args=(dict(os.environ), state, entries))
    storm.process.start()
    try:
        storm.process.join(600)
    finally:
        storm.process.kill()
    assert storm.process.exitcode in (0, -signal.SIGKILL), "the studio crashed by itself"
    return storm.process.exitcode == 0


async def _what_is_there(folder, count):
    async with open_studio(folder) as studio:
        jobs = await studio.jobs.listing(count)
        paths = {job.id: [await studio.assets.path(asset) for asset in job.assets] for job in jobs}
    return jobs, {
        job_id: [hashlib.sha256(path.read_bytes()).digest() for path in own] for job_id, own in paths.items()
    }


def _judge(service, storm, jobs, digests):
    by_prompt = {job.prompt: job for job in jobs}
    charges = [charge for charge in service.tools.ledger if charge.input["prompt"] in by_prompt]

    def is_accounted_for(charge):
        job = by_prompt[charge.input["prompt"]]
        return job.state is State.UNKNOWN or digests[job.id] == [
            hashlib.sha256(file).digest() for _, file in charge.files
        ]

    wrong = [
        job for job in jobs if job.handle and service.tools.jobs[job.handle].input["prompt"] != job.prompt
    ]
    return Verdict(
        jobs=len(jobs),
        charged=len(charges),
        charged_twice=len(charges) - len({charge.input["prompt"] for charge in charges}),
        lost=sum(not is_accounted_for(charge) for charge in charges),
        unknown=sum(job.state is State.UNKNOWN for job in jobs),
        recovered=sum(job.origin is Origin.RECOVERED for job in jobs),
        wrongly_adopted=len(wrong),
        unmarked_adoptions=sum(job.origin is not Origin.RECOVERED for job in wrong),
        unsettled=sum(not job.is_finished and job.state is not State.UNKNOWN for job in jobs),
        kills=+storm.kills,
        faults=storm.faults,
    )
