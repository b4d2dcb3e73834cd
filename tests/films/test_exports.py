"""Subtitles and OpenTimelineIO, each read back with another library."""

import shutil

import opentimelineio as otio
import pysubs2
import pytest
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.timeline.model import PictureClip, SoundClip, Timeline
from mediastudio.timeline.otio import export_otio
from tests.support import samples
from tests.support.films import film_of, speak
from tests.support.standin_models import ANIMATE


def clips_by_track(timeline):
    """Each clip's file, its start and its end in the timeline, and its start in the file."""
    return {
        track.name: [
            (
                clip.name,
                round(clip.range_in_parent().start_time.to_seconds(), 3),
                round(clip.range_in_parent().end_time_exclusive().to_seconds(), 3),
                round(clip.source_range.start_time.to_seconds(), 3),
            )
            for clip in track.find_clips()
        ]
        for track in timeline.tracks
    }


async def test_a_film_opens_in_the_otio_library_with_each_clip_at_its_time(studio, files):
    film = film_of(
        {"title": "Tides: why?", "duration": 1},
        {"file": "blue.mp4", "start": 2, "recording": "voice.wav", "narration": "Twice a day."},
        {"file": "blue.mp4", "start": 1, "end": 2, "transition": "dissolve"},
        {"file": "red.png", "motion": "zoom_in", "duration": 1, "text": "Red", "transition": "fade"},
        music={"file": "blue.mp4", "start": 1},
        logo="logo.png",
        folder=files,
    )

    saved = await studio.film_exports.save_otio(film, files / "out" / "My film.otio")

    assert sorted(saved) == sorted(path for path in (files / "out").rglob("*") if path.is_file())
    moved = shutil.move(files / "out", files / "moved")
    timeline = otio.adapters.read_from_file(str(moved / "My film.otio"))
    assert clips_by_track(timeline) == {
        "Pictures": [
            ("Tides-why.png", 0, 1, 0),
            ("blue.mp4", 1, 2, 2),
            ("blue-held.png", 2, 3.4, 0),
            ("blue.mp4", 3.4, 4.4, 1),
            ("red.png", 4.4, 5.4, 0),
        ],
        "Narration": [("voice.wav", 1, 3, 0)],
        "Clip sound": [("blue.mp4", 1, 2, 2), ("blue.mp4", 3.4, 4.4, 1)],
        "Music": [("blue.mp4", 0, 2, 1), ("blue.mp4", 2, 4, 1), ("blue.mp4", 4, 5.4, 1)],
    }
    for clip in timeline.find_clips():
        assert (moved / clip.media_reference.target_url).is_file()
        assert clip.available_range().duration >= clip.source_range.end_time_exclusive()
    dissolve, fade = (each for each in timeline.tracks[0] if isinstance(each, otio.schema.Transition))
    assert (dissolve.transition_type, dissolve.in_offset.value, dissolve.out_offset.value) == (
        "SMPTE_Dissolve",
        0,
        5,
    )
    assert (fade.in_offset.value, fade.out_offset.value) == (2, 3)
    assert timeline.tracks[0][-1].metadata["mediastudio"]["motion"] == "zoom_in"
    assert [marker.name for marker in timeline.tracks.markers] == ["Red"]
    assert (moved / timeline.metadata["mediastudio"]["overlays"][0]["file"]).is_file()
    with Image.open(moved / "My-film-media" / "blue-held.png") as held:
        assert held.getpixel((5, 5)) == pytest.approx((0, 0, 255), abs=8)
    assert [line.text for line in pysubs2.load(str(moved / "My film.srt"))] == ["Twice a day."]


def test_many_cuts_do_not_drift_and_sounds_that_overlap_get_a_further_track(files):
    starts = [number * 0.07 for number in range(40)]
    timeline = Timeline(
        pictures=tuple(PictureClip(files / "blue.mp4", 0.11, start=start) for start in starts),
        sounds=(
            SoundClip(files / "voice.wav", at=0, duration=1.5, is_speech=True),
            SoundClip(files / "voice.wav", at=1, duration=9, is_speech=True),
        ),
        fps=29.97,
    )

    text, _media = export_otio(timeline, files / "edit.otio", "Edit")

    tracks = clips_by_track(otio.adapters.read_from_string(text))
    assert list(tracks) == ["Pictures", "Narration", "Narration 2"]
    assert [clip[1] for clip in tracks["Pictures"]] == pytest.approx([n * 0.11 for n in range(40)], abs=0.018)
    assert [clip[3] for clip in tracks["Pictures"]] == pytest.approx(starts, abs=0.018)
    assert tracks["Narration 2"][0][1:3] == pytest.approx((1, 3), abs=0.018)


def test_namesakes_stay_apart_and_exporting_again_adds_and_replaces_nothing(files):
    (files / "other").mkdir()
    namesake = samples.saved(files / "other" / "red.webp", samples.picture(colour="green"))
    timeline = Timeline(pictures=(PictureClip(files / "red.png", 1), PictureClip(namesake, 1)))

    first = export_otio(timeline, files / "edit.otio", "Edit")

    assert export_otio(timeline, files / "edit.otio", "Edit") == first
    assert sorted(path.name for path in (files / "edit-media").iterdir()) == ["red-2.png", "red.png"]


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["srt", "vtt"])
async def test_subtitles_have_the_typed_words_within_their_shots(studio, tmp_path, extension):
    lines = ["It costs $49.95.", "Zbigniew & Siobhán agree."]
    film = film_of({"title": "A", "duration": 1}, *({"title": "B", "narration": line} for line in lines))
    await speak(studio, film)

    path = await studio.film_exports.save_subtitles(film, tmp_path / f"film.{extension}")

    cues = pysubs2.load(str(path))
    assert [cue.text.replace("&amp;", "&") for cue in cues] == lines
    for cue, shot in zip(cues, (await studio.films.preview(film)).shots[1:], strict=True):
        assert shot.start <= cue.start / 1000 < cue.end / 1000 <= shot.end


@pytest.mark.slow
async def test_only_a_draft_is_exported_with_stand_ins(connected, tmp_path):
    film = film_of({"model": ANIMATE, "input": {"prompt": "A moon"}, "narration": "The moon."})
    await speak(connected, film)
    folder = tmp_path / "out"

    with pytest.raises(StudioError, match="Shot 1: its picture has not been made"):
        await connected.film_exports.save_otio(film, folder / "film.otio")
    assert not folder.exists()

    path, *_ = await connected.film_exports.save_otio(film, folder / "film.otio", is_draft=True)
    timeline = otio.adapters.read_from_file(str(path))
    assert timeline.tracks[0][0].name == "stand-in-1.png"
    assert [marker.name for marker in timeline.tracks.markers] == ["Stand-in picture"]
