"""What lies beside the program in a bundle: its icon, desktop entry, instructions and licences."""

import shutil
import sys
from pathlib import Path

import licences
import mediastudio_resources
from contents import Entry
from PySide6.QtGui import QImageReader

RESOURCES = Path(mediastudio_resources.__file__).parent
PACKAGING = Path(__file__).parent.parent


def draw_icon(folder: Path) -> str:
    """As a PNG, from which PyInstaller makes the kind that Windows or macOS wants."""
    reader = QImageReader(str(RESOURCES / "icon.svg"))
    reader.setScaledSize(reader.size() * 16)
    if not reader.read().save(target := str(folder / "icon.png")):
        raise OSError(f"Cannot draw the icon: {reader.errorString()}")
    return target


def add_to(root: Path, entries: list[Entry]) -> None:
    licences.gather(root / "licences", {Path(source) for _, source, kind in entries if kind != "SYMLINK"})
    if sys.platform != "linux":
        return
    for file in (RESOURCES / "icon.svg", RESOURCES / "mediastudio.desktop"):
        shutil.copy(file, root)
    shutil.copy(PACKAGING / "install-desktop-entry", root)
    listed = (PACKAGING / "debian-packages.txt").read_text(encoding="utf-8").splitlines()
    packages = " ".join(line for line in listed if not line.startswith("#"))
    text = (PACKAGING / "bundle" / "README.txt").read_text(encoding="utf-8")
    (root / "README.txt").write_text(text.format(packages=packages), encoding="utf-8")
