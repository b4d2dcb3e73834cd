"""Operations on transcripts for an agent. The person can undo its changes, and its cuts are proposals."""

import asyncio
import dataclasses
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.cuts.output import EditOutput
from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.jobs.quote import Quote
from mediastudio.library.names import clean_name
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.studio.agents.drive import AgentDrive
from mediastudio.studio.transcripts.cuts import Cuts
from mediastudio.studio.transcripts.edit_exports import EditExports
from mediastudio.studio.transcripts.editing import EditChanges, Editing
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.transcripts import cutting
from mediastudio.transcripts.agent_change import AgentChange
from mediastudio.transcripts.edit import Edit, Proposal
from mediastudio.transcripts.instructions import Instruction, ProposeCut, followed, read_instructions
from mediastudio.transcripts.reverting import recorded, undo_size
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import language_tag

MOST_WAITING = 2000  # Proposals in one transcript.
LARGEST_UNDO = 10_000_000  # Characters that a transcript keeps in order to undo agents' changes.


class AgentEdit(NamedTuple):
    opened: OpenedTranscript
    change: AgentChange | None  # None if all was as it asked already.


class AgentTranscripts:
    def __init__(self, transcripts: Transcripts, cuts: Cuts, exports: EditExports, drive: AgentDrive) -> None:
        self._transcripts = transcripts
        self._cuts = cuts
        self._exports = exports
        self._drive = drive
        self._editing = Editing(transcripts, cuts)

    async def open(self, agent: Agent, name: str) -> OpenedTranscript:
        """`name` is a transcript's id, or names a recording. The agent must be able to see that recording."""
        with suppress(StudioError):  # One that is hidden from it gets the same answer as one that is absent.
            opened = await self._transcripts.open(name)
            await self._drive.find(agent, opened.listed.asset.id)
            return opened
        recording = await self._drive.find(agent, name)
        if (listed := await self._transcripts.of_asset(recording.id)) is None:
            message = f"{recording.filename} has no transcript. media__transcribe makes one."
            raise StudioError("transcript_not_found", message)
        return await self._transcripts.open(listed.id)

    async def edit(self, agent: Agent, name: str, changes: Sequence[Mapping[str, Any]]) -> AgentEdit:
        """Makes all of the changes, or raises and makes none."""
        instructions = await asyncio.to_thread(read_instructions, changes)
        opened = await self.open(agent, name)
        proposals = await self._proposals(agent, opened, instructions)
        change_id = new_id("chg")

        def change(before: Transcript) -> Transcript:
            after, counts, _ = followed(before, instructions)
            note = AgentChange(change_id, agent.name, time.time(), counts=tuple(counts.items()), patches=())
            return _within_limits(recorded(before, cutting.with_proposals(after, proposals), note))

        changed = await self._transcripts.change(opened.listed.id, change, agent.name)
        made = (each for each in changed.transcript.agent_changes if each.id == change_id)
        return AgentEdit(changed, next(made, None))

    async def add_subtitles(self, agent: Agent, name: str, subtitles: Path) -> None:
        """Makes a subtitle file the transcript of a recording. It never hides one that is there already."""
        recording = await self._drive.find(agent, name)
        if await self._transcripts.of_asset(recording.id):
            raise StudioError("invalid_input", f"{recording.filename} has a transcript already. Edit that.")
        await self._transcripts.import_subtitles(recording, subtitles)

    async def quote_export(
        self,
        agent: Agent,
        opened: OpenedTranscript,
        output: EditOutput,
        is_edited: bool,
        changes: EditChanges,
        with_proposals: bool,
    ) -> Quote:
        """The job that makes an asset of the whole recording, or of the person's edit.

        `changes`, and the agent's own proposals, go into that asset alone. The stored edit stays as it is.
        """
        listed, transcript = opened
        proposed = tuple(each for each in transcript.edit.proposals if each.agent == agent.name)
        if with_proposals and not proposed:
            advice = "transcript__edit proposes cuts, and `edited` has those that the person has accepted."
            raise StudioError("invalid_input", f"No proposal of yours waits in this transcript. {advice}")
        if not is_edited:
            edit = Edit(chapters=transcript.edit.chapters, proposals=proposed)
            transcript = dataclasses.replace(transcript, edit=edit)
        if with_proposals:
            changes = dataclasses.replace(changes, accept=tuple(each.id for each in proposed))
        if changes != EditChanges():
            transcript = await self._editing.changed(listed.asset, transcript, changes)
            is_edited = True
        for asset_id in transcript.edit.asset_ids:
            await self._drive.find(agent, asset_id)
        # Its record of changes is neither heard nor seen, and would make the same work look new.
        transcript = dataclasses.replace(transcript, agent_changes=())
        quote = await self._exports.quote(listed.asset, transcript, output)
        stem = (
            output.stem_for(listed.asset)
            if is_edited or output.within
            else PurePath(listed.asset.filename).stem
        )
        language = f".{language_tag(output.language)}" if output.language else ""
        name = clean_name(f"{stem}{language}.{output.format}", "")
        return dataclasses.replace(quote, values=quote.values | {"name": name})

    async def _proposals(
        self, agent: Agent, opened: OpenedTranscript, instructions: Sequence[Instruction]
    ) -> list[Proposal]:
        """Finding their edges is slow, so it is done before the change, on the text as that will leave it."""
        if not any(isinstance(each, ProposeCut) for each in instructions):
            return []
        after, _, wanted = await asyncio.to_thread(followed, opened.transcript, instructions)
        struck = cutting.struck_places(after)
        reasons = {cutting.places_of(cut, after.words): reason for cut, reason in wanted}
        passages = [places for places in reasons if not struck.issuperset(places)]
        cuts = await self._cuts.of_words(opened.listed.asset, after, passages)
        return [
            Proposal(new_id("prp"), cut, agent.name, reasons[places])
            for cut, places in zip(cuts, passages, strict=True)
        ]


def _within_limits(transcript: Transcript) -> Transcript:
    if len(transcript.edit.proposals) > MOST_WAITING:
        message = f"At most {MOST_WAITING:,} proposals can wait. Ask the person to accept or reject some."
        raise StudioError("too_large", message)
    if undo_size(transcript) > LARGEST_UNDO:
        message = "This transcript has too many changes by agents. Ask the person to keep or undo them."
        raise StudioError("too_large", message)
    return transcript
