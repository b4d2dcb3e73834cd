import asyncio
import stat
import time
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from tests.library.helpers import HOUR, content, link_to, pass_time, picture, refused


async def test_a_link_lasts_12_hours_and_asking_again_gives_a_fresh_one(studio, monkeypatch):
    photo = await picture(studio, "写真 #1 100%.png")
    first = await link_to(studio, photo)
    assert first.expires_at == pytest.approx(time.time() + 12 * HOUR, abs=600)
    assert unquote(first.path.rpartition("/")[2]) == photo.filename and not set(first.path) & set("# ?")
    pass_time(monkeypatch, 11 * HOUR)
    second = await link_to(studio, photo)
    assert await studio.assets.follow_link(first.path) == photo
    pass_time(monkeypatch, HOUR + 2)
    with refused("link_not_found"):
        await studio.assets.follow_link(first.path)
    assert await content(studio, await studio.assets.follow_link(second.path))


async def test_a_link_is_dead_while_its_asset_is_in_the_trash(studio):
    link = await link_to(studio, photo := await picture(studio))
    await studio.curation.delete([photo.id])
    with refused("link_not_found"):
        await studio.assets.follow_link(link.path)
    await studio.curation.undelete([photo.id])
    assert await studio.assets.follow_link(link.path) == photo


async def test_each_library_signs_with_a_private_key_that_no_backup_holds(studio, tmp_path):
    link = await link_to(studio, await picture(studio))
    assert stat.S_IMODE(studio.folder.link_key.stat().st_mode) == 0o600
    await studio.exports.back_up(archive := tmp_path / "saved.zip")
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        await other.exports.restore(archive)
        with refused("link_not_found"):
            await other.assets.follow_link(link.path)


async def test_any_alteration_kills_a_link(studio):
    path = (await link_to(studio, await picture(studio))).path
    loop = asyncio.get_running_loop()

    @given(st.integers(0, len(path)), st.integers(0, 3), st.text("/019af%+_ é٣\0", max_size=3))
    def check(at, cut, added):
        if (altered := path[:at] + added + path[at + cut :]) != path:
            with refused("link_not_found"):
                asyncio.run_coroutine_threadsafe(studio.assets.follow_link(altered), loop).result()

    await asyncio.to_thread(check)
