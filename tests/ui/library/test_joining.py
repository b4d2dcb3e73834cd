from PySide6.QtWidgets import QApplication

from tests.support import samples
from tests.support.ffmpeg import level_of, samples_of
from tests.ui.library.shelves import HELD, detail_button, selected


def test_a_selection_is_put_in_order_and_joined(shelves):
    pitches = {"take 10.wav": 900, "Take 2.wav": 600, "intro.wav": 300}
    shelves.add(**{name: samples.tone(pitch=pitch) for name, pitch in pitches.items()})
    shelves.shows(*reversed(pitches))
    shelves.click(0)
    shelves.click(2, HELD.ShiftModifier)
    detail_button(shelves, "Join").click()

    dialog = shelves.wait(QApplication.activeModalWidget)
    assert dialog.list.item(0).text() == "take 10.wav · 0:01"
    dialog.by_name_button.click()
    dialog.down_button.click()
    dialog.join_button.click()

    shelves.says("Made Take 2-joined.wav. The originals are unchanged.")
    shelves.wait(lambda: all(shelves.tiles()) and selected(shelves) == ["Take 2-joined.wav"])
    made = shelves.tiles()[0].asset
    sound = samples_of(shelves.desk.run(shelves.studio.assets.path(made)))
    assert all(level_of(sound, at, at + 1, pitch=pitch) > 0.45 for at, pitch in enumerate([600, 300, 900]))
