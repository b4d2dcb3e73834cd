import io
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.media import pdf, word
from mediastudio.media.audio import waveform
from mediastudio.media.comments import write_comment
from mediastudio.media.info import PDF, ZIP
from mediastudio.media.integrity import check_whole
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import thumbnail
from tests.support import ordinary
from tests.support.ordinary import PICTURES, SOUNDS, VIDEOS

FILES = PICTURES | SOUNDS | VIDEOS
DOCUMENTS = {"a.pdf": lambda: ordinary.pdf("One", "Two"), "a.docx": lambda: ordinary.word("# One\n\n- two")}
# Nothing in these says where they end, so any start of one is a shorter recording.
ENDLESS = ("streamed.wav", "streamed-zero.wav", "streamed-2-gib.wav", "streamed.mp3", "streamed.aac")


def taken_in(path):
    check_whole(path, info := probe(path))
    if info.kind == "image":
        thumbnail(path, info)
    return info


@pytest.mark.parametrize("name", FILES)
def test_a_whole_file_is_the_same_under_any_name(put, name):
    names = ("no extension", "50%d.jpg", "ملف #1.aac")
    assert len({taken_in(put(FILES[name](), each)) for each in names}) == 1


@pytest.mark.parametrize("name", [name for name in FILES if name not in ENDLESS])
def test_a_cut_off_file_is_named(put, name):
    content = FILES[name]()
    # The second half of that photo is only its depth map.
    for share in (0.1, 0.3, 0.45) if name == "with-depth-map.jpg" else (0.1, 0.3, 0.5, 0.8, 0.95):
        with pytest.raises(StudioError, match=r"^part (is cut off|.* is damaged)"):
            taken_in(put(content[: max(16, int(len(content) * share))], "part"))


@pytest.mark.parametrize("name", ENDLESS)
def test_half_of_a_stream_with_no_stated_end_has_its_true_length(put, name):
    content = FILES[name]()
    assert 0.9 < taken_in(put(content[: len(content) // 2])).duration < 1.6


@pytest.mark.parametrize(
    "name", ["animated.gif", "16-bit.png", "orientation-6.jpg", "plain.mp4", "plain.webm", "cover-art.mp3"]
)
def test_bytes_after_the_end_are_harmless(put, name):
    assert taken_in(put(FILES[name]() + b"trailer " * 40)).mime_type == probe(put(FILES[name]())).mime_type


@pytest.mark.parametrize(
    "text",
    [
        "BMW sales rose",
        "GIF89a is a format, old; and good, ",
        "ID3 tags",
        "RIFF on WAVE",
        "OggS",
        "fLaC",
        "%PDF-",
    ],
)
@pytest.mark.parametrize("times", [1, 300])
def test_text_that_begins_like_something_else_is_text(put, text, times):
    assert taken_in(put(f"{text}\n".encode() * times)).mime_type == "text/plain"


def test_a_zip_is_only_a_zip_and_is_named_when_cut_off(put):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.wav", SOUNDS["plain.wav"]())
    assert taken_in(put(file.getvalue())).mime_type == ZIP
    with pytest.raises(StudioError, match="is cut off"):
        taken_in(put(file.getvalue()[:-10]))


def test_an_empty_file_is_named(put):
    with pytest.raises(StudioError, match="is empty"):
        taken_in(put(b""))


@pytest.mark.parametrize(
    "build",
    [
        lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1016) + "EncryptedPackage".encode("utf-16-le"),
        lambda: b"PK\3\4\x14\0\1" + ordinary.word("a")[7:],
        lambda: ordinary.film(
            encryption_scheme="cenc-aes-ctr", encryption_key="1" * 32, encryption_kid="2" * 32
        ),
    ],
    ids=["word", "zip", "mp4"],
)
def test_an_encrypted_file_is_named(put, build):
    with pytest.raises(StudioError, match="is encrypted"):
        taken_in(put(build()))


def test_too_many_pixels_are_refused_from_the_header_alone(put):
    header = ordinary.png_chunk(b"IHDR", struct.pack(">IIBBBBB", 50_000, 50_000, 8, 2, 0, 0, 0))
    small = PICTURES["16-bit.png"]()
    info = probe(path := put(small[:8] + header + small[33:]))
    for use in (check_whole, thumbnail):
        with pytest.raises(StudioError, match="2,500 million pixels, and the limit is 250 million"):
            use(path, info)


def uses(path, info, converted):
    yield lambda: check_whole(path, info)
    yield lambda: write_comment(path, info, path.with_name("copy"), "a")
    if info.mime_type in (PDF, ZIP):
        yield lambda: (pdf if info.mime_type == PDF else word).markdown_of(path)
    if info.kind in ("image", "video") or info.mime_type == PDF:
        yield lambda: thumbnail(path, info)
    if info.kind == "image":
        yield lambda: converted(path, ".webp", width=16, height=16)
    elif info.kind == "audio":
        yield lambda: waveform(path, 10)
        yield lambda: converted(path, ".flac", end=0.2)
    elif info.kind == "video":
        yield lambda: converted(path, ".mp4", end=0.3, width=16, height=16)


# Pillow warns of broken tags, and then reads on.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@settings(max_examples=150)
@given(
    name=st.sampled_from([*FILES, *DOCUMENTS]),
    kept=st.just(1) | st.floats(0, 1),
    edits=st.lists(st.tuples(st.integers(-1500, 1500), st.binary(min_size=1, max_size=4)), max_size=6),
)
def test_a_mangled_file_is_used_or_refused_in_words(put, converted, name, kept, edits):
    content = bytearray((FILES | DOCUMENTS)[name]())
    for place, patch in edits:  # Near either end, where the headers and indexes are.
        at = place % len(content)
        content[at : at + len(patch)] = patch
    path = put(content[: round(len(content) * kept)])
    for use in uses(path, probe(path), converted):
        try:
            use()
        except StudioError as error:
            assert error.message.endswith(".") and error.code != "file_error"
