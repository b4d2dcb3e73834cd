"""Chapters in every format, read back with ffprobe."""

from dataclasses import replace

import numpy as np
import opentimelineio
import pytest

from mediastudio.media.comments import write_comment
from mediastudio.media.probe import probe
from mediastudio.timeline.model import Chapter
from mediastudio.timeline.otio import export_otio
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.timeline.sources import timeline_of
from tests.support.ffmpeg import colour_clip, ffprobe, samples_of

FORMATS = [".mp4", ".webm", ".m4a", ".mp3", ".opus", ".ogg", ".flac", ".wav"]
CHAPTERS = (
    Chapter(0, 'A=b; #c \\ "d" <i>%s</i> AC/DC'),
    Chapter(0.75, "Café 第二章 🎙 " + "長" * 180),
    Chapter(1.999, "[CHAPTER]"),
)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return timeline_of(colour_clip(tmp_path_factory.mktemp("clip") / "talk.mp4", "red", seconds=3, pitch=440))


def chapters_in(path):
    listed = ffprobe(path, "-show_chapters")["chapters"]
    return sorted((float(each["start_time"]), each.get("tags", {}).get("title", "")) for each in listed)


@pytest.mark.parametrize("extension", FORMATS)
def test_chapters_keep_their_times_and_titles_and_change_nothing_else(tmp_path, whole, extension):
    encoding = Encoding(comment="Made here")
    render(whole, plain := tmp_path / f"plain{extension}", encoding=encoding)
    render(replace(whole, chapters=CHAPTERS), marked := tmp_path / f"marked{extension}", encoding=encoding)

    assert chapters_in(marked) == [*CHAPTERS]
    assert chapters_in(plain) == []
    assert np.array_equal(samples_of(marked), samples_of(plain))
    assert probe(marked).kind == probe(plain).kind
    assert probe(marked).duration == pytest.approx(probe(plain).duration, abs=0.001)
    assert "Made here" in str(ffprobe(marked, "-show_format", "-show_streams"))


@pytest.mark.parametrize("extension", FORMATS)
def test_a_late_first_chapter_keeps_its_time_and_one_past_the_end_is_left_out(tmp_path, whole, extension):
    chapters = (Chapter(2, "Last"), Chapter(1, "Replaced"), Chapter(1, "First\0part"), Chapter(3, "Over"))
    render(replace(whole, chapters=chapters), marked := tmp_path / f"marked{extension}")
    opening = [(0, "")] if extension in (".mp4", ".m4a") else []
    assert chapters_in(marked) == [*opening, (1, "First part"), (2, "Last")]


@pytest.mark.parametrize("extension", [".m4a", ".mp3", ".flac"])
def test_more_chapters_than_a_byte_counts(tmp_path, whole, extension):
    chapters = tuple(Chapter(number / 100, "Part " + "I" * (number % 7)) for number in range(300))
    render(replace(whole, chapters=chapters), marked := tmp_path / f"marked{extension}")
    assert chapters_in(marked) == [*chapters]
    # Some players list them in the order of the file.
    starts = [float(each["start_time"]) for each in ffprobe(marked, "-show_chapters")["chapters"]]
    assert starts == sorted(starts)


def test_no_recipe_is_put_inside_at_the_cost_of_the_chapters(tmp_path, whole):
    render(replace(whole, chapters=CHAPTERS), marked := tmp_path / "marked.flac")
    assert not write_comment(marked, probe(marked), tmp_path / "copy.flac", "{}")


def test_chapters_are_markers_in_otio(tmp_path, whole):
    text, _ = export_otio(replace(whole, chapters=CHAPTERS), tmp_path / "talk.otio", "Talk")
    markers = opentimelineio.adapters.read_from_string(text).tracks.markers
    assert [marker.name for marker in markers] == [chapter.title for chapter in CHAPTERS]
    assert [marker.marked_range.start_time.value for marker in markers] == [0, 23, 60]
