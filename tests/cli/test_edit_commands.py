import asyncio
from contextlib import nullcontext

import pytest

import mediastudio
from mediastudio.cli.main import run_command
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.transcripts.cutting import cut_of, with_proposals
from mediastudio.transcripts.edit import Proposal
from mediastudio.transcripts.translations import TimedText, with_translated_cues
from tests.support.agent import serve_command
from tests.support.edits import SAID, heard_in, sound_recording, video_recording
from tests.support.ffmpeg import duration_of, ffprobe, streams_of, tone_file


def stored(recording, transcript=SAID):
    async def store():
        async with open_studio(DataFolder.from_environment()) as studio:
            asset = await studio.assets.import_file(recording)
            return (await studio.transcripts.add(asset, transcript, "Test")).listed

    return asyncio.run(store())


def cut_texts(result):
    return [(each["text"], each["kind"]) for each in result["cuts"]]


@pytest.mark.slow
@pytest.mark.parametrize("running", [nullcontext, serve_command], ids=["alone", "beside serve"])
def test_cuts_add_up_are_made_once_and_leave_the_transcript_whole(run, tmp_path, running):
    listed = stored(sound_recording(tmp_path))
    with running():
        first = run("transcripts", "cut", listed.id, "--words", "AT noon")
        again = ("transcripts", "cut", listed.asset.id, "--words", "at, noon!", "--fillers", "-o", "edit.wav")
        result = run(*again)
        assert run(*again) == result
        whole = run("transcripts", "export", listed.id)
        restored = run("transcripts", "cut", listed.id, "--restore", "--words", "low")

    assert first["saved"] == [] and result["saved"] == [str(tmp_path / "edit.wav")]
    assert cut_texts(result) == [("um,", "filler"), ("at noon.", "words")]
    assert heard_in(tmp_path / "edit.wav") == "Low tide, comes"
    assert duration_of(tmp_path / "edit.wav") == pytest.approx(result["duration"], abs=0.01)
    assert (whole["text"], whole["duration"]) == (SAID.text, 6)
    assert cut_texts(restored) == [("Low", "words")]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("--words", "high tide"), "words_not_found"),
        (("--chapter", "never said=Title"), "words_not_found"),
        (("--pauses", "0"), "invalid_input"),
        (("--accept", "nothing"), "proposal_not_found"),
        (("--intro", "missing.wav"), "file_not_found"),
        (("-o", "edit.xyz"), "unsupported_format"),
        (("-o", "talk.wav"), "invalid_input"),
        (("-o", "edit.srt", "--language", "fr"), "translation_not_found"),
    ],
)
def test_a_mistake_changes_nothing(run, tmp_path, arguments, code):
    listed = stored(sound_recording(tmp_path))
    before = run("transcripts", "cut", listed.id, "--words", "noon")
    failed = run(
        "transcripts", "cut", listed.id, "--restore", "--denoise", "--words", "low", *arguments, code=1
    )
    assert failed["error"]["code"] == code
    assert run("transcripts", "cut", listed.id) == before


def test_each_setting_reaches_the_file_and_can_be_turned_off(run, tmp_path):
    cut = ("transcripts", "cut", stored(sound_recording(tmp_path)).id)
    tone_file(tmp_path / "jingle.wav", 6, pitch=2000, level=0.05)
    chapters = ("--chapter", "0=Tide = sea", "--chapter", "at noon=When")
    settings = ("--fillers", "--pauses", 0.2, "--denoise", "--level", "--intro", "jingle.wav", *chapters)
    result = run(*cut, *settings, "--words", "low", "-o", "out/", "--format", "m4a", "--subtitles", "vtt")

    assert result["saved"] == [str(tmp_path / "out/talk-edit.m4a"), str(tmp_path / "out/talk-edit.vtt")]
    assert {kind for _, kind in cut_texts(result)} == {"words", "filler", "pause"}
    assert result["denoise"] and result["level"] and result["intro"] and result["duration"] > 6
    written = ffprobe(result["saved"][0], "-show_chapters")["chapters"]
    assert [each["tags"]["title"] for each in written] == ["Tide = sea", "When"]
    undoing = (
        "--keep-fillers",
        "--keep-pauses",
        "--keep-noise",
        "--keep-levels",
        "--no-intro",
        "--no-chapters",
    )
    undone = run(*cut, *undoing, "--keep-words", "low")
    assert undone["duration"] == 6
    assert not any(undone[name] for name in ("cuts", "chapters", "denoise", "level", "intro"))


def test_proposals_are_listed_and_cut_nothing_until_they_are_accepted(run, tmp_path, capsys):
    cuts = {place: cut_of(SAID.words, range(place, place + 1), place, place + 1) for place in (0, 2, 4)}
    proposed = with_proposals(
        SAID, [Proposal(f"p{place}", cut, "helper", "Weak") for place, cut in cuts.items()]
    )
    cut = ("transcripts", "cut", stored(sound_recording(tmp_path), proposed).id)
    assert run_command([*cut]) == 0
    assert "0:02  1.00 s  proposed p2  um, (helper: Weak)" in capsys.readouterr().out
    assert run(*cut)["duration"] == 6

    settled = run(*cut, "--accept", "all", "--reject", "p2")
    assert cut_texts(settled) == [("Low", "words"), ("at", "words")] and settled["proposals"] == []


def test_a_translation_is_retimed_with_the_edit(run, tmp_path):
    french = with_translated_cues(SAID, "fr", [TimedText(0, 2, "Marée basse"), TimedText(4, 6, "à midi.")])
    listed = stored(sound_recording(tmp_path), french)
    result = run("transcripts", "cut", listed.id, "--words", "low tide", "-o", "a.srt", "--language", "FR")
    _number, times, text = (tmp_path / "a.srt").read_text(encoding="utf-8").strip().split("\n")
    assert text == "à midi." and float(times[6:12].replace(",", ".")) == pytest.approx(
        result["duration"] - 2, abs=0.01
    )


def test_a_clip_is_named_by_its_words_and_leaves_out_the_cuts(run, tmp_path):
    listed = stored(video_recording(tmp_path))
    run("transcripts", "cut", listed.id, "--fillers")
    clip = ("transcripts", "clip", listed.id, "--from", "tide", "--to")
    result = run(*clip, "comes", "--shape", "1:1", "--captions", "highlight", "-o", "clip.mp4")
    assert (result["start"], result["end"]) == (1, 4) and heard_in(tmp_path / "clip.mp4") == "tide, comes"
    assert streams_of(tmp_path / "clip.mp4")["video"]["width"] == 108

    [made] = run(*clip, "0:05", "--format", "mp3")["assets"]
    assert made["filename"] == "talk-clip.mp3"
    assert run("transcripts", "export", made["asset_id"])["text"] == "tide, comes at"


def test_the_python_client_does_the_same(tmp_path):
    listed = stored(sound_recording(tmp_path))
    with mediastudio.connect() as studio:
        transcript = studio.transcripts.get(listed.id)
        edit = transcript.cut(words="low tide", fillers=True, pauses=0.3, chapters={"at noon": "When"})
        saved = edit.save(tmp_path / "edit.flac", subtitles="srt")
        clip = transcript.clip(0, "comes").save(tmp_path / "clip.wav")
        undone = transcript.cut(keep_words="tide", pauses=False, chapters=False)
        made = undone.make()

        assert edit.cuts[0].text == "Low tide," and edit.chapters == ((4.2, "When"),)
        assert heard_in(saved[0]) == "comes at noon." and "Comes at noon." in saved[1].read_text()
        assert heard_in(clip[0]) == "comes"
        assert [(cut.text, cut.kind) for cut in undone.cuts] == [("um,", "filler")] and not undone.chapters
        assert studio.transcripts.get(made).text == "Low tide, comes at noon."


def test_a_cut_renews_the_shortened_pauses_beside_it(run, tmp_path):
    cut = ("transcripts", "cut", stored(sound_recording(tmp_path)).id)
    run(*cut, "--pauses", 0.2)
    later = run(*cut, "--words", "comes")
    assert later["cuts"] == run(*cut, "--restore", "--words", "comes", "--pauses", 0.2)["cuts"]


def test_a_shift_says_what_it_did_and_prints_no_transcript(tmp_path, capsys):
    listed = stored(sound_recording(tmp_path))
    run_command(["transcripts", "shift", listed.id, "--by", "0.5"])
    printed = capsys.readouterr()
    assert not printed.out and "The cues are 0.5 s later." in printed.err


def test_a_transcript_and_its_translation_are_each_shifted_by_themselves(run, tmp_path):
    french = with_translated_cues(SAID, "fr", [TimedText(1, 3, "Le soir")])
    listed = stored(sound_recording(tmp_path), french)
    run("transcripts", "shift", listed.id, "--by", -0.5, "--language", "fr")
    run("transcripts", "shift", listed.id, "--by", 0.1, "-o", "own.srt")
    run("transcripts", "export", listed.id, "--language", "fr", "-o", "fr.srt")

    assert "00:00:00,500 --> 00:00:02,500\nLe soir" in (tmp_path / "fr.srt").read_text()
    assert "00:00:00,300 -->" in (tmp_path / "own.srt").read_text()
    too_far = run("transcripts", "shift", listed.id, "--by", -60, code=1)
    assert "A cue would be gone" in too_far["error"]["message"]
