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

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Origin, State
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.runs.step import Step, result_of
from mediastudio.studio.jobs.quotes import MOST_VARIATIONS, Variations
from mediastudio.studio.studio import open_studio
from tests.support import doomed
from tests.support.faults import cut_download, drop, error_code, expire_links, hold, http_error, run_then
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import ANIMATE, PICTURES

COMMON_STATES = ("submitting", "running", "collecting", "succeeded")
RARE_STATES = ("unknown", "held", "queued", "failed")

OUR_INPUT = {"num_images": 2, "image_size": "landscape_4_3"}
# A colleague draws one of each, so one in seven asks for just what we do.
COLLEAGUES_COUNTS = (1, 1, 1, 2, 2, 3, 4)
COLLEAGUES_SIZES = ("landscape_4_3", "landscape_4_3", "square", {"width": 48, "height": 96})
JOBS_FOR_EACH_RUN = 10  # A run has three jobs, so three in ten belong to one.
MINUTE = 60
HOUR = 3600
DAY = 86_400
ABSENCES = (2 * MINUTE, 10 * MINUTE, HOUR, 20 * HOUR, 7 * DAY)  # Until the studio next reads the job list.


@dataclass
class Verdict:
    jobs: int
    charged: int
    charged_twice: int
    lost: int  # Charged, and neither in the library nor shown as unknown.
    unknown: int
    recovered: int
    wrongly_adopted: int
    wrong_outside_the_call: int  # Of those, the colleague's job began minutes or days after our call.
    wrong_with_other_results: int  # Of those, it made another number or shape of pictures.
    unmarked_adoptions: int
    used_unconfirmed: int  # Recovered results that a later job took as its input.
    own_left_unknown: int  # Charged, and left for the person to find.
    unsettled: int
    dependents_made: int  # Paid steps that succeeded on the result of another paid step.
    made_from_wrong_picture: int  # Of those, the input was not the picture that their own run made.
    kills: Counter
    faults: Counter


class Storm:
    def __init__(self, service, seed, strength):
        self.process = None
        self.faults = Counter()
        self.kills = Counter()
        self._service = service
        self._strength = strength
        self._chances = {}
        self._seed = seed
        self._colleagues = random.Random(f"{seed} colleagues")
        self.later_jobs = set()  # The ids of the colleagues' jobs that began after one of our absences.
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
                "dropped, and a colleague later": self._with_later_colleague(drop),
                "dropped after acceptance, and a colleague later": self._with_later_colleague(run_then(drop)),
                "killed before acceptance, and a colleague later": self._with_later_colleague(self._kill),
                "supplier fails": self._fail_the_job,
                "killed during the call": run_then(self._kill),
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
        return lambda handler: (self._start_colleague(), fault(handler))

    def _with_later_colleague(self, fault):
        """The studio is closed or offline for a while after the fault, and a colleague works meanwhile."""

        def after_an_absence(handler):
            self._service.tools.clock_ahead += self._colleagues.choice(ABSENCES)
            self.later_jobs.add(self._start_colleague())
            handler.answer()

        return lambda handler: (self._service.fail("media__list_jobs", after_an_absence), fault(handler))

    def _start_colleague(self):
        return self._service.colleague(
            PICTURES,
            prompt="a colleague's",
            num_images=self._colleagues.choice(COLLEAGUES_COUNTS),
            image_size=self._colleagues.choice(COLLEAGUES_SIZES),
        )

    def _fail_the_job(self, handler):
        self._service.tools.next_ending = "failed"
        handler.answer()

    def _kill(self, handler):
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
            service.weather = lambda name: None
            jobs, digests = asyncio.run(_what_is_there(folder, count))
            return _judge(service, storm, jobs, digests, asyncio.run(_count_usable(folder, jobs)))


async def _enqueue(folder, count):
    run_count = count // JOBS_FOR_EACH_RUN
    plain_count = count - 3 * run_count
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(True)
        plans = [await studio.runs.plan(_picture_and_two_clips(number)) for number in range(run_count)]
        await studio.runs.start(plans, FULL_CONSENT)
        for first in range(0, plain_count, MOST_VARIATIONS):
            prompts = [f"job {n}" for n in range(first, min(plain_count, first + MOST_VARIATIONS))]
            group = await studio.jobs.quote_group(PICTURES, OUR_INPUT, Variations(prompts=prompts))
            await studio.jobs.submit_group(group.quotes)
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(False)


def _picture_and_two_clips(number):
    picture = Step("picture", OUR_INPUT | {"prompt": f"run {number}"}, model=PICTURES)
    clips = [
        Step(name, {"prompt": f"run {number} {name}", "image_url": result_of("picture")}, model=ANIMATE)
        for name in ("first", "second")
    ]
    return [picture, *clips]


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


async def _count_usable(folder, jobs):
    """How many recovered results, none of which anyone has confirmed, a later job takes as its input."""
    usable = 0
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(True)
        for job in jobs:
            if job.origin is Origin.RECOVERED and job.model_id == PICTURES and job.assets:
                try:
                    values = {"prompt": "Move", "image_url": job.assets[0].id}
                    await studio.jobs.submit(await studio.jobs.quote(ANIMATE, values))
                    usable += 1
                except StudioError as error:
                    assert "may be a colleague's" in error.message
    return usable


def _judge(service, storm, jobs, digests, used_unconfirmed):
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
    pictures = {job.group_id: job for job in jobs if job.step == "picture"}
    clips = [job for job in jobs if job.model_id == ANIMATE]
    sent_clips = [clip for clip in clips if clip.started_at]
    made_clips = [clip for clip in clips if clip.state is State.SUCCEEDED]
    return Verdict(
        jobs=len(jobs),
        charged=len(charges),
        charged_twice=len(charges) - len({charge.input["prompt"] for charge in charges}),
        lost=sum(not is_accounted_for(charge) for charge in charges),
        unknown=sum(job.state is State.UNKNOWN for job in jobs),
        recovered=sum(job.origin is Origin.RECOVERED for job in jobs),
        wrongly_adopted=len(wrong),
        wrong_outside_the_call=sum(job.handle in storm.later_jobs for job in wrong),
        wrong_with_other_results=sum(
            not OUR_INPUT.items() <= service.tools.jobs[job.handle].input.items() for job in wrong
        ),
        used_unconfirmed=used_unconfirmed
        + sum(pictures[clip.group_id].is_unconfirmed for clip in sent_clips),
        own_left_unknown=sum(by_prompt[charge.input["prompt"]].state is State.UNKNOWN for charge in charges),
        unmarked_adoptions=sum(job.origin is not Origin.RECOVERED for job in wrong),
        unsettled=len(doomed.unsettled(jobs)),
        dependents_made=len(made_clips),
        made_from_wrong_picture=sum(
            clip.input["image_url"] != pictures[clip.group_id].assets[0].id for clip in made_clips
        ),
        kills=+storm.kills,
        faults=storm.faults,
    )
