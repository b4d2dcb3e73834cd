"""The open script. It is saved as it is typed, and its lines are planned and priced again."""

import asyncio
import dataclasses
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QObject, Signal

from mediastudio.backends.models import Voice
from mediastudio.jobs.job import Job, new_id
from mediastudio.ui.edit_history import EditHistory
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.take_tracker import TakeTracker
from mediastudio.voices.plan import Plan, PlannedLine
from mediastudio.voices.script import NARRATOR, Line, Script
from mediastudio.voices.script_editing import Lines, TextSpot, spot_of_change
from mediastudio.voices.script_pages import pages_of

PLANNED_AT_ONCE = 500  # Lines. Typing interrupts the planning of a book, which then loses only this many.
SPEAKER_COLOURS = ("bar", "good", "sky", "rose", "warning")
TYPING_PAUSE = 0.25

_EXAMPLE = (
    Line(NARRATOR, "By morning the boat was gone, and the rope lay coiled on the jetty."),
    Line("Keeper", "It was tied here an hour ago. [pause] I saw to it myself."),
    Line(NARRATOR, "Neither of them looked at the lighthouse."),
)


class ScriptDraft(QObject):
    opened = Signal()
    edited = Signal(object)  # Carries the `TextSpot` that the caret should move to, or None.

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        # `script` is as it is typed, and `planned` is the version that `takes` has a plan for.
        self.script = self.planned = self._saved = blank_script()
        # The example is not saved until it is changed, or the start page would offer it as the person's work.
        self._example = Script(id=new_id("script"), title="Example", lines=_EXAMPLE).fully_cast()
        self.pages = pages_of(self.script.lines)
        self.speakers = self.script.speakers  # In the order of the cast, which an edit does not change.
        self.narrator = NARRATOR
        self.voices: dict[str, Voice | None] = {}
        self.takes = TakeTracker(link, self)
        self.history: EditHistory[Lines] = EditHistory()
        self._planning_task = LatestTask(self)
        # What is planned already, so that an edit costs the planning of one line.
        self._sayings: dict[Line, PlannedLine] = {}
        self._jobs: dict[str, dict[str, Job]] = {}
        self.takes.outdated.connect(self.plan_soon)

    @property
    def is_planned(self) -> bool:
        return self.planned is self.script and not self._planning_task.is_busy

    async def start(self) -> None:
        earlier = await self._link.run(self._link.studio.scripts.all())
        self.open(earlier[0] if earlier else self._example)

    def open(self, script: Script) -> None:
        self._save()
        self.history = EditHistory()
        self._use(script if script.lines else dataclasses.replace(script, lines=blank_script().lines))
        self._save()
        self.plan_soon(0)
        self.edited.emit(TextSpot(0, 0))
        self.opened.emit()

    def change(self, **fields: Any) -> None:
        """Changes the script's own fields, such as its title or its cast."""
        earlier = self.script
        self._use(dataclasses.replace(earlier, **fields))
        self._save()
        if "delivery" in fields:
            self.plan_soon(0)
        else:
            recast = {name for name, voice in earlier.cast.items() if self.script.cast.get(name) != voice}
            self._sayings = {line: said for line, said in self._sayings.items() if line.speaker not in recast}
            self._planning_task.start(self._plan(0))
        self.edited.emit(None)

    def edit(self, lines: Lines, caret: TextSpot | None = None, typed_in: int | None = None) -> None:
        """Changes the lines, as one step for undo. Typing in the line `typed_in` joins the last step."""
        if lines != self.script.lines:
            self.history.record(self.script.lines, typed_in)
            self._use_lines(lines)
        self.edited.emit(caret)

    def change_lines(self, places: Iterable[int], **fields: Any) -> None:
        """Sets fields of these lines, such as the take or the respellings."""
        lines = list(self.script.lines)
        for place in places:
            lines[place] = lines[place]._replace(**fields)
        self.edit(tuple(lines))

    def give_lines(self, places: Iterable[int], speaker: str) -> None:
        """Gives lines to a speaker. A quote among them is then no longer a guess."""
        lines = list(self.script.lines)
        for place in places:
            line = lines[place]
            lines[place] = line._replace(speaker=speaker, attribution="chosen" if line.attribution else "")
        self.edit(tuple(lines))

    def undo(self) -> None:
        if self.history.can_undo:
            self._go_back_to(self.history.undo(self.script.lines))

    def redo(self) -> None:
        if self.history.can_redo:
            self._go_back_to(self.history.redo(self.script.lines))

    def plan_soon(self, pause: float = TYPING_PAUSE) -> None:
        """Plans every line anew, as is needed after a change of the voices or the pronunciations."""
        self._sayings = {}
        self._jobs = {}
        self._planning_task.start(self._plan(pause))

    async def settle(self) -> bool:
        """Brings the plan up to date.

        Returns False if it was outdated, which means the shown price was too.
        """
        if self.is_planned:
            return True
        self._planning_task.start(self._plan(0))
        await self._planning_task.wait()
        return False

    async def close(self) -> None:
        if self.script is not self._example:
            await self._link.run(self._link.studio.scripts.save(self.script))

    def has_plan_for(self, place: int) -> bool:
        """Whether `takes.plan` speaks of this line, which it does not while the line is being typed."""
        if place >= min(len(self.takes.plan.sayings), len(self.script.lines)):
            return False
        planned = self.planned.lines[place]
        line = self.script.lines[place]
        return planned.speaker == line.speaker and planned.text == line.text

    def saying_of(self, line: Line) -> PlannedLine | None:
        """How a line will be said, wherever it has moved to, or None until it has been planned."""
        return self._sayings.get(line)

    def voice_of(self, speaker: str) -> Voice | None:
        return self.voices.get(self.script.cast.get(speaker, ""))

    def colour_of(self, speaker: str) -> str:
        others = [name for name in self.speakers if name != self.narrator]
        return SPEAKER_COLOURS[others.index(speaker) % len(SPEAKER_COLOURS)] if speaker in others else "muted"

    def role_text(self, speaker: str) -> str:
        voice = self.voice_of(speaker)
        return f"{speaker}: {voice.name if voice else 'no voice'}"

    def _go_back_to(self, lines: Lines) -> None:
        caret = spot_of_change(self.script.lines, lines)
        self._use_lines(lines)
        self.edited.emit(caret)

    def _use_lines(self, lines: Lines) -> None:
        self._use(dataclasses.replace(self.script, lines=lines))
        self._planning_task.start(self._plan(TYPING_PAUSE))

    def _use(self, script: Script) -> None:
        speaking = {line.speaker for line in script.lines}
        self.script = script if speaking <= script.cast.keys() else script.fully_cast()
        self.speakers = [name for name in self.script.cast if name in speaking]
        self.narrator = NARRATOR if NARRATOR in speaking else _renamed_narrator(script.lines)
        self.pages = pages_of(script.lines)

    def _save(self) -> None:
        if self.script is not self._saved and self.script is not self._example:
            self._saved = self.script
            spawn(self._link.run(self._link.studio.scripts.save(self.script)))

    async def _plan(self, pause: float) -> None:
        await asyncio.sleep(pause)
        self._save()
        script = self.script
        studio = self._link.studio
        voice_ids = [script.cast[speaker] for speaker in self.speakers]
        voices = await self._link.run(studio.voices.find(voice_ids))
        self.voices = dict(zip(voice_ids, voices, strict=True))
        missing = [line for line in script.lines if line not in self._sayings]
        for first in range(0, len(missing), PLANNED_AT_ONCE):
            some = dataclasses.replace(script, lines=tuple(missing[first : first + PLANNED_AT_ONCE]))
            plan = await self._link.run(studio.speech_jobs.plan_script(some))
            self._sayings.update(zip(some.lines, plan.sayings, strict=True))
            for key, jobs in plan.jobs.items():
                self._jobs.setdefault(key, jobs)  # One that is here already has been kept up to date.
        self.planned = script
        self.takes.use(Plan([self._sayings[line] for line in script.lines], self._jobs))


def _renamed_narrator(lines: Lines) -> str:
    """Who reads the narration of prose. A dialogue script has none."""
    is_prose = any(line.attribution or line.role != "paragraph" for line in lines)
    return next((line.speaker for line in lines if is_prose and not line.attribution), NARRATOR)


def blank_script() -> Script:
    return Script(id=new_id("script"), title="Untitled", lines=(Line(NARRATOR, ""),)).fully_cast()
