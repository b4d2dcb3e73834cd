import json

import numpy as np
import pytest

from mediastudio.media.audio import levels, sound_shape
from mediastudio.media.comments import read_comment, write_comment
from mediastudio.media.integrity import check_whole
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import thumbnail
from tests.support.ordinary import PICTURES, SOUNDS, VIDEOS

FILES = PICTURES | SOUNDS | VIDEOS
COMMENT = json.dumps({"prompt": "猫 = a;b #1 \\\n"})
# Rewriting a Vorbis file would trim its last samples.
NO_PLACE = (".webp", ".tif", ".heic", ".avif", ".bmp", ".gif", ".aiff", ".aac", ".avi", "vorbis.ogg")


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(NO_PLACE)])
def test_a_comment_changes_nothing_that_is_seen_or_heard(put, tmp_path, name):
    info = probe(source := put(FILES[name]()))
    assert read_comment(source, info) == ""
    target = tmp_path / "50%d #2"
    assert write_comment(source, info, target, COMMENT)
    check_whole(target, after := probe(target))
    assert read_comment(target, after) == COMMENT
    assert vars(after) == pytest.approx(vars(info), abs=0.03)
    if info.kind != "audio":
        assert thumbnail(target, after) == thumbnail(source, info)
    if info.kind != "image" and sound_shape(source):
        assert np.array_equal(levels(target, 200), levels(source, 200))


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(NO_PLACE)])
def test_a_format_with_no_place_for_a_comment_says_so(put, tmp_path, name):
    source = put(FILES[name]())
    assert not write_comment(source, probe(source), tmp_path / "copy", COMMENT)


@pytest.mark.parametrize(
    "name", ["sideways.png", "orientation-6.jpg", "plain.wav", "plain.opus", "cover-art.mp3", "plain.webm"]
)
def test_a_second_comment_replaces_a_long_first_one(put, tmp_path, name):
    info = probe(source := put(FILES[name]()))
    first = tmp_path / "first"
    second = tmp_path / "second"
    assert write_comment(source, info, first, "long " * 30_000 + ".")
    assert write_comment(first, info, second, COMMENT)
    assert read_comment(second, info) == COMMENT
    assert b"long long" not in second.read_bytes()
