"""What the side panel of Cut does: fillers, pauses, noise, levels, and an intro and an outro."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, Signal

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.catalog.fields import build_field
from mediastudio.errors import StudioError, explain
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.media.progress import Report
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import USUAL_OVERLAP, Bumper, Cut
from mediastudio.transcripts.restoring import with_pauses_renewed
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.cut.filler_review import FillerReview
from mediastudio.ui.transcripts.cut.noise_comparison import NoiseComparison, load_passage
from mediastudio.ui.transcripts.cut.survey import TidySurvey
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.dialogs import accepted, choose_file
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.ui.widgets.dragging import Source

T = TypeVar("T")
BumperSlot = Literal["intro", "outro"]
TidyStep = Literal["fillers", "review", "pauses", "levels", "intro", "outro"]

_TYPING_CHECK_SECONDS = 0.2


class Tidying(QObject):
    busy_changed = Signal()

    def __init__(self, link: StudioLink, viewer: TranscriptViewer, survey: TidySurvey) -> None:
        super().__init__(viewer)
        self._link = link
        self._viewer = viewer
        self._draft = viewer.draft
        self._survey = survey
        self._tasks: dict[TidyStep, LatestTask] = {}
        self._transcript_id = ""
        self.busy: dict[TidyStep, object] = {}  # Each step that is under way, with a token of its run.
        viewer.draft.changed.connect(self._on_change)

    @property
    def cuts_fillers(self) -> bool:
        return any(cut.kind == "filler" for cut in self._draft.transcript.edit.cuts)

    def toggle_fillers(self) -> None:
        self._cancel("review")
        if not self._cancel("fillers"):
            self._start("fillers", self._restore_fillers if self.cuts_fillers else self._cut_fillers)

    def review_fillers(self) -> None:
        if not self.busy.keys() & {"fillers", "review"}:
            self._start("review", self._review_fillers)

    def toggle_pauses(self) -> None:
        if self._cancel("pauses"):
            return
        if self._draft.transcript.edit.longest_pause is None:
            self.shorten_pauses(self._survey.longest_pause)
        else:
            self._make(lambda now: cutting.without_kind(now, "pause"))

    def choose_pause(self, longest: float) -> None:
        """Pauses that are shortened already follow the new length."""
        is_on = self._draft.transcript.edit.longest_pause is not None or "pauses" in self.busy
        self._survey.choose_pause(longest)
        if is_on:
            self.shorten_pauses(longest)

    def shorten_pauses(self, longest: float) -> None:
        async def shorten(recording: Asset) -> None:
            finding = self._link.studio.cuts.of_pauses(recording, self._draft.transcript, longest)
            cuts = await self._link.run(finding)
            self._make(lambda now: cutting.with_pauses(now, cuts, longest))

        self._start("pauses", shorten)

    def toggle_noise(self) -> None:
        self._make(lambda now: cutting.with_edit(now, denoise=not now.edit.denoise))

    def compare_noise(self) -> None:
        async def compare() -> None:
            playback = self._viewer.playback
            assert playback.asset
            word = self._viewer.view.chosen().start
            passage = await load_passage(self._link, playback.asset, self._draft.transcript, word)
            dialog = NoiseComparison(self._viewer, passage)
            if await accepted(dialog):
                self._make(lambda now: cutting.with_edit(now, denoise=dialog.wants_less_noise))

        self._viewer.status_area.attempt(compare)

    def toggle_levels(self) -> None:
        if self._cancel("levels"):
            return
        if self._draft.transcript.edit.speaker_gains:
            self._make(lambda now: cutting.with_edit(now, speaker_gains=()))
        else:
            self.level_speakers()

    def level_speakers(self) -> None:
        async def level(recording: Asset) -> None:
            levels = await self._link.run(
                self._link.studio.cuts.speaker_levels(recording, self._draft.transcript)
            )
            self._make(lambda now: cutting.with_edit(now, speaker_gains=levels.gains))

        self._start("levels", level)

    def choose_bumper_file(self, slot: BumperSlot) -> None:
        async def choose() -> None:
            if path := await choose_file(
                self._viewer, f"A sound or a video for the {slot}", kinds=("audio", "video")
            ):
                self.take_bumper(slot, [path])

        self._viewer.status_area.attempt(choose)

    def choose_bumper_asset(self, slot: BumperSlot) -> None:
        from mediastudio.ui.form.asset_picker import pick_asset

        async def choose() -> None:
            field = build_field(slot, {"type": "string"})
            if asset := await pick_asset(self._viewer, self._link, field, kinds=("audio", "video")):
                self.take_bumper(slot, [asset.id])

        self._viewer.status_area.attempt(choose)

    def take_bumper(self, slot: BumperSlot, sources: Sequence[Source]) -> None:
        async def take(_recording: Asset) -> None:
            if asset := await self._asset_of(sources):
                self._set_bumper(slot, await self._link.run(self._link.studio.cuts.bumper(asset)))

        self._start(slot, take)

    def toggle_overlap(self, slot: BumperSlot) -> None:
        if bumper := self.bumper(slot):
            self._set_bumper(slot, bumper._replace(overlap=0 if bumper.overlap else USUAL_OVERLAP))

    def remove_bumper(self, slot: BumperSlot) -> None:
        self._set_bumper(slot, None)

    def bumper(self, slot: BumperSlot) -> Bumper | None:
        edit = self._draft.transcript.edit
        return edit.intro if slot == "intro" else edit.outro

    async def _cut_fillers(self, recording: Asset) -> None:
        if cuts := await self._find_fillers(recording):
            await self._change_fillers(
                recording, cuts, restored=[], done=f"Cut {counted(len(cuts), 'filler')}."
            )

    async def _restore_fillers(self, recording: Asset) -> None:
        cuts = [cut for cut in self._draft.transcript.edit.cuts if cut.kind == "filler"]
        await self._change_fillers(recording, [], cuts, done=f"Restored {counted(len(cuts), 'filler')}.")

    async def _review_fillers(self, recording: Asset) -> None:
        if cuts := await self._find_fillers(recording):
            dialog = FillerReview(self._viewer, self._viewer.playback, self._draft.transcript, cuts)
            is_accepted = await accepted(dialog)
            self._viewer.playback.player.pause()
            if is_accepted and dialog.fillers:
                ticked = dialog.ticked()
                done = f"{len(ticked):,} of {counted(len(dialog.fillers), 'filler')} cut."
                await self._change_fillers(recording, ticked, dialog.unticked(), done)

    async def _find_fillers(self, recording: Asset) -> list[Cut]:
        """Returns none if it is canceled, or if it fails, which it then says."""
        if not await self._listen_for_fillers(recording):
            return []
        finding = functools.partial(self._link.studio.cuts.of_fillers, recording, self._draft.transcript)
        found = await self._with_progress("Finding the fillers' edges", finding)
        if found == []:
            self._viewer.status_area.say("No filler was found.")
        return found or []

    async def _listen_for_fillers(self, recording: Asset) -> bool:
        """If the person changes anything meanwhile, it asks again, which takes no second listening."""
        corrections = self._viewer.corrections
        while not (before := self._draft.transcript).is_verbatim:
            if not await may_download(self._viewer, self._link, [USUAL_WHISPER]):
                return False
            listening = functools.partial(self._link.studio.cuts.with_fillers, recording, before)
            if (after := await self._with_progress("Listening for fillers", listening)) is None:
                return False
            await corrections.queue.emptied()
            # A correction that is still being typed would be closed by new words, so it goes first.
            while self._viewer.paragraph_editor.paragraph:
                await asyncio.sleep(_TYPING_CHECK_SECONDS)
            if self._draft.transcript is before:
                self._draft.apply(after)
                break
        return True

    async def _change_fillers(
        self, recording: Asset, cuts: list[Cut], restored: list[Cut], done: str
    ) -> None:
        """The silences on either side of a cut filler become one, so the pauses there are found again."""

        def changed(now: Transcript) -> Transcript:
            return cutting.with_cuts(cutting.without_cuts(now, restored), cuts)

        before = self._draft.transcript
        if (longest := before.edit.longest_pause) is None:
            self._make(changed, done)
            return
        after = changed(before)
        near = sorted(set(before.edit.cuts) ^ set(after.edit.cuts))
        pauses = await self._link.run(self._link.studio.cuts.of_pauses(recording, after, longest))

        def with_pauses(now: Transcript) -> Transcript:
            is_same_length = now.edit.longest_pause == longest
            return with_pauses_renewed(changed(now), pauses, near) if is_same_length else changed(now)

        self._make(with_pauses, done)

    async def _asset_of(self, sources: Sequence[Source]) -> Asset | None:
        assets = self._link.studio.assets
        match sources:
            case [Path() as path]:
                return await self._with_progress(
                    "Importing", lambda report: assets.import_file(path, report=report)
                )
            case [str() as name] if is_asset_id(name):
                return await self._link.run(assets.get(name))
        raise StudioError("invalid_input", "Drop one sound or video file here.")

    def _set_bumper(self, slot: BumperSlot, bumper: Bumper | None) -> None:
        self._make(lambda now: cutting.with_edit(now, **{slot: bumper}))

    async def _with_progress(self, title: str, work: Callable[[Report], Coroutine[Any, Any, T]]) -> T | None:
        return await self._viewer.status_area.run_single(title, lambda report: self._link.run(work(report)))

    def _make(self, change: Callable[[Transcript], Transcript], done: str = "") -> None:
        corrections = self._viewer.corrections
        corrections.queue.then(lambda: corrections.make(change, done))

    def _start(self, step: TidyStep, work: Callable[[Asset], Awaitable[None]]) -> None:
        token = self.busy[step] = object()

        async def run() -> None:
            try:
                self._draft.check_open()
                assert self._draft.listed
                await self._viewer.corrections.queue.emptied()
                await work(self._draft.listed.asset)
            except (StudioError, OSError) as error:
                self._viewer.status_area.refuse(explain(error).message)
            finally:
                if self.busy.get(step) is token:
                    del self.busy[step]
                    self.busy_changed.emit()

        self._tasks.setdefault(step, LatestTask(self)).start(run())
        self.busy_changed.emit()

    def _cancel(self, step: TidyStep) -> bool:
        """Returns whether it was under way."""
        if self.busy.pop(step, None) is None:
            return False
        self._tasks[step].cancel()
        self.busy_changed.emit()
        return True

    def _on_change(self) -> None:
        """What is found in one recording must never reach the transcript of another."""
        transcript_id = self._draft.listed.id if self._draft.listed else ""
        if transcript_id != self._transcript_id:
            self._transcript_id = transcript_id
            for step in list(self.busy):
                self._cancel(step)
