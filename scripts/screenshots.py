"""Makes a short episode in the real window, and photographs each workspace on the way."""

import asyncio
import io
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer

from benchmarks.harness import in_window, isolated
from benchmarks.library_probe import settle, until
from mediastudio.films import starting
from mediastudio.folders import DataFolder
from mediastudio.studio.start.examples import MATERIAL
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.timeline.palettes import PALETTES
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Proposal
from mediastudio.transcripts.edits import renamed
from mediastudio.transcripts.search import SearchTerms, find
from mediastudio.voices.audition import Audition
from mediastudio.voices.dialogue import lines_in
from mediastudio.voices.script import USUAL_VOICES, Line, Script, as_dialogue
from mediastudio.workflows import edits
from mediastudio.workflows.workflow import Scope
from tests.support import samples
from tests.support.driving import AUDIOGRAM, PAN_ZOOM, PIPER, TITLE, make
from tests.support.sound import SoundServer
from tests.support.workflows import run_sheet

DOCS = Path(__file__).parent.parent / "docs"
TITLES = (
    "The tide had turned",
    "North of the light",
    "Forty seconds",
    "Slack water",
    "Low cloud",
    "Landfall",
)
PRODUCTS = (
    ("Cove kettle", "Boils in a minute", "dusk"),
    ("Heath blanket", "Warm on any porch", "forest"),
    ("Ridge flask", "Hot to the summit", "ember"),
    ("Tarn bottle", "Cold until evening", "ocean"),
    ("Fell lantern", "A week of light", "graphite"),
    ("Beck towel", "Dry in an hour", "paper"),
)
SCENE = (
    Line("Host", "So you had a box of recordings, and no idea what was on them. Where did you begin?"),
    Line("Keeper", "With the worst tape, honestly. We spent a whole winter on forty seconds of sound."),
    Line("Host", "And what did those forty seconds turn out to be?"),
    Line(
        "Keeper", "A weather report. But it gave us a date, and the date gave us the order of the whole box."
    ),
    Line("Host", "Was there anything in there that you did not expect to find?"),
    Line("Keeper", "Singing. Somebody had left the machine running after the night watch."),
)
TIDES = """Why tides happen
Twice a day, the sea climbs the beach and slips away again.
The cause is the moon. Its gravity pulls the ocean into two bulges.
As the earth turns, your coast passes through both.
So next time you are at the shore, look up."""
BOOK = """# Landfall

The island rose out of the fog at a quarter past six, and the pilot put the helm over.

# Slack water

The lamp had been lit since 1908, and in all that time nobody had thought to ask who paid for the oil. The
pilot came up the stairs with her boots in her hand.

“You are late,” said the keeper, without turning round. “The tide went an hour ago.”

“Then it went without me,” said the pilot. She set the boots by the stove.

“It generally does.”

Beyond the glass, the boats from Scalloway were coming in one by one. He counted them as he always did, under
his breath, and came up one short. He counted again.

“Which one?” she asked at last.

# North of the light

They took the small boat, and a lantern, and told nobody.

“Keep her off the rocks,” said the keeper.

# Low cloud

By morning there was nothing to see at all.
"""


async def photograph(bench, name):
    await asyncio.sleep(2)
    bench.window.screen().grabWindow(bench.window.winId()).save(png := QBuffer(), "PNG")
    Image.open(io.BytesIO(png.data().data())).save(DOCS / f"{name}.png", optimize=True)


async def voices(bench, script):
    studio = bench.link.studio
    await bench.link.run(studio.scripts.save(script))
    heard = Audition(voice_ids=USUAL_VOICES[:2], ratings={USUAL_VOICES[0]: 4, USUAL_VOICES[1]: 3})
    await bench.link.run(studio.scripts.save_audition(heard))
    plans = (
        studio.speech_jobs.plan_script(script),
        studio.speech_jobs.plan([(voice, heard.phrase) for voice in heard.voice_ids], script.delivery),
    )
    for plan in plans:
        for job in await bench.link.run(studio.speech_jobs.speak((await bench.link.run(plan)).unspoken())):
            await bench.link.run(studio.jobs.wait(job.id))
    workspace = bench.workspaces.show_voices()
    await until(lambda: workspace.script.draft.is_planned)
    await photograph(bench, "voices")


async def books(bench):
    run = bench.link.run
    studio = bench.link.studio
    path = bench.window.folder.root.with_name("The Northern Grounds.md")
    path.write_text(BOOK, encoding="utf-8")
    cover = await run(studio.assets.import_file(MATERIAL / "moon.jpg", "cover.jpg"))
    workspace = bench.workspaces.show_voices()
    script = workspace.script
    await script.files.import_script(path)
    script.draft.change(cover=cover.id, author="A keeper's log")
    await script.draft.settle()
    _, second, third, _ = script.draft.pages
    price = script.draft.takes.plan.unspoken(range(third.places.start + 1))
    for job in await run(studio.speech_jobs.speak(price)):
        await run(studio.jobs.wait(job.id))
    script.status_area.dismiss()
    script.view.go_to(second.places.start)
    script.casting.next_quote()
    await photograph(bench, "books")
    workspace.show_mode("find")


async def transcribed_episode(studio, script):
    text, speakers = as_dialogue(script.lines)
    talk = await make(studio, PIPER, text=text, voice_id=[script.cast[name] for name in speakers])
    video = await make(studio, AUDIOGRAM, audio_url=talk.assets[0].id, title="The tapes", aspect_ratio="16:9")
    episode = await studio.curation.rename(video.assets[0].id, "The tapes")
    [job] = await studio.jobs.submit_group(
        await studio.transcription.quote(episode, TranscribeOptions(size="base"))
    )
    await studio.jobs.wait(job.id)
    opened = await studio.transcripts.open((await studio.transcripts.of_asset(episode.id)).id)
    await studio.transcripts.save(opened.listed, renamed(renamed(opened.transcript, 0, "Host"), 1, "Keeper"))
    return opened.listed.id


async def transcripts(bench, script):
    transcript_id = await bench.link.run(transcribed_episode(bench.link.studio, script))
    (workspace := bench.workspaces.show_transcripts()).open(transcript_id)
    await until(lambda: workspace.viewer.draft.listed and workspace.viewer.playback.player.duration)
    workspace.viewer.corrections.drop_notes()
    workspace.viewer.go_to(24)
    workspace.viewer.view.select(range(23, 33))
    await photograph(bench, "transcripts")
    await editing(bench, workspace)


async def editing(bench, workspace):
    run = bench.link.run
    studio = bench.link.studio
    viewer = workspace.viewer
    draft = viewer.draft
    tidying = workspace.cut.tidying

    def passage(text):
        [hit, *_others] = find(draft.transcript.words, SearchTerms(text=text))
        return range(hit.first, hit.stop)

    viewer.set_mode("cut")
    for text in ("honestly", "that you did not expect to find"):
        viewer.view.select(passage(text))
        workspace.cut.text.cut_or_restore()
    await viewer.corrections.queue.emptied()
    [aside] = await run(
        studio.cuts.of_words(draft.listed.asset, draft.transcript, [passage("and no idea what was on them")])
    )
    edited = cutting.with_proposals(draft.transcript, [Proposal("proposal_1", aside, "Editor", "an aside.")])
    edited = cutting.with_chapter(edited, 0, "The box in the attic")
    draft.apply(cutting.with_chapter(edited, passage("Was there anything").start, "Singing"))
    theme = await run(studio.assets.import_bytes(samples.babble(3), "theme.wav"))
    tidying.take_bumper("intro", [theme.id])
    tidying.shorten_pauses(0.4)
    tidying.toggle_noise()
    await until(lambda: not tidying.busy and workspace.cut.survey.levels)
    viewer.go_to(passage("winter").start)
    await photograph(bench, "editing")
    viewer.set_mode("correct")


async def narrated_shot(studio):
    cards = [
        await make(studio, TITLE, text=text, subtitle=f"Episode {number}", palette=palette)
        for number, (text, palette) in enumerate(zip(TITLES, PALETTES, strict=True), 1)
    ]
    speech = await make(studio, PIPER, text="The tide had turned before anyone thought to look for the boat.")
    return await make(studio, PAN_ZOOM, image_url=cards[0].assets[0].id, audio_url=speech.assets[0].id)


async def create_and_library(bench):
    job = await bench.link.run(narrated_shot(bench.link.studio))
    bench.workspaces.show_form()
    bench.workspaces.create.reuse(job)
    bench.workspaces.create.open_jobs([job])
    await photograph(bench, "create")
    bench.window.set_theme("light")
    await settle(library := bench.workspaces.show_library())
    library.open(job.assets[0])
    await photograph(bench, "library")


async def films(bench):
    run = bench.link.run
    studio = bench.link.studio
    names = ("beach.jpg", "moon.jpg", "coast.jpg", "shore.jpg")
    files = [((MATERIAL / name).read_bytes(), name) for name in names]
    files.append((samples.babble(9), "harbour.wav"))
    assets = [await run(studio.assets.import_bytes(content, name)) for content, name in files]
    film = starting.with_lines(await run(studio.film_sources.blank()), lines_in(TIDES))
    film = await run(studio.film_store.put(replace(starting.with_files(film, assets), aspect_ratio="16:9")))
    bench.workspaces.open_film(film.id)
    draft = bench.workspaces.films.draft
    await until(lambda: draft.is_planned and draft.planned.readiness.ready == len(film.shots))
    draft.choose(2)
    await photograph(bench, "films")


async def workflows(bench):
    studio = bench.link.studio
    [sheet, *_others] = await bench.link.run(studio.sheet_sources.examples())
    sheet = edits.with_block(edits.with_column(sheet, "colours"), 0, 0, PRODUCTS)
    card, _speech, clip = sheet.workflow.steps
    sheet = edits.with_step_changed(sheet, 0, input=card.input | {"palette": "{colours}"})
    sheet = edits.with_step_changed(sheet, 2, input=clip.input | {"resolution": "480p"})
    sheet = await bench.link.run(studio.sheets.put(sheet))
    await bench.link.run(run_sheet(studio, sheet, Scope(rows=(1, 2, 3, 4))))
    workspace = bench.workspaces.show_workflows()
    await until(lambda: workspace.draft.is_priced)
    workspace.actions.type_in(2, 1, "Hot all day")
    workspace.view.go_to_step(1, row=2)
    await photograph(bench, "workflows")


async def start_page(bench):
    """It comes last, so that it has the other pictures' work to carry on with."""
    bench.workspaces.show_start()
    await until(lambda: any(work.state.endswith("made") for work in bench.workspaces.start.carry_on.works))
    await photograph(bench, "start")


async def tour(bench):
    bench.window.setGeometry(0, 0, 1440, 900)
    bench.window.set_theme("dark")
    script = Script("script_1", "The tapes", SCENE).fully_cast()
    await voices(bench, script)
    await transcripts(bench, script)
    await films(bench)
    await create_and_library(bench)
    bench.window.set_theme("dark")
    await workflows(bench)
    await books(bench)
    await start_page(bench)
    await bench.stop()


with isolated() as scratch, SoundServer():
    in_window(DataFolder(scratch / "data"), tour)
