"""Speaking, playing and exporting the open script."""

import asyncio
import dataclasses
import functools
from collections.abc import Sequence

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State, new_id
from mediastudio.library.amounts import counted
from mediastudio.studio.voices.script_playback import PlaybackLine
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.export_dialog import export_script
from mediastudio.ui.voices.speaker import CueStream, Speaker
from mediastudio.ui.widgets.status_area import StatusArea, is_cancellation
from mediastudio.voices.plan import Plan, SpeechPrice
from mediastudio.voices.script import Line, Script
from mediastudio.voices.script_pages import page_number_of

SCRIPT = "script"
SCENE = "scene"
TURN_CHECK_SECONDS = 0.1
QUEUED_AT_ONCE = 5
QUEUEING_PAUSE = 0.05


class ScriptPlayer(QObject):
    def __init__(
        self,
        link: StudioLink,
        speaker: Speaker,
        draft: ScriptDraft,
        status_area: StatusArea,
        window_settings: QSettings,
    ) -> None:
        super().__init__(draft)
        self._link = link
        self._speaker = speaker
        self._draft = draft
        self._status_area = status_area
        self._window_settings = window_settings
        self._queueing_group = ""  # The run that is still being queued. Emptying it stops that.

    @property
    def is_playing(self) -> bool:
        return self._speaker.seconds_into(SCRIPT) is not None

    @property
    def position(self) -> tuple[int, float]:
        """The line that is being heard, or -1, and the seconds into it."""
        playing = self._speaker.playing
        return (playing.place, playing.seconds) if playing and self.is_playing else (-1, 0)

    def speak_changes(self, place: int) -> None:
        """Speaks the lines that have no take on the page that has `place`, and plays them."""

        async def speak() -> None:
            is_seen = await self._draft.settle()
            plan = self._draft.takes.plan
            page = self._page_of(place)
            places = [at for at in page if self._draft.takes.state_of(at).is_unspoken]
            await self._speak_and_play(places, plan.unspoken(page), is_price_shown=is_seen)

        self._status_area.attempt(speak)

    def speak_all(self, is_price_shown: bool) -> None:
        """Queues every line that has no take, and plays nothing."""

        async def speak() -> None:
            is_seen = await self._draft.settle() and is_price_shown
            price = self._draft.takes.plan.unspoken()
            if price.is_free:
                await self._queue_gradually(price)
            else:
                await self._draft.takes.speak(self._dialog_parent, price, is_seen)

        self._status_area.attempt(speak)

    def play_from(self, start: int) -> None:
        """Local lines are spoken on the way. Hosted ones that are not yet paid for are left out."""

        async def play() -> None:
            await self._draft.settle()
            self._status_area.drop_refusal()
            playback = self._speaker.start(SCRIPT)
            try:
                await self._play_pages(playback, start)
            finally:
                playback.close()

        self._status_area.attempt(play)

    def toggle_from(self, start: int) -> None:
        if self.is_playing:
            self._speaker.hold()
        else:
            self.play_from(start)

    def play_line(self, place: int, again: bool = False) -> None:
        """Plays one line, speaking it first if need be. `again` makes a new take."""

        async def play() -> None:
            await self._draft.settle()
            plan = self._draft.takes.plan
            if problem := plan.sayings[place].problem:
                raise StudioError("invalid_input", problem)
            request = plan.sayings[place].request
            price = SpeechPrice([request]) if again and request else plan.unspoken([place])
            await self._speak_and_play([place], price, is_price_shown=again, again=again)

        self._status_area.attempt(play)

    def stop_speaking(self) -> None:
        """Cancels the lines that wait. One that is under way is finished, because it may be paid for."""
        self._queueing_group = ""
        plan = self._draft.takes.plan
        waiting = [
            job.id for jobs in plan.jobs.values() for job in jobs.values() if job.state is State.QUEUED
        ]
        self._speaker.hold()
        spawn(self._link.run(self._link.studio.jobs.cancel_all(waiting)))

    def perform_scene(self, again: bool = False) -> None:
        self._status_area.attempt(functools.partial(self._perform_scene, again))

    def export(self) -> None:
        def speak_rest() -> None:
            self._status_area.dismiss()
            self.speak_all(is_price_shown=False)

        async def export() -> None:
            await self._draft.settle()
            plan = self._draft.takes.plan
            if unspoken := plan.unspoken().requests:
                self._status_area.say(
                    f"{counted(len(unspoken), 'line')} must be spoken before you can export.",
                    ("Speak now", speak_rest),
                )
            elif any(plan.under_way(at) and not (plan.takes(at) or plan.trouble(at)) for at in plan.places):
                self._status_area.refuse("Some lines are still being spoken. Export when they are done.")
            else:
                await self._export(self._draft.planned, plan)

        self._status_area.attempt(export)

    @property
    def _dialog_parent(self) -> QWidget:
        return self._status_area.window()

    async def _queue_gradually(self, price: SpeechPrice) -> None:
        """Queueing a book in one go would keep the interpreter from the window, and could not be stopped."""
        studio = self._link.studio
        self._queueing_group = group_id = new_id("grp")
        for first in range(0, len(price.requests), QUEUED_AT_ONCE):
            some = SpeechPrice(price.requests[first : first + QUEUED_AT_ONCE])
            jobs = await self._link.run(studio.speech_jobs.speak(some, group_id=group_id))
            if not self._queueing_group:
                await self._link.run(studio.jobs.cancel_all([job.id for job in jobs]))
            await asyncio.sleep(QUEUEING_PAUSE)
            if self._queueing_group != group_id:
                return

    def _page_of(self, place: int) -> range:
        return self._draft.pages[page_number_of(self._draft.pages, place)].places

    async def _play_pages(self, playback: CueStream, start: int) -> None:
        """A page is spoken only when its turn is near, so that listening does not queue a whole book."""
        while self._speaker.playing is playback and start < len(self._draft.planned.lines):
            plan = self._draft.takes.plan
            places = range(start, self._page_of(start).stop)
            missing = plan.unspoken(places).requests
            free = [request for request in missing if request.estimate == 0]
            if len(free) < len(missing):
                self._status_area.refuse(
                    "Hosted lines that have no take are left out. The Speak button has their price."
                )
            steps = _playback_lines(self._draft.planned, plan, places, is_new_take=False, goes_on=True)
            await self._link.run(
                self._link.studio.script_playback.play(steps, SpeechPrice(free), playback.put)
            )
            start = places.stop
            while self._speaker.playing is playback and playback.place < playback.last_place:
                await asyncio.sleep(TURN_CHECK_SECONDS)
            await self._draft.settle()

    async def _speak_and_play(
        self, places: Sequence[int], price: SpeechPrice, is_price_shown: bool, again: bool = False
    ) -> None:
        """Speaks lines and plays them. Playback queues free lines itself, so the first is heard sooner."""
        if price.is_free:
            self._play(places, price, again)
        elif await self._draft.takes.speak(self._dialog_parent, price, is_price_shown, again):
            self._play(places, SpeechPrice([]), again)

    def _play(self, places: Sequence[int], price: SpeechPrice, again: bool = False) -> None:
        steps = _playback_lines(self._draft.planned, self._draft.takes.plan, places, again)
        self._status_area.drop_refusal()
        spawn(self._stream(self._speaker.start(SCRIPT), steps, price, again))

    async def _stream(
        self, playback: CueStream, steps: list[PlaybackLine], price: SpeechPrice, again: bool
    ) -> None:
        try:
            await self._link.run(self._link.studio.script_playback.play(steps, price, playback.put, again))
        except StudioError as error:
            if not is_cancellation(error):
                self._status_area.refuse(error.message)
        finally:
            playback.close()

    async def _perform_scene(self, again: bool) -> None:
        await self._draft.settle()
        script = self._draft.planned
        run = self._link.run
        studio = self._link.studio
        plan = await run(studio.speech_jobs.plan_scene(script))
        if (request := plan.sayings[0].request) is None:
            raise StudioError("invalid_input", plan.sayings[0].problem)
        price = SpeechPrice([request]) if again else plan.unspoken()
        if not await self._draft.takes.speak(self._dialog_parent, price, is_price_shown=False, again=again):
            return
        plan = await run(studio.speech_jobs.plan_scene(script))
        if job_under_way := plan.under_way(0):
            self._status_area.say("Performing the scene. It will be in the library, as one file.")
            ended = await run(studio.jobs.wait(job_under_way.id))
            plan.note(ended)
            if not ended.assets:
                raise await run(studio.jobs.obstacle(ended)) or StudioError(
                    "failed", str(ended.error_message)
                )
        whole = dataclasses.replace(script, lines=(Line("", " ".join(line.text for line in script.lines)),))
        export = (
            "Export it",
            lambda: self._status_area.attempt(functools.partial(self._export, whole, plan)),
        )
        self._status_area.say("The scene is in the library, as one file.", export)
        await self._stream(
            self._speaker.start(SCENE),
            _playback_lines(whole, plan, [0], is_new_take=False),
            SpeechPrice([]),
            again=False,
        )

    async def _export(self, script: Script, plan: Plan) -> None:
        await export_script(self._link, self._status_area, self._window_settings, self._draft, script, plan)


def _playback_lines(
    script: Script, plan: Plan, places: Sequence[int], is_new_take: bool, goes_on: bool = False
) -> list[PlaybackLine]:
    """`goes_on` keeps the pause after the last line, for the page that follows."""
    pauses = script.pauses()
    return [
        PlaybackLine(
            place=at,
            speaker=line.speaker,
            key=request.key,
            take="" if is_new_take else line.take,
            pause=pauses[at] if at != places[-1] or (goes_on and at + 1 < len(pauses)) else 0,
        )
        for at in places
        if (request := plan.sayings[at].request) and (line := script.lines[at])
    ]
