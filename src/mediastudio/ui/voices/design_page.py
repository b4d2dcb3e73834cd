"""What the two ways to design a voice share: a job's samples to choose from, and a name to save under."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.studio.events import Event, JobChanged
from mediastudio.studio.voices.voice_design import MOST_SAMPLES
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.take_rows import TakeRows
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.voices.own_voices import LONGEST_NAME


class DesignPage(QWidget):
    saved = Signal(object)  # The voice.

    def __init__(self, link: StudioLink, speaker: Speaker) -> None:
        super().__init__()
        self._link = link
        self._speaker = speaker
        self._working_task = LatestTask(self)
        self._saving_task = LatestTask(self)
        self.job: Job | None = None
        self.samples = TakeRows(speaker)
        self.remark = WrappingLabel(role="muted")
        self.name = line_edit("Name of the voice", "Name the voice")
        self.name.setMaxLength(LONGEST_NAME)
        self.save_button = button("Save as a voice", self.save)
        self.name.returnPressed.connect(self.save)
        self._saving_row = row(self.name, self.save_button)
        self.samples.hide()
        link.announced.connect(self._on_event)

    def save(self) -> None:
        async def save() -> None:
            self.saved.emit(await self._make_voice())

        if not self.name.text().strip():
            self.name.setFocus()
        self._attempt(save, self._saving_task)

    async def _make_voice(self) -> Voice:
        raise NotImplementedError

    def _name_of_sample(self, place: int) -> str:
        return ""

    def _attempt(
        self, work: Callable[[], Awaitable[object]], slot: LatestTask | None = None, replaces: bool = False
    ) -> None:
        """Starts the work, unless the last is still under way and this does not replace it.

        A double click then does nothing twice.
        """

        async def run() -> None:
            try:
                await work()
            except StudioError as error:
                self._say(error.message, "error")

        slot = slot or self._working_task
        if replaces or not slot.is_busy:
            slot.start(run())

    async def _follow(self, job: Job, play: bool) -> None:
        run = self._link.run
        studio = self._link.studio
        self.job = job
        self.samples.set_count(0)
        self._say("Making the samples. They also go to the library.")
        self.job = job = await run(studio.jobs.wait(job.id))
        if not job.assets:
            raise await run(studio.jobs.obstacle(job)) or StudioError(
                "failed", job.error_message or "Its samples have been deleted."
            )
        sounds = [await run(studio.voices.sound_of(asset)) for asset in job.assets[:MOST_SAMPLES]]
        self.samples.set_count(len(sounds))
        for place, (shown, sound) in enumerate(zip(self.samples.rows, sounds, strict=True)):
            shown.show_take(self._name_of_sample(place), sound)
        self.samples.match_loudness()
        self._say("")
        if play and self.isVisible():
            self.samples.choose(0, play=True)

    def _say(self, text: str, role: str = "muted") -> None:
        self.remark.say(text, role)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged) and self.job and event.job.id == self.job.id and event.job.progress:
            self._say(event.job.progress.text)
