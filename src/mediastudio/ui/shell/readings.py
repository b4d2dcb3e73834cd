"""The ways from the other workspaces to a file's transcript and to the questions about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mediastudio.backends.readings import is_transcription
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.readings import subject_of, transcript_id
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.ui.link import spawn
from mediastudio.ui.widgets.dialogs import accepted

if TYPE_CHECKING:
    from mediastudio.ui.shell.workbench import Workbench


class Readings:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._link = bench, bench.link

    def ask_about(self, asset: Asset) -> None:
        from mediastudio.ui.questions.dialog import AskDialog

        bench = self._bench
        spawn(
            accepted(
                AskDialog(bench.window, self._link, asset, bench.window.remembered, bench.connect_account)
            )
        )

    def transcribe(self, assets: Sequence[Asset]) -> None:
        """One file that has a transcript already opens in that."""

        async def go() -> None:
            listed = (
                None
                if assets[1:]
                else await self._link.run(self._link.studio.transcripts.of_asset(assets[0].id))
            )
            workspace = self._bench.show_transcripts()
            workspace.open(listed.id) if listed else workspace.adding.transcribe(assets)

        spawn(go())

    def open_at(self, transcript: str, words: str) -> None:
        self._bench.show_transcripts().open(transcript, words)

    def open_job(self, job: Job) -> None:
        if is_transcription(job.model_id):
            self._bench.show_transcripts().open(transcript_id(job))
        elif is_asset_id(subject := subject_of(job)):
            spawn(self._open_answers(subject))
        else:
            self._bench.show_transcripts().adding.take([subject])

    def show_asset(self, asset: Asset) -> None:
        spawn(self._bench.show_library().browser.reveal(asset))

    def make_voice(self, recording: Asset, span: tuple[float, float], words: str) -> None:
        self._bench.show_voices().record(recording, (span, words))

    async def _open_answers(self, asset_id: str) -> None:
        try:
            self.ask_about(await self._link.run(self._link.studio.assets.get(asset_id)))
        except StudioError as error:
            self._bench.status.say(error.message)
