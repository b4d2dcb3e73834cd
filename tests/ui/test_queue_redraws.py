"""A redraw of the queue touches only what has changed, and ends with the same list as a fresh one."""

import time

from mediastudio.ui.queue.panel import MOST_CARDS
from tests.support.driving import TITLE, title
from tests.support.workflows import run_sheet, sheet_of


def keys_from_top(widgets):
    return sorted(widgets, key=lambda key: widgets[key].y())


def test_cards_are_replenished_and_rows_are_ordered_as_a_long_queue_shortens(open_window):
    desk = open_window()
    desk.click(desk.queue.pause_button)
    desk.wait(lambda: desk.queue.pause_button.text() == "Resume")
    ids = [desk.run(title(desk.studio, str(number))).id for number in range(MOST_CARDS + 3)]
    for job_id in ids[:3]:
        desk.run(desk.studio.jobs.cancel(job_id))
        desk.wait(lambda job_id=job_id: job_id in desk.queue.rows)
    desk.wait(lambda: keys_from_top(desk.queue.cards) == ids[3:])
    desk.wait(lambda: keys_from_top(desk.queue.rows) == ids[2::-1])

    for job_id in ids[:2]:
        desk.queue.mark_shown(job_id)
        desk.wait(lambda job_id=job_id: desk.queue.rows[job_id].property("chosen"))
    assert [key for key, row in desk.queue.rows.items() if row.property("chosen")] == [ids[1]]


def test_a_row_grows_older_with_no_event(open_window, monkeypatch):
    desk = open_window()
    job = desk.run(title(desk.studio))
    row = desk.wait(lambda: desk.queue.rows.get(job.id))
    assert row.detail.text().startswith("Just now")
    later = time.time() + 130
    monkeypatch.setattr(time, "time", lambda: later)
    desk.queue._ages_timer.start(1)
    desk.wait(lambda: row.detail.text().startswith("2 min ago"))


def test_a_finished_workflow_is_shown_by_its_last_result(open_window):
    desk = open_window()
    first = {"id": "first", "model": TITLE, "input": {"text": "First", "resolution": "480p"}}
    last = {"id": "last", "model": TITLE, "input": {"text": "Last", "resolution": "480p"}}
    report = desk.run(run_sheet(desk.studio, sheet_of(first, last, rows=None)))
    assert desk.wait(lambda: desk.queue.rows.get(report.run_id)).entry.lead.prompt == "Last"
