"""A recovered result is used by no later work until the person says that it is theirs."""

from decimal import Decimal

import pytest

from mediastudio.endpoint.tools import TOOLS
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.studio import open_studio
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Delivery, Line, Script
from tests.support.agent import served
from tests.support.driving import make
from tests.support.faults import drop, run_then
from tests.support.standin_models import ANIMATE, FISH, PICTURES

GENERATE = "media__generate"
MAY_BE_THEIRS = "may be a colleague's"

pytestmark = pytest.mark.fast


async def recovered(studio, service, model=PICTURES, **values):
    service.fail(GENERATE, run_then(drop))
    job = await make(studio, model, **values)
    assert job.is_unconfirmed
    return job


async def test_no_job_takes_it_or_an_edit_of_it_until_it_is_confirmed(connected, service):
    job = await recovered(connected, service, prompt="Hills")
    [picture] = job.assets
    assert picture.unconfirmed
    converted = await connected.conversions.convert(picture.id, "jpeg")
    cropped = await connected.conversions.edit(converted, "crop", {"crop": [0, 0, 32, 32]})
    for asset in (picture, converted, cropped):
        with pytest.raises(StudioError, match=f"jobs confirm {job.id}"):
            await make(connected, ANIMATE, prompt="Move", image_url=asset.id)
    with pytest.raises(StudioError, match=MAY_BE_THEIRS):
        await connected.jobs.submit(await connected.questions.quote(picture, "What is it?", "hosted"))
    assert len(service.calls(GENERATE)) == 1

    assert not (await connected.organization.confirm(job.id)).is_unconfirmed
    assert not (await connected.assets.get(picture.id)).unconfirmed
    assert (await make(connected, ANIMATE, prompt="Move", image_url=cropped.id)).state is State.SUCCEEDED


async def test_only_a_recovered_job_can_be_confirmed(connected):
    job = await make(connected, PICTURES, prompt="Hills")
    with pytest.raises(StudioError, match="Only a recovered job"):
        await connected.organization.confirm(job.id)


async def test_not_mine_takes_our_name_and_recipe_off(connected, service):
    job = await recovered(connected, service, prompt="Secret hills", num_images=2)
    converted = await connected.conversions.convert(job.assets[0].id, "jpeg")
    await connected.organization.confirm(job.id)
    assert (await connected.organization.not_mine(job.id)).confirmed_at is None
    left = [await connected.assets.get(asset.id) for asset in (*job.assets, converted)]
    assert [asset.filename for asset in left] == [
        "job_remote1-1.png",
        "job_remote1-2.png",
        "job_remote1-1.jpg",
    ]
    assert {asset.model_id for asset in left} == {None}
    assert await connected.recipes.of_asset(left[0]) is None
    assert await connected.assets.newest(text="secret") == []
    assert len(await connected.assets.newest(text="job_remote1")) == 2


async def test_a_recovered_line_is_no_take_and_is_not_paid_for_again(speech_service, folder, tmp_path):
    script = Script(
        id="scr_1",
        title="Hello",
        lines=(Line("Ann", "Hello."),),
        cast={"Ann": "v00"},
        delivery=Delivery(hosted_model=FISH),
    )
    async with open_studio(folder) as studio:
        await studio.voices.search("Narrator", "", False, 30, 1)
        speech_service.fail(GENERATE, run_then(drop))
        bill = (await studio.speech_jobs.plan_script(script)).unspoken()
        [job] = await studio.speech_jobs.speak(bill)
        await studio.jobs.wait(job.id)
        plan = await studio.speech_jobs.plan_script(script)
        assert plan.takes(0) == []
        assert MAY_BE_THEIRS in plan.trouble(0)
        assert plan.unspoken().requests == []
        assert await studio.speech_jobs.speak(bill) == []
        with pytest.raises(StudioError, match=f"Line 1: .*{MAY_BE_THEIRS}"):
            await studio.script_exports.save(script, plan, tmp_path / "mix.wav", ExportOptions())

        await studio.organization.confirm(job.id)
        plan = await studio.speech_jobs.plan_script(script)
        await studio.script_exports.save(script, plan, tmp_path / "mix.wav", ExportOptions())
    assert (tmp_path / "mix.wav").exists()
    assert len(speech_service.tools.ledger) == 1


async def test_an_agent_is_told_in_every_reply_and_cannot_use_it(service, folder):
    service.fail(GENERATE, run_then(drop))
    async with served(folder) as server:
        agent = await server.another("Painter", allowance=Decimal(1000))
        made = await agent.call(GENERATE, model=PICTURES, input={"prompt": "Hills"})
        polled = await agent.call("media__get_result", job_id=made["job_id"])
        [listed] = (await agent.call("media__list_jobs"))["jobs"]
        for reply in (made, polled, listed):
            assert reply["detail"] == "recovered"
            assert reply["recovered"] is True
            assert reply["confirmed"] is False
        [asset] = made["assets"]
        assert asset["recovered"] is True
        assert "Tell the person" in made["note"]
        error = await agent.error(GENERATE, model=ANIMATE, input={"prompt": "Go", "image_url": asset["id"]})
        assert MAY_BE_THEIRS in error["message"]
        assert not [name for name in TOOLS if "confirm" in name]

        await server.studio.organization.confirm(made["job_id"])
        polled = await agent.call("media__get_result", job_id=made["job_id"])
        assert polled["confirmed"] is True
        assert "detail" not in polled
