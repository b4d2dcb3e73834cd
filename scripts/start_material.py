"""Makes what the start page ships: the examples' pictures and recording, and each card's picture.

The cards' pictures come from the examples' real results. Run it as `python -m scripts.start_material`.
"""

import asyncio
import math
import random
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from mediastudio.folders import DataFolder
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.studio.start.example import ExampleKind
from mediastudio.studio.start.examples import MATERIAL, RECORDING_OUTPUT
from mediastudio.studio.studio import open_studio
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edits import renamed
from mediastudio.transcripts.search import SearchTerms, find
from mediastudio.transcripts.stored import packed
from mediastudio.voices.script import USUAL_VOICES, Delivery, Line, as_dialogue
from tests.support.driving import AUDIOGRAM, PIPER, TITLE, make
from tests.support.workflows import run_sheet

CARDS = MATERIAL.with_name("start")
CARD_SIZE = (640, 360)
SCENE_SIZE = (1600, 900)
FALSE_START = "With the best, no, sorry."
TALK = (
    Line("Host", "So, um, you had a box of tapes, and no idea what was on them. Where did you begin?"),
    Line(
        "Keeper",
        f"{FALSE_START} With the worst tape. We spent a winter on, uh, forty seconds of sound.",
    ),
    Line("Host", "And what did they turn out to be?"),
    Line("Keeper", "A weather report. But it gave us a date, and the date gave us the whole box."),
)


class Scene(NamedTuple):
    sky: tuple[str, str, str]  # From the top down to the horizon.
    sea: tuple[str, str]
    land: str
    light: tuple[float, float, float]  # The sun or the moon: across, down and its radius, in frame heights.
    stars: int = 0
    has_lighthouse: bool = False


SCENES = {
    "beach": Scene(("#2b1b5e", "#c4507a", "#ffb070"), ("#b8587a", "#1c1445"), "#170f38", (1.15, 0.5, 0.085)),
    "moon": Scene(
        ("#040a24", "#0e2a5c", "#2f6f9a"), ("#1c5380", "#040b22"), "#030818", (0.95, 0.3, 0.13), 160
    ),
    "coast": Scene(
        ("#06202e", "#12606a", "#f0b878"), ("#2d7c80", "#04171f"), "#03121a", (0.62, 0.57, 0.05), 50, True
    ),
    "shore": Scene(
        ("#17124a", "#6a4a9e", "#ffb9a0"), ("#8a6aa8", "#141038"), "#100c2e", (0.7, 0.27, 0.06), 90
    ),
}


def blend(colours, size):
    stops = Image.new("RGB", (1, len(colours)))
    for place, colour in enumerate(colours):
        stops.paste(colour, (0, place, 1, place + 1))
    ends = np.asarray(stops, float)[:, 0]
    places = np.linspace(0, len(colours) - 1, size[1])
    column = np.stack([np.interp(places, range(len(colours)), ends[:, n]) for n in range(3)], axis=1)
    return Image.fromarray(np.repeat(column[:, None].astype(np.uint8), size[0], axis=1))


def draw_scene(scene):
    """It is drawn at twice the size, which smooths its edges."""
    width, height = (2 * side for side in SCENE_SIZE)
    horizon = round(height * 0.62)
    chance = random.Random(scene.land)
    x, y, radius = (share * height for share in scene.light)
    picture = Image.new("RGB", (width, height))
    picture.paste(blend(scene.sky, (width, horizon)))
    glow = Image.new("L", picture.size)
    ImageDraw.Draw(glow).circle((x, y), radius * 2, fill=110)
    picture.paste("#ffe9c4", mask=glow.filter(ImageFilter.GaussianBlur(radius * 1.2)))
    pen = ImageDraw.Draw(picture, "RGBA")
    for _ in range(scene.stars):
        at = (chance.uniform(0, width), chance.uniform(0, horizon * 0.65))
        pen.circle(at, chance.uniform(1.5, 4), fill=(255, 255, 255, chance.randint(70, 220)))
    pen.circle((x, y), radius, fill="#fff3d6")
    picture.paste(blend(scene.sea, (width, height - horizon)), (0, horizon))
    for row in range(46):
        depth = (row / 46) ** 1.5
        middle = x + chance.uniform(-1, 1) * radius * (0.3 + depth)
        reach = radius * chance.uniform(0.3, 1) * (0.8 + depth)
        top = horizon + 8 + depth * (height - horizon)
        glint = (middle - reach, top, middle + reach, top + 4 + 9 * depth)
        pen.rounded_rectangle(glint, 6, fill=(255, 240, 205, round(190 * (1 - depth) ** 1.5)))

    def headland(start, end, rise, foot, fill):
        shares = np.linspace(0, 1, 200)
        heights = rise * np.sin(shares * math.pi / 2) * (1 + 0.07 * np.sin(shares * 17))
        crest = zip(start + (end - start) * shares, foot - heights, strict=True)
        pen.polygon([*crest, (end, foot)], fill=fill)

    headland(width * 0.3, 0, height * 0.09, horizon + 2, scene.land + "b0")
    headland(width * 0.72, width, height * 0.15, horizon + height * 0.04, scene.land)
    headland(width * 0.45, 0, height * 0.17, height, scene.land)
    if scene.has_lighthouse:
        across, foot, lamp = width * 0.88, horizon - height * 0.06, horizon - height * 0.2
        pen.polygon([(across, lamp), (0, lamp - 170), (0, lamp + 150)], fill=(255, 240, 200, 16))
        tower = [(across - 34, foot), (across - 20, lamp + 18), (across + 20, lamp + 18), (across + 34, foot)]
        pen.polygon(tower, fill=scene.land)
        pen.rectangle((across - 15, lamp - 16, across + 15, lamp + 18), fill="#ffe9b0")
        pen.polygon([(across - 26, lamp - 16), (across, lamp - 46), (across + 26, lamp - 16)], scene.land)
    return picture.resize(SCENE_SIZE, Image.Resampling.LANCZOS)


def save(picture, path, quality=82):
    picture.convert("RGB").save(path, quality=quality, optimize=True, subsampling=0)


async def picture_of(studio, asset, seconds=0):
    path = await studio.assets.path(asset)
    if asset.kind == "image":
        return Image.open(path).convert("RGB")
    with av.open(str(path)) as video:
        return next(frame for frame in video.decode(video=0) if frame.time >= seconds).to_image()


async def make_cover(studio):
    scene = await studio.assets.import_file(MATERIAL / "moon.jpg")
    values = {"text": "The Last Boat", "image_url": scene.id, "font": "serif", "position": "bottom"}
    job = await make(studio, TITLE, **values, aspect_ratio="1:1")
    save(await picture_of(studio, job.assets[0]), MATERIAL / "cover.jpg")


async def make_recording(studio):
    """The local voices speak it, and its transcript is the typed text, timed against their sound."""
    text, speakers = as_dialogue(TALK)
    talk = await make(studio, PIPER, text=text, voice_id=list(USUAL_VOICES[:2]))
    recording = await studio.conversions.convert(talk.assets[0].id, "opus")
    [job] = await studio.jobs.submit_group(await studio.transcription.quote(recording))
    await studio.jobs.wait(job.id)
    _, transcript = await studio.transcripts.open((await studio.transcripts.of_asset(recording.id)).id)
    for place, name in enumerate(speakers):
        transcript = renamed(transcript, place, name)
    transcript = replace(transcript, is_verbatim=True, notes=())
    [hit] = find(transcript.words, SearchTerms(text=FALSE_START))
    cuts = await studio.cuts.of_words(recording, transcript, [range(hit.first, hit.stop)])
    cuts += await studio.cuts.of_fillers(recording, transcript)
    (MATERIAL / "recording.opus").write_bytes((await studio.assets.path(recording)).read_bytes())
    (MATERIAL / "recording.transcript").write_text(packed(cutting.with_cuts(transcript, cuts)), "utf-8")


async def film_picture(studio, example):
    film = await studio.film_store.get(example.id)
    report = await studio.films.start(film, format="mp4", consent=FULL_CONSENT)
    run = await studio.runs.wait(report.run_id)
    return await picture_of(studio, run.jobs[-1].assets[0], seconds=3.6)


async def workflow_picture(studio, example):
    """Each row's story, side by side."""
    report = await run_sheet(studio, await studio.sheets.get(example.id))
    stories = [await picture_of(studio, cell.assets[0]) for cell in report.cells if cell.step == "story"]
    return side_by_side(stories)


async def title_picture(studio, example):
    return await picture_of(studio, (await make(studio, example.id, **example.values)).assets[0])


async def spoken(studio, plan):
    for job in await studio.speech_jobs.speak((await plan()).unspoken()):
        await studio.jobs.wait(job.id)
    made = await plan()
    return [made.take(place).assets[0] for place in made.places]


async def book_picture(studio, example):
    """Its first paragraph as it is read, under its cover."""
    script = await studio.scripts.get(example.id)
    takes = await spoken(studio, lambda: studio.speech_jobs.plan_script(script))
    values = {"audio_url": takes[1].id, "image_url": script.cover, "title": "Chapter one", "font": "serif"}
    job = await make(studio, AUDIOGRAM, **values, aspect_ratio="16:9", resolution="720p")
    return await picture_of(studio, job.assets[0], seconds=1.2)


async def recording_picture(studio, example):
    listed, transcript = await studio.transcripts.open(example.id)
    video = await studio.edit_exports.make(listed.asset, transcript, RECORDING_OUTPUT)
    return await picture_of(studio, video, seconds=2.2)


async def audition_picture(studio, _example):
    """The phrase in each voice, under its letter."""
    audition = await studio.scripts.audition()
    lines = [(voice_id, audition.phrase) for voice_id in audition.voice_ids[:2]]
    takes = await spoken(studio, lambda: studio.speech_jobs.plan(lines, Delivery()))
    pictures = []
    for take, letter, palette in zip(takes, "AB", ("ember", "forest"), strict=True):
        job = await make(
            studio, AUDIOGRAM, audio_url=take.id, title=f"Voice {letter}", palette=palette, resolution="720p"
        )
        pictures.append(await picture_of(studio, job.assets[0], seconds=1.2))
    return side_by_side(pictures)


def side_by_side(pictures, gap=6):
    width, height = CARD_SIZE
    each = (width + gap) // len(pictures)
    sheet = Image.new("RGB", CARD_SIZE, "#101114")
    for place, picture in enumerate(pictures):
        sheet.paste(
            ImageOps.fit(picture, (each - gap + 1, height), Image.Resampling.LANCZOS), (place * each, 0)
        )
    return sheet


PICTURES = {
    ExampleKind.FILM: film_picture,
    ExampleKind.WORKFLOW: workflow_picture,
    ExampleKind.PICTURE: title_picture,
    ExampleKind.BOOK: book_picture,
    ExampleKind.RECORDING: recording_picture,
    ExampleKind.AUDITION: audition_picture,
}


async def main():
    for name, scene in SCENES.items():
        save(draw_scene(scene), MATERIAL / f"{name}.jpg")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        async with open_studio(DataFolder(Path(scratch))) as studio:
            await make_cover(studio)
            await make_recording(studio)
            for kind, make_picture in PICTURES.items():
                picture = await make_picture(studio, await studio.examples.open(kind))
                save(ImageOps.fit(picture, CARD_SIZE, Image.Resampling.LANCZOS), CARDS / f"{kind}.jpg")


if __name__ == "__main__":
    asyncio.run(main())
