"""Opens a bare window or the studio, prints the clock at each milestone, and leaves."""

import os
import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow, QPushButton


def mark():
    print(time.time(), flush=True)


def bare():
    class Window(QMainWindow):
        def paintEvent(self, event):
            QTimer.singleShot(0, lambda: (mark(), os._exit(0)))  # Once the paint has ended.

    app = QApplication([])
    window = Window()
    window.setCentralWidget(QLabel("Hello"))
    window.resize(1440, 900)
    window.show()
    app.exec()


def studio():
    from mediastudio.__main__ import main
    from mediastudio.ui.shell.window import MainWindow

    paint = MainWindow.show_and_paint

    def paint_and_watch(window):
        paint(window)
        mark()
        QTimer(window, interval=5, timeout=lambda: leave_if_usable(window)).start()

    def leave_if_usable(window):
        # An offer that is chosen opens once the form behind the page has been filled.
        buttons = window.panes["form"].findChildren(QPushButton)
        has_form = any(b.accessibleName().startswith("Generate") and b.isEnabled() for b in buttons)
        focused = window.focusWidget()
        if has_form and focused and focused.isVisible() and window.panes["start"].isAncestorOf(focused):
            window.repaint()
            mark()
            os._exit(0)

    MainWindow.show_and_paint = paint_and_watch
    main()


{"bare": bare, "studio": studio}[sys.argv.pop()]()
