"""What the person can do to cues. The list, the lane, the editor, the menu and the keys all come here."""

import asyncio
from collections.abc import Callable

from mediastudio.errors import StudioError
from mediastudio.transcripts import cue_editing, paired_cues
from mediastudio.transcripts.cue_text import italic_letters, letter_count
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.paired_cues import with_track
from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.transcripts.times import read_time
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.transcripts.subtitles.listing import CueListing, ListedCues
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.dialogs import ask_text

# Gives the changed transcript, from a fresh listing and the row that the chosen cue has in it.
_Change = Callable[[ListedCues, int], Transcript]
# The same, for a change that needs only the listed track and that cue.
_CueChange = Callable[[Transcript, Cue], Transcript]

_SHIFT_ADVICE = "Seconds, such as 1.5 to show them later, or -0.25 to show them earlier."


class CueActions:
    def __init__(self, viewer: TranscriptViewer, listing: CueListing) -> None:
        self._draft = viewer.draft
        self._playback = viewer.playback
        self._corrections = viewer.corrections
        self._status_area = viewer.status_area
        self._listing = listing

    def go_to(self, row: int) -> None:
        self._listing.choose(row)
        cue = self._listing.listed.cues[row]
        self._playback.seek(cue.start)
        self._playback.view.reveal(cue.start, cue.end)

    def step(self, rows: int) -> None:
        listed = self._listing.listed
        if listed.cues:
            here = self._listing.row
            row = listed.row_near(self._playback.position) if here is None else here + rows
            self.go_to(max(0, min(row, len(listed.cues) - 1)))

    def next_problem(self) -> None:
        problems = self._listing.listed.problems
        after = 0 if self._listing.row is None else self._listing.row + 1
        rows = [*range(after, len(problems)), *range(after)]
        if (found := next((row for row in rows if problems[row]), None)) is None:
            self._status_area.say("No cue is too fast, too long or too short.")
        else:
            self.go_to(found)

    def hear(self) -> None:
        if cue := self._listing.cue:
            self._playback.hear_span(cue.start, cue.end)

    def retime(self, start: float | None = None, end: float | None = None) -> None:
        """One edge that is put beyond the other takes the whole cue there."""

        def change(subject: Transcript, cue: Cue) -> Transcript:
            first = cue.start if start is None else start
            last = cue.end if end is None else end
            if end is None and first >= last:
                last = first + cue.end - cue.start
            elif start is None and last <= first:
                first = max(0, last - (cue.end - cue.start))
            return paired_cues.retimed_together(subject, cue, first, last)

        self._change_cue(change)

    def start_at_playhead(self) -> None:
        self.retime(start=self._playback.position)

    def end_at_playhead(self) -> None:
        self.retime(end=self._playback.position)

    def set_text(self, text: str) -> None:
        done = "" if text.strip() else "Removed the cue and its words. The recording stays whole."
        self._change_cue(lambda subject, cue: cue_editing.with_text(subject, cue, text), done)

    def set_text_beside(self, text: str) -> None:
        if (track := self._listing.listed.other_track) is not None:
            self._change(
                lambda listed, row: paired_cues.with_text_beside(
                    listed.transcript, track, listed.cues[row], listed.beside[row], text
                )
            )

    def split(self, offset: int | None = None) -> None:
        """Splits at this offset in its text, or else at the playhead, or else in the middle."""
        now = self._playback.position

        def change(subject: Transcript, cue: Cue) -> Transcript:
            if offset is not None:
                return cue_editing.split(subject, cue, offset)
            return cue_editing.split(
                subject, cue, _offset_in(cue, now), now if _is_inside(cue, now) else None
            )

        self._change_cue(change)

    def break_line(self, offset: int | None = None) -> None:
        now = self._playback.position
        self._change_cue(
            lambda subject, cue: cue_editing.with_line_break(
                subject, cue, _offset_in(cue, now) if offset is None else offset
            )
        )

    def merge(self, step: int = 1) -> None:
        """Merges it with the next cue, or with -1 with the one before."""

        def change(listed: ListedCues, row: int) -> Transcript:
            if not 0 <= row + step < len(listed.cues):
                raise StudioError("invalid_input", f"This is the {'last' if step > 0 else 'first'} cue.")
            merged = cue_editing.merged(listed.subject, listed.cues[row], listed.cues[row + step])
            return with_track(listed.transcript, listed.track, merged)

        self._change(change)

    def toggle_italics(self, span: TextSpan | None = None) -> None:
        self._change_cue(
            lambda subject, cue: cue_editing.with_italics(subject, cue, not is_italic(cue, span), span)
        )

    def make_automatic(self) -> None:
        self._change_cue(lambda subject, cue: cue_editing.made_automatic(subject, [cue]))

    def make_all_automatic(self) -> None:
        done = "Every cue is timed and broken automatically again."
        self._change_track(cue_editing.made_automatic, done)

    def ask_to_shift(self, from_chosen: bool = False) -> None:
        cue = self._listing.cue
        since = cue.start if cue and from_chosen else 0
        which = "this cue and the later ones" if since else "all cues"

        async def ask() -> None:
            text = await ask_text(
                self._status_area,
                title=f"Shift {which}",
                label="Seconds",
                yes="Shift",
                advice=_SHIFT_ADVICE,
                problem_in=_problem_in_shift,
            )
            if text and (seconds := _shift_in(text)):
                done = f"Moved {which} {abs(seconds):g} s {'later' if seconds > 0 else 'earlier'}."
                self._change_track(
                    lambda subject: paired_cues.shifted_together(subject, seconds, since), done
                )

        self._status_area.attempt(ask)

    def _change_cue(self, change: _CueChange, done: str = "") -> None:
        self._change(
            lambda listed, row: with_track(
                listed.transcript, listed.track, change(listed.subject, listed.cues[row])
            ),
            done,
        )

    def _change(self, change: _Change, done: str = "") -> None:
        if (cue := self._listing.cue) is None:
            self._status_area.refuse("Choose a cue first.")
            return
        earlier = self._listing.listed

        def of_chosen(listed: ListedCues) -> Transcript:
            if (row := listed.row_of(cue, earlier)) is None:
                raise StudioError("invalid_input", "That cue is gone.")
            return change(listed, row)

        self._queue(of_chosen, done)

    def _change_track(self, change: Callable[[Transcript], Transcript], done: str) -> None:
        self._queue(lambda listed: with_track(listed.transcript, listed.track, change(listed.subject)), done)

    def _queue(self, change: Callable[[ListedCues], Transcript], done: str) -> None:
        """Changes are worked out in turn, each from the cues that the one before it left."""
        self._listing.about_to_choose.emit()
        shown = self._listing.listed

        async def make() -> None:
            try:
                while True:
                    listed = await self._listing.fresh()
                    if (listed.track, listed.other_track) != (shown.track, shown.other_track):
                        listed = await asyncio.to_thread(
                            ListedCues, listed.transcript, shown.track, shown.other_track
                        )
                    changed = await asyncio.to_thread(change, listed)
                    if self._draft.transcript is listed.transcript:
                        break
                self._corrections.make(lambda _now: changed, done)
                await self._listing.fresh()
            finally:
                self._listing.settled.emit()

        self._corrections.queue.add(make)


def is_italic(cue: Cue, span: TextSpan | None = None) -> bool:
    """Whether all of the span is, or all of the cue's words."""
    begin, end = span or (0, len(cue.text))
    letters = italic_letters(cue.text, cue.italics)[
        letter_count(cue.text[:begin]) : letter_count(cue.text[:end])
    ]
    dashes = 0 if span else sum(map(letter_count, cue.openers))
    return any(letters) and letters.count(False) <= dashes


def _is_inside(cue: Cue, seconds: float) -> bool:
    return cue.start + cue_editing.SHORTEST_CUE < seconds < cue.end - cue_editing.SHORTEST_CUE


def _offset_in(cue: Cue, playhead: float) -> int:
    if _is_inside(cue, playhead):
        return cue_editing.offset_at(cue, playhead)
    return len(cue.lines[0]) + 1 if len(cue.lines) == 2 else len(cue.text) // 2


def _shift_in(text: str) -> float:
    text = text.strip()
    return -read_time(text[1:]) if text.startswith(("-", "−", "–")) else read_time(text.removeprefix("+"))


def _problem_in_shift(text: str) -> str:
    try:
        _shift_in(text)
    except StudioError:
        return "Write a number of seconds, or a time such as -1:30." if text.strip("+-−–. ") else ""
    return ""
