"""Writes a small data folder with one of everything: `python -m tests.released.writing NAME`.

A folder that has been committed is never written again. A new format gets a new folder.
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

from mediastudio.folders import DataFolder
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.transcripts import edits
from mediastudio.voices.audition import Audition
from mediastudio.voices.script import Line, Script
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import PAN_ZOOM, make, reaches, submit, title
from tests.support.faults import drop
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import PICTURES

FOLDERS = Path(__file__).parent / "folders"
KEPT = ("studio.db", "assets", "config.toml", "window.ini", "agents.json")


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


async def add_jobs(served, service, photo):
    studio = served.studio
    agent = await served.another("Scout", Decimal(2))
    await studio.models.refresh()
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
        photo = await add_assets(serving.studio)
        await add_voices(serving.studio, await add_words(serving.studio))
        await add_jobs(serving, service, photo)
    QSettings(str(folder.window_state), QSettings.Format.IniFormat).setValue("theme", "light")


def main():
    folder = DataFolder(FOLDERS / sys.argv[1])
    with StandIn() as service:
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
