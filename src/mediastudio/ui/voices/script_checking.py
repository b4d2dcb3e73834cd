"""Check in the window: starting it, marking the doubtful words, and going through the marked lines."""

import asyncio
import bisect
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.jobs.job import State
from mediastudio.library.amounts import counted
from mediastudio.studio.batch import Progress
from mediastudio.studio.events import Event, JobChanged
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.check_card import CheckCard
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.manuscript_view import ManuscriptView
from mediastudio.ui.voices.script_player import ScriptPlayer
from mediastudio.ui.voices.script_progress import take_of
from mediastudio.ui.voices.script_reading import ScriptReading
from mediastudio.ui.voices.script_text import WordMark
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.check_marks import CHECK_TASK, LineCheck, ScriptCheck
from mediastudio.voices.plan import SpeechPrice
from mediastudio.voices.script import Line, Script


class _CheckKey(NamedTuple):
    """All that a line's check depends on. It has no place, so an edit elsewhere needs no new comparison."""

    take: str
    text: str


class ScriptChecking(QObject):
    changed = Signal()

    def __init__(
        self,
        link: StudioLink,
        draft: ScriptDraft,
        view: ManuscriptView,
        player: ScriptPlayer,
        reading: ScriptReading,
        status_area: StatusArea,
    ) -> None:
        super().__init__(view)
        self._link = link
        self._draft = draft
        self._view = view
        self._player = player
        self._reading = reading
        self._status_area = status_area
        self._checks: dict[_CheckKey, LineCheck | None] = {}  # None for a take that has not been heard.
        self._being_mended: set[str] = set()  # The texts of marked lines. Their next takes are checked too.
        self._reading_task = LatestTask(self)
        self._download_text = ""  # What the check's job says of Whisper's download, while that lasts.
        self.marked: list[int] = []
        self.is_running = False
        self.button = button("Check ▾", self._offer)
        self.button.setAccessibleName("Check the takes")
        self.button.setToolTip(
            "Listens to each take on this computer, and marks the misread lines. It is free."
        )
        self.card = CheckCard(view.viewport())
        self.card.hear_button.clicked.connect(lambda: self.hear())
        self.card.respell_button.clicked.connect(lambda: self.respell())
        self.card.retake_button.clicked.connect(lambda: self.retake())
        self.card.accept_button.clicked.connect(lambda: self.accept())
        view.card_sources.append(self._card_for)
        draft.takes.changed.connect(self._read_soon)
        draft.opened.connect(self._on_opened)
        link.announced.connect(self._on_event)

    def check_chapter(self) -> None:
        self._start(self._view.page)

    def check_book(self) -> None:
        self._start(range(len(self._draft.script.lines)))

    def next_marked(self) -> None:
        """From within the text, the caret's own line comes first. From the card, the one after it does."""
        if not self.marked:
            self._status_area.say("No line is marked.")
            return
        is_on_card = self.card.isAncestorOf(self.card.window().focusWidget() or self._view)
        place = self.marked[bisect.bisect_left(self.marked, self._view.place + is_on_card) % len(self.marked)]
        check = self._marked_check(place)
        self._view.go_to(place, check.differences[0].start if check else 0)
        self._view.bring_into_view(self._view.place, room_below=self.card.height() + 60)
        (self.card.hear_button if check else self._view).setFocus()

    def hear(self) -> None:
        self._player.play_line(self._view.place)

    def respell(self) -> None:
        """It offers the marked word that has the caret, or else the first."""
        if check := self._check_at_caret():
            caret = self._view.caret
            under_caret = (each for each in check.differences if each.start <= caret.offset <= each.end)
            difference = next(under_caret, check.differences[0])
            self._being_mended.add(self._view.current_line.text)
            self._reading.respell(caret.place, difference.start, difference.end)

    def retake(self) -> None:
        """Only the card offers this, since it shows the price."""
        if self._check_at_caret():
            place = self._view.place
            self._being_mended.add(self._view.current_line.text)
            self._draft.change_lines([place], take="")
            self._player.play_line(place, again=True)

    def accept(self) -> None:
        if check := self._check_at_caret():
            self._status_area.attempt(lambda: self._set_accepted(check, True))

    def marks(self, place: int, _line: Line) -> list[WordMark]:
        check = self._marked_check(place)
        differences = check.differences if check else ()
        return [WordMark(each.start, each.end, tip=each.sentence, colour="warning") for each in differences]

    def warning_for(self, places: range) -> str:
        first, stop = (bisect.bisect_left(self.marked, at) for at in (places.start, places.stop))
        return f"{stop - first:,} to check" if stop > first else ""

    def add_line_actions(self, menu: QMenu, place: int) -> None:
        check = self._check_of(place)
        if check and check.differences:
            words = "Mark it again" if check.is_accepted else "It is fine"
            is_accepted = not check.is_accepted
            menu.addAction(
                words, lambda: self._status_area.attempt(lambda: self._set_accepted(check, is_accepted))
            )

    def _offer(self) -> None:
        menu = new_menu(self.button)
        menu.addAction(with_keys("Check this chapter\tAlt+C"), self.check_chapter)
        menu.addAction(with_keys("Check the whole book\tAlt+Shift+C"), self.check_book)
        menu.addSeparator()
        menu.addAction(with_keys("Next marked line\tAlt+J"), self.next_marked).setEnabled(bool(self.marked))
        pop_below(menu, self.button)

    def _start(self, places: Sequence[int], retry: bool = True) -> None:
        if self.is_running:
            self._status_area.refuse("A check is under way.")
            return
        self.is_running = True
        self._status_area.attempt(lambda: self._check(places, retry))

    async def _check(self, places: Sequence[int], retry: bool) -> None:
        script = self._draft.script
        self._download_text = ""

        async def check(progress: Progress) -> ScriptCheck:
            def report(text: str, fraction: float) -> None:
                progress(self._download_text or text, fraction)

            return await self._link.run(self._link.studio.script_checks.check(script, places, retry, report))

        try:
            if not await may_download(self._view, self._link, [USUAL_WHISPER]):
                return
            found = await self._status_area.run(
                "Check:", check, stopped="Stopped. The next check carries on from here."
            )
        finally:
            self.is_running = False
            self._forget_unsettled()
        if found is not None and self._draft.script.id == script.id:
            self._use_best_takes(script, found.script)
            offer = ("Show", self.next_marked) if found.marked else None
            self._status_area.say(_outcome_text(found), offer)

    def _use_best_takes(self, before: Script, after: Script) -> None:
        """A line that has been edited meanwhile is left as it is."""
        chosen = {old: new for old, new in zip(before.lines, after.lines, strict=True) if old != new}
        if chosen:
            self._draft.edit(tuple(chosen.get(line, line) for line in self._draft.script.lines))

    async def _set_accepted(self, check: LineCheck, is_accepted: bool) -> None:
        await self._link.run(self._link.studio.script_checks.accept(check, is_accepted))
        for key, known in self._checks.items():
            if known and known.content == check.content:
                self._checks[key] = known._replace(is_accepted=is_accepted)
        self._read_soon()

    def _key_of(self, place: int) -> _CheckKey | None:
        if not self._draft.has_plan_for(place):
            return None
        line = self._draft.script.lines[place]
        take = take_of(line, self._draft.takes.state_of(place).takes)
        return _CheckKey(take.id, line.text) if take else None

    def _check_of(self, place: int) -> LineCheck | None:
        key = self._key_of(place)
        return self._checks.get(key) if key else None

    def _marked_check(self, place: int) -> LineCheck | None:
        check = self._check_of(place)
        return check if check and check.is_marked else None

    def _check_at_caret(self) -> LineCheck | None:
        if (check := self._marked_check(self._view.place)) is None:
            self._status_area.refuse("This line is not marked.")
        return check

    def _card_for(self, place: int) -> QWidget | None:
        check = self._marked_check(place)
        if check is None or (request := self._draft.takes.plan.sayings[place].request) is None:
            return None
        self.card.show_check(check, SpeechPrice([request]))
        self.card.retake_button.setEnabled(self._draft.takes.state_of(place).under_way is None)
        return self.card

    def _on_opened(self) -> None:
        self._reading_task.cancel()
        self._checks = {}
        self._being_mended = set()
        self._show_marked([])

    def _on_event(self, event: Event) -> None:
        if not isinstance(event, JobChanged) or event.job.task != CHECK_TASK:
            return
        text = event.job.progress.text if event.job.progress else ""
        self._download_text = text if text.startswith("Downloading") else ""
        # A command may have begun this check, or it may be carrying on after a restart.
        if event.job.state is State.SUCCEEDED and not self.is_running:
            self._forget_unsettled()

    def _forget_unsettled(self) -> None:
        """A take that was found right stays right, whatever more is heard."""
        self._checks = {key: check for key, check in self._checks.items() if check and not check.differences}
        self._read_soon()

    def _read_soon(self) -> None:
        self._reading_task.start(self._read())

    async def _read(self) -> None:
        """Asks only about the lines whose take or text is new."""
        draft = self._draft
        script = draft.script
        if draft.planned is not script:
            return  # The script is being typed in, and its next plan brings us here again.
        keys: dict[int, _CheckKey] = {}
        for page in draft.pages:
            keys |= {place: key for place in page.places if (key := self._key_of(place))}
            await asyncio.sleep(0)  # A whole book at once would hold up typing.
        if draft.script is not script:
            return
        # While a check runs, a take may have had only the first of its two hearings.
        new = [] if self.is_running else [place for place, key in keys.items() if key not in self._checks]
        if new:
            found = await self._link.run(
                self._link.studio.script_checks.results(script, draft.takes.plan, new)
            )
            self._checks |= {keys[place]: found.get(place) for place in new}
        if draft.script is not script:
            return
        checks = {place: self._checks.get(key) for place, key in keys.items()}
        self._show_marked([place for place, check in checks.items() if check and check.is_marked])
        if mended := [at for at in new if not checks[at] and keys[at].text in self._being_mended]:
            self._being_mended -= {keys[place].text for place in mended}
            self._start(mended, retry=False)

    def _show_marked(self, places: list[int]) -> None:
        if places or self.marked:
            self.marked = places
            self.changed.emit()


def _outcome_text(found: ScriptCheck) -> str:
    if not found.lines:
        return "There is no take to check yet. Speak the lines first."
    sentences = [f"Checked {counted(len(found.lines), 'line')}."]
    if found.retried:
        sentences.append(f"Spoke {len(found.retried):,} again.")
    sentences.append(f"Marked {len(found.marked):,}." if found.marked else "None is marked.")
    return " ".join(sentences)
