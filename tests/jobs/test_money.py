import copy
import csv
import datetime
from decimal import Decimal

import pytest

from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import Charged, State
from mediastudio.jobs.spend import Spend, totals
from mediastudio.settings import load_settings
from mediastudio.studio.jobs.quotes import Variations
from tests.support import samples
from tests.support.driving import TITLE, make, submit, title
from tests.support.faults import drop
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES, SPEECH

pytestmark = pytest.mark.fast


def set_rate(service, rate):
    service.tools.models[PICTURES]["price"] = {"state": "priced", "credits_per_unit": rate, "unit": "image"}


async def test_a_risen_rate_asks_again_and_a_fallen_one_does_not(connected, service):
    await connected.models.get(PICTURES)
    set_rate(service, 6)
    job = await make(connected, PICTURES, prompt="Hills", num_images=2)
    assert (job.state, job.estimate, service.calls("media__generate")) == (State.AWAITING_APPROVAL, 12, [])
    assert "It was 4 credits per image, and is now 6 credits per image" in job.error_message
    set_rate(service, 7)
    await connected.jobs.retry(job.id)
    assert (await connected.jobs.wait(job.id)).state is State.AWAITING_APPROVAL  # The yes was to 6.
    set_rate(service, 5)
    await connected.jobs.retry(job.id)
    job = await connected.jobs.wait(job.id)
    assert (job.state, job.estimate) == (State.SUCCEEDED, 10)


async def test_a_model_that_loses_its_rate_waits_aside_then_fails_free(connected, service):
    await connected.models.get(PICTURES)
    service.tools.models[PICTURES]["price"] = {"state": "unavailable"}
    waiting = await submit(connected, PICTURES, prompt="Hills")
    other = await make(connected, SPEECH, text="Hello")
    waiting = await connected.jobs.wait(waiting.id)
    assert (waiting.error_code, waiting.charged) == ("pricing_unavailable", Charged.NO)
    assert other.started_at < waiting.finished_at


async def test_the_budget_counts_queued_and_doubtful_jobs_and_spares_local_ones(connected, service):
    await connected.money.set_limits(Decimal(500), Decimal(10))
    service.fail("media__generate", drop)
    assert (await make(connected, PICTURES, prompt="In doubt")).state is State.UNKNOWN
    await connected.jobs.set_paused(True)
    await submit(connected, PICTURES, prompt="Queued")
    with pytest.raises(StudioError, match="needs about 4 credits, and today's budget has 2 credits left"):
        await submit(connected, PICTURES, prompt="Too much")
    assert (await title(connected)).state is State.QUEUED


async def test_a_lowered_budget_stops_queued_jobs_until_it_is_raised(connected, service):
    await connected.jobs.set_paused(True)
    jobs = [await submit(connected, PICTURES, prompt=str(n)) for n in range(4)]
    await connected.money.set_limits(Decimal(500), Decimal(9))
    await connected.jobs.set_paused(False)
    assert [(await connected.jobs.wait(job.id)).error_code for job in jobs] == [None] * 2 + [
        "daily_budget_exceeded"
    ] * 2
    await connected.jobs.retry(jobs[2].id)
    assert (await connected.jobs.wait(jobs[2].id)).state is State.AWAITING_APPROVAL  # No click overrides it.
    await connected.money.set_limits(Decimal(500), None)
    assert {(await connected.jobs.wait(job.id)).state for job in jobs} == {State.SUCCEEDED}


async def test_limits_are_saved_beside_the_persons_comments(connected, folder, monkeypatch):
    folder.config.write_text("# Mine\nCONFIRM_ABOVE_CREDITS = 9\n")
    await connected.money.set_limits(Decimal("3.5"), Decimal(100))
    settings = load_settings(folder.config)
    assert (settings.confirm_above_credits, settings.daily_budget_credits) == (Decimal("3.5"), 100)
    assert folder.config.read_text().startswith("# Mine\n")
    assert (await connected.jobs.quote(PICTURES, {"prompt": "Hills"})).needs_confirmation
    monkeypatch.setenv("MEDIASTUDIO_DAILY_BUDGET_CREDITS", "50")
    with pytest.raises(StudioError, match="set in the environment"):
        await connected.money.set_limits(Decimal(1), None)


async def test_spend_is_summed_and_exported_with_text_as_text(connected, service, tmp_path):
    quote = await connected.jobs.quote(PICTURES, {"prompt": "Hills", "num_images": 2})
    for requester in ("person", '=HYPERLINK("x"), é', "007"):
        await connected.jobs.wait((await connected.jobs.submit(quote, requester=requester)).id)
    await make(connected, BY_COMPUTE, prompt="No estimate")
    service.tools.next_ending = "failed"
    await make(connected, PICTURES, prompt="Free")
    await connected.jobs.wait((await title(connected)).id)

    rows = await connected.money.rows(7)
    assert totals(rows, "model") == {PICTURES: Spend(24, 3), BY_COMPUTE: Spend(0, 1, 1)}
    assert totals(rows, "day") == {datetime.date.today().isoformat(): Spend(24, 4, 1)}
    with (await connected.money.export(7, tmp_path / "spend.csv")).open(
        encoding="utf-8-sig", newline=""
    ) as file:
        table = [(row["requester"], row["estimated_dollars"]) for row in csv.DictReader(file)]
    assert table[1:] == [("'007", "0.008"), ('\'=HYPERLINK("x"), é', "0.008"), ("person", "0.008")]

    record = await connected.jobs.record_of(PICTURES)
    assert (record.runs, record.failures, record.usual_credits, len(record.latest)) == (4, 1, 8, 3)


@pytest.mark.slow
async def test_variations_have_one_total_and_one_group(connected, service):
    group = await connected.jobs.quote_group(PICTURES, {"prompt": "Hills", "seed": 1}, Variations(seeds=130))
    assert (
        group.cost_sentence == "130 jobs, for about 520 credits ($0.52) in all." and group.needs_confirmation
    )
    assert len({quote.values["seed"] for quote in group.quotes}) == 130

    vary = Variations(prompts=["a", "b"], other_models=[TITLE, BY_COMPUTE])
    group = await connected.jobs.quote_group(PICTURES, {"num_images": 2}, vary)
    assert (
        "The cost of 2 of them is known only afterwards. The others come to about 16 credits"
        in group.cost_sentence
    )
    assert [quote.values for quote in group.quotes[::2]] == [
        {"num_images": 2, "prompt": "a"},
        {"text": "a"},
        {"prompt": "a"},
    ]
    assert service.calls("media__generate") == []
    jobs = await connected.jobs.submit_group(group.quotes)
    assert len({job.group_id for job in jobs}) == 1
    assert {(await connected.jobs.wait(job.id)).state for job in jobs} == {State.SUCCEEDED}


async def test_variations_bring_a_file_in_once(connected, service, tmp_path):
    samples.saved(tmp_path / "a.png", samples.picture())
    vary = Variations(prompts=["a", "b"])
    group = await connected.jobs.quote_group(ANIMATE, {"image_url": "a.png"}, vary, paths_from=tmp_path)
    for job in await connected.jobs.submit_group(group.quotes):
        await connected.jobs.wait(job.id)
    assert len(service.calls("upload")) == 1 and len(service.tools.ledger) == 2


@pytest.mark.parametrize(
    ("model", "vary", "message"),
    [
        (PICTURES, Variations(seeds=501), "at most 500"),
        (SPEECH, Variations(seeds=2), "has no seed"),
        (
            TITLE,
            Variations(prompts=["fine", "x" * 3000]),
            "Title card, prompt 2: text: Can have at most 2000",
        ),
    ],
)
async def test_a_bad_set_of_variations_queues_nothing(connected, model, vary, message):
    with pytest.raises(StudioError, match=message) as raised:
        await connected.jobs.quote_group(model, {}, vary)
    assert not isinstance(raised.value, InvalidInput) and await connected.jobs.listing() == []


async def test_a_declined_price_is_asked_about_again_on_retry(connected, service):
    await connected.models.get(PICTURES)
    set_rate(service, 40)
    job = await make(connected, PICTURES, prompt="Hills")
    await connected.jobs.cancel(job.id)
    await connected.jobs.retry(job.id)
    job = await connected.jobs.wait(job.id)
    assert job.error_message == "It is now 40 credits per image. It will cost about 40 credits ($0.04)."
    assert service.calls("media__generate") == []


async def test_a_higher_total_at_the_same_rate_asks_again(connected, service):
    await connected.models.get(ANIMATE)
    model = service.tools.models[ANIMATE] = copy.deepcopy(service.tools.models[ANIMATE])
    model["input_schema"]["properties"]["duration"]["default"] = "10"
    job = await make(connected, ANIMATE, prompt="Go")
    assert (job.error_code, job.estimate) == ("price_changed", 700)


async def test_retrying_a_costly_job_or_a_set_asks_first(connected, service):
    await connected.jobs.set_paused(True)
    cheap, other = [(await submit(connected, PICTURES, prompt=prompt)).id for prompt in "ab"]
    costly = (await submit(connected, ANIMATE, prompt="Go", duration="10")).id
    await connected.jobs.cancel_all([cheap, other, costly])
    assert [await connected.jobs.retry_question(ids) for ids in ([cheap], [cheap, other], [costly])] == [
        None,
        "2 jobs, for about 8 credits ($0.008) in all.",
        "It will cost about 700 credits ($0.70).",
    ]


async def test_a_call_in_doubt_still_counts_after_its_job_is_sent_again(connected, service):
    await connected.money.set_limits(Decimal(500), Decimal(10))
    service.fail("media__generate", drop)
    job = await make(connected, PICTURES, prompt="Hills")
    await connected.jobs.wait((await connected.jobs.retry(job.id)).id)
    assert await connected.money.today() == Spend(4, 1, unsettled_jobs=1)
    with pytest.raises(StudioError, match="has 2 credits left"):
        await submit(connected, PICTURES, prompt="More")
