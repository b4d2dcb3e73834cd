"""An agent compares models by the price of one job, and by what they take."""

from tests.support.priced_models import AVATAR, FORGE, LITE, TURBO, offer_video_models

LIST = "media__list_models"


async def test_a_listing_is_priced_sorted_and_limited(paid, service):
    offer_video_models(service)
    listed = await paid.agent.every(LIST, "models", kind="video", sort="cheapest", price_of="20s", limit=3)
    hosted = [(row["id"], row["job_credits"]) for row in listed if not row["id"].startswith("local/")]
    assert hosted[:3] == [(AVATAR, 200), (TURBO, 200), (LITE, 400)] and hosted[-1] == (FORGE, None)
    limited = await paid.agent.call(LIST, kind="video", max_credits=60)
    assert limited["models"][-1].items() >= {"id": AVATAR, "job": "a 5 s clip", "by_rate_alone": True}.items()
    assert "1 model has no known price" in limited["note"]
    assert "10s" in (await paid.agent.error(LIST, price_of="a while"))["message"]


async def test_a_call_checks_a_few_models_and_says_how_many_remain(paid, service):
    offer_video_models(service)
    for number in range(7):
        service.tools.models[f"z/{number}"] = service.tools.models[FORGE] | {"id": f"z/{number}", "name": "Z"}
    reply = await paid.agent.call(LIST, kind="video", takes=["end-picture"])
    assert [row["id"] for row in reply["models"]] == [TURBO]
    assert reply["note"] == "3 models have not been checked for that input. Each call checks 10 more."
    assert len(service.calls("media__get_model")) == 10
