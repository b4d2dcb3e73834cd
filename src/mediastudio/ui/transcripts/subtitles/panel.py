"""The side panel of Subtitles: what concerns all of the cues, and the translations."""

from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.transcripts.translations import translation_languages
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.subtitles.actions import CueActions
from mediastudio.ui.transcripts.subtitles.language_names import track_name
from mediastudio.ui.transcripts.subtitles.listing import CueListing
from mediastudio.ui.transcripts.subtitles.translating import TranslationActions
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, scrolling
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.widgets.tick_box import TickBox


class SubtitlesPanel(QWidget):
    def __init__(
        self,
        draft: TranscriptDraft,
        listing: CueListing,
        actions: CueActions,
        translations: TranslationActions,
    ) -> None:
        super().__init__()
        self._draft = draft
        self._listing = listing
        self._languages: list[str | None] = []
        self.shift_button = button("Shift…", actions.ask_to_shift)
        self.shift_button.setAccessibleName("Shift all cues")
        self.shift_button.setToolTip("Show every cue earlier or later")
        self.automatic_button = button("Back to automatic", actions.make_all_automatic)
        self.automatic_button.setToolTip(
            "Forget the times, line breaks and italics that were set or imported"
        )
        self.set_count = WrappingLabel(role="muted")
        self.language = Combo("Translation on show", [])
        self.remove_button = IconButton("trash", "Remove this translation", translations.remove)
        self.swap_box = TickBox("Time the translation's own cues", translations.swap)
        self.no_translation = WrappingLabel(
            "A translation is shown beside the text, and exported alike.", "muted"
        )
        self.english_button = button("Translate into English", translations.translate_into_english)
        self.english_button.setToolTip("Whisper translates the recording on this computer, for free")
        self.import_button = button("Import…", translations.choose_file)
        self.import_button.setAccessibleName("Import a translation")
        self.import_button.setToolTip("Translated subtitles in any language, as SRT or WebVTT")
        self.export_button = PriceButton("Export the subtitles", height=40)
        self._lay_out()
        self.language.activated.connect(lambda place: listing.show_translation(self._languages[place]))
        listing.changed.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        content = QWidget()
        column(
            Label("All cues", "heading"),
            self.set_count,
            row(self.shift_button, self.automatic_button, None),
            column(Label("Translations", "heading"), margins=(0, 12, 0, 0)),
            self.no_translation,
            row(self.language, self.remove_button),
            self.swap_box,
            row(self.english_button, self.import_button, None),
            None,
            on=content,
            spacing=8,
        )
        column(scrolling(content), self.export_button, on=self, spacing=10).setStretch(0, 1)

    def _refresh(self) -> None:
        listing = self._listing
        cues = listing.listed.cues
        set_count = sum(cue.is_set for cue in cues)
        if set_count:
            self.set_count.say(
                f"Set by hand or imported: {set_count:,} of {len(cues):,}. They keep their times and lines."
            )
        else:
            self.set_count.say("They follow the words. One that you change keeps its times and lines.")
        self.automatic_button.setEnabled(set_count > 0)
        self.export_button.show_cost(counted(len(cues), "cue"), enabled=bool(cues))
        self._show_languages(translation_languages(self._draft.transcript))

    def _show_languages(self, languages: list[str]) -> None:
        shown = self._listing.language
        if self._languages != [*languages, None]:
            self._languages = [*languages, None]
            self.language.clear()
            self.language.addItems([*map(track_name, languages), "Show none"])
        self.language.setCurrentIndex(self._languages.index(shown))
        self.language.setVisible(bool(languages))
        self.english_button.setVisible("en" not in (self._draft.transcript.language, *languages))
        self.no_translation.setVisible(not languages)
        self.remove_button.setVisible(shown is not None)
        self.swap_box.setVisible(shown is not None)
        self.swap_box.setChecked(self._listing.lists_translation)
