import os

import pytest
import soundfile

from mediastudio.errors import StudioError
from mediastudio.library.disk import write_whole
from mediastudio.media.probe import probe
from tests.library.helpers import picture, refused, text
from tests.support import ordinary, samples
from tests.support.samples import saved


async def test_bytes_are_unchanged_if_the_extension_fits_and_converted_otherwise(studio, tmp_path):
    photo = await studio.assets.import_bytes(jpeg := samples.picture(format="JPEG"), "photo")
    for name in ("same.JPEG", "bare"):
        assert (await studio.exports.save(photo, tmp_path / "new" / name)).read_bytes() == jpeg
    assert probe(await studio.exports.save(photo, tmp_path / "other.png")).mime_type == "image/png"
    report = await studio.assets.import_bytes(ordinary.pdf("Zebra counts"), "report")
    assert (await studio.exports.save(report, tmp_path / "a.md")).read_text() == "Zebra counts\n"
    assert await studio.conversions.derivatives(photo) == []


async def test_an_opus_file_holds_opus_whatever_the_ogg_file_held(studio, tmp_path):
    for name in ("vorbis.ogg", "plain.opus"):
        sound = await studio.assets.import_bytes(body := ordinary.SOUNDS[name](), "a.ogg")
        copy = await studio.exports.save(sound, tmp_path / "a.opus")
        assert soundfile.info(copy).subtype == "OPUS" and (copy.read_bytes() == body) == (
            name == "plain.opus"
        )


async def test_a_failure_leaves_the_old_file(studio, tmp_path):
    old = saved(tmp_path / "old.wav", b"keep me")
    with refused("unsupported_format", r"Cannot save image as \.wav"):
        await studio.exports.save(await picture(studio), old)
    assert old.read_bytes() == b"keep me" and not list(tmp_path.glob(".part*"))


async def test_a_picture_that_cannot_be_decoded_is_not_called_damaged(studio, tmp_path):
    with refused("unsupported_format", "Cannot convert logo.svg to png"):
        await studio.exports.save(await text(studio, "<svg/>", "logo"), tmp_path / "logo.png")


async def test_a_name_that_is_taken_gets_a_number(studio, tmp_path):
    (out := tmp_path / "out").mkdir()
    saved(out / "photo.png", b"mine")
    saved(out / "photo-2.png.recipe.json", b"{}")
    (out / "photo-3.png").symlink_to(out / "nowhere")
    ids = [(await picture(studio, colour=colour)).id for colour in ("red", "blue")]
    assert [path.name for path in (await studio.exports.save_all(ids, out)).done] == [
        "photo-4.png",
        "photo-5.png",
    ]
    assert (out / "photo.png").read_bytes() == b"mine" and not (out / "nowhere").exists()


async def test_many_take_one_stem_and_format_and_a_misfit_is_reported(studio, tmp_path):
    ids = [(await picture(studio, "a")).id, (await text(studio)).id, (await picture(studio, "b")).id]
    done, failures = await studio.exports.save_all(ids, out := tmp_path / "out", ".JPG", stem="../v1.2")
    assert done == [out / "v1.2.jpg", out / "v1.2-2.jpg"] and sorted(out.iterdir()) == sorted(done)
    assert [(name, error.code) for name, error in failures] == [("note.txt", "unsupported_format")]


async def test_a_folder_that_is_a_file_is_named(studio, tmp_path):
    with refused("file_error", "its folder is a file"):
        await studio.exports.save_into(await text(studio), saved(tmp_path / "out", b"mine"))


def test_saving_goes_through_a_link_and_never_replaces_a_pipe(tmp_path):
    (link := tmp_path / "link.txt").symlink_to(real := tmp_path / "real.txt")
    write_whole(link, lambda new: new.write_text("Saved"))
    assert link.is_symlink() and real.read_text() == "Saved"
    os.mkfifo(pipe := tmp_path / "pipe.txt")
    with pytest.raises(StudioError, match="device or a pipe"):
        write_whole(pipe, lambda new: new.write_text("Saved"))
    assert pipe.is_fifo()
