"""Opens a bare window or the studio, prints the clock at each milestone, and leaves."""

import os
import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QListView, QMainWindow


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
        cards = [each for each in window.panes["start"].findChildren(QFrame) if each is window.focusWidget()]
        # The model list fills last, and an offer can be opened from just before that.
        if cards and any(each.model().rowCount() for each in window.panes["models"].findChildren(QListView)):
            window.repaint()
            mark()
            os._exit(0)

    MainWindow.show_and_paint = paint_and_watch
    main()


{"bare": bare, "studio": studio}[sys.argv.pop()]()
