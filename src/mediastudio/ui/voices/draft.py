"""The open script. It is saved as it is typed, and its lines are planned and priced again."""

import asyncio
import dataclasses
from typing import Any

from PySide6.QtCore import QObject, Signal

from mediastudio.backends.models import Voice
from mediastudio.jobs.job import new_id
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.script_text import ScriptText
from mediastudio.ui.voices.take_tracker import TakeTracker
from mediastudio.voices.script import NARRATOR, Line, Script

TYPING_PAUSE = 0.25

_EXAMPLE = (
    Line(NARRATOR, "By morning the boat was gone, and the rope lay coiled on the jetty."),
    Line("Keeper", "It was tied here an hour ago. [pause] I saw to it myself."),
    Line(NARRATOR, "Neither of them looked at the lighthouse."),
)


class ScriptDraft(QObject):
    opened = Signal()

    def __init__(self, link: StudioLink, text: ScriptText) -> None:
        super().__init__(text)
        self._link = link
        self._text = text
        # `script` is as last read from the text, and `planned` is the version that `takes` has a plan for.
        self.script = self.planned = blank_script()
        self.voices: dict[str, Voice | None] = {}
        self.takes = TakeTracker(link, self)
        self._planning_task = LatestTask(self)
        self._is_typed = False
        text.textChanged.connect(self._on_typing)
        self.takes.outdated.connect(self.plan_soon)

    @property
    def is_planned(self) -> bool:
        return not self._is_typed and self.planned is self.script and not self._planning_task.is_busy

    async def start(self) -> None:
        earlier = await self._link.run(self._link.studio.scripts.all())
        self.open(earlier[0] if earlier else Script(id=new_id("script"), title="Example", lines=_EXAMPLE))

    def open(self, script: Script) -> None:
        self._read_text()
        self._text.show_lines(script.lines)
        self._is_typed = False
        self.script = script
        self.change()
        self.opened.emit()

    def change(self, **fields: Any) -> None:
        self._read_text()
        self._store(dataclasses.replace(self.script, **fields))
        self.plan_soon(0)

    def plan_soon(self, pause: float = TYPING_PAUSE) -> None:
        self._planning_task.start(self._plan(pause))

    async def settle(self) -> bool:
        """Brings the plan up to date.

        Returns False if it was outdated, which means the shown price was too.
        """
        if self.is_planned:
            return True
        self._planning_task.cancel()
        await self._plan(0)
        return False

    async def close(self) -> None:
        self._read_text()
        await self._link.run(self._link.studio.scripts.save(self.script))

    def voice_of(self, speaker: str) -> Voice | None:
        return self.voices.get(self.script.cast.get(speaker, ""))

    def role_text(self, speaker: str) -> str:
        voice = self.voice_of(speaker)
        return f"{speaker}: {voice.name if voice else 'no voice'}"

    def _on_typing(self) -> None:
        self._is_typed = True
        self.plan_soon()

    def _read_text(self) -> None:
        if self._is_typed:
            self._is_typed = False
            lines = self._text.lines()
            if lines != self.script.lines:
                self._store(dataclasses.replace(self.script, lines=lines))

    def _store(self, script: Script) -> None:
        self.script = script.fully_cast()
        spawn(self._link.run(self._link.studio.scripts.save(self.script)))

    async def _plan(self, pause: float) -> None:
        await asyncio.sleep(pause)
        self._read_text()
        script = self.script
        studio = self._link.studio
        voice_ids = [script.cast[speaker] for speaker in script.speakers]
        voices = await self._link.run(studio.voices.find(voice_ids))
        plan = await self._link.run(studio.speech_jobs.plan_script(script))
        self.planned = script
        self.voices = dict(zip(voice_ids, voices, strict=True))
        self.takes.use(plan)


def blank_script() -> Script:
    return Script(id=new_id("script"), title="Untitled", lines=(Line(NARRATOR, ""),)).fully_cast()
