"""An agent finishes what a person can: films, sheets, edited recordings and books."""

import dataclasses
import io
import zipfile
from decimal import Decimal

import pytest

from mediastudio.cli.bridge import TRIES, Bridge
from mediastudio.errors import StudioError
from tests.support import samples
from tests.support.agent import message, served
from tests.support.driving import TITLE
from tests.support.films import document_of, film_of
from tests.support.standin_models import PICTURES
from tests.support.transcripts import INTERVIEW, spoken

SAVED = "studio__get_saved"
RENDER = "film__render"
RUN = "workflow__run"
SPEAK = "voice__speak_script"
EXPORT = "transcript__export"
CARD = {"title": "Tides", "duration": 0.5}
CARDS = {"name": "Cards", "steps": [{"id": "card", "model": TITLE, "input": {"text": "{name} {note}"}}]}
STILLS = {"steps": [{"id": "still", "model": PICTURES, "input": {"prompt": "{name}"}}]}
ROWS = [{"name": "mug"}, {"name": "lamp"}]
MANUSCRIPT = "# The Light\n\n## Dusk\n\nThe keeper climbs the stair.\n\n## Dawn\n\nHe puts out the lamp.\n"


async def test_a_saved_film_is_read_changed_and_saved_beside_the_persons(here, agent):
    await here.studio.film_store.put(film_of(CARD, name="Tides"))
    listing = await agent.call(SAVED, kind="film")
    read = await agent.call(SAVED, kind="film", name="tides")

    changed = read["document"] | {"shots": [*read["shots"], CARD]}
    plan = await agent.call(RENDER, film=changed, dry_run=True, save=True)

    assert listing["saved"] == [{"name": "Tides", "shots": 1}] and "shots" in listing["schema"]["properties"]
    listed = {each.name: each.shots for each in await here.studio.film_store.listing()}
    assert (plan["saved_as"], listed) == ("Tides 2", {"Tides": 1, "Tides 2": 2})
    assert await here.studio.jobs.listing() == []


async def test_an_agents_film_is_temporary_and_goes_to_an_editor_as_one_file(agent):
    picture = await agent.add("red.png", samples.picture())
    film = document_of(CARD, {"file": picture["asset_id"], "duration": 0.5})

    [video] = (await agent.call(RENDER, film=film, format="webm", aspect_ratio="9:16"))["assets"]
    [archive] = (await agent.call(RENDER, film=film, format="otio"))["assets"]

    assert (video["mimeType"], video["path"][:4], video["width"]) == ("video/webm", "tmp/", 480)
    assert video["height"] > 800
    names = zipfile.ZipFile(io.BytesIO((await agent.http.get(archive["uri"])).content)).namelist()
    assert "tides.otio" in names and sum(name.endswith(".png") for name in names) == 2


@pytest.mark.slow
async def test_a_films_subtitles_need_no_paid_shot(service, folder):
    film = document_of({"model": PICTURES, "input": {"prompt": "A moon"}, "narration": "The sea climbs."})
    async with served(folder) as here:
        [subtitles] = (await here.agent.call(RENDER, film=film, format="srt", wait_seconds=200))["assets"]
        assert "The sea climbs." in (await here.http.get(subtitles["uri"])).text
    assert service.tools.jobs == {}


async def test_a_new_take_of_a_shot_is_paid_for_once_and_the_allowance_shows_it(service, folder):
    film = document_of(CARD, {"model": PICTURES, "input": {"prompt": "A moon"}, "duration": 0.5})
    async with served(folder) as here:
        agent = await here.another("director", Decimal(100))
        first = await agent.call(RENDER, film=film)
        [take] = (await agent.call(RENDER, film=film, fresh=[2]))["assets"]
        second = await agent.call(RENDER, film=film)
        allowance = await agent.call("studio__get_allowance")
        later = await agent.call("media__get_result", job_id=first["job_id"])
        sources = await here.studio.jobs.input_assets(await here.studio.jobs.get(second["job_id"]))
        assert "Those that are: 2" in (await agent.error(RENDER, film=film, fresh=[1]))["message"]

    assert (second["estimated_credits"], len(service.tools.ledger)) == (0, 2)
    assert [each.id for each in sources] == [take["asset_id"]]
    assert (later["charged"], later["estimated_credits"]) == ("yes", first["estimated_credits"])
    used = 2 * first["estimated_credits"]
    assert (allowance["used_credits"], allowance["left_credits"]) == (used, 100 - used)


async def test_a_film_that_awaits_approval_keeps_its_price_when_it_is_sent_again(paid):
    film = document_of({"model": PICTURES, "input": {"prompt": "A moon"}, "duration": 0.5})
    plan = await paid.agent.call(RENDER, film=film, dry_run=True)
    first = await paid.agent.call(RENDER, film=film)
    again = await paid.agent.call(RENDER, film=film)

    assert [reply["estimated_credits"] for reply in (plan, first, again)] == [4, 4, 4]
    assert again["job_id"] == first["job_id"] and "media__get_result" in again["message"]
    assert "cost" in plan and "cost" not in again


async def test_a_script_that_awaits_approval_keeps_its_price_when_it_is_sent_again(speech_service, folder):
    scene = {"lines": [{"text": "Who is there?"}], "cast": {"Narrator": "Narrator 6"}}
    async with served(folder, has_window=True) as here:
        first = await here.agent.call(SPEAK, **scene)
        again = await here.agent.call(SPEAK, **scene)
    assert again["estimated_credits"] == first["estimated_credits"] > 0


async def test_the_list_of_calls_names_the_work_and_marks_a_dry_run(here, agent):
    await agent.call(RENDER, film=document_of(CARD, name="Tides"), dry_run=True)
    await agent.call(RUN, workflow=CARDS, rows=ROWS, inputs={"note": "new"}, dry_run=True)
    calls = await here.studio.agents.calls("default")
    assert [call.about for call in calls] == ["price only · Cards · 2 rows", "price only · Tides"]


async def test_a_workflow_is_saved_with_its_rows_until_the_person_changes_it(here, agent):
    async def save(rows):
        given = {"workflow": CARDS, "rows": rows, "inputs": {"note": "new"}}
        return (await agent.call(RUN, **given, save=True, dry_run=True))["saved_as"]

    assert [await save(ROWS[:1]), await save(ROWS)] == ["Cards", "Cards"]
    read = await agent.call(SAVED, kind="workflow", name="cards")
    assert (read["rows"], read["document"]["inputs"]) == (ROWS, {"note": "new"})

    sheet = await here.studio.sheets.get("Cards")
    described = dataclasses.replace(sheet.workflow, description="Mine now")
    await here.studio.sheets.put(dataclasses.replace(sheet, workflow=described))
    assert [await save(ROWS[:1]), await save(ROWS)] == ["Cards 2", "Cards 2"]
    listed = (await agent.call(SAVED, kind="workflow"))["saved"]
    assert [row["name"] for row in listed if "example" not in row] == ["Cards 2", "Cards"]


async def test_a_saved_workflow_hides_no_example(agent):
    plan = await agent.call(RUN, workflow="Event posters", save=True, dry_run=True)
    assert plan["saved_as"] == "Event posters 2"


async def test_a_workflow_that_names_a_path_is_not_saved(here, agent, tmp_path):
    rows = [{"name": "mug", "note": "", "spare": str(tmp_path / "photo.png")}]
    error = await agent.error(RUN, workflow=CARDS, rows=rows, save=True, dry_run=True)
    assert (error["code"], await here.studio.sheets.listing()) == ("invalid_path", [])


async def test_one_row_gets_a_new_take(service, folder):
    async with served(folder) as here:
        agent = await here.another("director", Decimal(100))
        await agent.call(RUN, workflow=STILLS, rows=ROWS)
        again = await agent.call(RUN, workflow=STILLS, rows=ROWS, only_rows=[2], fresh=["still"])
        page = await agent.error(RUN, workflow=STILLS, rows=ROWS, fresh=["still"], cursor="1")
    assert page["code"] == "invalid_arguments"
    assert ([cell["row"] for cell in again["cells"]], len(service.tools.ledger)) == ([2], 3)


async def test_the_bridge_never_sends_a_call_for_new_takes_twice(folder, monkeypatch):
    sent = []

    async def lose_the_reply(_bridge, call, _progress):
        sent.append(call)

    monkeypatch.setattr(Bridge, "_deliver", lose_the_reply)
    for arguments, tries in (({"fresh": ["still"]}, 1), ({}, TRIES)):
        sent.clear()
        with pytest.raises(StudioError, match="See what it did"):
            await Bridge(folder)._reply_to(message(RUN, arguments))
        assert len(sent) == tries


async def test_a_whole_run_is_canceled_by_its_agent_alone(paid):
    run_id = (await paid.agent.call(RUN, workflow=STILLS, rows=ROWS))["run_id"]
    scout = await paid.another("scout")
    assert (await scout.error("media__cancel", job_id=run_id))["code"] == "access_denied"
    assert (await paid.agent.call("media__cancel", job_id=run_id))["status"] == "canceled"
    assert [job.state for job in await paid.studio.jobs.listing()] == ["canceled"] * 2


async def test_the_saved_palettes_and_logo_are_told(here, agent):
    logo = await here.studio.assets.import_bytes(samples.picture(), "logo.png")
    await here.studio.looks.save_logo(logo.id)
    await here.studio.looks.save_palette("Acme", "ocean")
    looks = await agent.call(SAVED, kind="looks")
    assert ([*looks["palettes"]], looks["logo"]) == (["Acme"], logo.id)


async def test_an_agents_cuts_go_into_its_own_file_and_leave_the_persons_edit(here, agent):
    recording = await here.studio.assets.import_bytes(samples.babble(12), "episode.wav")
    await here.studio.transcripts.add(recording, spoken(*INTERVIEW), "Test")
    named = {"transcript": recording.id}
    assert "No proposal" in (await agent.error(EXPORT, **named, format="wav", proposals=True))["message"]
    await agent.call("transcript__edit", **named, changes=[{"do": "propose_cut", "words": "weather report"}])
    before = await here.studio.transcripts.open((await here.studio.transcripts.of_asset(recording.id)).id)

    made = await agent.call(EXPORT, **named, format="wav", proposals=True, loudness=-16, subtitles="srt")
    [whole] = (await agent.call(EXPORT, **named, format="wav"))["assets"]

    sound, subtitles = made["assets"]
    assert sound["duration"] < whole["duration"] - 0.3 and sound["filename"] == "episode-edit.wav"
    assert "weather" not in (await agent.http.get(subtitles["uri"])).text
    assert (await here.studio.transcripts.open(before.listed.id)).transcript == before.transcript


async def test_subtitles_become_the_transcript_of_a_recording_that_has_none(agent):
    clip = await agent.add("clip.mp4", samples.clip())
    cues = await agent.add("clip.srt", b"1\n00:00:00,200 --> 00:00:01,500\nHello there.\n")
    given = {"transcript": clip["asset_id"], "subtitles": cues["asset_id"]}
    assert (await agent.call("transcript__edit", **given))["cues"][0]["text"] == "Hello there."
    assert "already" in (await agent.error("transcript__edit", **given))["message"]


@pytest.mark.slow
async def test_a_manuscript_is_checked_and_becomes_an_audiobook(here, agent):
    manuscript = await agent.add("light.md", MANUSCRIPT.encode())
    cover = await agent.add("cover.png", samples.picture())
    book = {"manuscript": manuscript["asset_id"], "cover": cover["asset_id"], "wait_seconds": 110}

    first = await agent.call(SPEAK, **book | {"wait_seconds": 0}, check=True)
    checked = await agent.call(SPEAK, **book, check=True, say_as={"keeper": "purple elephant"})
    chapters = await agent.call(SPEAK, **book, format="acx", save=True)
    m4b = await agent.call(SPEAK, script="the light", format="m4b", wait_seconds=110)

    assert first["status"] == "running" and "same call again" in first["message"]
    assert checked["status"] == "checked" and all(row["problem"] for row in checked["marked"])
    assert [each["filename"] for each in chapters["assets"]] == ["01-dusk.mp3", "02-dawn.mp3"]
    assert chapters["report"]["verdict"] == "Both files are within ACX's limits."
    assert (m4b["assets"][0]["filename"], m4b["assets"][0]["path"][:4]) == ("the-light.m4b", "tmp/")
    [script] = await here.studio.scripts.all()
    assert (script.title, script.cover) == ("The Light", cover["asset_id"])


async def test_a_book_reads_nothing_from_the_disk(here, agent, tmp_path):
    cover = samples.saved(tmp_path / "cover.png", samples.picture())
    manuscript = await agent.add("light.md", f"---\ncover: {cover}\n---\n{MANUSCRIPT}".encode())
    book = {"manuscript": manuscript["asset_id"], "dry_run": True}

    assert (await agent.call(SPEAK, **book))["chapter_count"] == 2
    assert (await agent.error(SPEAK, **book, cover=str(cover)))["code"] == "invalid_path"
    assert (await agent.error(SPEAK, manuscript=str(cover)))["code"] == "invalid_path"
    assert [asset.filename for asset in await here.studio.assets.newest()] == ["light.md"]


async def test_a_line_gets_a_new_take_and_the_earlier_one_can_be_chosen(speech_service, folder):
    scene = {
        "lines": [{"text": "Who is there?", "pause": 2}, {"text": "Me."}],
        "cast": {"Narrator": "Narrator 6"},
    }
    async with served(folder) as here:
        agent = await here.another("director", Decimal(100))
        await agent.call(SPEAK, **scene)
        earlier, _newer = (await agent.call(SPEAK, **scene, fresh=[1]))["takes"]["1"]
        chosen = await agent.call(SPEAK, **scene, takes={"1": earlier}, save=True)

        mix = await here.studio.jobs.get(chosen["job_id"])
        take = (await here.studio.jobs.get(earlier)).assets[0]
        assert (mix.input["lines"][0]["take"], mix.input["lines"][0]["pause"]) == (take.id, 2)
        assert (await agent.error(SPEAK, **scene, takes={"2": earlier}))["code"] == "not_a_take"
        read = await agent.call(SAVED, kind="script", name=chosen["saved_as"])
        assert read["lines"][0] == {"speaker": "Narrator", "text": "Who is there?", "pause": 2}
    assert len(speech_service.tools.ledger) == 3
