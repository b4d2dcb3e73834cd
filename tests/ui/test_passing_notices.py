"""A notice leaves once it has been read. The tests count its seconds, and wait for none."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from mediastudio.ui.theme.theme import apply_theme
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.notice import OFFERING_SECONDS, READING_SECONDS, Notice
from mediastudio.ui.widgets.status_area import StatusArea


@pytest.fixture
def shown(qtbot):
    apply_theme("dark")

    def show(widget):
        window = QWidget()
        column(edit := QLineEdit(), widget, on=window)
        qtbot.addWidget(window)
        with qtbot.waitActive(window):
            window.show()
        edit.setFocus()
        show.window = window
        return widget

    return show


def after(seconds, expiry):
    for widget in (expiry.parent().parentWidget(), expiry.parent().window()):
        widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    for _ in range(seconds):
        expiry.count_second()


def test_news_leaves_an_offer_stays_longer_and_a_failure_stays(shown):
    area = shown(StatusArea())
    area.say("Saved 3 files.")
    after(READING_SECONDS, area.expiry)
    assert not area.message.isVisible()
    area.say("Deleted 3 files.", ("Undo", print))
    after(OFFERING_SECONDS - 1, area.expiry)
    assert area.message.isVisible()
    after(1, area.expiry)
    assert not area.message.isVisible()
    area.say("Saved 3 files.")
    area.say("The disk is full.", is_warning=True)
    after(10 * OFFERING_SECONDS, area.expiry)
    assert area.message.isVisible()


def test_it_waits_while_the_person_is_away_and_never_moves_under_the_pointer(qtbot, shown):
    notice = shown(Notice(is_passing=True))
    notice.say("That carries no recipe.")
    qtbot.addWidget(other := QWidget())
    with qtbot.waitActive(other):
        other.show()
    after(READING_SECONDS, notice.expiry)
    assert notice.isVisible()
    with qtbot.waitActive(shown.window):
        shown.window.activateWindow()
    after(READING_SECONDS - 1, notice.expiry)
    shown.window.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    notice.expiry.count_second()
    assert notice.isVisible()
    after(1, notice.expiry)
    assert notice.isHidden()


def test_the_done_link_leaves_with_time_or_with_new_work(open_window):
    desk = open_window()
    desk.wait(desk.window.isActiveWindow)
    desk.status.show_finished_work("Done: Piper")
    after(OFFERING_SECONDS, desk.status.finished_work_expiry)
    assert desk.status.finished_work.isHidden()
    desk.status.show_finished_work("Done: Piper")
    quote = desk.run(desk.studio.jobs.quote("local/image/title-card", {"text": "Tides"}))
    desk.run(desk.studio.jobs.set_paused(True))
    desk.run(desk.studio.jobs.submit(quote))
    desk.wait(desk.status.finished_work.isHidden)
