import pytest

from mediastudio.studio.studio import open_studio
from tests.support.shared import needs_schemas
from tests.support.standin_models import ANIMATE, PICTURES, real_models

pytestmark = pytest.mark.fast


async def hosted(studio):
    return {model.id: model for model in (await studio.models.overview()).index.models if not model.is_local}


@needs_schemas
async def test_the_real_catalog_is_paged_in_and_its_schemas_arrive_unchanged(connected, service):
    real = real_models()
    service.tools.models.update({model["id"]: model for model in real})
    await connected.models.refresh()
    assert {model["id"] for model in real if model["kind"] in ("image", "video", "audio")} <= set(
        await hosted(connected)
    )
    for model in real[::60]:
        assert (await connected.models.get(model["id"])).input_schema == model["input_schema"]


async def test_a_listing_updates_the_rate_and_keeps_the_schema(connected, service):
    await connected.models.get(PICTURES)
    service.tools.models[PICTURES]["price"]["credits_per_unit"] = 0.1
    service.tools.models[ANIMATE]["featured"] = False
    await connected.models.refresh()
    model = await connected.models.get(PICTURES)
    assert (str(model.price.rate), model.featured) == ("0.1", True) and model.input_schema
    assert len(service.calls("media__get_model")) == 1
    assert not (await hosted(connected))[ANIMATE].featured


async def test_a_sparse_reply_keeps_what_the_listing_said(connected, service):
    await connected.models.refresh()
    sparse = {name: service.tools.models[PICTURES][name] for name in ("price", "input_schema")}
    service.fail("media__get_model", lambda handler: handler.reply(result={"structuredContent": sparse}))
    model = await connected.models.get(PICTURES)
    assert (model.name, model.category, model.featured) == ("Acme Pictures", "text-to-image", True)


async def test_one_services_cache_is_not_shown_for_another(service, folder, monkeypatch, dead_origin):
    async with open_studio(folder) as studio:
        await studio.models.get(PICTURES)
        assert list(await hosted(studio)) == [PICTURES]
    monkeypatch.setenv("MEDIASTUDIO_SERVICE_URL", f"{dead_origin}/mcp")
    async with open_studio(folder) as studio:
        assert await hosted(studio) == {}
