"""An agent's proposed cuts: going through them, the bar that counts them, and the cards in the text."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from mediastudio.library.amounts import counted
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Proposal
from mediastudio.ui.keys import with_keys
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.transcripts.text_layout import GAP, ParagraphGap
from mediastudio.ui.transcripts.text_marks import marked_places
from mediastudio.ui.transcripts.text_view import MEASURED_ABOVE
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import row, styled

_WIDEST_CARD = 620
_LONGEST_REASON = 160  # The tooltip has the rest.
_LONGEST_QUOTE = 40


class ProposalActions(QObject):
    changed = Signal()

    def __init__(self, viewer: TranscriptViewer) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        # The proposals that are on show, in order, each with its words. There are none outside Cut.
        self.shown: list[tuple[Proposal, range]] = []
        viewer.draft.changed.connect(self._refresh)
        viewer.mode_changed.connect(self._refresh)

    def go_to_next(self) -> None:
        here = self._viewer.view.highlights.current
        if self.shown:
            later = (places for _, places in self.shown if places.start > here)
            self._go_to(next(later, self.shown[0][1]))
        else:
            self._viewer.status_area.say("No cut is proposed.")

    def decide_at_cursor(self, is_accepted: bool) -> None:
        """Then it goes on to the next one. With the cursor on none, it only goes to one."""
        here = self._viewer.view.chosen().start
        if proposal := next((each for each, places in self.shown if here in places), None):
            self.decide([proposal], is_accepted)
            if not self.shown:
                return
        self.go_to_next()

    def decide_all(self, is_accepted: bool) -> None:
        if proposals := [proposal for proposal, _ in self.shown]:
            done = f"{'Accepted' if is_accepted else 'Rejected'} {counted(len(proposals), 'proposed cut')}."
            self.decide(proposals, is_accepted, done)
        else:
            self._viewer.status_area.say("No cut is proposed.")

    def decide(self, proposals: Sequence[Proposal], is_accepted: bool, done: str = "") -> None:
        ids = {each.id for each in proposals}
        change = cutting.accepted if is_accepted else cutting.rejected
        self._viewer.view.setFocus()  # The button that was pressed is about to go.
        self._viewer.corrections.make(lambda now: change(now, ids), done)

    def _go_to(self, places: range) -> None:
        view = self._viewer.view
        view.select(range(0))
        self._viewer.playback.player.pause()  # Otherwise the cursor would leave before the person decides.
        self._viewer.go_to(places.start)
        view.reveal_gaps(view.text_layout.paragraph_of(places.start))
        view.setFocus()

    def _refresh(self) -> None:
        transcript = self._viewer.draft.transcript
        proposals = transcript.edit.proposals if self._viewer.mode == "cut" and transcript.words else ()
        self.shown = [(each, marked_places(each.cut, transcript)) for each in proposals]
        self.changed.emit()


class ProposalBar(QFrame):
    def __init__(self, actions: ProposalActions) -> None:
        super().__init__()
        self._actions = actions
        self.count = ElidedLabel(role="small")
        self.next_button = button("Next", actions.go_to_next, "link")
        self.next_button.setAccessibleName("Next proposed cut")
        self.next_button.setToolTip("Go to the next proposed cut (F7)")
        self.accept_button = button("Accept all", lambda: actions.decide_all(is_accepted=True), "link")
        self.reject_button = button("Reject all", lambda: actions.decide_all(is_accepted=False), "link")
        buttons = (self.next_button, self.accept_button, self.reject_button)
        row(self.count, None, *buttons, on=styled(self, "notice"), spacing=14, margins=(12, 6, 12, 6))
        actions.changed.connect(self._refresh)

    def _refresh(self) -> None:
        proposals = [proposal for proposal, _ in self._actions.shown]
        agents = {each.agent for each in proposals}
        who = f"{agents.pop()} proposes" if len(agents) == 1 else "Agents propose"
        self.count.setText(f"{who} {counted(len(proposals), 'cut')}")
        self.setVisible(bool(proposals))


class ProposalCard(QFrame):
    def __init__(self, viewer: TranscriptViewer, actions: ProposalActions) -> None:
        super().__init__(viewer.view.viewport())
        self.proposal: Proposal
        self.message = WrappingLabel(role="small")
        self.hear_button = button("Hear it", lambda: viewer.playback.hear_cut(self.proposal.cut), "link")
        self.accept_button = button("Accept", lambda: actions.decide([self.proposal], is_accepted=True))
        self.reject_button = button("Reject", lambda: actions.decide([self.proposal], is_accepted=False))
        self.hear_button.setToolTip("Play across the cut, as if it were made (Enter)")
        self.accept_button.setToolTip(with_keys("Make this cut (Alt+Y)"))
        self.reject_button.setToolTip(with_keys("Keep these words (Alt+X)"))
        buttons = (self.hear_button, self.accept_button, self.reject_button)
        row(self.message, *buttons, on=styled(self, "card"), margins=(34, 8, 10, 8)).setStretch(0, 1)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def show_proposal(self, proposal: Proposal, what: str) -> None:
        self.proposal = proposal
        reason = " ".join(proposal.reason.split())
        ending = f": {_clipped(reason, _LONGEST_REASON)}" if reason else "."
        text = shortened(f"{proposal.agent} proposes {what}{ending}")
        self.message.say(text)
        self.setToolTip(tooltip(reason) if len(reason) > _LONGEST_REASON else "")
        for each in (self.hear_button, self.accept_button, self.reject_button):
            each.setAccessibleDescription(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_icon(painter, QRect(10, 0, 16, self.height()), "robot", "text")


class ProposalCards(QObject):
    """A card lies under each paragraph that has proposals, and shows the one at the cursor or the first.

    Only the paragraphs near the view have one, so a thousand proposals cost no more than ten.
    """

    def __init__(self, viewer: TranscriptViewer, actions: ProposalActions) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        self._actions = actions
        self._by_paragraph: dict[int, list[tuple[Proposal, range]]] = {}
        self._spare: list[ProposalCard] = []
        self._is_placing = False
        self.cards: dict[int, ProposalCard] = {}  # By paragraph.
        actions.changed.connect(self._regroup)
        viewer.view.moved.connect(self._place)
        viewer.view.current_changed.connect(self._place)

    def _regroup(self) -> None:
        self._by_paragraph = defaultdict(list)
        for proposal, places in self._actions.shown:
            number = self._viewer.view.text_layout.paragraph_of(places.start)
            self._by_paragraph[number].append((proposal, places))
        self._place()

    def _place(self) -> None:
        if self._is_placing or not (self.cards or self._by_paragraph):
            return
        self._is_placing = True  # Making room for a card moves the words, which would call this again.
        view = self._viewer.view
        in_sight = view.paragraphs_in_sight()
        near = range(max(0, in_sight.start - MEASURED_ABOVE), in_sight.stop)
        wanted = [number for number in near if number in self._by_paragraph]
        for number in self.cards.keys() - wanted:
            card = self.cards.pop(number)
            self._hide(card)
            view.set_gap(card, None)
            self._spare.append(card)
        for number in wanted:
            self._fill(number)
        for number, card in self.cards.items():
            self._move(card, number)
        self._is_placing = False

    def _fill(self, number: int) -> None:
        view = self._viewer.view
        if number not in self.cards:
            self.cards[number] = (
                self._spare.pop() if self._spare else ProposalCard(self._viewer, self._actions)
            )
        card = self.cards[number]
        own = self._by_paragraph[number]
        here = view.highlights.current
        place = next((place for place, (_, places) in enumerate(own) if here in places), 0)
        proposal = own[place][0]
        words = cutting.cut_text(proposal.cut, view.text_layout.words)
        if not words:
            what = "shortening the pause"
        elif len(own) > 1:
            what = f"cutting “{_clipped(words, _LONGEST_QUOTE)}”"
        else:
            what = "this cut"
        card.show_proposal(proposal, f"{what} ({place + 1} of {len(own)})" if len(own) > 1 else what)
        card.ensurePolished()
        width = min(_WIDEST_CARD, view.text_layout.width)
        card.resize(width, card.heightForWidth(width))
        view.set_gap(card, ParagraphGap(number, card.height() + 6))

    def _move(self, card: ProposalCard, number: int) -> None:
        view = self._viewer.view
        gaps = view.text_layout.gaps
        # The selection's bar comes first.
        taken = sum(
            gap.height + 4 for owner, gap in gaps.items() if gap.paragraph == number and owner is not card
        )
        paragraph = view.box_of_paragraph(number)
        card.move(paragraph.left(), paragraph.bottom() - GAP + 6 + taken)
        if card.geometry().intersects(view.viewport().rect()):
            card.show()
            card.lower()
        else:
            self._hide(card)

    def _hide(self, card: QWidget) -> None:
        if card.isAncestorOf(card.window().focusWidget()):
            self._viewer.view.setFocus()
        card.hide()


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
