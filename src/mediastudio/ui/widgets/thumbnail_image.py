"""Decoding a thumbnail, in any thread."""

from PySide6.QtGui import QImage


def thumbnail_image(encoded: bytes) -> QImage:
    """The format is named, because Qt's guess can freeze the window for good.

    To guess, Qt asks its SVG plugin, which waits for a lock on signals while this thread has the interpreter.
    The GUI thread may hold that lock and be waiting for the interpreter.
    """
    format = "PNG" if encoded.startswith(b"\x89PNG") else "JPEG"
    return QImage.fromData(encoded, format)  # type: ignore[call-overload, arg-type, no-any-return, unused-ignore]
