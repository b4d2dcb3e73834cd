"""Editing a recording by its words: fillers, cuts, noise, and an hour with 1,000 cuts.

`EDIT_PARTS=window,export scripts/bench edits` runs only those parts.
"""

import os

from benchmarks import edit_accuracy, edit_sound, edit_window, subtitles_window
from tests.support.shared import SPEECH

PARTS = {
    "fillers": edit_accuracy.filler_results,
    "cuts": edit_accuracy.cut_results,
    "noise": edit_sound.noise,
    "export": edit_sound.hour_export,
    "window": edit_window.window_stalls,
    "subtitles": subtitles_window.window_stalls,
}


def run(scratch):
    if not SPEECH.exists():
        raise SystemExit(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/")
    scratch.mkdir()
    names = os.environ.get("EDIT_PARTS", ",".join(PARTS)).split(",")
    return [result for name in names for result in PARTS[name](scratch / name)]
