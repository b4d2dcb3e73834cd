"""Containers beyond the common ones, and files that FFmpeg could be led to misread."""

import random
import socket

import pytest

from mediastudio.errors import StudioError
from mediastudio.library.names import clean_name
from mediastudio.media import containers
from mediastudio.media.audio import levels
from mediastudio.media.probe import is_recording, probe
from mediastudio.media.video import frame_at
from tests.support import ordinary, samples
from tests.support.shared import FOLDER, needs_speech

RARE = {
    "memo.caf": lambda: ordinary.song("caf", "alac"),
    "dictation.wma": lambda: ordinary.song("asf", "mp2"),
    "radio.ts": lambda: ordinary.song("mpegts", "aac"),
    "surround.ac3": lambda: ordinary.song("ac3", "ac3"),
    "old.au": lambda: ordinary.song("au", "pcm_mulaw"),
    "master.wv": lambda: ordinary.song("wv", "wavpack"),
    "book.m4b": lambda: ordinary.song("ipod", "aac"),
    "camcorder.MTS": lambda: ordinary.film("mpegts", clock=7),
    "stream.flv": lambda: ordinary.film("flv"),
    "capture.nut": lambda: ordinary.film("nut", sound_codec="flac"),
    "phone.3gp": lambda: ordinary.film("3gp"),
    "game.mkv": lambda: ordinary.film("matroska", "libvpx-vp9", "libopus"),
}
SAMPLES = [
    "dictation.wma",
    "memo.caf",
    "camcorder.mts",
    "disc.mpg",
    "broadcast.mxf",
    "lecture.wmv",
    "stream.flv",
]


def has_turned_white(picture):
    return min(picture.getpixel((picture.width - 8, picture.height - 8))) > 200


@pytest.mark.parametrize("name", RARE)
async def test_it_goes_in_under_its_name_and_converts(studio, name):
    asset = await studio.assets.import_bytes(RARE[name](), name)
    assert asset.filename == name
    assert asset.info.duration == pytest.approx(ordinary.SECONDS, abs=0.15)
    wav = await studio.conversions.convert(asset.id, "wav")
    peaks = levels(await studio.assets.path(wav), 10)
    assert peaks[:9].max() < 0.05 and peaks[12:19].min() > 0.4


@needs_speech
async def test_a_folder_of_real_ones_goes_in_and_has_previews(studio, tmp_path):
    (folder := tmp_path / "card").mkdir()
    for name in SAMPLES:
        samples.saved(folder / name, (FOLDER / "faults" / name).read_bytes())
    assert all(is_recording(path) for path in folder.iterdir())
    outcome = await studio.assets.import_paths([folder])
    assert [asset.filename for asset in outcome.done] == sorted(SAMPLES)
    for asset in outcome.done:
        assert max(await studio.assets.waveform(asset)) > 20
        if asset.kind == "video":
            assert (await studio.assets.thumbnail(asset)).startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("name", "mime_type", "cleaned"),
    [
        ("clip.mp4", "video/mp2t", "clip.ts"),
        ("clip", "video/x-mxf", "clip.mxf"),
        ("take 1.5", "audio/x-caf", "take 1.5.caf"),
        ("MOV001.TOD", "video/mp2t", "MOV001.TOD"),
        ("notes.txt", "audio/x-ms-wma", "notes.wma"),
        ("radio.mp2", "audio/mpeg", "radio.mp2"),
    ],
)
def test_only_a_misleading_extension_is_changed(name, mime_type, cleaned):
    assert clean_name(name, mime_type) == cleaned


def test_pieces_joined_end_to_end_count_in_full(put, converted):
    joined = put(ordinary.film("mpegts") * 2)
    assert probe(joined).duration == pytest.approx(4, abs=0.15)
    assert len(levels(joined, 10)) == pytest.approx(41, abs=1)
    video = converted(joined, ".mp4")
    assert [has_turned_white(frame_at(video, time)) for time in (1.5, 2.5, 3.5)] == [True, False, True]


def test_a_bare_stream_of_frames_has_a_length_and_times(put):
    bare = put(ordinary.film("h264", sound_codec=None))
    info = probe(bare)
    assert info.kind == "video" and info.duration == pytest.approx(20 / 30)
    assert [has_turned_white(frame_at(bare, frame / 30)) for frame in (9.5, 10.5)] == [False, True]


def test_dark_raw_video_is_not_text(put):
    frame = b"FRAME\n" + b"\x10" * 96 * 64 + b"\x80" * 48 * 64
    assert probe(put(b"YUV4MPEG2 W96 H64 F10:1 C420\n" + frame * 10)).duration == pytest.approx(1)


@pytest.mark.parametrize(
    "build",
    [
        lambda: ordinary.encoded(ordinary.quarters(), "JPEG2000"),
        lambda: ordinary.encoded(ordinary.quarters(), "PPM") * 5,
        lambda: ordinary.encoded(ordinary.quarters(), "ICO"),
        lambda: ordinary.encoded(ordinary.quarters(), "SGI"),
        lambda: ordinary.film("h264", sound_codec=None, times=[0]),
        lambda: b"\x1b[31mcaf\xe9\x1b[0m\n" * 200,
        lambda: b"1\n00:00:01,000 --> 00:00:02,000\ncaf\xe9\n",
        lambda: random.Random(0).randbytes(70_000),
    ],
)
async def test_pictures_text_and_noise_are_refused_in_plain_words(studio, put, build):
    assert not is_recording(put(build(), "file"))
    with pytest.raises(StudioError) as raised:
        await studio.assets.import_bytes(build(), "file")
    assert raised.value.code == "unsupported_type" and "/" not in raised.value.message


def playlists(target):
    return [
        f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n{target}\n#EXT-X-ENDLIST\n",
        f"ffconcat version 1.0\nfile {target}\n",
        f'<?xml version="1.0"?>\n<MPD profiles="urn:mpeg:dash:profile"><BaseURL>{target}</BaseURL></MPD>',
    ]


@pytest.mark.parametrize("text", playlists("piece.ts"))
async def test_a_playlist_is_refused_as_one(studio, text):
    with pytest.raises(StudioError, match="is a playlist"):
        await studio.assets.import_bytes(text.encode(), "show.mp4")


@pytest.mark.parametrize("is_demuxer_allowed", [False, True])
def test_ffmpeg_opens_no_second_file_and_no_link(put, tmp_path, monkeypatch, is_demuxer_allowed):
    """The second case stands for a playlist format that a later FFmpeg adds."""
    if is_demuxer_allowed:
        monkeypatch.setattr(containers, "_recording_demuxers", lambda: "hls,concat,dash,mpegts")
    monkeypatch.chdir(tmp_path)
    put(ordinary.film("mpegts"), "piece.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = f"http://127.0.0.1:{server.getsockname()[1]}/piece.ts"
        for text in playlists("piece.ts") + playlists(link):
            with pytest.raises(StudioError):
                levels(put(text.encode(), "list.m3u8"), 10)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
