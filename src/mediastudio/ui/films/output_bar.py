"""How ready the film is, and the buttons that hand it over."""

import functools

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from mediastudio.films.edits import has_picture
from mediastudio.films.film import FilmScope
from mediastudio.films.readiness import language_warning
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.narrator import FilmNarrator, download_sentence
from mediastudio.ui.films.shot_text import readiness_text, total_text, without_ids
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Notice, OfferButton
from mediastudio.ui.widgets.price_button import PriceButton

_EDITOR_FORMATS = {
    ".otio": "OpenTimelineIO with its media",
    ".srt": "Subtitles as SRT",
    ".vtt": "Subtitles as WebVTT",
}


class OutputBar(QFrame):
    voice_wanted = Signal()

    def __init__(self, context: FilmContext, narrator: FilmNarrator) -> None:
        super().__init__()
        self._draft = draft = context.draft
        self._maker = maker = context.maker
        self._lookups = context.lookups
        self._narrator = narrator
        self.language_warning = WrappingLabel(role="warning")
        self.voice_button = OfferButton("link")
        self.download_notice = Notice()
        self.summary = WrappingLabel(role="muted")
        self.fault_button = OfferButton("link")
        self.draft_button = button("Free draft", maker.make_draft)
        self.editor_button = button("For an editor ▾", self.offer_editor_formats)
        self.export_button = PriceButton("Make and export", height=40)
        self.export_button.clicked.connect(maker.export)
        summary = row(self.summary, self.fault_button)
        summary.setStretch(0, 1)
        language = row(self.language_warning, self.voice_button)
        language.setStretch(0, 1)
        column(
            self.download_notice,
            context.status_area,
            language,
            summary,
            row(self.draft_button, self.editor_button, None),
            self.export_button,
            on=styled(self, "foot"),
            spacing=8,
            margins=(16, 4, 16, 14),
        )
        for signal in (draft.opened, draft.replanned, maker.busy_changed):
            signal.connect(self._show)
        for signal in (draft.opened, draft.replanned, context.lookups.loaded):
            signal.connect(self._show_language)
        narrator.downloads_changed.connect(self._show_downloads)

    def offer_editor_formats(self) -> None:
        if (planned := self._draft.planned) is None or not planned.shots:
            return
        menu = new_menu(self)
        for suffix, words in _EDITOR_FORMATS.items():
            price = planned.shown.plan.price(FilmScope(only_timing=suffix != ".otio"))
            save = functools.partial(self._maker.save_for_editor, suffix)
            if price.is_free:
                menu.addAction(f"{words}…", functools.partial(save, is_draft=False))
            else:
                menu.addAction(f"{words} · {total_text(price)}…", functools.partial(save, is_draft=False))
                menu.addAction(f"{words}, with stand-ins · free…", functools.partial(save, is_draft=True))
        menu.addSeparator()
        menu.addAction("The film's JSON…", self._maker.save_json)
        pop_below(menu, self.editor_button)

    def _show(self) -> None:
        planned = self._draft.planned
        obstacle = self._show_summary() or ("Under way" if self._maker.is_busy else "")
        price = total_text(planned.shown.price) if planned else ""
        self.export_button.show_cost(obstacle or price, enabled=not obstacle)
        self.export_button.setToolTip(
            tooltip(planned.shown.price.sentence if planned and not obstacle else "")
        )
        self.draft_button.setEnabled(not obstacle)
        self.draft_button.setToolTip(obstacle or "Renders it with stand-ins for whatever is not paid for")
        self.editor_button.setEnabled(bool(planned and planned.shots))

    def _show_summary(self) -> str:
        """Returns what keeps the film from being made, in a few words."""
        planned = self._draft.planned
        self.fault_button.set_offer(None)
        if planned is None or not planned.shots:
            self.summary.say("")
            return "Loading" if self._draft.film.shots else "No shots yet"
        plan = planned.shown.plan
        if faulty := planned.readiness.faulty:
            shot = plan.shots[faulty[0]].shot
            subject = f"Shot {faulty[0] + 1}"
            more = f", and {len(faulty) - 1:,} more cannot be made" if len(faulty) > 1 else ""
            if len(faulty) > 1 and not any(has_picture(plan.shots[place].shot) for place in faulty):
                self.summary.say(f"{len(faulty):,} shots have no picture yet.", "warning")
            else:
                self.summary.say(
                    f"{subject} {'has a fault' if has_picture(shot) else 'has no picture'}{more}.", "warning"
                )
            self.fault_button.set_offer(("Show", functools.partial(self._draft.choose_shot, shot.id)))
            return f"See {subject.lower()}"
        if plan.problems:
            self.summary.say(shortened(without_ids(plan.problems[0].message))[:200], "warning")
            return "A file is missing"
        self.summary.say(readiness_text(planned.readiness), "muted")
        return ""

    def _show_language(self) -> None:
        film = self._draft.film
        voice = self._lookups.voice(film.voice) if film.shots else None
        warning = language_warning(film, voice) if voice else ""
        self.language_warning.say(warning)
        self.voice_button.set_offer(("Choose a voice", self.voice_wanted.emit) if warning else None)

    def _show_downloads(self) -> None:
        voices = self._narrator.downloads
        offer = ("Download and speak", functools.partial(self._narrator.allow, voices))
        self.download_notice.say(download_sentence(voices) if voices else "", offer)
