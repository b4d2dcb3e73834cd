"""One phrase in several voices, heard blind if wanted, and rated."""

import asyncio
import dataclasses
import functools
import time
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.jobs.job import FOLLOWED
from mediastudio.library.amounts import counted
from mediastudio.ui.keys import is_delete
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.take_rows import Stars, TakeRows
from mediastudio.ui.voices.take_tracker import TakeTracker
from mediastudio.ui.voices.winner_casting import WinnerCasting
from mediastudio.ui.widgets.buttons import IconButton, OnClick, button
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.formatting import ago
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, restyle, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.voices.audition import LETTERS, Audition
from mediastudio.voices.licences import caution_of
from mediastudio.voices.script import LONGEST_LINE, Delivery

TYPING_PAUSE = 0.2
MOST_KEPT_LISTED = 30


class AuditionPanel(QWidget):
    voices_changed = Signal()

    def __init__(self, link: StudioLink, speaker: Speaker) -> None:
        super().__init__()
        self._link = link
        self._speaker = speaker
        self.audition = Audition()
        self.voices: dict[str, Voice | None] = {}
        self.takes = TakeTracker(link, self)
        self._planning_task = LatestTask(self)
        self._speaking_task = LatestTask(self)
        self._planned: Audition | None = None
        self._plays_when_ready = False
        self.phrase = line_edit("The phrase to audition")
        self.speak_button = PriceButton("Speak")
        self.phrase.setMaxLength(LONGEST_LINE)
        self.hide_button = _toggle_chip("Names hidden", lambda: self.hide_names(self.hide_button.isChecked()))
        self.match_button = _toggle_chip("Same loudness", self._on_matching)
        self.shuffle_button = IconButton("shuffle", "Shuffle", self._shuffle, side=28)
        self.reveal_button = button("Reveal", lambda: self.hide_names(is_hidden=False))
        self.keep_button = button("Keep", lambda: spawn(self._keep(self.audition)))
        self.kept_button = IconButton("clock-counter-clockwise", "Kept auditions", self.offer_kept, side=28)
        self.rows = TakeRows(speaker, self._extras)
        self.hint = ElidedLabel(role="muted")
        self.casting = WinnerCasting()
        self.remark = WrappingLabel()
        self.download_notice = DownloadNotice(link)
        self._stars: dict[int, Stars] = {}
        choices = (self.hide_button, self.match_button, self.shuffle_button, self.kept_button)
        top = row(Label("Audition", "title"), None, *choices, self.reveal_button, self.keep_button, spacing=6)
        asking = row(self.phrase, self.speak_button)
        below = row(self.hint, None, self.casting)
        column(top, asking, self.download_notice, self.rows, below, self.remark, on=self, spacing=10)
        self.phrase.textEdited.connect(lambda text: self._change(phrase=text))
        self.phrase.returnPressed.connect(self.speak)
        self.speak_button.clicked.connect(lambda: self.speak())
        self.takes.changed.connect(self._show)
        self.takes.outdated.connect(lambda: self._planning_task.start(self._plan(TYPING_PAUSE)))
        self.rows.current_changed.connect(self._show_winner)
        self.rows.hide()

    async def start(self) -> None:
        self._set(await self._link.run(self._link.studio.scripts.audition()))

    def toggle_voice(self, voice: Voice) -> None:
        try:
            self.voices[voice.id] = voice
            self._set(self.audition.toggled(voice.id))
        except StudioError as error:
            self._say(error.message, "warning")

    def use_model(self, hosted_model: str) -> None:
        if hosted_model != self.audition.hosted_model:
            self._change(hosted_model=hosted_model)

    def hide_names(self, is_hidden: bool) -> None:
        """Hiding stores the ratings and starts a new round, because ratings would give the voices away."""
        if is_hidden and any(self.audition.ratings.values()):
            spawn(self._keep(self.audition))
        fresh = dataclasses.replace(self.audition.shuffled(), ratings={}) if is_hidden else self.audition
        self._set(dataclasses.replace(fresh, is_hidden=is_hidden))
        self.rows.setFocus()

    def speak(self) -> None:
        if not self._speaking_task.is_busy:
            self._speaking_task.start(self._speak())

    def offer_kept(self) -> None:
        spawn(_show_kept_menu(self._link, self.kept_button, self._set))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.rows.hasFocus() or not self.rows.rows:
            event.ignore()
        elif event.text() in [*"012345"]:
            self._rate(self.rows.current, int(event.text()))
        elif event.key() == Qt.Key.Key_R:
            self.hide_names(is_hidden=False)
        elif event.key() == Qt.Key.Key_U:
            self.casting.offer_speakers()
        elif is_delete(event.key()):
            self._remove(self.rows.current)
        else:
            event.ignore()

    def _extras(self, place: int) -> list[QWidget]:
        stars = self._stars[place] = Stars()
        stars.rated.connect(functools.partial(self._rate, place))
        remove = functools.partial(self._remove, place)
        return [stars, IconButton("x", f"Take {LETTERS[place]} out", remove, side=20)]

    def _on_matching(self) -> None:
        self._change(is_matched=self.match_button.isChecked())

    def _shuffle(self) -> None:
        self._set(self.audition.shuffled())

    def _rate(self, place: int, stars: int) -> None:
        self._set(self.audition.rated(self.audition.voice_ids[place], stars))

    def _remove(self, place: int) -> None:
        self._set(self.audition.toggled(self.audition.voice_ids[place]))

    def _change(self, **changes: str | bool) -> None:
        self._set(dataclasses.replace(self.audition, **changes))  # type: ignore[arg-type]

    def _set(self, audition: Audition) -> None:
        before = self.audition
        self.audition = audition
        if self.phrase.text() != audition.phrase:
            self.phrase.setText(audition.phrase)
            self.phrase.setCursorPosition(0)
        if before.voice_ids != audition.voice_ids:
            self._speaker.hold()
            self.voices_changed.emit()
        if not self._is_planned:
            self._plays_when_ready = False
            self._planning_task.start(self._plan(TYPING_PAUSE if before.phrase != audition.phrase else 0))
        self._say("")
        self._show()
        spawn(self._link.run(self._link.studio.scripts.save_audition(audition)))

    @property
    def _is_planned(self) -> bool:
        return self._planned is not None and _plan_inputs(self._planned) == _plan_inputs(self.audition)

    @property
    def _is_coming(self) -> bool:
        return any(job.is_local or job.state in FOLLOWED for job in self.takes.plan.coming())

    async def _plan(self, pause: float) -> None:
        await asyncio.sleep(pause)
        audition = self.audition
        studio = self._link.studio
        found = await self._link.run(studio.voices.find(audition.voice_ids))
        self.voices = dict(zip(audition.voice_ids, found, strict=True))
        lines = [(voice_id, audition.phrase) for voice_id in audition.voice_ids]
        plan = await self._link.run(
            studio.speech_jobs.plan(lines, Delivery(hosted_model=audition.hosted_model))
        )
        self._planned = audition
        if self.remark.property("role") == "error":
            self._say("")
        self.takes.use(plan)

    async def _speak(self) -> None:
        if is_unseen := not self._is_planned:
            self._planning_task.cancel()
            await self._plan(0)
        try:
            if await self.takes.speak(self, self.takes.plan.unspoken(), is_price_shown=not is_unseen):
                self._plays_when_ready = True
                self.rows.setFocus()
                self._show()
        except StudioError as error:
            self._say(error.message, "error")

    def _show(self) -> None:
        audition = self.audition
        count = len(self.audition.voice_ids)
        self.hide_button.setChecked(audition.is_hidden)
        self.match_button.setChecked(audition.is_matched)
        self.reveal_button.setVisible(audition.is_hidden)
        self.keep_button.setVisible(not audition.is_hidden)
        self.keep_button.setEnabled(any(audition.ratings.values()))
        self.keep_button.setToolTip("" if self.keep_button.isEnabled() else "Rate a voice first.")
        self.rows.set_count(count)
        for place, voice_id in enumerate(audition.voice_ids):
            self._show_row(place, self.voices.get(voice_id))
            self._stars[place].show_count(audition.ratings.get(voice_id, 0))
        self.rows.match_loudness(audition.is_matched)
        keys = f"{', '.join(LETTERS[:count])} switch voice · 1 to 5 rate · Space plays"
        keys += " · R reveals" * audition.is_hidden
        self.hint.setText(keys if count else "Add up to eight voices from the list, with + or Enter.")
        self._show_winner()
        if self._is_planned:
            self._show_price()
            self._show_remark()
            self._play_if_ready()

    def _show_winner(self) -> None:
        audition = self.audition
        place = audition.winner(self.rows.current) if audition.voice_ids else None
        if place is None or not (voice := self.voices.get(audition.voice_ids[place])):
            self.casting.show_winner("", "", audition.is_hidden)
        else:
            name = LETTERS[place] if audition.is_hidden else voice.name
            self.casting.show_winner(voice.id, name, audition.is_hidden)

    def _show_row(self, place: int, voice: Voice | None) -> None:
        plan = self.takes.plan
        shown = self.rows.rows[place]
        # A voice that has not been looked up yet has no name to show.
        is_unnamed = self.audition.is_hidden or self.audition.voice_ids[place] not in self.voices
        name = "" if is_unnamed else voice.name if voice else "Missing voice"
        restyle(shown.name, "role", "warning" if voice and caution_of(voice) else "")
        if not self._is_planned:
            shown.show_take(name, None)
        elif self.audition.is_hidden and self._is_coming and not plan.trouble(place):
            shown.show_take(name, None, "Speaking")  # The order of arrival would tell the models apart.
        elif (job := plan.under_way(place)) or not plan.takes(place):
            trouble = plan.trouble(place)
            words = trouble or (self.takes.step_text(job) if job else "Not spoken yet")
            shown.show_take(name, None, words, bool(trouble))
        else:
            remarks = filter(None, [plan.sayings[place].remark, caution_of(voice) if voice else ""])
            words = "" if self.audition.is_hidden else " ".join(remarks)
            shown.show_take(name, self.takes.sound(plan.take(place)), words)

    def _show_price(self) -> None:
        price = self.takes.plan.unspoken()
        plan = self.takes.plan
        show = self.speak_button.show_cost
        # In the order of the rows, the notice would give hidden names away.
        self.download_notice.show_for(sorted(price.model_uses, key=lambda use: str(use.values["voice_id"])))
        self.speak_button.setToolTip(tooltip(price.sentence if price.requests else ""))
        if price.requests:
            show(price.short, enabled=True, words=f"Speak in {counted(len(price.requests), 'voice')}")
        elif not self.audition.voice_ids or not self.audition.phrase.strip():
            show("", enabled=False, words="Type a phrase" if self.audition.voice_ids else "Add voices first")
        elif plan.coming():
            self.takes.show_progress(self.speak_button)
        else:
            show("", enabled=False, words="Spoken" if all(map(plan.takes, plan.places)) else "Cannot speak")

    def _show_remark(self) -> None:
        plan = self.takes.plan
        remarks = dict.fromkeys(saying.remark for saying in plan.sayings if saying.remark)
        if trouble := next(filter(None, map(plan.trouble, plan.places)), ""):
            self._say(trouble, "error")  # The voice's own row may be too narrow for the error.
        elif remarks and not self.audition.is_hidden and not self.remark.text():
            self._say(" ".join(remarks))

    def _play_if_ready(self) -> None:
        """Plays the first voice once all are spoken, since their common loudness depends on each."""
        plan = self.takes.plan
        rows = self.rows.rows
        are_measured = all(each.wave.sound or not plan.takes(n) for n, each in enumerate(rows))
        if self._plays_when_ready and are_measured and not plan.coming():
            self._plays_when_ready = False
            if rows and self.rows.hasFocus() and not self._speaker.playing:
                self.rows.choose(0, play=True)

    async def _keep(self, audition: Audition) -> None:
        await self._link.run(self._link.studio.scripts.keep_audition(audition))
        best = None if self.audition.is_hidden else self.voices.get(audition.ranking()[0])
        self._say(f"Kept, with {best.name} first." if best else "Kept the last ratings.")

    def _say(self, text: str, role: str = "muted") -> None:
        self.remark.say(text, role)


def _plan_inputs(audition: Audition) -> object:
    return audition.phrase, audition.voice_ids, audition.hosted_model


def _toggle_chip(words: str, on_click: OnClick) -> QPushButton:
    chip = button(words, on_click, "chip")
    chip.setCheckable(True)
    return chip


async def _show_kept_menu(link: StudioLink, anchor: QWidget, on_chosen: Callable[[Audition], None]) -> None:
    kept = (await link.run(link.studio.scripts.kept_auditions()))[:MOST_KEPT_LISTED]
    winners = await link.run(link.studio.voices.find([each.ranking()[0] for each in kept]))
    menu = new_menu(anchor)
    for each, best in zip(kept, winners, strict=True):
        words = f"{best.name if best else 'A missing voice'} of {len(each.voice_ids)} · {each.phrase}"
        when = ago(time.time() - (each.kept_at or 0))
        menu.addAction(f"{menu_text(words, 60)}\t{when}", functools.partial(on_chosen, each))
    if not kept:
        menu.addAction("Rate the voices and press Keep, and the result stays here.").setEnabled(False)
    pop_below(menu, anchor)
