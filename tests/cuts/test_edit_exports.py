import asyncio
import json
import zipfile

import pytest

from mediastudio.cuts.output import EditOutput
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.runs.run import RunPlan
from mediastudio.studio.jobs.results import job_result_json
from mediastudio.studio.studio import open_studio
from mediastudio.transcripts.cutting import with_chapter, with_edit
from mediastudio.transcripts.edit import Bumper
from tests.support.edits import SAID, heard_in, sound_recording, video_recording, without
from tests.support.ffmpeg import duration_of, ffprobe, loudness_of, pictures_of, streams_of, tone_file


@pytest.fixture
async def sound(studio, tmp_path):
    return await studio.assets.import_file(sound_recording(tmp_path))


@pytest.fixture
async def video(studio, tmp_path):
    return await studio.assets.import_file(video_recording(tmp_path))


async def with_intro(studio, folder, transcript):
    jingle = await studio.assets.import_file(tone_file(folder / "jingle.wav", 2, pitch=2000, level=0.1))
    return jingle, with_edit(transcript, intro=Bumper(jingle.id, overlap=0))


class TestSaving:
    @pytest.mark.parametrize("name", ["a.wav", "a.MP3", "a.m4a", "a.mp4", "a.webm"])
    async def test_the_cut_words_are_gone_and_the_library_gains_nothing(self, studio, video, tmp_path, name):
        saved = await studio.edit_exports.save(video, without(2, 4), tmp_path / name)

        assert saved.files == [tmp_path / name] and saved.duration == pytest.approx(4, abs=0.05)
        assert heard_in(tmp_path / name) == "Low tide, comes noon."
        assert duration_of(tmp_path / name) == pytest.approx(4, abs=0.15)
        assert await studio.assets.newest() == [video]

    async def test_subtitles_beside_it_follow_the_cuts_and_the_intro(self, studio, sound, tmp_path):
        _jingle, edited = await with_intro(studio, tmp_path, without(0, 2))
        output = EditOutput(subtitles="srt", loudness=-20)
        saved = await studio.edit_exports.save(sound, edited, tmp_path / "a.flac", output)

        assert saved.files == [tmp_path / "a.flac", tmp_path / "a.srt"]
        _number, times, text = (tmp_path / "a.srt").read_text().strip().split("\n")
        assert times.startswith("00:00:02,200") and text == "Tide, comes at noon."
        assert loudness_of(tmp_path / "a.flac")[0] == pytest.approx(-20, abs=1)

    async def test_text_has_only_what_is_kept(self, studio, sound, tmp_path):
        await studio.edit_exports.save(sound, without(2), tmp_path / "a.txt")
        assert (tmp_path / "a.txt").read_text() == "Low tide, comes at noon.\n"

    async def test_opentimelineio_has_a_clip_for_each_kept_part(self, studio, video, tmp_path):
        saved = await studio.edit_exports.save(video, without(2), tmp_path / "out" / "a.otio")

        pictures = json.loads(saved.files[0].read_text())["tracks"]["children"][0]["children"]
        ranges = [clip["source_range"] for clip in pictures]
        assert [(each["start_time"]["value"], each["duration"]["value"]) for each in ranges] == [
            (0, 20),
            (30, 30),
        ]
        assert saved.files[1:] == [tmp_path / "out" / "a-media" / "talk.mp4"]

    @pytest.mark.parametrize(
        ("name", "edited", "output", "message"),
        [
            ("a.xyz", SAID, EditOutput(), "cannot be saved as .xyz"),
            ("a", SAID, EditOutput(), "needs an extension"),
            ("a.mp4", SAID, EditOutput(), "has no picture"),
            ("talk.wav", without(1), EditOutput(), "would replace talk.wav"),
            ("a.wav", without(0, 1, 2, 3, 4, 5), EditOutput(), "Everything is cut"),
            ("a.wav", without(1), EditOutput(within=(1, 2)), "Everything in this clip is cut"),
            ("a.wav", SAID, EditOutput(within=(7, 9)), "lasts 6.0 s"),
            ("a.srt", with_edit(SAID, intro=Bumper("ast_" + "0" * 16)), EditOutput(), "intro cannot be read"),
            ("a.wav", SAID, EditOutput(captions={}), "burned into a video"),
            ("a.wav", SAID, EditOutput(loudness=3), "from -36 to -6"),
            ("a.mp4", SAID, EditOutput(shape="2:3"), "shape must be one of"),
        ],
    )
    async def test_what_cannot_be_made_is_refused_before_any_job(
        self, studio, sound, tmp_path, name, edited, output, message
    ):
        with pytest.raises(StudioError, match=message):
            await studio.edit_exports.save(sound, edited, tmp_path / name, output)
        assert await studio.jobs.listing() == []


class TestInTheLibrary:
    async def test_it_has_its_words_and_its_sources_and_is_made_once(self, studio, sound, tmp_path):
        jingle, edited = await with_intro(studio, tmp_path, without(2))
        made = await studio.edit_exports.make(sound, edited)

        opened = await studio.transcripts.open((await studio.transcripts.of_asset(made.id)).id)
        assert made.filename == "talk-edit.wav" and opened.transcript.text == "Low tide, comes at noon."
        assert [word.start for word in opened.transcript.words] == [2.2, 3.2, 4.2, 5.2, 6.2]
        assert (await studio.recipes.of_asset(made))["files"].keys() == {sound.id, jingle.id}
        assert await studio.edit_exports.make(sound, edited) == made
        assert await studio.edit_exports.make(sound, without(3)) != made

    async def test_neither_its_recipe_nor_its_job_gives_away_the_cut_words(self, studio, sound):
        made = await studio.edit_exports.make(sound, without(5))
        shown = await job_result_json(await studio.jobs.get(made.job_id), studio.assets)
        assert "noon" not in json.dumps([await studio.recipes.of_asset(made), shown])

    async def test_an_agent_gets_temporary_assets_of_its_own(self, studio, sound):
        agent = await studio.agents.add("helper")

        async def quotes():
            return [await studio.edit_exports.quote(sound, without(2), EditOutput("otio", subtitles="vtt"))]

        job = await studio.jobs.wait((await studio.agent_jobs.request(agent, None, quotes)).job.id)

        assert [(each.filename, each.owner, each.temporary) for each in job.assets] == [
            ("talk-edit.zip", "helper", True),
            ("talk-edit.vtt", "helper", True),
        ]
        with zipfile.ZipFile(await studio.assets.path(job.assets[0])) as bundle:
            assert {"talk-edit.otio", "talk-edit-media/talk.wav"} <= set(bundle.namelist())

    async def test_a_job_that_was_left_behind_is_made_from_what_it_stored(self, folder, tmp_path):
        async with open_studio(folder) as first:
            sound = await first.assets.import_file(sound_recording(tmp_path))
            quote = await first.edit_exports.quote(sound, without(0))
            [job] = (await first.runs.start([RunPlan.of([quote])])).jobs
        async with open_studio(folder) as second:
            assert (await second.jobs.get(job.id)).state is not State.SUCCEEDED
            await second.jobs.carry_on()
            [made] = (await asyncio.wait_for(second.jobs.wait(job.id), 60)).assets
            assert heard_in(await second.assets.path(made)) == "tide, um, comes at noon."


class TestClips:
    @pytest.mark.parametrize(("focus", "colour"), [((0, 0.5), 0), ((1, 0.5), 2)])
    async def test_a_tall_clip_keeps_the_chosen_point_in_view(self, studio, video, tmp_path, focus, colour):
        output = EditOutput(within=(1, 4), shape="9:16", focus=focus)
        await studio.edit_exports.save(video, without(2), path := tmp_path / "a.mp4", output)

        assert pictures_of(path).shape == (20, 192, 108, 3)
        assert pictures_of(path).mean(axis=(0, 1, 2))[colour] > 200
        assert heard_in(path) == "tide, comes"

    async def test_it_has_only_its_own_words_and_no_intro_or_chapter(self, studio, video, tmp_path):
        _jingle, edited = await with_intro(studio, tmp_path, with_chapter(without(2), 3, "Noon"))
        output = EditOutput(within=(0.8, 4.2), captions={"style": "plain", "colour": "#00ff00"})
        made = await studio.edit_exports.make(video, edited, output)

        opened = await studio.transcripts.open((await studio.transcripts.of_asset(made.id)).id)
        assert (opened.transcript.text, opened.transcript.edit.chapters) == ("tide, comes", ())
        path = await studio.assets.path(made)
        assert duration_of(path) == pytest.approx(2.4, abs=0.1)
        assert ffprobe(path, "-show_chapters")["chapters"] == []
        greenest = pictures_of(path)[..., 1].max(axis=(1, 2))
        assert greenest[0] < 60 and greenest[8] > 120

    async def test_the_audiogram_of_earlier_releases_is_a_square_one(self, studio, sound):
        [made] = (await studio.transcript_exports.audiogram(sound, SAID, (1, 1.9))).assets
        assert (made.info.width, made.info.height) == (1080, 1080)

    async def test_a_sound_gives_an_audiogram_in_that_shape(self, studio, sound, tmp_path):
        output = EditOutput(within=(1, 3.9), shape="4:5", captions={}, title="Tides")
        await studio.edit_exports.save(sound, without(2), path := tmp_path / "a.mp4", output)

        picture = streams_of(path)["video"]
        assert (picture["width"], picture["height"], picture["nb_frames"]) == (1080, 1350, "57")
        assert heard_in(path) == "tide, comes"
