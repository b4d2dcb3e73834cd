"""Drawing an SVG file, in any thread."""

import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QImage

LARGEST_SVG = 50_000_000  # Bytes.
_PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROOT = re.compile(rb"""<!--.*?-->|<(?:\w+:)?svg\b((?:"[^"]*"|'[^']*'|[^"'>])*)""", re.DOTALL)
_SIZE_ATTRIBUTES = re.compile(rb"""\s(?:width|height|viewBox)\s*=\s*(?:"[^"]*"|'[^']*')""")


def svg_image(path: Path, room: QSize) -> QImage:
    """As large as fits the room, or null if it cannot be drawn.

    Qt's SVG plugin takes a lock that the GUI thread may hold while it waits for the interpreter. Of the ways
    to use the plugin, only `QImage.load` lets go of the interpreter from start to end. That takes no size,
    so it is given a copy which states the size itself.
    """
    image = QImage()
    resized = _resized(path, room) if path.stat().st_size <= LARGEST_SVG else None
    with tempfile.TemporaryDirectory() as folder:
        if resized:
            path = Path(folder, "resized.svg")
            path.write_bytes(resized)
        image.load(str(path), "svg")  # type: ignore[call-overload, arg-type, unused-ignore]
    if resized or image.isNull():
        return image
    return image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)


def _resized(path: Path, room: QSize) -> bytes | None:
    """None if it states no size, which Qt then works out from what it draws."""
    try:
        with path.open("rb") as file:
            _event, root = next(ElementTree.iterparse(file, events=["start"]))
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    box = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))]
    size = QSizeF(_pixels(root.get("width", "")), _pixels(root.get("height", "")))
    if len(box) != 4:
        box = [0, 0, size.width(), size.height()]
    size = QSizeF(box[2], box[3]) if size.isEmpty() else size
    text = path.read_bytes()
    tag = next((found for found in _ROOT.finditer(text) if found[1] is not None), None)
    if size.isEmpty() or tag is None:
        return None
    fitted = size.scaled(room.toSizeF(), Qt.AspectRatioMode.KeepAspectRatio).toSize().expandedTo(QSize(1, 1))
    stated = f' width="{fitted.width()}" height="{fitted.height()}" viewBox="{" ".join(map(str, box))}"'
    return text[: tag.start(1)] + stated.encode() + _SIZE_ATTRIBUTES.sub(b"", tag[1]) + text[tag.end(1) :]


def _pixels(length: str) -> float:
    """0 for a share of the page, such as `100%`."""
    found = re.fullmatch(rf"\s*({_NUMBER})\s*([a-z]*)\s*", length)
    return float(found[1]) * _PIXELS_IN.get(found[2], 0) if found else 0
