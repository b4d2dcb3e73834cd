import dataclasses

import numpy as np
import pytest

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.runs.run import FULL_CONSENT, RunPlan
from mediastudio.runs.step import Step
from mediastudio.studio.events import CaptionStyleChanged
from mediastudio.studio.studio import open_studio
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.timeline.model import CaptionStyle, CaptionWord
from mediastudio.transcripts.transcript import Transcript, Word
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Line, Script
from tests.media.measures import frames_of
from tests.support import samples
from tests.support.driving import AUDIOGRAM, NARRATE, PIPER, make, start_run

GREEN = CaptionStyle(look="highlight", highlight_colour="#00e000", size=2)
WORDS = (Word("Low", 0.2, 0.8), Word("tide.", 1, 1.6))
TRANSCRIPT = Transcript(WORDS, ("Ann",), "en", 2)
TYPED = "[sighs] Dr. Siobhán paid $49.95. [long pause] It was a bargain!"
WRITTEN = "Dr. Siobhán paid $49.95. It was a bargain!"


def green_marks(path):
    """In each frame, how far across the green mark is, or None."""
    marks = []
    for _, picture in frames_of(path):
        pixels = np.asarray(picture, int)
        columns = np.nonzero(pixels[..., 1] - np.maximum(pixels[..., 0], pixels[..., 2]) > 150)[1]
        marks.append(columns.mean() / picture.width if len(columns) > 20 else None)
    return marks


async def video_in(studio, **options):
    return await studio.assets.import_bytes(samples.clip(**options), "boat.mp4")


async def speech_in(studio, text=TYPED):
    return (await make(studio, PIPER, text=text, voice_id="john")).assets[0]


async def transcribed(studio, asset):
    quotes = await studio.transcription.quote(asset)
    [job] = (await studio.runs.start([RunPlan.of(quotes)], FULL_CONSENT)).jobs
    assert (await studio.jobs.wait(job.id)).error_message is None
    return await studio.transcripts.open((await studio.transcripts.of_asset(asset.id)).id)


async def is_typed(studio, asset, **options):
    [quote] = await studio.transcription.quote(asset, TranscribeOptions(**options))
    return quote.model.name == "Typed words"


class TestSavedStyle:
    async def test_it_is_announced_and_comes_back_from_a_backup(self, studio, tmp_path):
        assert await studio.captions.style() == CaptionStyle()
        studio.events.subscribe((events := []).append)
        await studio.captions.save_style(GREEN)
        with pytest.raises(StudioError, match="size"):
            await studio.captions.save_style(CaptionStyle(size=40))
        assert events == [CaptionStyleChanged(GREEN)]
        await studio.exports.back_up(tmp_path / "backup.zip")
        async with open_studio(DataFolder(tmp_path / "other")) as other:
            await other.exports.restore(tmp_path / "backup.zip")
            assert await other.captions.style() == GREEN

    async def test_burning_follows_it_and_marks_each_word_at_its_time(self, studio, tmp_path):
        [caption] = await studio.captions.of_transcript(TRANSCRIPT)
        assert caption.words == (CaptionWord(0.2, 0.8, "Low"), CaptionWord(1, 1.6, "tide."))
        await studio.captions.save_style(GREEN)
        video = await video_in(studio)
        marks = green_marks(await studio.transcript_exports.save(video, TRANSCRIPT, tmp_path / "a.mp4"))
        assert marks[1] is None and marks[2] < 0.5 and marks[9] < 0.5 < marks[10] and marks[17] is None
        await studio.transcript_exports.save(video, TRANSCRIPT, tmp_path / "b.mp4", style={"style": "plain"})
        assert not any(green_marks(tmp_path / "b.mp4")) and await studio.captions.style() == GREEN

    async def test_a_job_from_before_styles_and_word_times_still_runs(self, studio):
        video = await video_in(studio)
        values = {"asset": video.id, "captions": [[0, 1, "Low tide."]], "language": ""}
        quote = await studio._free_work.quote("burn-captions", values)
        job = await studio._free_work.do(dataclasses.replace(quote, values=values), lambda _done: None)
        assert job.input == values
        captioned, bare = [frames_of(await studio.assets.path(each)) for each in (job.assets[0], video)]
        changes = [np.abs(np.asarray(captioned[n][1], int) - np.asarray(bare[n][1])).max() for n in (5, 15)]
        assert changes[0] > 100 > changes[1]

    async def test_the_video_models_follow_it_unless_they_are_given_a_look(self, studio):
        async def marks(model, **values):
            job = await make(studio, model, captions="00:00:00,000 --> 00:00:01,000\nLow tide", **values)
            return [mark for mark in green_marks(await studio.assets.path(job.assets[0])) if mark]

        video = (await video_in(studio, seconds=1)).id
        await studio.captions.save_style(dataclasses.replace(GREEN, look="boxed"))
        assert not await marks(NARRATE, video_url=video)
        for found in (
            await marks(NARRATE, video_url=video, caption_style="highlight"),
            await marks(AUDIOGRAM, audio_url=video, caption_style="highlight", resolution="480p"),
        ):
            assert found[0] < 0.5 < found[-1]

    async def test_a_step_is_made_again_after_it_has_changed(self, studio):
        values = {"video_url": (await video_in(studio, seconds=1)).id, "captions": "Low tide"}

        async def key():
            return (await start_run(studio, [Step("a", model=NARRATE, input=values)])).jobs[0].key

        before = await key()
        await studio.captions.save_style(GREEN)
        assert await key() != before


class TestTypedWords:
    async def test_our_speech_gets_its_typed_words_and_so_does_what_is_made_of_it(self, studio):
        speech = await speech_in(studio)
        opened = await transcribed(studio, speech)
        words = opened.transcript.words
        assert (opened.transcript.text, opened.listed.maker) == (WRITTEN, "Typed words")
        assert (opened.transcript.language, opened.transcript.notes) == ("en", ())
        assert 1.4 < words[4].start - words[3].end < 2.2

        video = await video_in(studio, seconds=1)
        [narrated] = (await make(studio, NARRATE, video_url=video.id, audio_url=speech.id)).assets
        assert (await transcribed(studio, narrated)).transcript.words == words

        cut = words[4].start - 0.5
        trimmed = await studio.conversions.edit(narrated, "trim", {"start": cut})
        ending = (await transcribed(studio, trimmed)).transcript
        assert ending.text == "It was a bargain!" and ending.words[0].start == pytest.approx(0.5)

        run = await start_run(studio, [Step("a", task="join", input={"assets": [narrated.id, trimmed.id]})])
        [joined] = (await studio.jobs.wait(run.jobs[0].id)).assets
        both = (await transcribed(studio, joined)).transcript
        assert both.text == f"{WRITTEN} It was a bargain!"
        assert both.words[8].start == pytest.approx(narrated.info.duration + 0.5, abs=0.11)

        run = await start_run(studio, [Step("a", task="join", input={"assets": [narrated.id, video.id]})])
        assert not await is_typed(studio, (await studio.jobs.wait(run.jobs[0].id)).assets[0])

    async def test_anything_else_is_recognised_and_so_is_a_take_that_is_being_checked(self, studio):
        speech = await speech_in(studio, "Hello.")
        assert await is_typed(studio, speech) and not await is_typed(studio, speech, recognise=True)
        assert await is_typed(studio, await studio.conversions.convert(speech.id, "mp3"))
        assert not await is_typed(studio, await studio.conversions.convert(speech.id, "flac", {"start": 0.3}))
        exported = (await studio.assets.path(speech)).read_bytes()
        assert await is_typed(studio, await studio.assets.import_bytes(exported, "again.wav"))
        video = await video_in(studio, seconds=1)
        voice = await studio.assets.import_bytes(samples.babble(1), "me.wav")
        job = await make(studio, NARRATE, video_url=video.id, audio_url=voice.id, captions="Hello")
        assert not any([await is_typed(studio, each) for each in (video, voice, job.assets[0])])

    async def test_a_hosted_voice_that_says_something_else_keeps_the_words_with_a_note(
        self, speech_service, connected
    ):
        job = await make(connected, "fish-audio/tts/s2.1-pro", text=TYPED)
        transcript = (await transcribed(connected, job.assets[0])).transcript
        assert transcript.text == WRITTEN and "times are rough" in transcript.notes[0]

    @pytest.mark.parametrize("tracks", [False, True])
    async def test_a_scripts_mix_has_its_lines_and_their_speakers(self, studio, tmp_path, tracks):
        lines = (Line("Ann", "It costs $5."), Line("Bo", "[laughs] Too much!"), Line("Ann", "Take it."))
        script = Script("s", "Market", lines, {"Ann": "ljspeech", "Bo": "john"})
        plan = await studio.speech_jobs.plan_script(script)
        for job in await studio.speech_jobs.speak(plan.unspoken()):
            plan.note(await studio.jobs.wait(job.id))
        options = ExportOptions(tracks=tracks, to_library=True)
        await studio.script_exports.save(script, plan, tmp_path / "mix.wav", options)
        [mix] = (job for job in await studio.jobs.listing() if job.task == "mix-script")
        transcript = (await transcribed(studio, mix.assets[-1])).transcript
        reply = next(word for word in transcript.words if word.text == "Too")
        assert transcript.text == ("Too much!" if tracks else "It costs $5. Too much! Take it.")
        assert transcript.speakers[reply.speaker] == "Bo"
        assert 0 < reply.start - plan.take(0).assets[0].info.duration < 1
