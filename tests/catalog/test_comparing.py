"""Ordering, limiting and filtering models, in the studio and through each front end without a window."""

import dataclasses
from decimal import Decimal

import pytest

from mediastudio.backends.hosted.replies import read_model
from mediastudio.backends.models import Model
from mediastudio.catalog.carry import carry
from mediastudio.catalog.comparison import ModelComparison, ModelCriteria, facts_of
from mediastudio.catalog.form import Form
from mediastudio.catalog.job_prices import SampleJobs
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.search import ModelIndex
from mediastudio.catalog.shortlists import animators, file_uses
from mediastudio.studio.catalog import models as model_operations
from mediastudio.studio.requests.models import find_models
from tests.support.driving import PAN_ZOOM, TITLE, make
from tests.support.faults import http_error
from tests.support.priced_models import AVATAR, CINEMA, FORGE, LITE, TURBO, offer_video_models
from tests.support.shared import needs_schemas
from tests.support.standin_models import ANIMATE, PICTURES, real_models


@pytest.fixture
async def stocked(connected, service):
    offer_video_models(service)
    await connected.models.refresh()
    return connected


def hosted_ids(models):
    return [model.id for model in models if not model.is_local]


async def selected(studio, on_check=None, **criteria):
    return (await find_models(studio, "", "video", "", ModelCriteria(**criteria), on_check)).selection


async def test_models_sort_by_the_price_of_the_job_and_unknown_prices_come_last(stocked, service):
    cheapest = await selected(stocked, order="cheapest")
    assert cheapest.models[0].is_local
    assert hosted_ids(cheapest.models) == [AVATAR, LITE, TURBO, ANIMATE, CINEMA, FORGE]
    assert hosted_ids((await selected(stocked, order="dearest")).models)[::5] == [CINEMA, FORGE]
    assert service.calls("media__get_model") == []


async def test_a_schema_and_a_new_rate_each_change_the_price(stocked, service):
    async def price():
        return (await stocked.models.compare(SampleJobs())).facts[LITE].price.phrase

    assert await price() == "~$0.10 for a 5 s clip"
    await stocked.models.get(LITE)
    assert await price() == "$0.30 for 15 s, its nearest"
    service.tools.models[LITE]["price"]["credits_per_unit"] = 40
    await stocked.models.refresh()
    assert await price() == "$0.60 for 15 s, its nearest"
    service.tools.models[LITE]["input_schema"]["properties"]["duration"]["enum"] = [5, 15]
    await stocked.models.get(LITE, fresh=True)
    assert await price() == "$0.20 for a 5 s clip"


async def test_a_model_that_cannot_make_the_length_sorts_after_those_that_can(stocked):
    await stocked.models.get(ANIMATE)  # It makes 10 s at most.
    longer = await selected(stocked, order="cheapest", jobs=SampleJobs(clip=15))
    assert hosted_ids(longer.models)[-3:] == [CINEMA, ANIMATE, FORGE]


async def test_a_quick_comparison_says_that_it_is_not_complete(stocked):
    for model_id in (LITE, CINEMA):
        await stocked.models.get(model_id)
    first, second = [await stocked.models.compare(SampleJobs(), most_schemas=1) for _ in range(2)]
    assert (first.is_complete, second.is_complete) == (False, True)
    assert first.facts.keys() == second.facts.keys() and second.facts[LITE].price.credits == 300


async def test_a_limit_says_how_many_unknown_prices_it_hides(stocked):
    limited = await selected(stocked, max_credits=Decimal(200))
    assert set(hosted_ids(limited.models)) == {AVATAR, LITE, TURBO}
    assert limited.left_out() == "1 model has no known price, so the limit hides it."


async def test_an_unread_schema_is_unchecked_and_never_a_no(stocked, service):
    before = await selected(stocked, takes=("end-picture",))
    assert before.models == [] and len(before.unchecked) == 6
    assert before.left_out() == "6 models have not been checked for that input."
    counts = []
    after = await selected(stocked, counts.append, takes=("end-picture",))
    assert (hosted_ids(after.models), after.unchecked, counts) == ([TURBO], [], [6])
    with_sound = await selected(stocked, counts.append, takes=("start-picture", "sound"))
    assert [model.id for model in with_sound.models] == [PAN_ZOOM, AVATAR]
    assert len(service.calls("media__get_model")) == 6


async def test_checking_goes_in_batches_passes_a_withdrawn_model_and_stops_at_a_throttle(
    stocked, service, monkeypatch
):
    monkeypatch.setattr(model_operations, "SCHEMAS_A_BATCH", 2)
    monkeypatch.setattr(model_operations, "BATCH_SECONDS", 0)
    del service.tools.models[LITE]
    await stocked.models.check_inputs([LITE, TURBO, CINEMA])
    service.fail("media__get_model", http_error(429, "rate_limit_exceeded", Retry_After="60"))
    found = await find_models(stocked, "", "video", "", ModelCriteria(takes=("mask",)), lambda _count: None)
    assert found.trouble and set(hosted_ids(found.selection.unchecked)) == {LITE, ANIMATE, FORGE, AVATAR}
    assert len(service.calls("media__get_model")) == 4


async def test_the_last_result_is_the_newest_that_is_not_in_the_trash(stocked):
    first, second = [(await make(stocked, PICTURES, prompt=word)).assets[0] for word in ("One", "Two")]
    overview = await stocked.models.overview()
    assert (overview.last_results, overview.runs) == ({PICTURES: second.id}, {PICTURES: 2})
    await stocked.curation.delete([second.id])
    assert (await stocked.models.overview()).last_results == {PICTURES: first.id}
    recent = await find_models(stocked, kind="image", criteria=ModelCriteria(order="recent"))
    assert recent.selection.models[0].id == PICTURES


async def test_a_picture_is_not_offered_to_a_model_that_needs_a_sound_that_is_not_there(stocked):
    await make(stocked, TITLE, text="Hills", resolution="480p")
    for model_id in (AVATAR, CINEMA):
        await stocked.models.get(model_id)
        await stocked.models.set_starred(model_id, True)
    offered = [use.model.id for use in await stocked.models.uses_of("image")]
    assert offered[0] == CINEMA and PAN_ZOOM in offered and AVATAR not in offered
    assert (await stocked.models.uses_of("image", open_model_id=AVATAR))[0].model.id == AVATAR


def test_a_start_picture_is_carried_whatever_its_field_is_called():
    old, new = (
        Form({"type": "object", "properties": {name: {"type": "string"}}})
        for name in ("image_url", "first_frame_url")
    )
    assert carry({"image_url": "a"}, old, new).values == {"first_frame_url": "a"}


def comparison_of(models, **own):
    facts = {model.id: facts_of(model, SampleJobs()) for model in models}
    return ModelComparison(ModelOverview(ModelIndex(models), **own), facts)


@pytest.fixture(scope="module")
def real_animators():
    return [read_model(row) for row in real_models() if row["category"] == "image-to-video"]


@needs_schemas
@pytest.mark.parametrize("has_schemas", [True, False])
def test_every_real_model_that_can_be_shortlisted_runs_on_a_picture_and_a_prompt(real_animators, has_schemas):
    offered = []
    for model in real_animators:
        known = model if has_schemas else dataclasses.replace(model, input_schema=None)
        if animators(comparison_of([known])):
            offered.append(model.id)
            required = {field.name for field in Form(model.input_schema).fields if field.required}
            assert required <= {"prompt", "image_url", "start_image_url"}, model.id
    assert len(offered) > 55
    assert not [
        each for each in offered if any(word in each for word in ("avatar", "human", "talk", "fabric"))
    ]


@needs_schemas
def test_the_shortlist_leads_with_the_persons_own_and_then_goes_by_price(real_animators):
    starred, often, once = "fal-ai/wan-i2v", "fal-ai/veo3/image-to-video", "fal-ai/veo2/image-to-video"
    runs = {once: 1, often: 5, "fal-ai/bytedance/omnihuman": 9}
    comparison = comparison_of(real_animators, starred=(starred,), runs=runs)
    listed = [model.id for model in animators(comparison)]
    assert listed[:3] == [starred, often, once] and len(listed) == 8
    prices = [comparison.facts[each].price.credits for each in listed[3:]]
    assert prices == sorted(prices)


@needs_schemas
def test_a_real_model_that_needs_more_comes_after_one_that_does_not(real_animators):
    wanted = ("fal-ai/vidu/start-end-to-video", "fal-ai/wan-i2v", "veed/fabric-1.0")
    models = [model for model in real_animators if model.id in wanted]
    uses = file_uses(comparison_of(models), models, "image", kinds_at_hand={"image"})
    assert [use.model.id for use in uses] == [wanted[1], wanted[0], wanted[0]]


def test_models_of_one_name_are_told_apart_by_category_or_else_by_id():
    ids = ("a/veo/text", "a/veo/fast/image", "a/veo/pro/image")
    models = [Model(each, "Veo", "video", f"{each.rpartition('/')[2]}-to-video") for each in ids]
    index = ModelIndex([*models, other := Model("a/wan", "Wan", "video", "text-to-video")])
    assert [index.variant_of(each) for each in (*models, other)] == ["Text to video", "fast", "pro", ""]


async def test_a_kept_comparison_gives_way_to_a_star_a_result_and_another_job(stocked):
    first = await stocked.models.compare(SampleJobs())
    assert await stocked.models.compare(SampleJobs()) is first

    await stocked.models.set_starred(LITE, True)
    assert (await stocked.models.compare(SampleJobs())).overview.starred == (LITE,)
    job = await make(stocked, TITLE, text="Hello", resolution="480p")
    assert (await stocked.models.compare(SampleJobs())).overview.last_results == {TITLE: job.assets[0].id}
    longer = await stocked.models.compare(SampleJobs(clip=10))
    assert longer.facts[LITE].price.credits == 2 * first.facts[LITE].price.credits
