"""The script, with its buttons above and its timeline and price below."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.backends.models import Voice
from mediastudio.jobs.job import State
from mediastudio.library.amounts import counted
from mediastudio.library.asset import joined_cautions
from mediastudio.ui.players.transport import PlayerNotice
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.delivery_dialog import edit_delivery
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.manuscript_view import SIDE, ManuscriptView
from mediastudio.ui.voices.quote_casting import QuoteCasting, opening_of
from mediastudio.ui.voices.script_checking import ScriptChecking
from mediastudio.ui.voices.script_files import ScriptFiles
from mediastudio.ui.voices.script_menus import ScriptMenus
from mediastudio.ui.voices.script_player import ScriptPlayer
from mediastudio.ui.voices.script_progress import (
    ScriptProgress,
    SpeechProgress,
    pauses_on,
    seconds_of,
    take_of,
)
from mediastudio.ui.voices.script_reading import ScriptReading
from mediastudio.ui.voices.script_search import ScriptSearch
from mediastudio.ui.voices.script_text import ScriptText, WordMark
from mediastudio.ui.voices.script_timeline import ScriptTimeline, TimelineSegment
from mediastudio.ui.voices.script_view import ScriptView
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.take_rows import PlayCircle
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.licences import caution_of
from mediastudio.voices.script import Line
from mediastudio.voices.script_editing import TextSpot

WIDEST_PAGE = 980  # Pixels. Longer rows of prose are hard to read.


class ScriptPanel(QWidget):
    film_wanted = Signal(object)  # The script.
    progress_changed = Signal()

    def __init__(
        self,
        link: StudioLink,
        speaker: Speaker,
        window_settings: QSettings,
        suggested_voices: Callable[[], list[Voice]],
    ) -> None:
        super().__init__()
        self._link = link
        self._speaker = speaker
        self.draft = draft = ScriptDraft(link, self)
        self.progress = ScriptProgress(draft)
        self.rows = ScriptView(draft)
        self.manuscript = ManuscriptView(draft)
        self.view: ScriptText = self.rows  # The one that is shown. The other is not kept up to date.
        self.status_area = StatusArea(margins=0)
        self.timeline = ScriptTimeline()
        self.player = player = ScriptPlayer(link, speaker, draft, self.status_area, window_settings)
        self.files = ScriptFiles(link, self, draft, self.status_area)
        self.menus = ScriptMenus(link, lambda: self.view, draft, player, self.status_area, suggested_voices)
        self.search = ScriptSearch(draft, self.manuscript)
        self.casting = QuoteCasting(draft, self.manuscript, self.status_area)
        self.reading = ScriptReading(self, link, speaker, draft, self.status_area)
        self.checking = ScriptChecking(link, draft, self.manuscript, player, self.reading, self.status_area)
        self.title_button = button("", self.offer_scripts, "quiet")
        self.title_button.setAccessibleName("Other scripts")
        self.cast_button = button("Cast ▾", self.offer_cast)
        self.pronunciations_button = button("Pronunciations", self.edit_pronunciations)
        self.delivery_button = button("Pace", self.edit_delivery)
        self.import_button = button("Import", self.import_script)
        self.export_button = button("Export ▾", self._offer_exports)
        self.cast = ElidedLabel(role="muted")
        self.page_name = ElidedLabel(role="muted")
        self.remark = WrappingLabel()
        self.download_notice = DownloadNotice(link)
        self.length = Label(role="muted")
        self.play_button = PlayCircle("Play the script", self._toggle_playback)
        self.stop_button = button("Stop", player.stop_speaking)
        self.speak_all_button = button("", lambda: player.speak_all(is_price_shown=True))
        self.speak_button = PriceButton("Speak")
        self._lay_out()
        self._connect_signals()
        self.view.show_script()

    def show_as_manuscript(self, is_manuscript: bool) -> None:
        earlier = self.view
        self.view = self.manuscript if is_manuscript else self.rows
        for part in (self.rows, self._heading, self._about, self.cast_button, self.import_button):
            part.setVisible(not is_manuscript)
        for part in (
            self.manuscript,
            self._manuscript_tools,
            self.pronunciations_button,
            self.checking.button,
        ):
            part.setVisible(is_manuscript)
        self._page.setMaximumWidth(WIDEST_PAGE if is_manuscript else self.maximumWidth())
        for bar in self._bars:
            bar.setContentsMargins(SIDE * is_manuscript, 0, SIDE * is_manuscript, 0)
        self.setFocusProxy(self.view)
        self.status_area.setFocusProxy(self.view)
        if self.view is not earlier:
            self.view.heard_place = earlier.heard_place
            self.view.show_script(earlier.caret)
            self._show_page()

    def take_speak_all_button(self) -> None:
        """Brings the button back from the manuscript's side pane."""
        self._above_transport.addWidget(self.speak_all_button)

    def speak_page(self) -> None:
        self.player.speak_changes(self.view.place)

    def import_script(self) -> None:
        self.status_area.attempt(self.files.import_script)

    def offer_scripts(self) -> None:
        self.status_area.attempt(lambda: self.files.offer(self.title_button))

    def offer_cast(self) -> None:
        menu = new_menu(self)
        self.menus.add_cast(menu)
        pop_below(menu, self.cast_button if self.view is self.rows else self.search.box)

    def edit_pronunciations(self) -> None:
        self.reading.edit_pronunciations(self.view)

    def say_it_as(self) -> None:
        self.reading.respell_selection(self.view)

    def edit_delivery(self) -> None:
        self.status_area.attempt(lambda: edit_delivery(self, self._link, self.draft))

    def make_film(self) -> None:
        async def make() -> None:
            await self.draft.settle()
            self.film_wanted.emit(self.draft.script)

        self.status_area.attempt(make)

    def _lay_out(self) -> None:
        self._heading = QWidget()
        row(Label("Script", "title"), self.title_button, on=self._heading)
        self._manuscript_tools = QWidget()
        row(self.search, self.casting.count_button, on=self._manuscript_tools, spacing=12)
        # The buttons at the top right. Other parts of the workspace insert theirs.
        self.tools = row(
            self.cast_button,
            self.pronunciations_button,
            self.delivery_button,
            self.import_button,
            self.checking.button,
            self.export_button,
        )
        top = row(self._heading, self._manuscript_tools, None, self.tools)
        self._page_turner = QWidget()
        row(
            IconButton("caret-left", "Previous chapter", lambda: self.view.turn_page(-1)),
            self.page_name,
            IconButton("caret-right", "Next chapter", lambda: self.view.turn_page(1)),
            on=self._page_turner,
            spacing=2,
        )
        self._about = QWidget()
        row(self.cast, None, self._page_turner, Label("Type / for directions", "muted"), on=self._about)
        speaking = (self.stop_button, self.speak_button)
        transport = row(self.play_button, self.timeline, self.length, *speaking, spacing=12)
        transport.setStretchFactor(self.timeline, 1)
        self.notice = PlayerNotice(self._speaker.player)
        # Two prices side by side would leave no room for the timeline, nor for each other.
        self._above_transport = row(None, self.speak_all_button)
        notices = (self.remark, self.download_notice, self.status_area, self.notice)
        bottom = column(*notices, self._above_transport, transport)
        self._bars = (top, bottom)
        self._page = QWidget()
        layout = column(top, self._about, self.rows, self.manuscript, bottom, on=self._page)
        for view in (self.rows, self.manuscript):
            layout.setStretchFactor(view, 1)
            view.setMinimumHeight(48)
        row(self._page, on=self)
        for part in (self.stop_button, self.speak_all_button, self._page_turner):
            part.hide()
        self.show_as_manuscript(False)

    def _connect_signals(self) -> None:
        self.rows.part_pressed.connect(self._on_part)
        for view in (self.rows, self.manuscript):
            view.menu_wanted.connect(self.menus.offer_all)
            view.slash_typed.connect(lambda: self.status_area.attempt(self.menus.offer_directions))
            view.refused.connect(self.status_area.refuse)
            view.caret_moved.connect(self._show_remark)
            view.page_turned.connect(self._show_page)
            view.mark_sources.append(self.checking.marks)
        self.manuscript.mark_sources.append(self._trouble_marks)
        self.manuscript.mark_sources.append(self.reading.marks)
        self.menus.line_actions.append(lambda menu, _place: menu.addAction("Say it as…", self.say_it_as))
        self.menus.line_actions.append(
            lambda menu, _place: menu.addAction("Pronunciations…", self.edit_pronunciations)
        )
        self.menus.line_actions.append(self.checking.add_line_actions)
        self.menus.line_actions.append(self._add_quote_action)
        self.checking.changed.connect(lambda: self.view.refresh())
        self.timeline.sought.connect(lambda number: self.player.play_from(self.view.page.start + number))
        self.speak_button.clicked.connect(lambda: self.speak_page())
        self.draft.edited.connect(self._show_edit)
        self.progress.changed.connect(self._show_progress)
        self.draft.opened.connect(self._on_opened)
        self._speaker.moved.connect(self._show_position)

    def _add_quote_action(self, menu: QMenu, _place: int) -> None:
        if self.view is self.manuscript:
            action = menu.addAction("Make the selection a quote", self.casting.make_quote)
            action.setEnabled(self.view.textCursor().hasSelection())

    def _toggle_playback(self) -> None:
        self.player.toggle_from(self.view.place if self.view is self.manuscript else self.view.page.start)

    def _offer_exports(self) -> None:
        menu = new_menu(self)
        menu.addAction("Export a recording or an audiobook…", self.player.export)
        menu.addAction("Make a film of it", self.make_film)
        menu.addSeparator()
        menu.addAction("Perform as one scene…", lambda: self.player.perform_scene())
        menu.addAction("Perform the scene anew…", lambda: self.player.perform_scene(again=True))
        pop_below(menu, self.export_button)

    def _on_part(self, part: str, place: int, at: QPoint) -> None:
        if part == "speaker":
            self.menus.offer_speakers(at)
        elif part == "status":
            self.menus.offer_takes(at)
        elif self.player.position[0] == place:
            self._speaker.hold()
        else:
            self.player.play_line(place)

    def _show_edit(self, caret: TextSpot | None) -> None:
        self.view.show_script(caret)

    def _on_opened(self) -> None:
        self._speaker.hold()
        self.timeline.show_segments([])
        self.length.clear()
        self.speak_all_button.hide()
        self.speak_button.show_cost("", enabled=False, words="Working out the price")
        self._show_page()

    def _show_progress(self) -> None:
        draft = self.draft
        self.rows.has_takes = self.progress.total.spoken > 0
        self.title_button.setText(f"{menu_text(draft.script.title, 24)} ▾")
        self.cast.setText(" · ".join(map(draft.role_text, draft.speakers)))
        self._show_total()
        self._show_page()
        self._show_remark()
        self.view.refresh()

    def _show_page(self) -> None:
        draft = self.draft
        self._page_turner.setVisible(len(draft.pages) > 1)
        self.page_name.setText(draft.pages[self.view.page_number].name[:40])
        if self.progress.is_current:
            pauses = pauses_on(draft.script, self.view.page)
            self.timeline.show_segments(list(map(self._segment, self.view.page, pauses)))
            self.length.setText(length_clock(self.timeline.seconds))
            self._show_price(self.progress.pages[self.view.page_number])
        self.progress_changed.emit()

    def _segment(self, place: int, pause: float) -> TimelineSegment:
        line = self.draft.script.lines[place]
        take = take_of(line, self.draft.takes.state_of(place).takes)
        seconds = seconds_of(line, take)
        return TimelineSegment(
            seconds=seconds,
            pause=pause if seconds else 0,
            sound=self.draft.takes.sound(take),
            token="bar" if self.view is self.manuscript else self.draft.colour_of(line.speaker),
        )

    def _show_total(self) -> None:
        price = self.progress.total.price
        self.download_notice.show_for(self.progress.total.model_uses)
        self.stop_button.setVisible(
            any(job.state is State.QUEUED for job in self.progress.total.coming.values())
        )
        self.speak_all_button.setVisible(len(self.progress.pages) > 1 and bool(price.requests))
        self.speak_all_button.setText(f"Speak the whole book · {price.short}")
        self.speak_all_button.setToolTip(tooltip(f"{counted(len(price.requests), 'line')}. {price.sentence}"))

    def _show_price(self, page: SpeechProgress) -> None:
        price = page.price
        self.speak_button.setToolTip(tooltip(price.sentence if price.requests else ""))
        if price.requests:
            is_changed = page.spoken and self.view is self.rows
            lines = counted(len(price.requests), "changed line" if is_changed else "line")
            self.speak_button.show_cost(page.cost, enabled=True, words=f"Speak {lines}")
        elif coming := page.coming or self.progress.total.coming:
            self.draft.takes.show_progress(self.speak_button, coming.values())
        elif page.troubled and not page.is_done:
            self.speak_button.show_cost("", enabled=False, words="A line cannot be spoken")
        else:
            spoken = "Every line is spoken" if self.progress.total.is_done else "This chapter is spoken"
            self.speak_button.show_cost("", enabled=False, words=spoken if page.spoken else "Type a line")

    def _show_remark(self) -> None:
        """Shows the page's first error, or the caret's line's. With none, shows remarks and cautions."""
        draft = self.draft
        if not self.progress.is_current:
            return
        plan = draft.takes.plan
        here = self.view.place
        troubled = [self.view.page[at] for at in self.progress.pages[self.view.page_number].troubled]
        if troubled:
            place = here if here in troubled else troubled[0]
            self.remark.say(f"{self._name_of(place)}: {plan.trouble(place)}"[:400], "error")
            return
        remarked = (at for at in (here, *self.view.page) if plan.sayings[at].remark)
        remark = next((f"{self._name_of(at)}: {plan.sayings[at].remark}" for at in remarked), "")
        voices = filter(None, map(draft.voice_of, draft.speakers))
        cautions = (joined_cautions(map(caution_of, voices)) or "").splitlines()
        self.remark.say(" ".join([remark, *cautions]).strip()[:400], "warning" if cautions else "muted")

    def _name_of(self, place: int) -> str:
        """Prose has no rows to count, so there a line goes by its first words."""
        if self.view is self.rows:
            return f"Line {place - self.view.page.start + 1}"
        return opening_of(self.draft.script.lines[place].text)

    def _trouble_marks(self, place: int, line: Line) -> list[WordMark]:
        trouble = self.draft.takes.state_of(place).trouble if self.draft.has_plan_for(place) else ""
        return [WordMark(0, len(line.text), tip=trouble, colour="error")] if trouble else []

    def _show_position(self) -> None:
        place, seconds = self.player.position
        self.play_button.show_playing(self.player.is_playing)
        if place != self.view.heard_place:
            # Someone who has turned away from the page that is being heard is not brought back to it.
            is_watching = self.view.heard_place < 0 or self.view.heard_place in self.view.page
            is_editing = not self.draft.is_planned or self.view.textCursor().hasSelection()
            self.view.show_heard(place, follow=is_watching and not is_editing)
        self.timeline.show_position(place - self.view.page.start, seconds)
