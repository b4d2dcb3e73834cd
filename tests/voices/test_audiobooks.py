import asyncio
import dataclasses
import io
import json

import numpy as np
import pytest
from mutagen.mp4 import MP4
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.timeline.model import Chapter, SoundClip, Timeline
from mediastudio.timeline.renderer import render
from mediastudio.voices import acx_mastering, mixdown
from mediastudio.voices.acx_files import acx_files
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.export_report import ExportReport
from mediastudio.voices.file_measuring import measure_file
from mediastudio.voices.script import Line, Script
from tests.support import samples
from tests.support.books import metered, outside_acx, plan_of, wav
from tests.support.ffmpeg import ffmpeg, ffprobe, loudness_of, samples_of, streams_of

ACX = ExportOptions(preset="acx")
LINES = (
    Line("Narrator", "Read by nobody."),
    Line("Narrator", "Landfall: 1/2 \\灯塔?", role="heading"),
    Line("Ann", "Late."),
    Line("Narrator", "said Ann.", role="run_on"),
    Line("Narrator", "Slack water", role="heading"),
    Line("Ann", "Gone."),
)
TITLES = ["The Northern Grounds", "Landfall: 1/2 \\灯塔?", "Slack water"]


async def takes_from(studio, sounds):
    return [await studio.assets.import_bytes(wav(each), f"{n}.wav") for n, each in enumerate(sounds)]


@pytest.fixture
async def book(studio):
    """Each take lasts 2 s, and Ann's are 24 dB quieter than the narrator's."""
    levels = [0.05 if line.speaker == "Ann" else 0.8 + place / 100 for place, line in enumerate(LINES)]
    takes = await takes_from(studio, [samples.syllables(2, level) for level in levels])
    Image.new("RGBA", (300, 500), (200, 0, 0, 255)).save(picture := io.BytesIO(), "WEBP")
    cover = await studio.assets.import_bytes(picture.getvalue(), "cover.webp")
    return Script("s", TITLES[0], LINES, author="Zoë Brandt", cover=cover.id), plan_of(takes)


def tags_of(path):
    found = ffprobe(path, "-show_format")["format"].get("tags") or streams_of(path)["audio"]["tags"]
    return {name.lower(): text for name, text in found.items()}


def chapters_in(path):
    chapters = ffprobe(path, "-show_chapters")["chapters"]
    return [(round(float(each["start_time"]), 2), each["tags"]["title"]) for each in chapters]


def assert_agrees(file, meters):
    assert (file.rms, file.peak) == pytest.approx((meters.rms, meters.peak), abs=0.05)
    assert file.duration == pytest.approx(meters.duration, abs=0.03)
    assert (file.bit_rate, file.sample_rate) == (pytest.approx(meters.bit_rate, abs=1000), meters.sample_rate)


@pytest.mark.parametrize("format", ["m4b", "m4a", "mp3", "flac", "opus", "wav"])
async def test_every_format_has_the_chapters_tags_and_cover(studio, book, tmp_path, format):
    [path] = (await studio.script_exports.save(*book, tmp_path / f"a.{format}", ExportOptions())).paths
    # A heading has 1.5 s on each side, and the parts of a paragraph have 0.2 s between them.
    assert chapters_in(path) == list(zip([0, 3.5, 12.7], TITLES, strict=True))
    tags = tags_of(path)
    assert (tags["title"], tags["album"]) == (TITLES[0], TITLES[0])
    assert (tags["artist"], tags["genre"]) == ("Zoë Brandt", "Audiobook")
    cover = streams_of(path)["video"]
    assert (cover["width"], cover["height"], cover["disposition"]["attached_pic"]) == (500, 500, 1)


async def test_an_m4b_is_an_audiobook_at_a_shops_levels_and_enters_the_library(studio, book, tmp_path):
    exported = await studio.script_exports.save(*book, tmp_path / "a.m4b", ExportOptions(to_library=True))
    [path], [asset], [file] = exported.paths, exported.assets, exported.report.files
    meters = metered(path)
    assert tags_of(path)["media_type"] == "2" and [each.title for each in MP4(path).chapters] == TITLES
    assert meters.codec == "aac" and -23 <= meters.rms <= -18 and meters.peak < -3
    assert_agrees(file, meters)
    assert exported.loudness == pytest.approx(loudness_of(path)[0], abs=0.3) and not file.problems
    assert (asset.filename, asset.kind) == ("a.m4b", "audio")
    assert asset.info.duration == pytest.approx(18.2, abs=0.01)
    lineage = await studio.browsing.lineage(asset)
    assert book[0].cover in {source.id for source in lineage.generations[-1]}


def test_an_m4b_keeps_time_and_holds_more_chapters_than_a_byte_counts(tmp_path):
    source = samples.saved(tmp_path / "a.wav", samples.tone(1))
    titles = [f"{number} {'é' * 200}" for number in range(300)]
    chapters = tuple(Chapter(0.02 * number, title) for number, title in enumerate(titles))
    render(
        Timeline(sounds=(SoundClip(source, at=7, duration=1),), chapters=chapters), path := tmp_path / "a.m4b"
    )
    assert chapters_in(path) == [(round(start, 2), title) for start, title in chapters]
    assert np.argmax(np.abs(samples_of(path)) > 0.1) / 48_000 == pytest.approx(7, abs=0.002)
    late = np.frombuffer(ffmpeg("-ss", 7.5, "-i", path, "-vn", "-t", 0.2, "-f", "f32le", "-"), np.float32)
    assert np.abs(late).max() == pytest.approx(0.5, abs=0.05)


@pytest.mark.slow
async def test_acx_files_are_numbered_tagged_and_measured_as_ffmpeg_measures_them(studio, book, tmp_path):
    exported = await studio.script_exports.save(*book, tmp_path / "out", ACX)
    names = ["01-the-northern-grounds.mp3", "02-landfall-1-2-灯塔.mp3", "03-slack-water.mp3"]
    assert exported.paths == sorted((tmp_path / "out").iterdir()) == [tmp_path / "out" / n for n in names]
    for number, (path, file) in enumerate(zip(exported.paths, exported.report.files, strict=True)):
        meters = metered(path)
        assert outside_acx(meters) == [] and file.problems == () and file.has_constant_bit_rate
        assert_agrees(file, meters)
        ends = (meters.quiet_before, meters.quiet_after)
        assert (file.quiet_before, file.quiet_after) == pytest.approx(ends, abs=0.03)
        tags = tags_of(path)
        assert (tags["title"], tags["album"], tags["track"]) == (TITLES[number], TITLES[0], f"{number + 1}/3")
    sizes = {packet["size"] for packet in ffprobe(path, "-select_streams", "a", "-show_packets")["packets"]}
    assert sizes == {"626", "627"}
    narrator, ann = (samples_of(path)[round(at * 48_000) :][:90_000].std() for at in (0.7, 4.2))
    assert narrator == pytest.approx(ann, rel=0.1)
    report = exported.report
    assert ExportReport.from_json(json.loads(json.dumps(report.as_json(), allow_nan=False))) == report
    assert "All 3 files are within" in report.words() and "own rule on synthetic voices" in report.words()


@pytest.mark.slow
async def test_acx_holds_for_one_word_and_for_a_chapter_of_pauses(studio, tmp_path):
    lines = (
        Line("A", "Oh."),
        Line("A", "Waiting", role="heading", pause=10),
        Line("A", "No.", pause=10),
        Line("A", "Nobody came. Not one.", pause=10),
        Line("A", "The end", role="heading"),
    )
    script = Script("s", "Short", lines, {"A": "john"})
    script = dataclasses.replace(script, delivery=script.delivery._replace(sentence_pause=3))
    plan = await studio.speech_jobs.plan_script(script)
    for job in await studio.speech_jobs.speak(plan.unspoken()):
        plan.note(await studio.jobs.wait(job.id))
    exported = await studio.script_exports.save(script, plan, tmp_path / "out", ACX)
    assert [outside_acx(metered(path)) for path in exported.paths] == [[], [], []]
    [remark] = exported.report.remarks
    assert remark.startswith("02-waiting.mp3: Its pauses were shortened")
    assert (await studio.script_exports.save(script, plan, tmp_path / "again", ACX)).report == exported.report


async def test_a_takes_own_silence_does_not_lengthen_the_ends_and_a_mute_chapter_is_told(studio, tmp_path):
    padded = np.pad(samples.syllables(2), (3 * 16_000, 7 * 16_000))
    plan = plan_of(await takes_from(studio, [padded, np.zeros(16_000)]))
    script = Script("s", "", (Line("A", "One."), Line("A", "Two", role="heading")))
    exported = await studio.script_exports.save(script, plan, tmp_path / "out", ACX)
    assert outside_acx(metered(exported.paths[0])) == []
    assert exported.report.verdict == "1 of 2 files is outside ACX's limits."
    assert exported.report.problems[0].startswith("02-two.mp3: Its RMS is")


def test_the_report_names_each_limit_that_a_file_misses(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.01, 48_000)
    source = samples.saved(tmp_path / "a.wav", wav(np.concatenate([samples.syllables(2, 0.9), hiss])))
    ffmpeg("-i", source, "-ar", 48_000, "-q:a", 4, path := tmp_path / "a.mp3")
    file = measure_file(path)
    subjects = ["RMS", "peak", "noise floor", "bit rate", "sample rate", "its start", "its end"]
    assert all(subject in problem for subject, problem in zip(subjects, file.problems, strict=True))
    ffmpeg("-ss", 2.5, "-i", path, noise := tmp_path / "noise.wav")
    assert file.noise_floor == pytest.approx(metered(noise).rms, abs=0.5)


@pytest.mark.fast
def test_a_chapter_of_over_two_hours_is_cut_evenly_between_paragraphs():
    lines = [
        Line("A", "Long", role="heading"),
        *(Line("A", "x", role=r) for r in ["paragraph", "run_on"] * 125),
    ]
    files = acx_files("Book", lines, [60] * len(lines))
    assert [file.name for file in files] == [f"0{n}-long-part-{n}.mp3" for n in (1, 2, 3)]
    assert [(file.first, file.stop) for file in files] == [(0, 83), (83, 167), (167, 251)]
    many = acx_files("Book", [Line("A", "?", role="heading"), Line("A", "x")] * 100, [1] * 200)
    assert (many[0].name, many[-1].name) == ("001-chapter.mp3", "100-chapter.mp3")


async def test_an_edit_encodes_its_own_chapter_and_an_old_file_is_pointed_out(
    studio, book, tmp_path, monkeypatch
):
    script, plan = book
    first = await studio.script_exports.save(script, plan, tmp_path / "out", ACX)
    encoded = []
    monkeypatch.setattr(acx_mastering, "render", lambda *given: encoded.append(given) or render(*given))
    lines = (*LINES[:4], LINES[4]._replace(text="Low cloud", pause=1), LINES[5])
    edited = dataclasses.replace(script, lines=lines, author="Another")
    second = await studio.script_exports.save(edited, plan, tmp_path / "out", ACX._replace(replaces=True))
    assert len(encoded) == 1 and second.paths[:2] == first.paths[:2]
    assert tags_of(second.paths[0])["artist"] == "Another"
    assert "03-slack-water.mp3" in second.report.remarks[0]
    third = await studio.script_exports.save(edited, plan, tmp_path / "out", ACX)
    assert len(encoded) == 1 and third.paths[0].parent == tmp_path / "out-2"


@pytest.mark.parametrize(("name", "options"), [("book", ACX), ("book.m4b", ExportOptions())])
async def test_a_cancel_leaves_nothing_behind(studio, book, tmp_path, name, options):
    (parent := tmp_path / "out").mkdir()
    script, _plan = book
    takes = await takes_from(studio, [samples.syllables(2), samples.syllables(2.5), samples.syllables(60)])
    script = dataclasses.replace(script, lines=(LINES[0], LINES[1], LINES[2]))

    def cancel_midway(done):
        if done > 0.45:
            saving.cancel()

    save = studio.script_exports.save(script, plan_of(takes), parent / name, options, cancel_midway)
    saving = asyncio.ensure_future(save)
    await asyncio.wait([saving])
    assert saving.cancelled() and list(parent.iterdir()) == []


async def test_an_mp3_at_a_books_loudness_has_the_format_and_peaks_that_shops_take(studio, tmp_path):
    spiky = samples.syllables(4, 0.1)
    spiky[::4000] = 0.9
    plan = plan_of(await takes_from(studio, [spiky]))
    script = Script("s", "Plain", (Line("A", "One."),))
    [path] = (await studio.script_exports.save(script, plan, tmp_path / "a.mp3", ExportOptions(-19))).paths
    assert not {"format", "RMS", "peak"} & set(outside_acx(metered(path)))
    assert chapters_in(path) == [] and "genre" not in tags_of(path)


async def test_a_long_mix_is_levelled_by_a_trial_on_some_of_its_lines(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(mixdown, "_TRIAL_SECONDS", 10)
    takes = await takes_from(studio, [samples.syllables(2, level) for level in (0.3, 0.6, 0.9)])
    script = Script("s", "", (Line("A", "x"),) * 12)
    exported = await studio.script_exports.save(
        script, plan_of(takes * 4), tmp_path / "a.wav", ExportOptions()
    )
    assert (loudness_of(exported.paths[0])[0], exported.loudness) == pytest.approx((-16, -16), abs=0.3)


async def test_a_mix_can_be_made_for_the_library_alone(studio, book):
    script, plan = book
    takes = {place: take.assets[0].id for place in plan.places if (take := plan.take(place))}
    quote = await studio.script_exports.quote_for_library(
        script, plan, takes, "m4b", ExportOptions(subtitles="srt")
    )
    job = await studio.jobs.wait((await studio.jobs.submit(quote)).id)
    assert [asset.filename for asset in job.assets] == [
        f"the-northern-grounds.{end}" for end in ("m4b", "srt")
    ]
    assert job.result["saved"] == [] and job.result["report"]["is_within_limits"]


async def test_what_cannot_be_made_is_refused_in_plain_words(studio, book, tmp_path):
    script, plan = book
    sound = plan.take(0).assets[0]
    refusals = [
        (script, "a.mp3", ACX, "Give a folder"),
        (script, "out", ACX._replace(tracks=True), "no tracks"),
        (script, "out", ExportOptions(preset="shop"), "no preset shop"),
        (script, "a.m4b", ExportOptions(tracks=True), "one mix"),
        (dataclasses.replace(script, cover=sound.id), "a.m4b", ExportOptions(), "not a picture"),
        (dataclasses.replace(script, cover="ast_gone"), "out", ACX, "no longer in the library"),
    ]
    for refused, name, options, words in refusals:
        with pytest.raises(StudioError, match=words):
            await studio.script_exports.save(refused, plan, tmp_path / name, options)
        assert not (tmp_path / name).exists()
