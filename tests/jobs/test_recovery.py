import asyncio

import pytest

from mediastudio.backends.hosted import backend
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Origin, State
from mediastudio.studio.studio import open_studio
from tests.support import standin
from tests.support.driving import make, reaches, submit, until
from tests.support.faults import drop, error_code, hold, http_error, run_then
from tests.support.standin_models import ANIMATE, PICTURES

GENERATE = "media__generate"
LIST = "media__list_jobs"
WAIT = "manage__approval_wait"


def pictures(studio, prompt="Hills"):
    return make(studio, PICTURES, prompt=prompt)


def with_colleague(service, fault, model=PICTURES):
    return lambda handler: (service.colleague(model), fault(handler))


@pytest.mark.parametrize(
    "loss",
    [
        drop,
        http_error(502),
        http_error(503, "platform_db_unavailable"),
        error_code("upstream_unreachable"),
        error_code("timeout"),
        http_error(303, Location="/elsewhere"),
        lambda handler: handler.send(200, b"{half"),
        lambda handler: handler.reply(result={"content": []}),
        lambda handler: handler.reply(error={"code": -32603, "message": "Internal"}),
    ],
)
async def test_a_job_whose_reply_was_lost_is_found_and_collected(connected, service, loss):
    service.colleague(PICTURES)  # Before the submit, so not a candidate.
    service.fail(GENERATE, with_colleague(service, run_then(loss), ANIMATE))  # Nor is another model's.
    job = await pictures(connected)
    assert (job.state, job.origin) == (State.SUCCEEDED, Origin.RECOVERED)
    assert service.tools.jobs[job.handle].input == {"prompt": "Hills"} and len(service.calls(GENERATE)) == 1


async def test_with_no_match_it_stays_unknown_and_never_advises_generating_again(service, folder):
    service.fail(GENERATE, drop)
    async with open_studio(folder) as studio:
        job = await pictures(studio)
    assert (job.state, job.charged) == (State.UNKNOWN, Charged.MAYBE) and "again" not in job.error_message
    service.colleague(PICTURES)
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        assert (await pictures(studio, "Next")).origin is Origin.SUBMITTED
        assert (await studio.jobs.get(job.id)).state is State.UNKNOWN  # A later job is not adopted unasked.
    assert len(service.calls(GENERATE)) == 2


async def test_with_several_matches_the_person_chooses(connected, service):
    service.fail(GENERATE, with_colleague(service, run_then(drop)))
    job = await pictures(connected)
    assert job.state is State.UNKNOWN and job.error_message.endswith("could be it: 2.")
    later = await pictures(connected, "Later")
    await connected.organization.collect("job_remote2")  # Looking at it first does not rule it out.
    assert [listed.handle for listed in await connected.organization.candidates(job.id)] == [
        "job_remote2",
        "job_remote1",
    ]
    with pytest.raises(StudioError, match="already this studio's job"):
        await connected.organization.adopt(job.id, later.handle)
    await connected.organization.adopt(job.id, "job_remote2")
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


async def test_not_mine_undoes_a_wrong_adoption_and_keeps_the_files(connected, service):
    service.fail(GENERATE, with_colleague(service, drop))
    wrong = await pictures(connected)
    assert wrong.origin is Origin.RECOVERED
    job = await connected.organization.not_mine(wrong.id)
    assert (job.state, job.assets, await connected.organization.candidates(job.id)) == (State.UNKNOWN, (), [])
    assert (await connected.money.today()).credits == 0
    await connected.jobs.retry(job.id)
    job = await connected.jobs.wait(job.id)
    assert job.origin is Origin.SUBMITTED and job.assets[0].sha256 != wrong.assets[0].sha256
    assert (await connected.assets.get(wrong.assets[0].id)).job_id is None


async def test_a_recovered_job_is_not_canceled_without_asking(connected, service):
    service.tools.job_seconds = 600
    service.fail(GENERATE, with_colleague(service, drop))
    job = await reaches(connected, await submit(connected, PICTURES, prompt="Hills"), lambda job: job.handle)
    await connected.jobs.cancel_all([job.id])
    with pytest.raises(StudioError, match="colleague"):
        await connected.jobs.cancel(job.id)
    await connected.organization.not_mine(job.id)
    service.tools.finish_all()
    assert (await pictures(connected, "Next")).state is State.SUCCEEDED
    assert service.calls("media__cancel") == [] and (await connected.jobs.get(job.id)).assets == ()


async def test_after_a_database_fault_it_looks_first_and_then_resends(connected, service):
    service.fail(GENERATE, http_error(503, "platform_db_unavailable"))
    job = await pictures(connected)
    assert (job.state, job.origin, len(service.tools.ledger)) == (State.SUCCEEDED, Origin.SUBMITTED, 1)
    names = [request.name for request in service.requests]
    assert names[names.index(GENERATE) + 1] == LIST


@pytest.mark.slow
async def test_nothing_else_is_sent_until_the_list_can_be_read(connected, service):
    service.fail(GENERATE, lambda handler: (service.fail(LIST, *[drop] * 5), run_then(drop)(handler)))
    first, second = [await submit(connected, PICTURES, prompt=prompt) for prompt in ("one", "two")]
    await reaches(connected, second, lambda job: job.is_finished)
    assert (await connected.jobs.get(first.id)).handle == "job_remote1"


async def test_a_list_that_no_longer_reaches_back_is_not_trusted(connected, service):
    service.colleague(ANIMATE)

    def bury(handler):
        handler.run_tool()
        for model in [ANIMATE] * 120 + [PICTURES]:
            service.colleague(model)
        drop(handler)

    service.tools.job_seconds = 600
    service.fail(GENERATE, bury)
    assert (await pictures(connected)).state is State.UNKNOWN


async def test_without_a_list_of_jobs_a_lost_reply_is_unknown(connected, service):
    service.fail(LIST, *[error_code("brand_new_code")] * 2)
    service.fail(GENERATE, run_then(drop))
    job = await pictures(connected)
    assert job.state is State.UNKNOWN and "app.corespeed.io/media" in job.error_message


@pytest.mark.parametrize(
    "receipt",
    [
        lambda found: {"content": [], "structuredContent": found},
        lambda found: {
            "isError": True,
            "content": [],
            "structuredContent": {"error": {"code": "x", "details": found}},
        },
        lambda found: {"content": [{"type": "text", "text": str(found).replace("'", '"')}]},
    ],
    ids=["structured", "inside an error", "text"],
)
async def test_a_held_call_waits_across_a_restart_and_is_never_sent_again(
    service, folder, monkeypatch, receipt
):
    monkeypatch.setenv("MEDIASTUDIO_HOSTED_PARALLEL_JOBS", "1")
    service.fail(GENERATE, hold(receipt=receipt))
    service.fail(WAIT, drop)
    async with open_studio(folder) as studio:
        held = await submit(studio, PICTURES, prompt="Held")
        assert (await pictures(studio, "Other")).state is State.SUCCEEDED  # It has freed its slot.
        assert (await studio.jobs.get(held.id)).state is State.HELD
    service.approvals["apr_1"].decide("approved")
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        assert (await studio.jobs.wait(held.id)).state is State.SUCCEEDED
    assert len(service.calls(GENERATE)) == len(service.tools.ledger) == 2


@pytest.mark.parametrize("verdict", ["denied", "expired"])
async def test_a_held_call_that_is_not_approved_ends_free(connected, service, verdict):
    service.fail(GENERATE, hold(verdict))
    job = await pictures(connected)
    assert (job.state, job.charged, job.error_code) == (State.FAILED, Charged.NO, "approval_denied")
    assert verdict in job.error_message and len(service.calls(GENERATE)) == 1


async def test_a_held_call_whose_result_was_lost_is_recovered(connected, service):
    service.fail(GENERATE, hold("approved"))
    service.fail(WAIT, run_then(drop), error_code("approval_not_found"))
    job = await pictures(connected)
    assert (job.state, job.origin, len(service.calls(GENERATE))) == (State.SUCCEEDED, Origin.RECOVERED, 1)


async def test_canceling_a_held_job_stops_it_once_it_is_approved(connected, service):
    service.tools.job_seconds = 600
    service.fail(GENERATE, hold())
    service.fail("media__cancel", hold("approved"))
    job = await submit(connected, PICTURES, prompt="Held")
    await connected.jobs.cancel((await reaches(connected, job, lambda job: job.state is State.HELD)).id)
    service.approvals["apr_1"].decide("approved")
    assert (await reaches(connected, job, lambda job: job.is_finished)).state is State.CANCELED


async def test_retry_after_silences_every_call(connected, service):
    service.tools.job_seconds = 0.3
    await pictures(connected)
    service.fail("media__get_result", http_error(429, Retry_After=600))
    await submit(connected, PICTURES, prompt="one")
    await until(lambda: not service.faults["media__get_result"])
    await asyncio.sleep(0.3)
    before = len(service.requests)
    job = await submit(connected, PICTURES, prompt="two")
    await connected.jobs.try_again_now()
    with pytest.raises(StudioError, match="too many requests"):
        await connected.models.refresh()
    await asyncio.sleep(0.3)
    assert len(service.requests) == before and (await connected.jobs.get(job.id)).state is State.QUEUED


async def test_a_colleagues_job_is_listed_and_collected_once_for_free(connected, service):
    ours = await pictures(connected)
    theirs = service.colleague(PICTURES)
    listing = await connected.organization.jobs()
    assert [(listed.handle, job and job.id) for listed, job in listing] == [
        (theirs, None),
        (ours.handle, ours.id),
    ]
    first, second = [await connected.organization.collect(theirs) for _ in range(2)]
    job = await connected.jobs.wait(first.id)
    assert first.id == second.id and (job.origin, len(job.assets)) == (Origin.COLLECTED, 1)
    assert (await connected.money.today()).jobs == 1
    with pytest.raises(StudioError, match="no such job"):
        await connected.organization.collect("job_invented")


async def test_another_account_does_not_search_for_a_lost_job(service, folder, monkeypatch):
    service.fail(GENERATE, lambda handler: (service.fail(LIST, *[drop] * 500), run_then(drop)(handler)))
    async with open_studio(folder) as studio:
        job = await submit(studio, PICTURES, prompt="Hills")
        await reaches(studio, job, lambda job: job.state is State.UNKNOWN)
    service.faults.clear()
    monkeypatch.setenv("CORESPEED_API_KEY", standin.OTHER_KEY)
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        assert not (await studio.jobs.wait(job.id)).searched
        await studio.account.connect(standin.KEY)
        assert (await studio.jobs.wait(job.id)).state is State.SUCCEEDED


@pytest.mark.parametrize("change", [{"model": "Acme/Pictures@2"}, {"job_id": None}], ids=["model", "id"])
async def test_a_database_fault_is_not_resent_on_a_list_that_is_unclear(connected, service, change):
    def garble(result):
        for row in result.get("structuredContent", {}).get("jobs", ()):
            row |= change
        return result

    service.dress = garble
    service.fail(GENERATE, run_then(http_error(503, "platform_db_unavailable")))
    assert (await pictures(connected)).state is State.UNKNOWN and len(service.calls(GENERATE)) == 1


async def test_a_job_too_old_for_the_list_can_be_named(connected, service):
    service.fail(GENERATE, with_colleague(service, run_then(drop)))
    job = await pictures(connected)
    service.tools.job_seconds = 600
    for _ in range(120):
        service.colleague(ANIMATE)
    assert await connected.organization.candidates(job.id) == []
    with pytest.raises(StudioError, match="no such job"):
        await connected.organization.adopt(job.id, "job_invented")
    await connected.organization.adopt(job.id, "job_remote2")
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


async def test_an_unfamiliar_refusal_claims_no_charge_only_if_no_job_appeared(connected, service):
    service.fail(GENERATE, run_then(error_code("internal_error")))
    job = await pictures(connected)
    assert (job.state, job.charged) == (
        State.UNKNOWN,
        Charged.MAYBE,
    ) and "text for internal_error" in job.error_message
    job = await connected.jobs.cancel(job.id)
    assert (job.error_code, job.charged) == ("dismissed", Charged.MAYBE)


async def test_another_accounts_jobs_take_no_slot_and_can_be_dismissed(connected, service, monkeypatch):
    monkeypatch.setattr(backend, "POLL_SECONDS", 0)
    service.tools.job_seconds = 600
    theirs = [await submit(connected, PICTURES, prompt=str(n)) for n in range(4)]
    await reaches(connected, theirs[3], lambda job: job.handle)
    await connected.account.connect(standin.OTHER_KEY)
    service.tools.job_seconds = 0
    assert (await pictures(connected)).state is State.SUCCEEDED
    await connected.jobs.try_again_now()
    await reaches(connected, theirs[0], lambda job: job.progress and "another key" in job.progress.text)
    job = await connected.jobs.cancel(theirs[0].id)
    assert (job.error_code, job.retry_resends) == ("dismissed", False)


async def test_a_held_call_whose_wait_keeps_failing_is_searched_for(connected, service):
    service.fail(GENERATE, hold("approved"))
    service.weather = lambda name: run_then(error_code("timeout")) if name == WAIT else None
    job = await reaches(
        connected, await submit(connected, PICTURES, prompt="Hills"), lambda job: job.is_finished
    )
    assert (job.state, job.origin, len(service.tools.ledger)) == (State.SUCCEEDED, Origin.RECOVERED, 1)


async def test_a_held_call_that_meets_a_billing_hold_is_kept_for_a_click(connected, service):
    service.fail(GENERATE, hold())
    service.fail(WAIT, error_code("payment_required"))
    job = await pictures(connected)
    assert (job.state, job.charged, job.error_code) == (
        State.AWAITING_APPROVAL,
        Charged.NO,
        "payment_required",
    )
    assert (await connected.jobs.wait((await connected.jobs.retry(job.id)).id)).state is State.SUCCEEDED


async def test_a_known_charge_is_never_erased(connected, service):
    expire = error_code("generation_expired")
    service.fail("download", lambda handler: (service.fail("media__get_result", expire), drop(handler)))
    job = await pictures(connected)
    assert (job.state, job.charged, job.retry_resends) == (State.GONE, Charged.YES, False)


async def test_an_error_from_the_edge_does_not_end_a_paid_job(connected, service):
    service.fail("media__get_result", http_error(403), http_error(400))
    assert (await pictures(connected)).state is State.SUCCEEDED
