"""Operations that change a stored transcript's edit and times, for the command line and the Python client."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.studio.transcripts.cuts import Cuts
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.transcripts import cutting
from mediastudio.transcripts.cue_editing import shifted_cues
from mediastudio.transcripts.merging import merged_changes
from mediastudio.transcripts.phrases import Moment, place_of, places_said
from mediastudio.transcripts.restoring import with_pauses_renewed
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import translation_of, with_translation

ALL = "all"  # In place of a proposal's id.


@dataclass(frozen=True)
class EditChanges:
    """What is taken back goes first, so one request can undo and then redo. None leaves a setting alone."""

    restore: bool = False  # Removes all cuts.
    keep_words: tuple[str, ...] = ()  # Restores each cut that strikes any of these.
    words: tuple[str, ...] = ()  # Each place where one of these is said is cut.
    fillers: bool | None = None
    pauses: float | None = None  # The seconds to which longer ones are shortened.
    keep_pauses: bool = False
    denoise: bool | None = None
    level: bool | None = None
    intro: Asset | None = None
    outro: Asset | None = None
    no_intro: bool = False
    no_outro: bool = False
    chapters: tuple[tuple[Moment, str], ...] = ()  # An empty title removes the one that begins there.
    no_chapters: bool = False
    accept: tuple[str, ...] = ()  # Proposals' ids, or `ALL`, which leaves out any that the other names.
    reject: tuple[str, ...] = ()


class ChangedEdit(NamedTuple):
    opened: OpenedTranscript
    duration: float  # Of the edit.


class Editing:
    def __init__(self, transcripts: Transcripts, cuts: Cuts) -> None:
        self._transcripts = transcripts
        self._cuts = cuts

    async def change(
        self, transcript_id: str, changes: EditChanges, report: Report = unreported
    ) -> ChangedEdit:
        """Makes all of the changes, or raises and makes none. Asking twice changes it once."""
        opened = await self._transcripts.open(transcript_id)
        recording = opened.listed.asset
        before = opened.transcript
        after = await self.changed(recording, before, changes, report)
        duration = (await self._cuts.assemble(recording, after)).clock.duration
        if after != before:
            opened = await self._transcripts.change(
                transcript_id, lambda now: merged_changes(before, now, after)
            )
        if opened.transcript.edit != after.edit:  # Someone else has changed it meanwhile.
            duration = (await self._cuts.assemble(recording, opened.transcript)).clock.duration
        return ChangedEdit(opened, round(duration, 3))

    async def changed(
        self, recording: Asset, before: Transcript, changes: EditChanges, report: Report = unreported
    ) -> Transcript:
        """The transcript with the changes. It stores nothing."""
        # What is quick comes first, so that a mistake in it is found before any listening.
        after = await asyncio.to_thread(_taken_back, before, changes)
        after = await asyncio.to_thread(_with_proposals_settled, after, changes)
        after = cutting.with_edit(after, **await self._settings(recording, after, changes))
        after = await self._with_new_cuts(recording, after, changes, report)
        after = await self._with_pauses(recording, before, after, changes)
        return await asyncio.to_thread(_with_chapters, after, changes)

    async def shift_cues(
        self, transcript_id: str, seconds: float, since: float = 0, language: str = ""
    ) -> OpenedTranscript:
        """Moves each cue that starts at `since` or later. With a `language`, they are that translation's."""

        def shifted(now: Transcript) -> Transcript:
            if language:
                return with_translation(
                    now, shifted_cues(translation_of(now, language), seconds, since=since)
                )
            return shifted_cues(now, seconds, since=since)

        return await self._transcripts.change(transcript_id, shifted)

    async def _settings(
        self, recording: Asset, transcript: Transcript, changes: EditChanges
    ) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        if changes.denoise is not None:
            settings["denoise"] = changes.denoise
        if changes.intro:
            settings["intro"] = await self._cuts.bumper(changes.intro)
        if changes.outro:
            settings["outro"] = await self._cuts.bumper(changes.outro)
        if changes.level:
            settings["speaker_gains"] = (await self._cuts.speaker_levels(recording, transcript)).gains
        elif changes.level is not None:
            settings["speaker_gains"] = ()
        return settings

    async def _with_new_cuts(
        self, recording: Asset, transcript: Transcript, changes: EditChanges, report: Report
    ) -> Transcript:
        if changes.fillers:
            transcript = await self._cuts.with_fillers(recording, transcript, part_of(report, 2))
            report = part_of(report, 2, 1)
        for phrase in changes.words:
            passages = await asyncio.to_thread(_not_yet_cut, transcript, phrase)
            found = await self._cuts.of_words(recording, transcript, passages)
            transcript = await asyncio.to_thread(cutting.with_cuts, transcript, found)
        if changes.fillers:
            found = await self._cuts.of_fillers(recording, transcript, report)
            transcript = await asyncio.to_thread(cutting.with_cuts, transcript, found)
        return transcript

    async def _with_pauses(
        self, recording: Asset, before: Transcript, after: Transcript, changes: EditChanges
    ) -> Transcript:
        """A cut joins the silences on either side of it, so pauses that were shortened are renewed there."""
        if changes.pauses is not None:
            found = await self._cuts.of_pauses(recording, after, changes.pauses)
            return await asyncio.to_thread(cutting.with_pauses, after, found, changes.pauses)
        come_or_gone = [cut for cut in {*before.edit.cuts} ^ {*after.edit.cuts} if cut.kind != "pause"]
        if after.edit.longest_pause is None or not come_or_gone:
            return after
        found = await self._cuts.of_pauses(recording, after, after.edit.longest_pause)
        return await asyncio.to_thread(with_pauses_renewed, after, found, come_or_gone)


def _taken_back(transcript: Transcript, changes: EditChanges) -> Transcript:
    if changes.restore:
        transcript = cutting.with_edit(transcript, cuts=(), longest_pause=None)
    if changes.fillers is False:
        transcript = cutting.without_kind(transcript, "filler")
    if changes.keep_pauses:
        transcript = cutting.without_kind(transcript, "pause")
    for phrase in changes.keep_words:
        for passage in places_said(transcript, phrase):
            transcript = cutting.without_cuts(transcript, cutting.cuts_over(transcript, passage))
    if changes.no_intro:
        transcript = cutting.with_edit(transcript, intro=None)
    if changes.no_outro:
        transcript = cutting.with_edit(transcript, outro=None)
    return cutting.with_edit(transcript, chapters=()) if changes.no_chapters else transcript


def _with_proposals_settled(transcript: Transcript, changes: EditChanges) -> Transcript:
    waiting = {each.id for each in transcript.edit.proposals}
    if unknown := sorted({*changes.accept, *changes.reject} - waiting - {ALL}):
        raise StudioError("proposal_not_found", f"No proposal {unknown[0][:40]} waits in this transcript.")
    if both := sorted({*changes.accept} & {*changes.reject}):
        raise StudioError("invalid_input", f"“{both[0]}” cannot be both accepted and rejected.")

    def chosen(named: Collection[str], others: Collection[str]) -> Collection[str]:
        return waiting.difference(others) if ALL in named else named

    transcript = cutting.accepted(transcript, chosen(changes.accept, changes.reject))
    return cutting.rejected(transcript, chosen(changes.reject, changes.accept))


def _not_yet_cut(transcript: Transcript, phrase: str) -> list[range]:
    struck = cutting.struck_places(transcript)
    return [passage for passage in places_said(transcript, phrase) if not struck.issuperset(passage)]


def _with_chapters(transcript: Transcript, changes: EditChanges) -> Transcript:
    for moment, title in changes.chapters:
        transcript = cutting.with_chapter(transcript, place_of(transcript, moment), title)
    return transcript
