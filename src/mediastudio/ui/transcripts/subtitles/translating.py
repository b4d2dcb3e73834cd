"""Adding and removing a transcript's translations."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.errors import StudioError
from mediastudio.library.transcripts import TranscriptSummary
from mediastudio.studio.transcripts.languages import LANGUAGES
from mediastudio.transcripts.translations import translation_languages, with_translation, without_translation
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.subtitles.language_names import language_in_name, tag_of, track_name
from mediastudio.ui.transcripts.subtitles.listing import CueListing
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.dialogs import ask_text, choose_file
from mediastudio.ui.widgets.download_notice import may_download

_NONE_YET = "This transcript has no translation yet."


class TranslationActions:
    def __init__(self, link: StudioLink, viewer: TranscriptViewer, listing: CueListing) -> None:
        self._link = link
        self._draft = viewer.draft
        self._corrections = viewer.corrections
        self._status_area = viewer.status_area
        self._lasting_status_area = viewer.lasting_status_area
        self._listing = listing
        self._being_translated: set[str] = set()

    def translate_into_english(self) -> None:
        async def translate() -> None:
            listed = self._open_transcript()
            if not await may_download(self._status_area, self._link, [USUAL_WHISPER]):
                return
            if listed.id in self._being_translated:
                raise StudioError("busy", "It is being translated already.")
            self._being_translated.add(listed.id)
            translations = self._link.studio.translations
            try:
                done = await self._lasting_status_area.run_single(
                    f"Translating {listed.asset.filename} into English",
                    lambda report: self._link.run(translations.into_english(listed.id, report=report)),
                )
            finally:
                self._being_translated.remove(listed.id)
            if done and self._is_on_show(listed):
                self._listing.show_translation("en")
            elif done:
                self._lasting_status_area.say(f"{listed.asset.filename} now has a translation into English.")

        self._status_area.attempt(translate)

    def choose_file(self) -> None:
        async def choose() -> None:
            self._open_transcript()
            if path := await choose_file(
                self._status_area, "Translated subtitles, as SRT or WebVTT", kinds=("subtitles",)
            ):
                await self.import_file(path)

        self._status_area.attempt(choose)

    async def import_file(self, path: Path) -> None:
        listed = self._open_transcript()
        completer = QCompleter(sorted(LANGUAGES.values()))
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        typed = await ask_text(
            self._status_area,
            title="Which language is it in?",
            label="Language",
            yes="Import",
            text=language_in_name(path),
            advice="Give its name in English, or a code such as fr or pt-BR.",
            completer=completer,
            problem_in=_problem_in_language,
        )
        if not typed:
            return
        language = tag_of(typed)
        translation = await self._link.run(self._link.studio.translations.read_file(path, language))
        await self._corrections.queue.emptied()
        if self._is_on_show(listed):
            verb = "Replaced" if language in translation_languages(self._draft.transcript) else "Added"
            done = f"{verb} the translation into {track_name(language)}."
            if self._corrections.make(lambda now: with_translation(now, translation), done):
                self._listing.show_translation(language)

    def show_next(self) -> None:
        """Goes through the translations, and then shows none."""
        choices = [*translation_languages(self._draft.transcript), None]
        if len(choices) == 1:
            self._status_area.refuse(_NONE_YET)
        else:
            self._listing.show_translation(
                choices[(choices.index(self._listing.language) + 1) % len(choices)]
            )

    def swap(self) -> None:
        """Chooses between the original's cues and the translation's as the ones to time."""
        if self._shown_language():
            self._listing.list_translation(not self._listing.lists_translation)

    def remove(self) -> None:
        if language := self._shown_language():
            self._listing.about_to_choose.emit()
            done = f"Removed the translation into {track_name(language)}."
            self._corrections.queue.then(
                lambda: self._corrections.make(lambda now: without_translation(now, language), done)
            )

    def _open_transcript(self) -> TranscriptSummary:
        self._draft.check_open()
        assert self._draft.listed
        return self._draft.listed

    def _is_on_show(self, listed: TranscriptSummary) -> bool:
        return self._draft.listed is not None and self._draft.listed.id == listed.id

    def _shown_language(self) -> str | None:
        if self._listing.language is None:
            self._status_area.refuse(
                "Show a translation first." if self._draft.transcript.translations else _NONE_YET
            )
        return self._listing.language


def _problem_in_language(text: str) -> str:
    try:
        tag_of(text)
    except StudioError:
        is_begun = any(name.casefold().startswith(text.strip().casefold()) for name in LANGUAGES.values())
        return "" if is_begun else "No language of that name is known. Give its code."
    return ""
