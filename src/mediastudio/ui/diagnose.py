"""Whether Qt has a display and a sound device. `doctor` runs this as a process of its own."""

import os
import sys


def has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in named)


def _display() -> tuple[bool, str]:
    if not has_display():
        return False, "There is no display."
    from PySide6.QtGui import QGuiApplication

    app = QGuiApplication([])
    size = app.primaryScreen().size()
    return True, f"{app.platformName()}, {size.width()} × {size.height()}."


def _sound() -> tuple[bool, str]:
    from PySide6.QtCore import QCoreApplication
    from PySide6.QtMultimedia import QMediaDevices

    _app = QCoreApplication([])
    device = QMediaDevices.defaultAudioOutput()
    return (False, "There is no sound device.") if device.isNull() else (True, f"{device.description()}.")


def main(subject: str) -> int:
    try:
        works, detail = {"display": _display, "sound": _sound}[subject]()
    except ImportError as error:
        works = False
        detail = f"Qt does not load: {error}."
    print(detail)
    return int(not works)
