"""Data folders that released versions wrote. Every later version must open each of them whole."""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from mediastudio.jobs.job import State
from mediastudio.library.query import Query
from mediastudio.store.database import REVISION
from mediastudio.studio.studio import open_studio
from mediastudio.voices.script import Line
from tests.released.writing import BACKUPS, FOLDERS
from tests.support.standin_models import PICTURES

VOICE = "en_US-ljspeech-medium"
ASSETS = {"0002": 7, "0003": 22}
JOBS = {"0002": 9, "0003": 23}
CREDITS_SPENT = {"0002": Decimal("9.94"), "0003": Decimal("383.925")}

pytestmark = pytest.mark.fast


@pytest.fixture(params=sorted(path.name for path in FOLDERS.iterdir()))
def version(request):
    return request.param


@pytest.fixture
def written(version, folder):
    shutil.copytree(FOLDERS / version, folder.root)
    return folder


@pytest.fixture
async def studio(written):
    async with open_studio(written) as opened:
        yield opened


async def named(studio, text="", **query):
    return {asset.filename: asset for asset in await studio.browsing.find(Query(text, **query))}


async def scene(studio):
    [script] = [script for script in await studio.scripts.all() if script.title == "Scene"]
    return script


def row_counts(path):
    with closing(sqlite3.connect(path)) as db:
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%words_%'")
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for [name] in names.fetchall()}


def test_the_present_format_has_a_folder_and_a_backup():
    assert (FOLDERS / REVISION).is_dir() and (BACKUPS / f"{REVISION}.zip").is_file()


async def test_opening_it_loses_no_row(written):
    before = row_counts(written.database)
    async with open_studio(written):
        pass
    after = row_counts(written.database)
    assert [name for name, count in before.items() if after[name] < count] == []


@pytest.mark.parametrize("archive", sorted(BACKUPS.iterdir()), ids=lambda path: path.stem)
async def test_a_released_backup_is_restored_whole_and_sends_nothing(folder, archive):
    async with open_studio(folder) as studio:
        restored = await studio.exports.restore(archive)
        assets = await named(studio)
        assert (len(assets), restored.damaged) == (ASSETS[archive.stem], [])
        for asset in assets.values():
            assert hashlib.sha256((await studio.assets.path(asset)).read_bytes()).hexdigest() == asset.sha256
        states = {job.prompt: job.state for job in await studio.jobs.listing()}
        assert (states["In doubt"], states["Too dear"]) == (State.UNKNOWN, State.AWAITING_APPROVAL)
        assert states["Paid for"] is State.SUCCEEDED
        script = await scene(studio)
        assert (await studio.speech_jobs.plan_script(script)).take(0).input["text"] == "sequel."
        assert [*await named(studio, "Stornoway")]


async def test_its_assets_keep_their_bytes_marks_and_lineage(studio, version):
    assets = await named(studio)
    photo = assets["Küste 海.png"]
    trashed = await named(studio, trashed=True)
    [webp] = await studio.conversions.derivatives(photo)
    assert len(assets) == ASSETS[version] and [*trashed] == ["old.txt"]
    assert {asset.mode for asset in assets.values()} == {"local", "data_url"}
    for asset in (*assets.values(), *trashed.values(), webp):
        assert hashlib.sha256((await studio.assets.path(asset)).read_bytes()).hexdigest() == asset.sha256
    assert [*await named(studio, starred=True, tag="coast", collection="Episode one")] == [photo.filename]
    assert [*await named(studio, "nine")] == ["notes.txt"]
    assert assets["küste-海.mp4"] in (await studio.browsing.lineage(photo)).generations[1]
    recipe = await studio.recipes.of_asset(assets["paid-for.png"])
    assert (await studio.jobs.get(assets["paid-for.png"].job_id)).input == {"prompt": "Paid for", "seed": 7}
    assert (await studio.recipes.reuse(recipe)).model_id == PICTURES


async def test_its_jobs_keep_their_states_and_the_queue_carries_on(studio, version):
    await studio.jobs.carry_on()
    listed = await studio.jobs.listing()
    jobs = {job.prompt: job for job in listed}
    assert len([job for job in listed if job.task != "convert"]) == JOBS[version]
    assert {prompt: job.state for prompt, job in jobs.items() if job.state is not State.SUCCEEDED} == {
        "Failed": State.FAILED,
        "In doubt": State.UNKNOWN,
        "Too dear": State.AWAITING_APPROVAL,
        "Still queued": State.QUEUED,
    }
    assert sum(row.spend.credits for row in await studio.money.rows(20_000)) == CREDITS_SPENT[version]
    await studio.jobs.set_paused(False)
    assert (await studio.jobs.wait(jobs["Still queued"].id)).assets


async def test_its_transcript_keeps_its_corrections_original_and_answer(studio):
    talk = (await named(studio, "Stornoway"))["talk.mp3"]
    listed = await studio.transcripts.of_asset(talk.id)
    now, original = [(await studio.transcripts.open(listed.id, first)).transcript for first in (False, True)]
    assert (now.words[3].text, original.words[3].text) == ("start?", "begin?")
    assert (now.words[3].start, now.speakers) == (0.75, ("Host", "Speaker 2"))
    [answer] = await studio.questions.about(talk.id)
    assert (answer.question, answer.text) == ("What comes in?", "At 0:01 a boat comes in.")


async def test_its_voices_script_and_audition_are_whole_and_no_take_is_spoken_again(studio):
    recorded, blend = [
        await studio.own_voices.get(v.id) for v in await studio.voices.find(["Recorded", "Blend"])
    ]
    assert (recorded.words, recorded.permission) == ("These are its words.", "It is mine.")
    assert blend.mix == "am_onyx*0.7+af_heart*0.3"
    [marked] = [voice for voice in await studio.voices.listing(online=False) if voice.id == VOICE]
    assert (marked.starred, marked.note) == (True, "Calm")
    script = await scene(studio)
    [audition] = await studio.scripts.kept_auditions()
    assert (script.lines, script.cast) == ((Line("Host", "SQL.", pause=1.5),), {"Host": VOICE})
    assert (await studio.speech_jobs.plan_script(script)).take(0).input["text"] == "sequel."
    assert (audition.phrase, audition.ratings) == ("Hello.", {VOICE: 4})


async def test_its_agents_settings_and_drafts_are_whole(studio):
    scout = studio.agents.with_token(f"sk-ms-{1:048}")
    assert (scout.name, scout.allowance) == ("Scout", 2)
    assert [call.tool for call in await studio.agents.calls("Scout")] == ["media__generate"]
    [pick] = await studio.picks.open()
    assert (pick.question, len(await studio.picks.candidates(pick))) == ("Which?", 2)
    limits = await studio.money.limits()
    assert (limits.confirm_above, limits.daily_budget) == (100, 900)
    assert await studio.drafts.get(await studio.drafts.last_model()) == {"prompt": "Not yet sent"}
    assert PICTURES in (await studio.models.overview()).starred
