"""Which of the organization's jobs may be taken for ours after a lost reply."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from mediastudio.backends.hosted.clock import ServiceClock
from mediastudio.backends.hosted.replies import read_model
from mediastudio.jobs.expected_result import ExpectedResult
from mediastudio.jobs.job import Origin, State
from mediastudio.media.info import MediaInfo
from mediastudio.studio.studio import open_studio
from tests.support.driving import COMMAND, make, reaches, submit
from tests.support.faults import drop, error_code, hold, run_then
from tests.support.standin_models import ANIMATE, FISH, PICTURES, own_models, speech_models

GENERATE = "media__generate"
LIST = "media__list_jobs"
HOUR = 3600
YEAR = 365 * 24 * HOUR


def lose_call_beside(service, fault=drop, model=PICTURES, **values):
    """A colleague starts a job at the very moment of our call."""

    def both(handler):
        service.colleague(model, prompt="Theirs", **values)
        fault(handler)

    service.fail(GENERATE, both)


async def carry_on(folder):
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        [job] = await studio.jobs.listing()
        job = await studio.jobs.wait(job.id)
        return job, await studio.organization.candidates(job.id)


async def leave_unsearched(service, folder, fault):
    """The studio is closed before it can read the list again."""
    service.fail(GENERATE, lambda handler: (service.fail(LIST, *[drop] * 500), fault(handler)))
    async with open_studio(folder) as studio:
        job = await submit(studio, PICTURES, prompt="Hills")
        await reaches(studio, job, lambda job: job.state is State.UNKNOWN)
    service.faults.clear()


@pytest.mark.slow
@pytest.mark.parametrize("arrives", [False, True], ids=["never arrives", "arrives"])
async def test_after_a_kill_in_the_call_a_colleagues_later_job_is_no_candidate(service, folder, arrives):
    def kill(_handler):
        process.kill()

    service.fail(GENERATE, run_then(kill) if arrives else kill)
    process = await asyncio.create_subprocess_exec(*COMMAND, "generate", PICTURES, "prompt=Hills")
    await process.wait()
    service.tools.clock_ahead += 20 * HOUR
    theirs = service.colleague(PICTURES)
    job, candidates = await carry_on(folder)
    assert candidates == []
    if arrives:
        assert job.is_unconfirmed
        assert service.tools.jobs[job.handle].input["prompt"] == "Hills"
    else:
        assert job.state is State.UNKNOWN
        assert f"another time or made something else: {theirs}." in job.error_message


async def test_a_call_that_was_seen_to_end_has_a_window_of_seconds(service, folder):
    await leave_unsearched(service, folder, drop)
    service.tools.clock_ahead += 30
    service.colleague(PICTURES)
    job, candidates = await carry_on(folder)
    assert job.state is State.UNKNOWN
    assert candidates == []


@pytest.mark.parametrize("ahead", [YEAR, -YEAR])
async def test_our_own_job_is_found_however_wrong_our_clock_is(connected, service, ahead):
    service.tools.clock_ahead = ahead
    service.fail(GENERATE, run_then(drop))
    job = await make(connected, PICTURES, prompt="Hills")
    assert job.state is State.SUCCEEDED
    assert job.origin is Origin.RECOVERED


async def test_without_the_services_time_the_person_chooses(connected, service):
    service.sends_date = False
    service.fail(GENERATE, run_then(drop))
    job = await make(connected, PICTURES, prompt="Hills")
    assert job.state is State.UNKNOWN
    assert job.error_message.endswith("could be it: 1.")


async def test_a_job_stored_without_a_window_is_offered_and_never_taken(service, folder):
    await leave_unsearched(service, folder, run_then(drop))
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute("UPDATE jobs SET call_window = NULL")  # As format 0002 left it.
    job, candidates = await carry_on(folder)
    assert job.state is State.UNKNOWN
    assert [listed.handle for listed in candidates] == ["job_remote1"]


async def test_after_a_long_wait_for_approval_the_person_chooses(connected, service):
    def a_day_later(handler):
        service.tools.clock_ahead += 24 * HOUR
        service.colleague(PICTURES)
        error_code("approval_not_found")(handler)

    service.fail(GENERATE, hold())
    service.fail("manage__approval_wait", a_day_later)
    job = await make(connected, PICTURES, prompt="Hills")
    assert job.state is State.UNKNOWN
    assert job.error_message.endswith("could be it: 1.")


@pytest.mark.parametrize("job_seconds", [0, 0.3], ids=["finished", "still running"])
@pytest.mark.parametrize(
    ("model", "ours", "theirs"),
    [
        (PICTURES, {}, {"num_images": 3}),
        (PICTURES, {"image_size": "landscape_4_3"}, {"image_size": "square"}),
        (PICTURES, {"image_size": {"width": 256, "height": 192}}, {}),
        (ANIMATE, {"duration": "10"}, {}),
    ],
    ids=["count", "shape", "size", "length"],
)
async def test_a_result_that_does_not_fit_never_reaches_the_library(
    connected, service, model, ours, theirs, job_seconds
):
    service.tools.job_seconds = job_seconds
    lose_call_beside(service, model=model, **theirs)
    job = await make(connected, model, prompt="Hills", **ours)
    assert job.state is State.UNKNOWN
    assert job.origin is Origin.SUBMITTED
    assert "made something else: job_remote1" in job.error_message
    assert await connected.assets.newest() == []
    assert await connected.organization.candidates(job.id) == []
    assert (await connected.money.today()).credits == 0


async def test_of_two_jobs_at_one_moment_the_one_that_fits_is_collected(connected, service):
    lose_call_beside(service, run_then(drop), num_images=3)
    job = await make(connected, PICTURES, prompt="Hills")
    assert job.is_unconfirmed
    assert service.tools.jobs[job.handle].input == {"prompt": "Hills"}


async def test_the_person_may_adopt_a_result_that_seemed_not_to_fit(connected, service):
    service.tools.states_sizes = False
    lose_call_beside(service, image_size="square")
    job = await make(connected, PICTURES, prompt="Hills", image_size="landscape_4_3")
    assert job.state is State.UNKNOWN
    await connected.organization.adopt(job.id, "job_remote1")
    job = await connected.jobs.wait(job.id)
    assert job.state is State.SUCCEEDED
    assert not job.is_unconfirmed


def picture(width, height):
    return MediaInfo("image/png", width, height)


def video(seconds):
    return MediaInfo("video/mp4", 1280, 720, seconds)


def sound(seconds):
    return MediaInfo("audio/mpeg", duration=seconds)


@pytest.mark.parametrize(
    ("model_id", "values", "files", "fits"),
    [
        (PICTURES, {}, [video(5)], False),
        (PICTURES, {"num_images": 2}, [picture(64, 48)], False),
        (PICTURES, {"num_images": 2}, [picture(64, 48), None], True),
        (PICTURES, {"max_images": 4}, [picture(64, 48)] * 3, True),
        (PICTURES, {"image_size": {"width": 1000, "height": 700}}, [picture(1024, 704)], True),
        (PICTURES, {"image_size": "square_hd"}, [picture(2048, 2048)], True),
        (PICTURES, {"image_size": "portrait_16_9"}, [picture(576, 1024)], True),
        (PICTURES, {"aspect_ratio": "16:9"}, [picture(1344, 768)], True),
        (PICTURES, {"aspect_ratio": "9:16"}, [picture(1344, 768)], False),
        (PICTURES, {"aspect_ratio": "auto"}, [picture(1344, 768)], True),
        (ANIMATE, {"duration": "5"}, [video(5.4), picture(1280, 720)], True),
        (ANIMATE, {"duration": "8s"}, [video(4)], False),
        (FISH, {"text": "Hello."}, [sound(0.6)], True),
        (FISH, {"text": "Hello."}, [sound(300)], False),
        (FISH, {"text": "Hello. " * 300}, [sound(2)], False),
    ],
)
def test_what_fits_a_request(model_id, values, files, fits):
    [row] = [row for row in own_models() + speech_models() if row["id"] == model_id]
    assert ExpectedResult.of(read_model(row), values).fits(files) is fits


def test_the_clock_follows_a_jump_and_ignores_a_missing_date():
    clock = ServiceClock()
    clock.note(None, time.monotonic())
    assert clock.now() is None
    for date, seconds in (
        ("Thu, 01 Jan 1970 01:00:00 GMT", HOUR),
        ("Thu, 01 Jan 1970 09:00:00 GMT", 9 * HOUR),
    ):
        clock.note(date, time.monotonic())
        assert seconds <= clock.now().earliest <= clock.now().latest < seconds + 60
