"""What the person can change in a transcript. Buttons, menus and keys all come here."""

import asyncio
import dataclasses
import functools
from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.transcripts import edits
from mediastudio.transcripts.reverting import with_original_words
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.change_queue import ChangeQueue
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.widgets.dialogs import ask_text
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.status_area import StatusArea

Edit = Callable[[Transcript], Transcript]


class Corrections:
    def __init__(self, link: StudioLink, draft: TranscriptDraft, status_area: StatusArea) -> None:
        self._link = link
        self._draft = draft
        self._status_area = status_area
        self.queue = ChangeQueue(status_area)

    def make(self, edit: Edit, done: str = "") -> bool:
        """Applies an edit. `done` is a message for afterwards, if the change may be out of sight."""
        # Clicking a button does not close an open correction, so this does.
        self._draft.about_to_change.emit()
        try:
            self._draft.apply(edit(self._draft.transcript))
        except StudioError as error:
            self._status_area.refuse(error.message)
            return False
        if done:
            self._status_area.say(done, ("Undo", self.undo))
        else:
            self._status_area.dismiss()
        return True

    async def make_in_thread(self, before: Transcript, edit: Edit, done: str) -> None:
        """Applies an edit that may take a second. It is dropped if the person changes the text meanwhile."""
        try:
            after = await asyncio.to_thread(edit, before)
        except StudioError as error:
            self._status_area.refuse(error.message)
            return
        self._draft.about_to_change.emit()
        if self._draft.transcript is before:
            self.make(lambda _now: after, done)
        else:
            self._status_area.refuse("The transcript changed before that was done. Try it again.")

    def undo(self) -> None:
        self.queue.then(self._draft.undo)
        self._status_area.dismiss()

    def retype(self, first: int, stop: int, text: str) -> bool:
        return self.make(lambda now: edits.corrected(now, first, stop, text))

    def remove(self, words: range) -> None:
        done = f"Removed {counted(len(words), 'word')} from the text. The recording stays whole."
        self.make(lambda now: edits.corrected(now, words.start, words.stop, ""), done)

    def confirm(self, words: range) -> None:
        self.make(lambda now: edits.confirmed(now, words.start, words.stop))

    def drop_notes(self) -> None:
        self.make(lambda now: dataclasses.replace(now, notes=()))

    def fill_reassign(self, menu: QMenu, words: range) -> None:
        transcript = self._draft.transcript
        own = {word.speaker for word in transcript.words[words.start : words.stop]}
        for speaker in speaking(transcript):
            give = functools.partial(self._reassign, words, speaker)
            action = menu.addAction(menu_text(transcript.speakers[speaker]), give)
            action.setEnabled(own != {speaker})
        menu.addAction(
            "A new speaker…", lambda: self._status_area.attempt(lambda: self._to_new_speaker(words))
        )

    def fill_speaker(self, menu: QMenu, speaker: int) -> None:
        transcript = self._draft.transcript
        name = menu_text(transcript.speakers[speaker], 30)
        menu.addAction(f"Rename {name}…", functools.partial(self.rename, speaker))
        if others := [other for other in speaking(transcript) if other != speaker]:
            merging = menu.addMenu(f"Merge {name} into")
            for other in others:
                merging.addAction(
                    menu_text(transcript.speakers[other]), functools.partial(self.merge, speaker, other)
                )

    def rename(self, speaker: int) -> None:
        async def ask() -> None:
            self._draft.check_open()
            old = self._draft.transcript.speakers[speaker]
            name = await ask_text(
                self._status_area,
                title=f"Rename {old}",
                label="Name",
                yes="Rename",
                text=old,
                longest=edits.LONGEST_NAME,
            )
            if name:
                self._give_name(speaker, name)

        self._status_area.attempt(ask)

    def merge(self, speaker: int, into: int) -> None:
        names = self._draft.transcript.speakers
        self.make(
            lambda now: edits.merged(now, speaker, into), f"Merged {names[speaker]} into {names[into]}."
        )

    def restore_original(self) -> None:
        async def restore() -> None:
            self._draft.check_open()
            listed = self._draft.listed
            assert listed
            _, original = await self._link.run(self._link.studio.transcripts.open(listed.id, original=True))
            if self._draft.listed is listed:
                self.make(
                    lambda now: with_original_words(now, original),
                    "This is the text as it first came.",
                )

        self._status_area.attempt(restore)

    def _give_name(self, speaker: int, name: str) -> None:
        """Renames the speaker.

        Giving them another speaker's name merges the two, as most people would expect.
        """
        transcript = self._draft.transcript
        same = (o for o in speaking(transcript) if transcript.speakers[o].casefold() == name.casefold())
        other = next(same, speaker)
        if other == speaker:
            self.make(lambda now: edits.renamed(now, speaker, name))
        else:
            self.merge(speaker, other)

    def _reassign(self, words: range, speaker: int) -> None:
        self.make(lambda now: edits.reassigned(now, words.start, words.stop, speaker))

    async def _to_new_speaker(self, words: range) -> None:
        self._draft.check_open()
        name = await ask_text(
            self._status_area, title="A new speaker", label="Name", yes="Add", longest=edits.LONGEST_NAME
        )
        if name:
            self.make(
                lambda now: edits.reassigned(
                    edits.with_speaker(now, name), words.start, words.stop, len(now.speakers)
                )
            )


def speaking(transcript: Transcript) -> list[int]:
    """The speakers who say anything."""
    return sorted({turn.speaker for turn in transcript.turns})
