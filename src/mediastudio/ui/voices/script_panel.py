"""The script, with its buttons above and its timeline and price below."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSettings, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Voice
from mediastudio.jobs.job import State
from mediastudio.library.amounts import counted
from mediastudio.library.asset import joined_cautions
from mediastudio.ui.players.transport import PlayerNotice
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.delivery_dialog import edit_delivery
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_files import ScriptFiles
from mediastudio.ui.voices.script_menus import ScriptMenus
from mediastudio.ui.voices.script_player import ScriptPlayer
from mediastudio.ui.voices.script_timeline import ScriptTimeline, TimelineSegment
from mediastudio.ui.voices.script_view import LineLook, ScriptView
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.take_rows import PlayCircle
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import clock, duration_text
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.painting import speaker_token
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices import script
from mediastudio.voices.licences import caution_of

LETTERS_A_SECOND = 15


class ScriptPanel(QWidget):
    film_wanted = Signal(object)  # The script.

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
        self._heard_place = -1
        self._tokens: dict[str, str] = {}
        self._has_takes = False
        self.view = ScriptView(self._look_of)
        self.status_area = StatusArea(margins=0)
        self.timeline = ScriptTimeline()
        self.draft = draft = ScriptDraft(link, self.view)
        self.player = player = ScriptPlayer(link, speaker, draft, self.status_area, window_settings)
        self.files = ScriptFiles(link, self.view, draft, self.status_area)
        self.menus = ScriptMenus(link, self.view, draft, player, self.status_area, suggested_voices)
        self.title_button = button("", self.offer_scripts, "quiet")
        self.title_button.setAccessibleName("Other scripts")
        self.cast_button = button("Cast ▾", self.offer_cast)
        self.delivery_button = button("Delivery", self.edit_delivery)
        self.import_button = button("Import", lambda: self.status_area.attempt(self.files.import_script))
        self.export_button = button("Export ▾", self._offer_exports)
        self.cast = ElidedLabel(role="muted")
        self.remark = WrappingLabel()
        self.length = Label(role="muted")
        self.play_button = PlayCircle("Play the script", lambda: player.toggle_from(0))
        self.stop_button = button("Stop", player.stop_speaking)
        self.speak_button = PriceButton("Speak")
        self._lay_out()
        self._connect_signals()

    def offer_scripts(self) -> None:
        self.status_area.attempt(lambda: self.files.offer(self.title_button))

    def offer_cast(self) -> None:
        menu = new_menu(self)
        self.menus.add_cast(menu)
        pop_below(menu, self.cast_button)

    def edit_delivery(self) -> None:
        self.status_area.attempt(lambda: edit_delivery(self, self._link, self.draft))

    def make_film(self) -> None:
        async def make() -> None:
            await self.draft.settle()
            self.film_wanted.emit(self.draft.script)

        self.status_area.attempt(make)

    def _lay_out(self) -> None:
        buttons = (self.cast_button, self.delivery_button, self.import_button, self.export_button)
        top = row(Label("Script", "title"), self.title_button, None, *buttons)
        about = row(self.cast, None, Label("Type / for directions", "muted"))
        bottom = row(
            self.play_button, self.timeline, self.length, self.stop_button, self.speak_button, spacing=12
        )
        bottom.setStretchFactor(self.timeline, 1)
        self.notice = PlayerNotice(self._speaker.player)
        layout = column(top, about, self.view, self.remark, self.status_area, self.notice, bottom, on=self)
        layout.setStretchFactor(self.view, 1)
        self.status_area.setFocusProxy(self.view)
        self.view.setMinimumHeight(48)
        self.stop_button.hide()

    def _connect_signals(self) -> None:
        self.view.part_pressed.connect(self._on_part)
        self.view.menu_wanted.connect(self.menus.offer_all)
        self.view.slash_typed.connect(lambda: self.status_area.attempt(self.menus.offer_directions))
        self.view.refused.connect(self.status_area.refuse)
        self.view.cursorPositionChanged.connect(self._show_remark)
        self.timeline.sought.connect(self.player.play_from)
        self.speak_button.clicked.connect(lambda: self.player.speak_changes())
        self.draft.takes.changed.connect(self._show)
        self.draft.opened.connect(self._speaker.hold)
        self._speaker.moved.connect(self._show_position)

    def _offer_exports(self) -> None:
        menu = new_menu(self)
        menu.addAction("Export the recording…", self.player.export)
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

    def _look_of(self, place: int, line: script.Line) -> LineLook:
        voice = self.draft.voice_of(line.speaker)
        planned = self.draft.planned.lines
        look = LineLook(self._tokens.get(line.speaker, "muted"), voice.name if voice else "no voice")
        if place >= len(planned) or not _says_the_same(planned[place], line):
            return look  # The line is being typed, so its status is not known yet.
        status, token, explanation = self._status_of(place, line)
        return look._replace(
            status=status, status_token=token, explanation=explanation, is_playing=place == self._heard_place
        )

    def _status_of(self, place: int, line: script.Line) -> tuple[str, str, str]:
        plan = self.draft.takes.plan
        trouble = plan.trouble(place)
        takes = plan.takes(place)
        if job := plan.under_way(place):
            return self.draft.takes.step_text(job), "warning" if job.needs_person else "muted", trouble
        if take := plan.take(place, line.take):
            which = f"{takes.index(take) + 1}/{len(takes)} · " if len(takes) > 1 else ""
            return f"{which}{duration_text(take.assets[0].info.duration or 0)}", "muted", trouble
        if trouble:
            return "Failed" if plan.attempts(place) else "Cannot speak", "error", trouble
        is_edited = self._has_takes and place < len(plan.sayings) and plan.sayings[place].request
        return "Edited" if is_edited else "", "warning", ""

    def _show(self) -> None:
        planned = self.draft.planned
        plan = self.draft.takes.plan
        self._tokens = {name: speaker_token(n) for n, name in enumerate(planned.speakers)}
        self._has_takes = any(map(plan.takes, plan.places))
        self.title_button.setText(f"{menu_text(planned.title, 24)} ▾")
        self.cast.setText(" · ".join(map(self.draft.role_text, planned.speakers)))
        self.timeline.show_segments([self._segment(place, line) for place, line in enumerate(planned.lines)])
        self.length.setText(clock(self.timeline.seconds))
        self._show_price()
        self._show_remark()
        self.view.viewport().update()

    def _segment(self, place: int, line: script.Line) -> TimelineSegment:
        takes = self.draft.takes
        take = takes.plan.take(place, line.take)
        seconds = (take.assets[0].info.duration or 0) if take else len(line.text.strip()) / LETTERS_A_SECOND
        pause = self.draft.planned.pause_after(line) if seconds else 0
        return TimelineSegment(
            seconds=seconds, pause=pause, sound=takes.sound(take), token=self._tokens[line.speaker]
        )

    def _show_price(self) -> None:
        plan = self.draft.takes.plan
        price = plan.unspoken()
        coming = plan.coming()
        self.stop_button.setVisible(any(job.state is State.QUEUED for job in coming))
        self.speak_button.setToolTip(tooltip(price.sentence if price.requests else ""))
        if price.requests:
            lines = counted(len(price.requests), "changed line" if self._has_takes else "line")
            self.speak_button.show_cost(price.short, enabled=True, words=f"Speak {lines}")
        elif coming:
            self.draft.takes.show_progress(self.speak_button)
        elif any(saying.problem for saying in plan.sayings):
            self.speak_button.show_cost("", enabled=False, words="A line cannot be spoken")
        else:
            words = "Every line is spoken" if self._has_takes else "Type a line"
            self.speak_button.show_cost("", enabled=False, words=words)

    def _show_remark(self) -> None:
        """Shows the first error, looking at the caret's line first. With none, shows remarks and cautions."""
        plan = self.draft.takes.plan
        here = self.view.place
        places = [*([here] if here < len(plan.sayings) else []), *plan.places]
        if trouble := next((f"Line {at + 1}: {words}" for at in places if (words := plan.trouble(at))), ""):
            self.remark.say(trouble[:400], "error")
            return
        remark = next((f"Line {at + 1}: {words}" for at in places if (words := plan.sayings[at].remark)), "")
        voices = filter(None, map(self.draft.voice_of, self.draft.planned.speakers))
        cautions = (joined_cautions(map(caution_of, voices)) or "").splitlines()
        self.remark.say(" ".join([remark, *cautions]).strip()[:400], "warning" if cautions else "muted")

    def _show_position(self) -> None:
        place, seconds = self.player.position
        self.play_button.show_playing(self.player.is_playing)
        self.timeline.show_position(place, seconds)
        if place != self._heard_place:
            self._heard_place = place
            if place >= 0 and self.draft.is_planned and not self.view.underMouse():
                self.view.bring_into_view(min(place, len(self.draft.planned.lines) - 1))
            self.view.viewport().update()


def _says_the_same(first: script.Line, second: script.Line) -> bool:
    return first.speaker == second.speaker and first.text == second.text
