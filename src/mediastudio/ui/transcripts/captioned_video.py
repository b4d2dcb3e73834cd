"""A video with the captions that an export would give it."""

import bisect

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from mediastudio.transcripts.cues import Cue, cues_of
from mediastudio.transcripts.transcript import Word
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.widgets.labels import Label

# Cues are worked out for one passage at a time, of about this many words.
_LEAST_WORDS = 60
_MOST_WORDS = 300


class CaptionedVideo(VideoView):
    def __init__(self, draft: TranscriptDraft) -> None:
        super().__init__()
        self._draft = draft
        self._seconds = 0.0
        self._cues: list[Cue] = []
        self._passage = range(0)
        self.caption = Label(role="caption")
        self.caption.setParent(self)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.hide()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        draft.changed.connect(self._start_over)

    def show_position(self, seconds: float) -> None:
        self._seconds = seconds
        text = "" if self.isHidden() else self._text_at(seconds)
        if text != self.caption.text():
            self.caption.setText(text)
            self.caption.setVisible(bool(text))
            self._place()

    def heightForWidth(self, width: int) -> int:
        return width * 9 // 16

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place()

    def _start_over(self) -> None:
        self._passage = range(0)
        self._cues = []
        self.show_position(self._seconds)

    def _text_at(self, seconds: float) -> str:
        words = self._draft.transcript.words
        at = bisect.bisect_right(words, seconds, key=lambda word: word.start) - 1
        if at >= 0 and at not in self._passage:
            self._passage = _passage_around(words, at)
            self._cues = cues_of(words[self._passage.start : self._passage.stop])
        return next(("\n".join(cue.lines) for cue in self._cues if cue.start <= seconds < cue.end), "")

    def _place(self) -> None:
        self.caption.adjustSize()
        self.caption.move(
            (self.width() - self.caption.width()) // 2, self.height() - self.caption.height() - 8
        )


def _passage_around(words: tuple[Word, ...], at: int) -> range:
    """The words between two breaks that any cue would keep, so that a long talk is never worked out whole."""

    def is_break(place: int) -> bool:
        before = words[place - 1]
        return before.speaker != words[place].speaker or before.text.endswith(tuple(".?!。？！"))

    earliest = max(0, at - _MOST_WORDS // 2)
    latest = min(len(words), at + _MOST_WORDS // 2)
    first = next((place for place in range(at, earliest, -1) if is_break(place)), earliest)
    return range(
        first, next((p for p in range(max(at + 1, first + _LEAST_WORDS), latest) if is_break(p)), latest)
    )
