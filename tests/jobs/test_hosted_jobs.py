import sqlite3
import threading
import time
from contextlib import closing

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, State
from mediastudio.studio.studio import open_studio
from tests.support import faults, standin
from tests.support.driving import make, reaches, submit, title, until
from tests.support.faults import drop, error_code, error_text, http_error
from tests.support.standin_models import PICTURES, UNPRICED

GENERATE = "media__generate"
POLL = "media__get_result"

pytestmark = pytest.mark.fast


def pictures(studio, **more):
    return make(studio, PICTURES, prompt="Hills", **more)


async def running(studio, service):
    service.tools.job_seconds = 600
    job = await submit(studio, PICTURES, prompt="Hills")
    return await reaches(studio, job, lambda job: job.state is State.RUNNING)


async def test_results_arrive_whole_and_are_paid_for_once(connected, service):
    job = await pictures(connected, num_images=3, enable_safety_checker=False)
    [charge] = service.tools.ledger
    assert charge.input == {"prompt": "Hills", "num_images": 3}
    assert (job.state, job.charged, job.estimate) == (State.SUCCEEDED, Charged.YES, 12)
    stored = [(await connected.assets.path(asset)).read_bytes() for asset in job.assets]
    assert stored == [content for _, content in charge.files]
    assert {asset.info.mime_type for asset in job.assets} == {"image/png"}  # Sent as image/gif.


async def test_the_state_is_on_disk_before_each_call(connected, service, folder):
    states = []

    def look_then(answer):
        def fault(handler):
            with closing(sqlite3.connect(folder.database)) as database:
                states.append(database.execute("SELECT state, handle FROM jobs").fetchone())
            answer(handler)

        return fault

    service.fail(GENERATE, look_then(lambda handler: handler.answer()))
    service.fail(POLL, look_then(lambda handler: handler.answer()))
    service.fail("download", look_then(lambda handler: handler.send(200, handler.artifact())))
    await pictures(connected)
    assert states == [("submitting", None), ("running", "job_remote1"), ("collecting", "job_remote1")]


async def test_the_key_goes_only_to_the_service_and_is_never_stored(connected, service, folder):
    service.fail("download", drop)
    await pictures(connected)
    for request in service.requests:
        assert request.headers["user-agent"].startswith("MediaStudio/")
        assert (standin.KEY in str(request.headers)) == (request.name != "download")
    stored = b"".join(path.read_bytes() for path in folder.root.rglob("*") if path.is_file())
    assert standin.KEY.encode() not in stored and b"secret-signature" not in stored


@pytest.mark.slow
async def test_a_throttled_call_waits_as_asked_and_is_sent_again(connected, service):
    service.fail(GENERATE, http_error(429, "rate_limit_exceeded", Retry_After=1))
    await connected.models.get(PICTURES)
    began = time.monotonic()
    assert (await pictures(connected)).state is State.SUCCEEDED
    assert time.monotonic() - began >= 1 and len(service.tools.ledger) == 1


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (error_code("payment_required"), "payment_required"),
        (http_error(401, "invalid_api_key"), "invalid_api_key"),
        (http_error(403, "org_suspended"), "org_suspended"),
        (lambda handler: handler.reply(error={"code": -32602, "message": "No such tool"}), "tool_not_found"),
    ],
)
async def test_a_hold_keeps_the_job_and_local_work_goes_on(connected, service, fault, code):
    service.fail(GENERATE, fault)
    job = await pictures(connected)
    assert (job.state, job.charged, (await connected.jobs.obstacle(job)).code) == (
        State.QUEUED,
        Charged.NO,
        code,
    )
    assert (await connected.jobs.wait((await title(connected)).id)).state is State.SUCCEEDED
    assert len(service.calls(GENERATE)) == 1
    await connected.jobs.try_again_now()
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


@pytest.mark.parametrize(
    ("fault", "text"),
    [
        (
            error_text("Input validation error: no"),
            "CoreSpeed refused the call. Input validation error: no. Run `mediastudio doctor`.",
        ),
        (error_code("brand_new_code"), "Service text for brand_new_code."),
        (http_error(400), "CoreSpeed answered with http_400."),
    ],
)
async def test_a_refusal_is_final_and_shows_its_text(connected, service, fault, text):
    service.fail(GENERATE, fault)
    job = await pictures(connected)
    assert (job.state, job.charged, job.error_message) == (State.FAILED, Charged.NO, text)


async def test_offline_a_job_waits_and_runs_when_the_service_is_back(connected, service):
    await connected.models.get(PICTURES)
    service.__exit__()
    job = await pictures(connected)
    assert (job.state, (await connected.jobs.obstacle(job)).code) == (State.QUEUED, "offline")
    with standin.StandIn(port=service.server_port) as back:
        await reaches(connected, job, lambda job: job.state is State.SUCCEEDED)
        assert len(back.tools.ledger) == 1


async def test_failed_polls_and_downloads_are_repeated(connected, service):
    service.fail(POLL, drop, http_error(502), http_error(429))
    whole = lambda handler: handler.send(200, handler.artifact())  # noqa: E731
    service.fail("download", whole, faults.half_download, http_error(404))
    job = await pictures(connected, num_images=2)
    assert [asset.size for asset in job.assets] == [len(file) for _, file in service.tools.ledger[0].files]
    assert len(service.calls(GENERATE)) == 1 and len(service.calls("download")) == 4


@pytest.mark.parametrize("ending", ["failed", "expired", "canceled"])
async def test_a_bad_ending_is_free_and_a_retry_runs_anew(connected, service, ending):
    service.tools.next_ending = ending
    job = await pictures(connected)
    assert (job.state, job.charged) == (ending, Charged.NO)
    await connected.jobs.retry(job.id)
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED
    assert len(service.tools.ledger) == 1


async def test_retrying_what_may_be_paid_for_asks_after_it_instead(connected, service):
    service.fail(POLL, error_code("brand_new_code"))
    job = await pictures(connected)
    assert (job.state, job.charged) == (State.FAILED, Charged.MAYBE)
    await connected.jobs.retry(job.id)
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED
    assert len(service.calls(GENERATE)) == 1


async def test_a_cancel_reaches_the_service_even_if_it_takes_two_tries(connected, service):
    service.fail("media__cancel", drop)
    job = await running(connected, service)
    await connected.jobs.cancel(job.id)
    assert (await connected.jobs.wait(job.id)).state is State.CANCELED
    service.tools.finish_all()
    assert service.tools.ledger == []


async def test_a_cancel_that_loses_the_race_still_collects(connected, service):
    service.fail("media__cancel", lambda handler: (service.tools.finish_all(), handler.answer()))
    job = await running(connected, service)
    await connected.jobs.cancel(job.id)
    job = await connected.jobs.wait(job.id)
    assert (job.state, len(job.assets)) == (State.SUCCEEDED, 1)


async def test_a_cancel_during_the_submit_follows_it(connected, service):
    service.tools.job_seconds = 600
    let_go = threading.Event()
    service.fail(GENERATE, lambda handler: (let_go.wait(30), handler.answer()))
    job = await submit(connected, PICTURES, prompt="Hills")
    await until(lambda: service.calls(GENERATE))
    await connected.jobs.cancel(job.id)
    let_go.set()
    assert (await connected.jobs.wait(job.id)).state is State.CANCELED
    assert service.tools.jobs["job_remote1"].status == "canceled"


async def test_closing_during_a_submit_waits_for_its_id(service, folder):
    service.fail(GENERATE, lambda handler: (time.sleep(0.5), handler.answer()))
    async with open_studio(folder) as studio:
        job = await submit(studio, PICTURES, prompt="Hills")
        await until(lambda: service.calls(GENERATE))
    async with open_studio(folder) as studio:
        assert (await studio.jobs.get(job.id)).handle == "job_remote1"


async def test_no_more_than_the_set_number_run_at_once(connected, service):
    service.tools.job_seconds = 600
    jobs = [await submit(connected, PICTURES, prompt=str(n)) for n in range(7)]
    await until(lambda: len(service.calls(POLL)) >= 4)
    assert [job.state for job in await connected.jobs.listing()] == ["running"] * 4 + ["queued"] * 3
    service.tools.finish_all()
    assert {(await connected.jobs.wait(job.id)).state for job in jobs} == {State.SUCCEEDED}
    assert [call.arguments["input"]["prompt"] for call in service.calls(GENERATE)] == list("0123456")


async def test_another_key_makes_a_job_wait_and_not_fail(service, folder, monkeypatch):
    async with open_studio(folder) as studio:
        job = await running(studio, service)
    service.tools.finish_all()
    monkeypatch.setenv("CORESPEED_API_KEY", standin.OTHER_KEY)
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        job = await studio.jobs.wait(job.id)
        assert (job.state, (await studio.jobs.obstacle(job)).code) == (State.RUNNING, "other_account")
        # The right key arrives while a poll with the wrong one is still out.
        asked = threading.Event()
        let_go = threading.Event()
        service.fail(POLL, lambda handler: (asked.set(), let_go.wait(30), handler.answer()))
        await until(asked.is_set)
        await studio.account.connect(standin.KEY)
        let_go.set()
        await reaches(studio, job, lambda job: job.state is State.SUCCEEDED)


@pytest.mark.parametrize(
    "dress",
    [
        lambda result: {"content": result["content"]},
        lambda result: {"structuredContent": result["structuredContent"]},
        lambda result: result | {"content": [{"type": "hologram"}, *result["content"]], "new": 1},
    ],
    ids=["text only", "structured only", "unknown block"],
)
async def test_replies_are_read_in_any_form(connected, service, dress):
    service.dress = dress
    service.fail(GENERATE, faults.event_stream)
    assert (await pictures(connected)).state is State.SUCCEEDED


async def test_null_and_huge_values_reach_the_service_unchanged(connected, service):
    for seed in (None, 10**40 + 1):
        await pictures(connected, seed=seed)
    assert [charge.input["seed"] for charge in service.tools.ledger] == [None, 10**40 + 1]


async def test_a_model_with_no_rate_is_not_queued(connected):
    with pytest.raises(StudioError, match="no rate"):
        await submit(connected, UNPRICED, prompt="Hills")


async def test_with_no_key_nothing_is_sent(service, folder, monkeypatch):
    monkeypatch.delenv("CORESPEED_API_KEY")
    async with open_studio(folder) as studio:
        await studio.models.refresh()
        assert await studio.models.ask_service("acme") == []
        with pytest.raises(StudioError, match="need a CoreSpeed account"):
            await pictures(studio)
    assert service.requests == []
