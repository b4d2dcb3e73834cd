"""The draft's cues as the list and the lane show them, and the one that is chosen."""

import asyncio
import bisect
import itertools
from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_problems import problems_of
from mediastudio.transcripts.cue_text import letter_count
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.cutting import struck_places
from mediastudio.transcripts.paired_cues import ORIGINAL, text_of_cues, track_of
from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import beside, translation_languages
from mediastudio.ui.editing.time_edit import time_text
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.transcripts.draft import TranscriptDraft

PROBLEM_NAMES = {"too_fast": "Too fast", "too_long": "Too long", "too_short": "Too short"}

_ROUNDING = 0.002


class ListedCues:
    """The cues of one track of one transcript, with those of another beside them. Making it blocks."""

    def __init__(self, transcript: Transcript, track: str = ORIGINAL, other_track: str | None = None) -> None:
        self.transcript = transcript
        self.track = track
        self.other_track = other_track
        self.subject = track_of(transcript, track)
        self.cues = cue_list(self.subject)
        others = [] if other_track is None else cue_list(track_of(transcript, other_track))
        self.beside = beside(self.cues, others)
        self.problems = [problems_of(cue) for cue in self.cues]
        self.problem_counts = Counter[str](each.kind for problems in self.problems for each in problems)
        self.descriptions = [self._description(row) for row in range(len(self.cues))]
        self._struck = struck_places(self.subject)
        self._latest_ends = list(itertools.accumulate((cue.end for cue in self.cues), max))

    def rows_between(self, start: float, end: float) -> range:
        """It holds every cue that is on show at some time between these."""
        first = bisect.bisect_right(self._latest_ends, start)
        return range(first, bisect.bisect_right(self.cues, end, key=lambda cue: cue.start))

    def row_at(self, seconds: float) -> int | None:
        rows = reversed(self.rows_between(seconds, seconds))
        return next((row for row in rows if self.cues[row].end > seconds), None)

    def row_near(self, seconds: float) -> int:
        """The cue that is on show then, or else the next."""
        return min(self.rows_between(seconds, seconds).start, len(self.cues) - 1)

    def row_of(self, cue: Cue, earlier: "ListedCues") -> int | None:
        """What has become of a cue of an earlier listing, or the cue that has taken its place."""
        cues = self.cues
        if not cues:
            return None
        rows = range(len(cues))
        if earlier.track != self.track:
            return self.row_near((cue.start + cue.end) / 2)
        if len(earlier.subject.words) == len(self.subject.words):
            holding = [row for row in rows if cue.places.start in cues[row].places]
            if holding:  # Several cues may share one very long word.
                return min(holding, key=lambda row: abs(cues[row].letters_before - cue.letters_before))
        said = cue.words[0].start
        same = (row for row in rows if cues[row].start == cue.start)
        later = (row for row in rows if cues[row].words[-1].start >= said - _ROUNDING)
        return next(itertools.chain(same, later), rows[-1])

    def is_all_cut(self, cue: Cue) -> bool:
        return self._struck.issuperset(cue.places)

    def struck_spans(self, cue: Cue) -> list[TextSpan]:
        """Where its text has words that are cut."""
        if self._struck.isdisjoint(cue.places):
            return []
        if self.is_all_cut(cue):
            return [(0, len(cue.text))]
        offsets = _letter_offsets(cue.lines, cue.openers)
        spans = []
        done = -cue.letters_before
        for place in cue.places:
            first = max(0, done)
            done += letter_count(self.subject.words[place].text)
            if place in self._struck and (own := offsets[first : max(0, done)]):
                spans.append((own[0], own[-1] + 1))
        return spans

    def _description(self, row: int) -> str:
        """For a tooltip or a screen reader."""
        cue = self.cues[row]
        parts = [
            f"{cue_time(cue.start)} to {cue_time(cue.end)}",
            cue.text,
            text_of_cues(self.beside[row]),
            *(problem.message for problem in self.problems[row]),
        ]
        return "\n".join(filter(None, parts))


def cue_time(seconds: float) -> str:
    return time_text(round(seconds * 1000))


def _letter_offsets(lines: Sequence[str], openers: Sequence[str]) -> list[int]:
    """Where each letter of a cue's own words stands in its text."""
    offsets = []
    begins = 0
    for line, opener in itertools.zip_longest(lines, openers, fillvalue=""):
        offsets += [begins + at for at in range(len(opener), len(line)) if line[at] != " "]
        begins += len(line) + 1
    return offsets


class CueListing(QObject):
    """While it is on, `listed` follows the draft a moment behind, since cues are cut on another thread."""

    changed = Signal()
    chosen_changed = Signal()
    about_to_choose = Signal()  # Whatever is being typed for the chosen cue must go in first.
    settled = Signal()  # A change to the cues has been made or refused.

    def __init__(self, draft: TranscriptDraft) -> None:
        super().__init__()
        self._draft = draft
        self._task = LatestTask(self)
        self._lock = asyncio.Lock()
        self._is_on = False
        self._transcript_id: str | None = None
        self._wanted_language: str | None = None
        self._shows_translation = True
        self._lists_translation = False
        self.listed = ListedCues(Transcript())
        self.row: int | None = None
        draft.changed.connect(self._follow_draft)

    @property
    def cue(self) -> Cue | None:
        return None if self.row is None else self.listed.cues[self.row]

    @property
    def language(self) -> str | None:
        """That of the translation on show."""
        languages = translation_languages(self._draft.transcript) if self._shows_translation else []
        return self._wanted_language if self._wanted_language in languages else next(iter(languages), None)

    @property
    def lists_translation(self) -> bool:
        """Whether the translation's cues are the ones to time, with the original beside them."""
        return self._lists_translation and self.language is not None

    @property
    def is_fresh(self) -> bool:
        listed = self.listed
        return (
            listed.transcript is self._draft.transcript and (listed.track, listed.other_track) == self._tracks
        )

    def set_on(self, is_on: bool) -> None:
        self._is_on = is_on
        self._refresh()

    def show_translation(self, language: str | None) -> None:
        self.about_to_choose.emit()
        self._wanted_language = language
        self._shows_translation = language is not None
        self._refresh()

    def list_translation(self, lists: bool) -> None:
        self.about_to_choose.emit()
        self._lists_translation = lists
        self._refresh()

    def choose(self, row: int | None) -> None:
        if row != self.row:
            self.about_to_choose.emit()
            self.row = row
            self.chosen_changed.emit()

    async def fresh(self) -> ListedCues:
        async with self._lock:
            while not self.is_fresh:
                transcript_id = self._transcript_id
                listed = await asyncio.to_thread(ListedCues, self._draft.transcript, *self._tracks)
                if transcript_id == self._transcript_id:
                    self._take(listed)
        return self.listed

    @property
    def _tracks(self) -> tuple[str, str | None]:
        language = self.language
        return (language, ORIGINAL) if language and self._lists_translation else (ORIGINAL, language)

    def _follow_draft(self) -> None:
        transcript_id = self._draft.listed.id if self._draft.listed else None
        if transcript_id != self._transcript_id:
            self._transcript_id = transcript_id
            self._shows_translation = True
            self._lists_translation = False
            self._take(ListedCues(Transcript()))
        self._refresh()

    def _refresh(self) -> None:
        if self._is_on and not self._task.is_busy:
            self._task.start(self.fresh())

    def _take(self, listed: ListedCues) -> None:
        self.row = listed.row_of(cue, self.listed) if (cue := self.cue) else None
        self.listed = listed
        self.changed.emit()
