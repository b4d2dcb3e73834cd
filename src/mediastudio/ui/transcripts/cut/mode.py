"""The Cut mode: its parts, joined to the viewer."""

from PySide6.QtCore import QObject, Qt

from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.cut.proposals import ProposalActions, ProposalBar, ProposalCards
from mediastudio.ui.transcripts.cut.survey import TidySurvey
from mediastudio.ui.transcripts.cut.text_actions import CutTextActions
from mediastudio.ui.transcripts.cut.tidy_panel import TidyPanel
from mediastudio.ui.transcripts.cut.tidying import Tidying
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.labels import WrappingLabel

_HINT = "Select words and press Delete to cut them from the sound. Delete on struck words restores them."
_NO_TYPING = "Typing changes no words in Cut. Correct them in Correct (Alt+1)."


class CutMode(QObject):
    def __init__(self, link: StudioLink, viewer: TranscriptViewer) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        self.text = CutTextActions(viewer)
        self.proposals = ProposalActions(viewer)
        self.proposal_bar = ProposalBar(self.proposals)
        self.proposal_cards = ProposalCards(viewer, self.proposals)
        self.survey = TidySurvey(link, viewer.draft, viewer.corrections.queue)
        self.tidying = Tidying(link, viewer, self.survey)
        self.panel = TidyPanel(link, viewer, self.survey, self.tidying)
        self.cut_button = viewer.selection_actions.cut_button
        self.cut_button.clicked.connect(lambda: self.text.cut_or_restore())
        self.hint = WrappingLabel(_HINT, "muted")
        viewer.add_around_text(above=self.proposal_bar, below=self.hint)
        viewer.mode_keys["cut"] |= {
            Qt.Key.Key_Delete: lambda: self._on_delete(backwards=False),
            Qt.Key.Key_Backspace: lambda: self._on_delete(backwards=True),
        }
        viewer.mode_changed.connect(self._on_mode)
        viewer.draft.changed.connect(self._refresh)
        view = viewer.view
        view.selection_changed.connect(self._refresh)
        view.chip_pressed.connect(self.text.offer_for_chip)
        view.heading_pressed.connect(self.text.offer_for_heading)
        view.enter_pressed.connect(self._on_enter)
        view.typed.connect(self._on_typed)

    @property
    def is_on(self) -> bool:
        return self._viewer.mode == "cut"

    def _on_mode(self) -> None:
        self.survey.set_active(self.is_on)
        self._refresh()
        self._viewer.selection_actions.set_cutting(self.text.fill_menu if self.is_on else None)

    def _refresh(self) -> None:
        has_cut = any(cut.kind == "words" for cut in self._viewer.draft.transcript.edit.cuts)
        self.hint.setVisible(self.is_on and not has_cut)
        if self.is_on:
            self.cut_button.setText("Restore" if self.text.is_all_struck else "Cut")

    def _on_delete(self, backwards: bool) -> None:
        """From the list or the side panel, the key cannot be meant for the word at the cursor."""
        viewer = self._viewer
        if viewer.view.highlights.selected or viewer.isAncestorOf(viewer.window().focusWidget()):
            self.text.cut_or_restore(backwards)

    def _on_enter(self) -> None:
        if self.is_on:
            self.text.hear()

    def _on_typed(self, key: int) -> None:
        if self.is_on and key not in self._viewer.mode_keys["cut"]:
            self._viewer.status_area.refuse(with_keys(_NO_TYPING))
