import os
import signal

import pytest

from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.events import JobChanged
from mediastudio.studio.studio import open_studio
from tests.support import samples
from tests.support.driving import PAN_ZOOM, TITLE, make, reaches, submit, title, until
from tests.support.processes import workers_of


async def long_video(studio):
    picture = await studio.assets.import_bytes(samples.picture(), "still.png")
    return await submit(studio, PAN_ZOOM, image_url=picture.id, duration=3600, resolution="480p")


def is_rendering(job):
    return job.progress is not None and job.progress.fraction


async def test_a_job_passes_through_its_states_in_order(studio):
    seen = []
    studio.events.subscribe(lambda event: isinstance(event, JobChanged) and seen.append(event.job))
    job = await studio.jobs.wait((await title(studio, "Layered hills")).id)
    assert list(dict.fromkeys(j.state for j in seen)) == [
        "queued",
        "submitting",
        "running",
        "collecting",
        "succeeded",
    ]
    assert [j.revision for j in seen] == sorted(j.revision for j in seen)
    assert [(a.filename, a.job_id, a.temporary) for a in job.assets] == [("layered-hills.png", job.id, False)]


async def test_canceling_ends_one_job_and_the_next_runs(studio):
    video = await long_video(studio)
    card = await title(studio)
    assert (await reaches(studio, video, is_rendering)).progress.text.endswith("of 108,000")
    await studio.jobs.cancel(video.id)
    assert (await studio.jobs.wait(video.id)).state is State.CANCELED
    assert (await studio.jobs.wait(card.id)).state is State.SUCCEEDED


@pytest.mark.slow
async def test_a_job_that_kills_the_worker_twice_fails_alone(studio):
    video = await long_video(studio)
    card = await title(studio)
    for crashes in (0, 1):
        await reaches(
            studio, video, lambda job, crashes=crashes: job.worker_crashes == crashes and is_rendering(job)
        )
        os.kill(*workers_of(os.getpid()), signal.SIGKILL)
    video = await studio.jobs.wait(video.id)
    assert (video.state, video.error_code) == (State.FAILED, "worker_crashed")
    assert (await studio.jobs.wait(card.id)).state is State.SUCCEEDED


@pytest.mark.slow
async def test_the_worker_stays_warm_and_leaves_when_idle(folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_WORKER_IDLE_SECONDS", "1.5")
    async with open_studio(folder) as studio:
        jobs = [await title(studio), await title(studio)]
        seen = set()
        studio.events.subscribe(lambda _: seen.update(workers_of(os.getpid())))
        await studio.jobs.wait(jobs[1].id)
        assert len(seen) == 1
        await until(lambda: not workers_of(os.getpid()))
        assert (await studio.jobs.wait((await title(studio)).id)).state is State.SUCCEEDED


async def test_a_one_shot_studio_runs_only_its_own_job(folder):
    async with open_studio(folder) as studio:
        earlier = await long_video(studio)
        await reaches(studio, earlier, is_rendering)
    async with open_studio(folder) as studio:
        assert (await studio.jobs.wait((await title(studio)).id)).state is State.SUCCEEDED
        assert (await studio.jobs.get(earlier.id)).state is State.QUEUED
        await studio.jobs.carry_on()
        await reaches(studio, earlier, is_rendering)


async def test_a_failure_keeps_its_reason_and_can_be_retried(studio):
    job = await make(studio, TITLE, text="  ")
    assert (job.state, job.error_message) == (State.FAILED, "The title is blank.")
    assert (await studio.jobs.retry(job.id)).state is State.QUEUED


async def test_a_success_cannot_be_retried_or_canceled(studio):
    job = await studio.jobs.wait((await title(studio)).id)
    with pytest.raises(StudioError, match="nothing to retry"):
        await studio.jobs.retry(job.id)
    assert (await studio.jobs.cancel(job.id)).state is State.SUCCEEDED


@pytest.mark.parametrize(
    ("value", "message"),
    [("ast_0000000000000000", "no asset"), (__file__, "from the library"), ("file:///a.png", "public https")],
)
async def test_a_file_field_takes_no_path_unless_the_caller_allows_it(studio, value, message):
    with pytest.raises(InvalidInput, match=f"image_url: .*{message}"):
        await studio.jobs.quote(PAN_ZOOM, {"image_url": value})


async def test_a_link_for_a_local_model_becomes_an_asset(service, connected):
    service.fail("download", lambda handler: handler.send(200, samples.picture()))
    job = await make(
        connected, TITLE, text="Hi", image_url=f"{service.origin}/my%20photo?x=1", resolution="480p"
    )
    assert job.state is State.SUCCEEDED
    assert (await connected.assets.get(job.input["image_url"])).filename == "my photo.png"
    assert "authorization" not in service.requests[0].headers


async def test_a_required_file_cannot_be_blank(studio):
    with pytest.raises(StudioError, match="image_url: Cannot be empty"):
        await studio.jobs.quote("local/video/pan-zoom", {"image_url": ""})
