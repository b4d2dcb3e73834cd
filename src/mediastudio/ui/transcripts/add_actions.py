"""Adding to the list of transcripts: from files, the library, subtitles and links."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog

from mediastudio.catalog.fields import build_field
from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.batch import Failure
from mediastudio.studio.events import ConnectionChanged
from mediastudio.studio.tasks.text_task import transcript_id
from mediastudio.studio.transcripts.questions import LONGEST_LINK, check_link
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.entries import TranscriptEntries
from mediastudio.ui.transcripts.transcribe_dialog import TranscribeDialog
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.dialogs import accepted, ask_text, choose_file, choose_paths
from mediastudio.ui.widgets.dragging import Source
from mediastudio.ui.widgets.status_area import StatusArea

_SUBTITLES = (".srt", ".vtt")


class AddActions(QObject):
    added = Signal(str)  # The key of an entry.

    def __init__(
        self,
        link: StudioLink,
        entries: TranscriptEntries,
        status_area: StatusArea,
        window_settings: QSettings,
        connect_account: OnClick,
        shown_recording: Callable[[], Asset | None],
    ) -> None:
        super().__init__(status_area)
        self._link = link
        self._entries = entries
        self._status_area = status_area
        self._window_settings = window_settings
        self._connect_account = connect_account
        self._shown_recording = shown_recording

    def choose_files(self) -> None:
        async def choose() -> None:
            mode = QFileDialog.FileMode.ExistingFiles
            await self._take(
                [
                    *await choose_paths(
                        self._status_area,
                        "Recordings, videos or subtitles",
                        mode,
                        kinds=("audio", "video", "subtitles"),
                    )
                ]
            )

        self._status_area.attempt(choose)

    def choose_from_library(self) -> None:
        from mediastudio.ui.form.asset_picker import pick_asset

        async def choose() -> None:
            asset = await pick_asset(
                self._status_area, self._link, build_field("audio_url", {"type": "string"})
            )
            if asset:
                await self._transcribe([asset])

        self._status_area.attempt(choose)

    def choose_subtitles(self) -> None:
        async def choose() -> None:
            asset = self._require_shown_recording()
            if path := await choose_file(
                self._status_area, f"SRT or WebVTT subtitles of {asset.filename}", kinds=("subtitles",)
            ):
                await self._import_subtitles(asset, path)

        self._status_area.attempt(choose)

    def ask_about_link(self) -> None:
        async def ask() -> None:
            title = "A YouTube link, or a public https link to a picture, a video or a recording"
            link = await ask_text(
                self._status_area, title=title, label="Link", yes="Go on", longest=LONGEST_LINK
            )
            if link:
                self._add_link(link)

        self._status_area.attempt(ask)

    def take(self, sources: Sequence[Source]) -> None:
        self._status_area.attempt(lambda: self._take(sources))

    def transcribe(self, assets: Sequence[Asset]) -> None:
        self._status_area.attempt(lambda: self._transcribe(assets))

    async def _take(self, sources: Sequence[Source]) -> None:
        """Takes dropped or chosen files. Subtitles go with the recording of their name, or the shown one."""
        self._status_area.drop_refusal()
        run = self._link.run
        assets = self._link.studio.assets
        paths = [source for source in sources if isinstance(source, Path)]
        subtitles = [path for path in paths if path.suffix.lower() in _SUBTITLES]
        names = [source for source in sources if isinstance(source, str)]
        found = [await run(assets.get(name)) for name in names if is_asset_id(name)]
        if recordings := [path for path in paths if path not in subtitles]:
            found += await self._import_recordings(recordings)
        subtitled = await self._take_subtitles(subtitles, found if recordings or found else None)
        if waiting := [asset for asset in found if asset.id not in subtitled]:
            await self._transcribe(waiting)
        elif names and not found:
            self._add_link(names[0])

    async def _take_subtitles(self, paths: list[Path], recordings: list[Asset] | None) -> set[str]:
        """Returns the ids of the recordings that got subtitles. A file that fails does not stop the rest."""
        done = set()
        failures = []
        for path in paths:
            try:
                asset = (
                    self._require_shown_recording()
                    if recordings is None
                    else _recording_for(path, recordings)
                )
                await self._import_subtitles(asset, path)
                done.add(asset.id)
            except (StudioError, OSError) as error:
                failures.append(Failure(path.name, explain(error)))
        if failures:
            self._status_area.report("", failures)
        return done

    async def _import_recordings(self, paths: list[Path]) -> list[Asset]:
        importing = functools.partial(self._link.studio.assets.import_paths, paths)
        outcome = await self._status_area.run(
            "Importing", lambda progress: self._link.run(importing(progress))
        )
        if not outcome:
            return []
        if outcome.failures:
            self._status_area.report("", outcome.failures)
        return outcome.done

    async def _transcribe(self, assets: Sequence[Asset]) -> None:
        dialog = TranscribeDialog(
            self._status_area, self._link, assets, self._window_settings, self._connect_account
        )

        def on_event(event: object) -> None:
            if isinstance(event, ConnectionChanged) and not dialog.start_button.isEnabled():
                dialog.price()

        self._link.announced.connect(on_event)
        try:
            if not await accepted(dialog):
                return
        finally:
            self._link.announced.disconnect(on_event)
        jobs = dialog.jobs
        for job in jobs:
            self._entries.note(job)
        self.added.emit(transcript_id(jobs[0]))

    async def _import_subtitles(self, asset: Asset, path: Path) -> None:
        opened = await self._link.run(self._link.studio.transcripts.import_subtitles(asset, path))
        self.added.emit(opened.listed.id)

    def _add_link(self, link: str) -> None:
        link = link if "://" in link else f"https://{link}"
        check_link(link)
        self._entries.add_link(link)
        self.added.emit(link)

    def _require_shown_recording(self) -> Asset:
        if (asset := self._shown_recording()) is None:
            raise StudioError(
                "invalid_input", "Subtitles need their recording. Choose or drop the two together."
            )
        return asset


def _recording_for(subtitles: Path, assets: Sequence[Asset]) -> Asset:
    """`talk.en.srt` belongs to `talk.mp4`, and any subtitles to a recording that came alone."""
    stem = f"{subtitles.stem.casefold()}."
    named = [asset for asset in assets if stem.startswith(f"{PurePath(asset.filename).stem.casefold()}.")]
    if not named and len(assets) != 1:
        raise StudioError("invalid_input", f"No recording of its name came with {subtitles.name}.")
    return max(named or assets, key=lambda asset: len(asset.filename))
