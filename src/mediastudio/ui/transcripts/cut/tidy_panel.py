"""The side panel of Cut."""

import functools

from PySide6.QtWidgets import QWidget

from mediastudio.studio.transcripts.cuts import PAUSE_RANGE
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.cut.bumper_field import SLOT_NAMES, BumperField
from mediastudio.ui.transcripts.cut.survey import TidySurvey, count_pauses
from mediastudio.ui.transcripts.cut.tidying import Tidying
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import ask_text, field
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, scrolling
from mediastudio.ui.widgets.menus import add_choice, new_menu, pop_below
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.widgets.tick_box import TickBox

_PAUSES = (0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0)
_WORKING = "…"


class TidyPanel(QWidget):
    def __init__(
        self, link: StudioLink, viewer: TranscriptViewer, survey: TidySurvey, tidying: Tidying
    ) -> None:
        super().__init__()
        self._viewer = viewer
        self._survey = survey
        self._tidying = tidying
        self.fillers = TickBox("Fillers", tidying.toggle_fillers)
        self.filler_count = ElidedLabel(role="muted")
        self.review_button = button("Review", tidying.review_fillers, "link")
        self.pauses = TickBox("Pauses over", tidying.toggle_pauses)
        self.pause_button = button("", self.offer_pauses, "value")
        self.pause_count = ElidedLabel(role="muted")
        self.noise = TickBox("Less noise", tidying.toggle_noise)
        self.compare_button = button("Compare", tidying.compare_noise, "link")
        self.levels = TickBox("Level the speakers", tidying.toggle_levels)
        self.spread = ElidedLabel(role="muted")
        self.level_again_button = button("Level again", tidying.level_speakers, "link")
        self.problem = WrappingLabel(role="warning")
        self.bumpers = {slot: BumperField(link, tidying, slot) for slot in SLOT_NAMES}
        self.export_button = PriceButton("Export the edit", height=40)
        self._describe()
        self._lay_out()
        survey.changed.connect(self._refresh)
        tidying.busy_changed.connect(self._refresh)
        viewer.playback.edit_duration_changed.connect(self._show_durations)
        for box in (self.fillers, self.pauses, self.noise, self.levels):
            box.clicked.connect(self._refresh)  # A change that is refused must not leave its tick.

    def offer_pauses(self) -> None:
        chosen = self._survey.longest_pause
        menu = new_menu(self)
        for seconds in sorted({*_PAUSES, chosen}):
            choose = functools.partial(self._tidying.choose_pause, seconds)
            add_choice(menu, f"{seconds:g} s", seconds == chosen, choose)
        menu.addAction("Another length…", self.ask_for_pause)
        pop_below(menu, self.pause_button)

    def ask_for_pause(self) -> None:
        async def ask() -> None:
            text = await ask_text(
                self,
                title="The longest pause",
                label="Seconds",
                yes="Use it",
                text=f"{self._survey.longest_pause:g}",
                advice="A longer pause is shortened to this many seconds.",
                problem_in=_problem_in_pause,
            )
            if text:
                self._tidying.choose_pause(_seconds_in(text))

        self._viewer.status_area.attempt(ask)

    def _describe(self) -> None:
        self.fillers.setToolTip("Cut every “um” and “uh”")
        self.review_button.setAccessibleName("Review the fillers")
        self.pauses.setAccessibleName("Shorten long pauses")
        self.pauses.setToolTip("Shorten each longer pause to this length")
        self.noise.setToolTip("Lower steady noise, such as hiss and hum")
        self.compare_button.setAccessibleName("Compare the noise before and after")
        self.levels.setToolTip("Make everyone equally loud")
        self.level_again_button.setToolTip("Who says what has changed since they were levelled")

    def _lay_out(self) -> None:
        steps = column(
            row(self.fillers, None, self.filler_count, self.review_button, spacing=4),
            row(self.pauses, self.pause_button, None, self.pause_count, spacing=4),
            row(self.noise, None, self.compare_button, spacing=4),
            row(self.levels, None, self.spread, self.level_again_button, spacing=4),
            spacing=4,
        )
        fields = (field(name, self.bumpers[slot]) for slot, name in SLOT_NAMES.items())
        content = QWidget()
        column(Label("Tidy up", "heading"), steps, self.problem, *fields, None, on=content, spacing=10)
        promise = WrappingLabel("The recording itself is never changed.", "muted")
        column(scrolling(content), promise, self.export_button, on=self, spacing=10).setStretch(0, 1)

    def _refresh(self) -> None:
        edit = self._viewer.draft.transcript.edit
        busy = self._tidying.busy
        self.fillers.setChecked(self._tidying.cuts_fillers or "fillers" in busy)
        self.pauses.setChecked(edit.longest_pause is not None or "pauses" in busy)
        self.noise.setChecked(edit.denoise)
        self.levels.setChecked(bool(edit.speaker_gains) or "levels" in busy)
        self.problem.say(self._survey.problem)
        self._show_fillers()
        self._show_pauses()
        self._show_levels()
        for each in self.bumpers.values():
            each.refresh()
        self._show_durations()

    def _show_fillers(self) -> None:
        transcript = self._viewer.draft.transcript
        found = self._survey.filler_count
        made = sum(cut.kind == "filler" for cut in transcript.edit.cuts)
        # Until it has listened for them, the few that the recogniser kept are no count.
        is_counted = transcript.is_verbatim or bool(made)
        self.filler_count.setText(f"{_count_text(found, made)} ·" if is_counted else "")
        self.review_button.setText("Review" if is_counted else "Find and review")
        self.fillers.setAccessibleDescription(self.filler_count.text())

    def _show_pauses(self) -> None:
        made = count_pauses(self._viewer.draft.transcript.edit.cuts)
        length = f"{self._survey.longest_pause:g} s"
        self.pause_button.setText(length)
        self.pause_button.setAccessibleName(f"The longest pause: {length}")
        self.pause_count.setText("" if self._survey.problem else _count_text(self._survey.pause_count, made))
        self.pauses.setAccessibleDescription(self.pause_count.text())

    def _show_levels(self) -> None:
        transcript = self._viewer.draft.transcript
        levels = self._survey.levels
        gains = transcript.edit.speaker_gains
        is_stale = bool(levels and gains and not _are_alike(gains, levels.gains))
        if levels is None:
            self.spread.setText("" if self._survey.problem else _WORKING)
        elif len({turn.speaker for turn in transcript.turns}) < 2:
            self.spread.setText("One speaker")
        else:
            self.spread.setText(f"{levels.spread:.0f} dB apart")
        self.spread.setVisible(not is_stale)
        self.level_again_button.setVisible(is_stale)
        self.levels.setAccessibleDescription(self.spread.text())

    def _show_durations(self) -> None:
        playback = self._viewer.playback
        whole = (playback.asset and playback.asset.info.duration) or self._viewer.draft.transcript.duration
        edited = length_clock(playback.edit_duration) if playback.edit_duration else _WORKING
        self.export_button.show_cost(f"{length_clock(whole)} → {edited}", enabled=True)


def _count_text(found: int | None, made: int) -> str:
    if found is None:
        return _WORKING
    return f"{made:,} of {found:,} cut" if 0 < made < found else f"{found:,} found"


def _are_alike(gains: tuple[float, ...], others: tuple[float, ...]) -> bool:
    """Nobody hears less than a decibel, and every correction moves the measurement a little."""
    return len(gains) == len(others) and all(
        abs(one - other) < 1 for one, other in zip(gains, others, strict=True)
    )


def _seconds_in(text: str) -> float:
    return float(text.replace(",", ".").strip().removesuffix("s"))


def _problem_in_pause(text: str) -> str:
    least, most = PAUSE_RANGE
    try:
        is_fine = least <= _seconds_in(text) <= most
    except ValueError:
        is_fine = False
    return "" if is_fine else f"Write a number from {least:g} to {most:g}."
