"""A film and a workflow that are each opened, edited, made, previewed and closed in the window."""

import asyncio

from PySide6.QtWidgets import QApplication

from mediastudio.films.film import FilmScope
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.workflows.cell import CellState
from tests.support.films import film_of
from tests.support.standin_models import ANIMATE
from tests.support.workflows import STILL, sheet_of

PREVIEW_SECONDS = 1
PATIENCE = 300


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)


async def work_on_a_film(bench, number, picture, recording):
    """It has a title, a narrated photo and a hosted shot, with captions and music."""
    run = bench.link.run
    studio = bench.link.studio
    film = film_of(
        {"title": f"Film {number}", "duration": 0.5},
        {"file": picture.id, "motion": "zoom_in", "narration": "Take"},
        {
            "model": ANIMATE,
            "input": {"prompt": f"Wave {number}", "image_url": picture.id},
            "duration": 0.5,
            "transition": "dissolve",
        },
        name=f"Film {number}",
        captions={"style": "highlight"},
        music={"file": recording.id},
    )
    film = await run(studio.film_store.put(film))
    bench.workspaces.open_film(film.id)
    workspace = bench.workspaces.films
    draft = workspace.draft
    await until(lambda: draft.film.id == film.id and draft.is_planned)

    draft.choose(1)
    words = workspace.forms.shot.narration.words.box
    words.insertPlainText(f"{number}. ")
    workspace.shots.duplicate()
    draft.undo()
    await until(lambda: draft.is_planned and workspace.narrator.is_idle)

    started = await run(studio.films.start(draft.film, FilmScope(shots=(3,)), consent=FULL_CONSENT))
    for job in started.jobs:
        await run(studio.jobs.wait(job.id))
    workspace.maker.make_draft()
    await until(lambda: not workspace.maker.is_busy and draft.is_planned)
    assert "is in the Library" in (said := workspace.status_area.message.text()), said

    workspace.preview.player.play()
    await asyncio.sleep(PREVIEW_SECONDS)
    await workspace.films.new()


async def work_on_a_workflow(bench, number):
    """Its three rows each get a hosted picture, a title card and a clip."""
    sheet = sheet_of(
        STILL,
        {"id": "card", "model": "local/image/title-card", "input": {"text": "{name}", "resolution": "480p"}},
        {
            "id": "clip",
            "model": "local/video/pan-zoom",
            "input": {"image_url": "{card}", "duration": 0.5, "resolution": "480p"},
        },
        rows=[{"name": f"{name} {number}"} for name in ("mug", "lamp", "rug")],
        name=f"Workflow {number}",
    )
    sheet = await bench.link.run(bench.link.studio.sheets.put(sheet))
    bench.workspaces.open_workflow(sheet.id)
    workspace = bench.workspaces.workflows
    draft = workspace.draft
    await until(lambda: draft.sheet.id == sheet.id and draft.is_priced)

    workspace.actions.type_in(0, 0, f"jug {number}")
    for step in range(len(sheet.workflow.steps)):
        workspace.view.go_to_step(step, row=0)  # The panel builds that step's form.
        await asyncio.sleep(0.1)
    workspace.make()
    cells = len(sheet.table.rows) * len(sheet.workflow.steps)
    await until(lambda: draft.is_priced and draft.pricing.tally.counts[CellState.MADE] == cells)

    workspace.open_cell()
    await until(QApplication.activeModalWidget)
    await asyncio.sleep(PREVIEW_SECONDS)
    QApplication.activeModalWidget().reject()
    await draft.open(None)
