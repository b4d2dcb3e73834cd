"""Leading from the start page into the workspaces: for an example, for recent work and for dropped files."""

import asyncio
import functools
import importlib
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMetaObject, QObject, SignalInstance

from mediastudio.errors import StudioError, explain
from mediastudio.studio.start.example import Example, ExampleKind
from mediastudio.studio.start.work import Work
from mediastudio.ui.create.use_as_input import Prefilled
from mediastudio.ui.shell.workspaces import Workspaces
from mediastudio.ui.start.example_bar import ShownExample
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.dragging import Source

if TYPE_CHECKING:
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.workspace import VoicesWorkspace

_ADVICE = {
    ExampleKind.FILM: "An example. Change any line, or choose a shot to give it your own photo.",
    ExampleKind.WORKFLOW: "An example. Type in any row, or drop your own spreadsheet on it.",
    ExampleKind.PICTURE: "An example. Change the words, or choose any other model on the left.",
    ExampleKind.BOOK: "An example, in three chapters and two voices. Import your own book on the left.",
    ExampleKind.RECORDING: "An example. What is struck out is cut. Select more words and press Delete.",
    ExampleKind.AUDITION: "Rate the voices, then press Reveal for their names. Add more from the list.",
}


class StartOpener:
    def __init__(self, link: StudioLink, workspaces: Workspaces) -> None:
        self._link = link
        self._studio = link.studio
        self._workspaces = workspaces
        self._bar = workspaces.example_bar
        self._status_area = workspaces.start.status_area
        self._opening_task = LatestTask(workspaces.start)
        self._connections: list[QMetaObject.Connection] = []  # Those of the latest example.
        workspaces.start.offer_chosen.connect(lambda kind: self._attempt(lambda: self._open_example(kind)))
        workspaces.start.carry_on.chosen.connect(lambda work: self._attempt(lambda: self._open_work(work)))
        workspaces.start.dropped.connect(lambda sources: self._attempt(lambda: self._take(sources)))

    def _attempt(self, work: Callable[[], Awaitable[None]]) -> None:
        """The latest choice wins, so a slow one never pulls the person away from where they went next."""

        async def run() -> None:
            self._status_area.dismiss()
            await self._workspaces.create.started.wait()
            try:
                await work()
            except (StudioError, OSError) as error:
                self._workspaces.show_start()
                self._status_area.refuse(explain(error).message)

        self._opening_task.start(run())

    # Examples

    async def _open_example(self, kind: ExampleKind) -> None:
        asked_in = self._workspaces.current
        await asyncio.to_thread(importlib.import_module, "mediastudio.studio.start.examples")
        example = await self._link.run(self._studio.examples.open(kind))
        if self._workspaces.current != asked_in:  # The person has gone elsewhere meanwhile.
            return
        while self._connections:
            QObject.disconnect(self._connections.pop())
        showers = {
            ExampleKind.FILM: self._show_film,
            ExampleKind.WORKFLOW: self._show_workflow,
            ExampleKind.PICTURE: self._show_picture,
            ExampleKind.BOOK: self._show_book,
            ExampleKind.RECORDING: self._show_recording,
            ExampleKind.AUDITION: self._show_audition,
        }
        await showers[kind](example)

    async def _show_film(self, example: Example) -> None:
        films = self._workspaces.show_films()
        self._workspaces.open_film(example.id)

        async def make() -> None:
            # The bar has announced these, and Films does so for a voice that was chosen since.
            if voices := await films.narrator.unannounced_downloads():
                films.narrator.allow(voices)
            films.maker.make_for_library()

        self._offer(
            example,
            "films",
            lambda: films.attempt(make),
            lambda: films.draft.film.id == example.id,
            films.draft.opened,
        )

    async def _show_workflow(self, example: Example) -> None:
        shown = self._workspaces.show_workflows()
        self._workspaces.open_workflow(example.id)
        self._follow(shown.runner.started, self._bar.dismiss)
        self._offer(
            example, "workflows", shown.make, lambda: shown.draft.sheet.id == example.id, shown.draft.opened
        )

    async def _show_picture(self, example: Example) -> None:
        create = self._workspaces.create
        self._workspaces.show_form()
        create.choose(example.id, lambda _form, _values: Prefilled(example.values))
        self._follow(create.panel.submitted, self._bar.dismiss)
        self._offer(
            example,
            "create",
            self._workspaces.generate_in_create,
            lambda: create.panel.isVisible() and create.model_id == example.id,
            create.model_shown,
        )

    async def _show_book(self, example: Example) -> None:
        voices = await self._open_script(example.id)
        script = voices.script

        def make() -> None:
            script.player.speak_all(is_price_shown=False)
            script.player.play_from(0)

        self._offer(
            example, "voices", make, lambda: script.draft.script.id == example.id, script.draft.opened
        )

    async def _show_recording(self, example: Example) -> None:
        from mediastudio.studio.start.examples import RECORDING_OUTPUT
        from mediastudio.ui.transcripts.edit_destination import EditOrder, carry_out

        viewer = (await self._open_transcript(example.id)).viewer

        async def render() -> None:
            await viewer.corrections.queue.emptied()
            if listed := viewer.draft.listed:
                await carry_out(
                    order=EditOrder(RECORDING_OUTPUT, folder=None, stem=""),
                    status_area=viewer.lasting_status_area,
                    link=self._link,
                    recording=listed.asset,
                    transcript=viewer.draft.transcript,
                    show_asset=self._workspaces.show_asset,
                )

        self._offer(
            example,
            "transcripts",
            lambda: viewer.lasting_status_area.attempt(render),
            lambda: viewer.draft.listed is not None and viewer.draft.listed.id == example.id,
            viewer.draft.changed,
        )

    async def _show_audition(self, example: Example) -> None:
        voices = await self._loaded_voices()
        voices.show_mode("audition")
        await voices.audition.start()
        self._offer(
            example,
            "voices",
            voices.audition.speak,
            voices.audition.isVisible,
            voices.audition.voices_changed,
        )

    def _offer(
        self,
        example: Example,
        workspace: str,
        make: Callable[[], object],
        is_open: Callable[[], bool],
        changed: SignalInstance,
    ) -> None:
        """`changed` is emitted when `is_open` may have changed."""
        self._follow(changed, self._bar.refresh)
        self._bar.offer(
            ShownExample(
                words=f"{_ADVICE[example.kind]} {example.download_notice}".strip(),
                make=make,
                is_in_view=lambda: self._workspaces.current == workspace and is_open(),
            )
        )

    def _follow(self, signal: SignalInstance, slot: Callable[[], None]) -> None:
        self._connections.append(signal.connect(slot))

    # Recent work

    async def _open_work(self, work: Work) -> None:
        if work.kind == "film":
            self._workspaces.open_film(work.id)
        elif work.kind == "workflow":
            self._workspaces.open_workflow(work.id)
        elif work.kind == "script":
            await self._open_script(work.id)
        elif work.kind == "transcript":
            await self._open_transcript(work.id)
        else:
            self._workspaces.show_form()

    async def _open_script(self, script_id: str) -> "VoicesWorkspace":
        voices = await self._loaded_voices()
        if voices.script.draft.script.id != script_id:  # Opening it again would lose its undo.
            if (script := await self._link.run(self._studio.scripts.get(script_id))) is None:
                raise StudioError("script_not_found", "That script has been deleted.")
            voices.script.draft.open(script)
        voices.show_manuscript()
        return voices

    async def _open_transcript(self, transcript_id: str) -> "TranscriptsWorkspace":
        """One that has cuts opens in Cut."""
        shown = self._workspaces.show_transcripts()
        draft = shown.viewer.draft
        shown.open(transcript_id)
        await _until(lambda: draft.listed is not None and draft.listed.id == transcript_id, draft.changed)
        if draft.transcript.edit.cuts or draft.transcript.edit.proposals:
            shown.viewer.set_mode("cut")
        return shown

    async def _loaded_voices(self) -> "VoicesWorkspace":
        """The workspace opens its last script by itself, and nothing can be opened there before that."""
        voices = self._workspaces.show_voices()
        await _until(voices.main_pane.isEnabled, voices.script.draft.opened)
        return voices

    # Dropped files

    async def _take(self, sources: Sequence[Source]) -> None:
        await asyncio.to_thread(importlib.import_module, "mediastudio.studio.start.dropped_files")
        from mediastudio.studio.start.dropped_files import DropUse, use_of
        from mediastudio.workflows.edits import new_sheet

        workspaces = self._workspaces
        paths = [source for source in sources if isinstance(source, Path)]
        use = await asyncio.to_thread(use_of, paths, self._studio.folder.root)
        if use is DropUse.NEW_FILM:
            workspaces.show_films().start_from(sources)
        elif use is DropUse.FILM_FILE:
            workspaces.show_films().handle_drop([*paths])
        elif use is DropUse.NEW_WORKFLOW:
            table = await self._link.run(self._studio.sheet_sources.rows_from_path(paths[0]))
            workspaces.add_workflow(new_sheet(table))
        elif use is DropUse.WORKFLOW_FILE:
            workspaces.show_workflows().handle_drop([*paths])
        elif use is DropUse.BOOK:
            script = (await self._loaded_voices()).show_manuscript()
            script.status_area.attempt(functools.partial(script.files.import_script, paths[0]))
        elif use is DropUse.TRANSCRIPT:
            workspaces.show_transcripts().add_actions.take(paths)
        elif use is DropUse.RECIPE:
            workspaces.show_form()
            workspaces.create.handle_drop([*paths])
        else:
            workspaces.show_library().importer.take(sources)


async def _until(is_true: Callable[[], bool], changed: SignalInstance) -> None:
    news = asyncio.Event()
    connection = changed.connect(lambda: news.set())
    try:
        while not is_true():
            await news.wait()
            news.clear()
    finally:
        QObject.disconnect(connection)
