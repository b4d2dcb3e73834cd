"""Writes a small data folder with one of everything: `python -m tests.released.writing NAME`.

It also writes a backup of that folder. What a release has had is never written again: a new format gets a
new folder.
"""

import asyncio
import itertools
import os
import re
import shutil
import sys
from decimal import Decimal
from pathlib import Path

from PySide6.QtCore import QSettings

from mediastudio.cuts.output import EditOutput
from mediastudio.folders import DataFolder
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.transcripts import cue_editing, cutting, edits
from mediastudio.transcripts.edit import Proposal
from mediastudio.transcripts.translations import TimedText, translation_from, with_translation
from mediastudio.voices.audition import Audition
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Line, Script
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import PAN_ZOOM, make, reaches, submit, title
from tests.support.faults import drop
from tests.support.films import film_of, render_film, speak
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import ANIMATE, PICTURES, speech_models
from tests.support.workflows import STILL, run_sheet, sheet_of

FOLDERS = Path(__file__).parent / "folders"
BACKUPS = FOLDERS.with_name("backups")
KEPT = ("studio.db", "assets", "config.toml", "window.ini", "agents.json")
HARBOUR = "#102030 #204060 #ffcc00 #ffffff"
EDIT_OUTPUT = EditOutput(format="mp3")
BOOK_LINES = (
    Line("Narrator", "One", role="heading"),
    Line("Tom", "Hello,", attribution="named"),
    Line("Narrator", "said Tom.", role="run_on", respellings=(("Tom", "Tomm"),)),
)


async def add_assets(studio):
    photo = await studio.assets.import_bytes(samples.picture((64, 48)), "Küste 海.png")
    await studio.curation.set_starred([photo.id], True)
    await studio.curation.label([photo.id], "tag", "coast")
    await studio.curation.label([photo.id], "collection", "Episode one")
    await studio.conversions.convert(photo.id, "webp")
    await studio.assets.import_bytes(b"The ferry leaves at nine.", "notes.txt")
    await studio.curation.delete([(await studio.assets.import_bytes(b"Not wanted.", "old.txt")).id])
    await make(studio, PAN_ZOOM, image_url=photo.id, duration=0.2, resolution="480p")
    return photo


async def add_words(studio):
    talk = await studio.assets.import_bytes(samples.babble(12, format="MP3"), "talk.mp3")
    [job] = await studio.jobs.submit_group(
        await studio.transcription.quote(talk, TranscribeOptions("hosted"))
    )
    await studio.jobs.wait(job.id)
    opened = await studio.transcripts.open((await studio.transcripts.of_asset(talk.id)).id)
    corrected = edits.renamed(edits.corrected(opened.transcript, 3, 4, "start?"), 0, "Host")
    await studio.transcripts.save(opened.listed, corrected)
    asked = await studio.jobs.submit(await studio.questions.quote(talk, "What comes in?", "hosted"))
    await studio.jobs.wait(asked.id)
    return talk


async def add_voices(studio, talk):
    await studio.own_voices.add_recorded("Recorded", talk, (0, 11), "These are its words.", "It is mine.")
    await studio.own_voices.add_blend("Blend", {"am_onyx": 0.7, "af_heart": 0.3})
    await studio.speech_jobs.set_pronunciations([("SQL", "sequel")])
    script = Script("script_1", "Scene", (Line("Host", "SQL.", pause=1.5),)).fully_cast()
    await studio.scripts.save(script)
    [take] = await studio.speech_jobs.speak((await studio.speech_jobs.plan_script(script)).unspoken())
    await studio.jobs.wait(take.id)
    await studio.voices.mark(voice := script.cast["Host"], True, "Calm")
    await studio.scripts.keep_audition(Audition("Hello.", (voice,), {voice: 4}))


async def add_looks(studio):
    logo = await studio.assets.import_bytes(samples.picture((32, 32), "gold"), "logo.png")
    await studio.looks.save_logo(logo.id)
    await studio.looks.save_palette("Harbour", HARBOUR)
    return logo


async def add_workflow(studio):
    """Each row has two paid takes, and the first of them is picked for the step after."""
    still = STILL | {"takes": 2, "pick": True}
    clip = {
        "id": "clip",
        "model": PAN_ZOOM,
        "input": {"image_url": "{still}", "duration": "{seconds}", "resolution": "480p"},
    }
    document = {"name": "Products", "inputs": {"seconds": 0.1}, "save": {"clip": "{name}"}}
    sheet = await studio.sheets.put(sheet_of(still, clip, **document))
    started = await run_sheet(studio, sheet)
    for take in (await studio.workflows.takes(sheet))[::2]:
        await studio.runs.choose_take(take.job_id)
    await studio.workflows.wait_for_end(started)


async def add_film(studio, photo, logo, music):
    film = film_of(
        {"title": "Tides", "duration": 0.5},
        {"file": photo.id, "motion": "zoom_in", "narration": "The sea.", "transition": "dissolve"},
        {"model": ANIMATE, "input": {"prompt": "A full moon", "image_url": photo.id}, "duration": 0.5},
        name="Tides",
        palette=HARBOUR,
        captions={"style": "highlight"},
        music={"file": music.id},
        logo={"file": logo.id},
    )
    film = await studio.film_store.put(film)
    await speak(studio, film)
    assert (await render_film(studio, film)).assets


async def add_cuts(studio, talk):
    """The transcript also gets a proposed cut, a chapter, a cue that was set and a translation."""
    opened = await studio.transcripts.open((await studio.transcripts.of_asset(talk.id)).id)
    transcript = opened.transcript
    cut, proposed = await studio.cuts.of_words(talk, transcript, [range(1, 3), range(5, 6)])
    transcript = cutting.with_cuts(transcript, [cut])
    transcript = cutting.with_proposals(transcript, [Proposal("cut_1", proposed, "Scout", "It is wrong.")])
    transcript = cutting.with_chapter(transcript, 4, "Tapes")
    transcript = cue_editing.retimed(transcript, cue_editing.cue_at(transcript, 0), 0.1, 1)
    transcript = with_translation(transcript, translation_from("fr", [TimedText(0, 1, "Où commencer ?")]))
    await studio.transcripts.save(opened.listed, transcript)
    await studio.edit_exports.make(talk, transcript, EDIT_OUTPUT)


async def add_book(studio, cover):
    """Tom's voice is hosted, so his take is paid for."""
    [tom] = await studio.voices.find(["Recorded"])
    book = Script("script_2", "The ferry", BOOK_LINES, {"Tom": tom.id}, author="Anonymous", cover=cover.id)
    await studio.scripts.save(book := book.fully_cast())
    unspoken = (await studio.speech_jobs.plan_script(book)).unspoken()
    for take in await studio.speech_jobs.speak(unspoken):
        await studio.jobs.wait(take.id)
    plan = await studio.speech_jobs.plan_script(book)
    takes = {place: plan.take(place).assets[0].id for place in plan.places}
    mixing = await studio.script_exports.quote_for_library(book, plan, takes, "m4b", ExportOptions())
    assert (await studio.jobs.wait((await studio.jobs.submit(mixing)).id)).assets


async def add_jobs(served, service, photo):
    studio = served.studio
    agent = await served.another("Scout", Decimal(2))
    await studio.models.set_starred(PICTURES, True)
    await studio.drafts.save(PICTURES, {"prompt": "Not yet sent"})
    paid = await make(studio, PICTURES, prompt="Paid for", seed=7)
    service.tools.next_ending = "failed"
    await make(studio, PICTURES, prompt="Failed")
    service.fail("media__generate", drop)
    await reaches(studio, await submit(studio, PICTURES, prompt="In doubt"), lambda job: job.searched)
    await agent.result("media__generate", model=PICTURES, input={"prompt": "Too dear"}, wait_seconds=0)
    await studio.picks.ask(studio.agents.with_token(agent.token), "Which?", [photo, paid.assets[0]])
    await studio.money.set_limits(Decimal(100), Decimal(900))
    await studio.jobs.set_paused(True)
    await title(studio, "Still queued")


async def fill(folder, service):
    folder.root.mkdir(parents=True)
    folder.config.write_text("asset_store_auto_threshold_bytes = 2000\n")  # So both stores hold some.
    async with served(folder, has_window=True) as serving:
        studio = serving.studio
        await studio.models.refresh()
        photo = await add_assets(studio)
        talk = await add_words(studio)
        await add_voices(studio, talk)
        await add_workflow(studio)
        await add_film(studio, photo, logo=await add_looks(studio), music=talk)
        await add_cuts(studio, talk)
        await add_book(studio, cover=photo)
        await add_jobs(serving, service, photo)
        await studio.exports.back_up(BACKUPS / f"{folder.root.name}.zip")
    QSettings(str(folder.window_state), QSettings.Format.IniFormat).setValue("theme", "light")


def main():
    folder = DataFolder(FOLDERS / sys.argv[1])
    if folder.root.exists():
        sys.exit(f"{folder.root} is there already. Delete it first, if no release has had its format.")
    with StandIn() as service:
        service.tools.models |= {row["id"]: row for row in speech_models()}
        os.environ.update(MEDIASTUDIO_SERVICE_URL=service.url, CORESPEED_API_KEY=KEY)
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        asyncio.run(fill(folder, service))
    numbers = itertools.count()  # Tokens that nobody could take for secrets.
    plain = re.sub(r"(?<=sk-ms-)\w+", lambda _: f"{next(numbers):048}", folder.agents.read_text())
    folder.agents.write_text(plain)
    for path in folder.root.iterdir():
        if path.name not in KEPT:
            (shutil.rmtree if path.is_dir() else os.remove)(path)


if __name__ == "__main__":
    main()
