"""Shows in a script how its words will be said, and lets the person overrule that."""

from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.pronunciation_dialogs import edit_pronunciations, say_it_as
from mediastudio.ui.voices.script_text import ScriptText, WordMark
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.plan import PlannedLine
from mediastudio.voices.script import Line


class ScriptReading:
    def __init__(
        self, parent: QWidget, link: StudioLink, speaker: Speaker, draft: ScriptDraft, status_area: StatusArea
    ) -> None:
        self._parent = parent
        self._link = link
        self._speaker = speaker
        self._draft = draft
        self._status_area = status_area

    def marks(self, _place: int, line: Line) -> list[WordMark]:
        planned = self._draft.saying_of(line) or PlannedLine()
        return [
            WordMark(start, end, tip=f"Said as “{said}”", is_dotted=True)
            for start, end, said in planned.changes
        ]

    def respell_selection(self, view: ScriptText) -> None:
        """Of a selection over several lines, it takes the part in the first."""
        start, end = view.selection()
        stop = end.offset if end.place == start.place else len(view.lines()[start.place].text)
        self.respell(start.place, start.offset, stop)

    def respell(self, place: int, start: int, end: int) -> None:
        self._status_area.attempt(lambda: self._respell(place, start, end))

    def edit_pronunciations(self, view: ScriptText) -> None:
        """They are heard in the voice of the caret's line."""

        async def edit() -> None:
            voice_id = self._draft.script.cast[view.current_line.speaker]
            if await edit_pronunciations(self._parent, self._link, self._speaker, voice_id):
                self._draft.plan_soon(0)

        self._status_area.attempt(edit)

    async def _respell(self, place: int, start: int, end: int) -> None:
        draft = self._draft
        line = draft.script.lines[place]
        await draft.settle()
        respellings = await say_it_as(
            self._parent,
            self._link,
            self._speaker,
            voice_id=draft.script.cast[line.speaker],
            line=line,
            planned=draft.saying_of(line) or PlannedLine(),
            span=(start, end),
        )
        if respellings is None:
            return
        if draft.script.lines[place : place + 1] != (line,):
            raise StudioError("invalid_input", "The line has changed meanwhile. Choose its word again.")
        draft.change_lines([place], respellings=respellings)
        draft.plan_soon(0)
