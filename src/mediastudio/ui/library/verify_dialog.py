"""The report of a check of the library, with the ways to mend what it found."""

from typing import Literal

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset
from mediastudio.library.verification import RECOVERED_COLLECTION, Verification
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import LayoutItem, column, row

Remedy = Literal["import", "restore", "recover"]

MOST_NAMED = 2000


class VerifyDialog(QDialog):
    """Once it is accepted, `remedy` is what the person chose."""

    def __init__(self, parent: QWidget, found: Verification) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Verify the library")
        self.remedy: Remedy | None = None
        self.names = TextBox("Damaged and missing files")
        self.import_button = button("Import the originals…", lambda: self._choose("import"))
        self.restore_button = button("Restore a backup…", lambda: self._choose("restore"))
        self.recover_button = button("Recover unlisted files", lambda: self._choose("recover"))
        close_button = button("Close", self.reject)

        items: list[LayoutItem] = [Label(f"Checked {counted(found.checked, 'asset')}", role="heading")]
        items += [WrappingLabel("Nothing is damaged or missing.")] if found.is_whole else self._damage(found)
        if found.unlisted:
            items += self._unlisted(found)
        column(*items, row(None, close_button), on=self, spacing=12, margins=20)
        self.setMinimumWidth(560)
        close_button.setFocus()

    def _damage(self, found: Verification) -> list[LayoutItem]:
        faulty = [*found.damaged, *found.missing]
        lines = [_line(asset) for asset in faulty[:MOST_NAMED]]
        if len(faulty) > MOST_NAMED:
            lines.append(f"And {len(faulty) - MOST_NAMED:,} more. `mediastudio verify` names them all.")
        self.names.setReadOnly(True)
        self.names.setPlainText("\n".join(lines))
        self.names.setMinimumHeight(120)
        advice = (
            f"{counted(len(faulty), 'asset')} cannot be used. Importing the original file, or restoring a "
            "backup that has it, mends an asset and keeps its name, tags and recipe."
        )
        return [
            WrappingLabel(advice),
            self.names,
            row(self.import_button, self.restore_button, None, spacing=8),
        ]

    def _unlisted(self, found: Verification) -> list[LayoutItem]:
        size = size_text(sum(file.size for file in found.unlisted))
        words = (
            f"The library does not list {counted(len(found.unlisted), 'stored file')} ({size}), as happens "
            f"after a lost database. Recovered files go into the collection {RECOVERED_COLLECTION}."
        )
        return [WrappingLabel(words), row(self.recover_button, None)]

    def _choose(self, remedy: Remedy) -> None:
        self.remedy = remedy
        self.accept()


def _line(asset: Asset) -> str:
    where = " (in the trash)" if asset.trashed_at else ""
    return f"{str(asset.damage).capitalize()}: {asset.filename}{where}"
