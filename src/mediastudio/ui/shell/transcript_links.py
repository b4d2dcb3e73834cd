"""The ways from the other workspaces to a file's transcript and to the questions about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, ResultView
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.tasks.text_task import subject_of
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.dialogs import accepted

if TYPE_CHECKING:
    from mediastudio.ui.shell.workbench import Workbench


class TranscriptLinks:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._link = bench.link

    def ask_about(self, asset: Asset, job: Job | None = None) -> None:
        """`job` is a question that is to be seen there, even if it failed."""
        from mediastudio.ui.questions.dialog import AskDialog

        window = self._bench.window
        dialog = AskDialog(window, self._link, asset, window.remembered, self._bench.connect_account)
        if job:
            dialog.panel.note(job)
        spawn(accepted(dialog))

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

    def add_captions(self, video: Asset) -> None:
        """They are its transcript, which is checked first. Its Export then opens on the captioned video."""
        self.transcribe([video])
        self._bench.show_transcripts().offer_captions()
        self._bench.status.advise("For captions: check the words, then press Export.")

    def open_at(self, transcript: str, words: str) -> None:
        self._bench.show_transcripts().open(transcript, words)

    def open_job(self, job: Job) -> None:
        if job.traits.view is ResultView.ANSWER and is_asset_id(subject_of(job)):
            spawn(self._open_answers(job))
        else:
            self._bench.show_transcripts().open_job(job)

    def show_asset(self, asset: Asset) -> None:
        spawn(self._bench.show_library().browser.reveal(asset))

    def make_voice(self, recording: Asset, span: tuple[float, float], words: str) -> None:
        self._bench.show_voices().record(recording, (span, words))

    async def _open_answers(self, job: Job) -> None:
        try:
            self.ask_about(await self._link.run(self._link.studio.assets.get(subject_of(job))), job)
        except StudioError as error:
            self._bench.status.say(error.message)
