import pytest

from mediastudio.errors import StudioError
from mediastudio.voices.script import Delivery

FIRST = {"af_heart": 0.75, "am_adam": 0.25}


async def test_a_changed_blend_does_not_keep_the_takes_of_its_old_shares(studio):
    blend = await studio.own_voices.add_blend("Dusk", FIRST)

    async def key_with(mix):
        await studio.own_voices.change_blend(blend.id, "Dusk", mix)
        return await key()

    async def key():
        plan = await studio.speech_jobs.plan([(blend.id, "Hello.")], Delivery())
        return plan.sayings[0].request.key

    first = await key()
    assert await key_with(FIRST) == first
    others = [await key_with({"af_heart": share, "am_adam": 1 - share}) for share in (0.5, 0.25)]
    assert len({first, *others}) == 3 and await key_with(FIRST) == first


async def test_only_a_blend_can_be_changed(studio, record):
    recorded = await record(studio, "Ann")
    with pytest.raises(StudioError, match="Ann is not a blend"):
        await studio.own_voices.change_blend(recorded.id, "Ann", FIRST)
