import asyncio
import dataclasses

import numpy as np
import pysubs2
import pytest
import soundfile

from mediastudio.errors import StudioError
from mediastudio.media.audio import decode_sound
from mediastudio.media.loudness import loudness, powers
from mediastudio.studio.studio import open_studio
from mediastudio.studio.voices.script_playback import PlaybackLine
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.plan import SpeechPrice
from mediastudio.voices.script import Line, Script
from tests.support import faults

LINES = (
    Line("Ann", "One <b> & --> two."),
    Line("B/o", "[sighs] Two.", pause=1.0),
    Line("Ann", ""),
    Line("B/o", "[sighs] Two."),
)
SCRIPT = Script("s", "Boat", LINES, {"Ann": "v00", "B/o": "v06"})


async def spoken(studio, script):
    plan = await studio.speech_jobs.plan_script(script)
    for job in await studio.speech_jobs.speak(plan.unspoken()):
        plan.note(await studio.jobs.wait(job.id))
    return plan


def edited(script, place, **fields):
    lines = [line._replace(**fields) if at == place else line for at, line in enumerate(script.lines)]
    return dataclasses.replace(script, lines=tuple(lines))


def sound_in(path):
    return np.concatenate([*decode_sound(path, 48_000, 1)]).ravel()


async def test_only_what_has_changed_is_paid_for(hosted, speech_service):
    def paid_for():
        return [job.input["text"] for job in speech_service.tools.ledger]

    bill = (await hosted.speech_jobs.plan_script(SCRIPT)).unspoken()
    first, second = await asyncio.gather(hosted.speech_jobs.speak(bill), hosted.speech_jobs.speak(bill))
    for job in first + second:
        await hosted.jobs.wait(job.id)
    assert paid_for() == [LINES[0].text, LINES[1].text]
    await spoken(hosted, edited(SCRIPT, 0, text="Three."))
    await spoken(hosted, edited(dataclasses.replace(SCRIPT, line_pause=2), 0, text=f" {LINES[0].text}  "))
    await hosted.speech_jobs.set_pronunciations([("One", "Wun")])
    await spoken(hosted, SCRIPT)
    assert paid_for()[2:] == ["Three.", "Wun <b> & --> two."]


async def test_a_line_in_doubt_is_not_sent_again_and_takes_outlive_a_restart(speech_service, folder):
    async with open_studio(folder) as studio:
        await studio.voices.search("Narrator", "", False, 30, 1)
        await spoken(studio, SCRIPT)
        speech_service.fail("media__generate", faults.http_error(502))
        plan = await spoken(studio, changed := edited(SCRIPT, 0, text="Three."))
        assert plan.under_way(0).needs_person and plan.trouble(0)
    async with open_studio(folder) as studio:
        assert (await studio.speech_jobs.plan_script(changed)).unspoken().requests == []
        assert await studio.speech_jobs.speak(SpeechPrice([plan.sayings[0].request]), again=True) == []
    assert len(speech_service.calls("media__generate")) == 3


async def test_a_line_keeps_several_takes(hosted):
    plan = await spoken(hosted, SCRIPT)
    [job] = await hosted.speech_jobs.speak(SpeechPrice([plan.sayings[0].request]), again=True)
    plan.note(await hosted.jobs.wait(job.id))
    first, second = plan.takes(0)
    assert (plan.take(0), plan.take(0, first.id)) == (second, first)
    await hosted.curation.delete([second.assets[0].id])
    assert (await hosted.speech_jobs.plan_script(SCRIPT)).takes(0) == [first]


async def test_a_line_that_cannot_be_spoken_says_so_first(studio):
    lines = [
        ("john", "你好"),
        ("john", "[sighs]"),
        ("gone", "Hi"),
        ("john", "x " * 3000),
        ("john", "[sighs] Hi"),
    ]
    plan = await studio.speech_jobs.plan(lines, SCRIPT.delivery)
    assert [saying.problem.partition(",")[0][:24] for saying in plan.sayings] == [
        "John cannot read Chinese",
        "",
        "Its voice is no longer h",
        "A line can have 5",
        "",
    ]
    assert len(plan.unspoken().requests) == 1 and plan.sayings[4].remark == "Piper ignores [sighs]."


@pytest.mark.parametrize(("format", "level"), [("wav", -23), ("mp3", -16), ("flac", -12), ("opus", -19)])
async def test_an_export_has_the_chosen_loudness_and_its_mark(hosted, tmp_path, format, level):
    target = tmp_path / f"boat.{format}"
    plan = await spoken(hosted, SCRIPT)
    exported = await hosted.script_exports.save(SCRIPT, plan, target, ExportOptions(level, to_library=True))
    sound = sound_in(target)
    assert loudness([powers(sound, 48_000)]) == pytest.approx(level, abs=0.6) and np.abs(sound).max() < 1
    ann, bo = (loudness([powers(sound[round(at * 48_000) :][:90_000], 48_000)]) for at in (0, 2.5))
    assert ann == pytest.approx(bo, abs=1)
    assert "Narrator 6" in exported.caution == exported.assets[0].caution
    with soundfile.SoundFile(target) as file:
        assert "not cleared" in file.comment


async def test_tracks_add_up_to_the_mix_and_subtitles_keep_time(hosted, tmp_path):
    plan = await spoken(hosted, SCRIPT)
    save = hosted.script_exports.save
    mix, srt = (await save(SCRIPT, plan, tmp_path / "a.wav", ExportOptions(subtitles="srt"))).paths
    *tracks, vtt = (
        await save(SCRIPT, plan, tmp_path / "a.wav", ExportOptions(tracks=True, subtitles="vtt"))
    ).paths
    assert [path.name for path in tracks] == ["a-1-Ann.wav", "a-2-B-o.wav"]
    assert np.allclose(sum(map(sound_in, tracks)), sound_in(mix)) and not sound_in(tracks[0])[110_000:].any()
    cues = [(round(cue.start / 100), cue.plaintext) for cue in pysubs2.load(srt)]
    assert cues == [(0, "Ann: One & → two."), (25, "B/o: Two."), (55, "Two.")]
    assert "<v Ann>One &amp; --&gt; two." in vtt.read_text()
    assert (await save(SCRIPT, plan, mix, ExportOptions(subtitles="srt"))).paths == [
        tmp_path / "a-2.wav",
        tmp_path / "a-2.srt",
    ]
    with pytest.raises(StudioError, match="Line 3 has not been spoken"):
        changed = edited(SCRIPT, 2, text="New.")
        await save(changed, await hosted.speech_jobs.plan_script(changed), mix, ExportOptions())


@pytest.mark.slow
async def test_local_playback_starts_with_the_first_sentence_and_misses_nothing(studio, tmp_path):
    lines = (Line("A", "This is one. Here is the second of them. And that was the third."), Line("A", "Bye."))
    plan = await studio.speech_jobs.plan_script(script := Script("s", "", lines, {"A": "john"}))
    steps = [PlaybackLine(n, "A", saying.request.key, "", 0) for n, saying in enumerate(plan.sayings)]
    cues = []
    await studio.script_playback.play(steps, plan.unspoken(), lambda cue: cues.append(cue) or True)
    plan = await studio.speech_jobs.plan_script(script)
    lengths = [sum(map(len, cue.blocks(22_050))) / 22_050 for cue in cues if cue.place == 0]
    whole = plan.take(0).assets[0].info.duration
    assert lengths[0] < whole / 2 and sum(lengths) == pytest.approx(whole, abs=0.01) and cues[-1].place == 1
    _, srt = (
        await studio.script_exports.save(script, plan, tmp_path / "a.wav", ExportOptions(subtitles="srt"))
    ).paths
    starts = [cue.start / 1000 for cue in pysubs2.load(srt)]
    assert starts[1:3] == pytest.approx([lengths[0] + 0.25, sum(lengths[:2]) + 0.25], abs=0.25)


async def test_with_no_account_takes_still_serve_and_nothing_paid_is_queued(hosted):
    await spoken(hosted, SCRIPT)
    bill = (await hosted.speech_jobs.plan_script(changed := edited(SCRIPT, 0, text="New."))).unspoken()
    await hosted.account.disconnect()
    plan = await hosted.speech_jobs.plan_script(changed)
    assert "account" in plan.trouble(0) and plan.takes(1) and plan.unspoken().requests == []
    with pytest.raises(StudioError, match="account"):
        await hosted.speech_jobs.speak(bill)


async def test_a_mix_has_every_take_as_a_source_and_their_cost(hosted, tmp_path):
    plan = await spoken(hosted, SCRIPT)
    exported = await hosted.script_exports.save(
        SCRIPT, plan, tmp_path / "a.wav", ExportOptions(to_library=True)
    )
    lineage = await hosted.browsing.lineage(exported.assets[0])
    takes = [plan.take(0), plan.take(1)]
    assert {asset.id for asset in lineage.generations[-1]} == {take.assets[0].id for take in takes}
    assert lineage.credits == sum(take.estimate for take in takes) > 0
