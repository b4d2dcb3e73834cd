import json
import os

import docx
import pysubs2
import pytest

from mediastudio.cli import studio_access
from mediastudio.cli.main import run_command
from mediastudio.cli.transcript_output import Destination
from mediastudio.jobs import lane
from mediastudio.media.probe import probe
from mediastudio.studio.transcripts import questions
from tests.support import faults, samples
from tests.support.agent import call_at, serve_command
from tests.support.driving import until, wait_until
from tests.support.shared import SPEECH, needs_speech

SUBTITLES = "1\r\n00:00:00,200 --> 00:00:01,500\r\nHello <i>there</i>.\r\n"


@pytest.mark.slow
@needs_speech
def test_a_batch_has_words_and_speakers_and_goes_on_past_a_mute_file(run, tmp_path):
    samples.saved(tmp_path / "mute.mp4", samples.clip(with_sound=False))
    samples.saved(tmp_path / "tone.wav", samples.tone(2))
    files = ("mute.mp4", SPEECH / "conversation/sample.wav", "tone.wav")
    result = run("transcribe", *files, "--speakers", 2, "-o", "out", "--format", "SRT", code=1)
    [failure] = result["failures"]
    (call, tone) = result["transcripts"]
    assert (failure["code"], failure["message"]) == ("no_sound", "mute.mp4 has no sound track.")
    assert "New Jersey" in call["text"] and call["language_code"] == "en" and call["duration"] == 30
    assert {turn["speaker"] for turn in call["speaker_turns"]} == {"Speaker 1", "Speaker 2"}
    assert (tone["text"], tone["segments"], tone["speaker_turns"]) == ("", [], [])
    cues = pysubs2.load(str(tmp_path / "out/sample.srt"))
    assert " ".join(cue.plaintext for cue in cues).split() == call["text"].split()


@pytest.mark.slow
@needs_speech
def test_fillers_are_kept_and_speech_is_translated_when_asked(run):
    alone = ("--speakers", 1)
    assert (
        "Um, " in run("transcribe", SPEECH / "transcribed/acoustic_corpus.wav", "--verbatim", *alone)["text"]
    )
    english = run("transcribe", SPEECH / "transcribed/13697_11991_000000.opus", "--translate")
    assert english["language_code"] == "en" and " the " in english["text"]
    assert "translated this from Spanish" in english["notes"][0]


def test_a_folder_stands_for_its_recordings(run, service, tmp_path):
    (season := tmp_path / "season/one").mkdir(parents=True)
    samples.saved(season / "cover.png", samples.picture())
    command = ("transcribe", "season", "--backend", "hosted", "-o", "out", "--format", "srt")
    assert "holds no recordings" in run(*command, code=1)["error"]["message"]
    for name in ("talk.WAV", "._talk.wav"):
        samples.saved(season / name, samples.babble(2))
    result = run(*command)
    assert [each["saved"] for each in result["transcripts"]] == [[str(tmp_path / "out/talk.srt")]]
    assert not result["failures"] and not run("search", "cover")["assets"]


def test_hosted_shows_its_price_first_and_a_lost_reply_is_kept_for_a_retry(
    run, service, tmp_path, monkeypatch
):
    samples.saved(tmp_path / "talk.wav", samples.babble(6))
    hosted = ("transcribe", "talk.wav", "--backend", "hosted")
    assert run(*hosted, "-o", "talk.pdf", code=1)["error"]["code"] == "unsupported_format"
    monkeypatch.setenv("MEDIASTUDIO_CONFIRM_ABOVE_CREDITS", "0.5")
    assert "1.05 credits" in run(*hosted, code=1)["error"]["message"] and not service.calls("upload")
    service.fail("media__transcribe", faults.run_then(faults.drop))
    lost = run(*hosted, "--yes", code=1)
    assert lost["error"]["code"] == "outcome_unknown" and "jobs retry" in lost["error"]["message"]
    run("jobs", "--wait", code=1)
    assert run("jobs", "adopt", lost["job_id"], code=1)["error"]["code"] == "not_adoptable"
    run("jobs", "retry", lost["job_id"], "--yes", "-o", "talk.pdf", code=1)
    assert len(service.reader.ledger) == 1
    run("jobs", "retry", lost["job_id"], "--yes", "-o", "talk.docx")
    assert "Where did you begin?" in [each.text for each in docx.Document(tmp_path / "talk.docx").paragraphs]


def test_a_command_run_again_after_a_billing_hold_pays_once(run, service, tmp_path):
    samples.saved(tmp_path / "talk.wav", samples.babble(2))
    for tool, words in [("transcribe", "transcribe talk.wav"), ("understand", "ask talk.wav Who?")]:
        command = [*words.split(), "--backend", "hosted"]
        service.fail(f"media__{tool}", faults.error_code("payment_required"))
        held = run(*command, code=1)
        done = run(*command)
        assert done["job_id"] == held["job_id"]
        assert run("jobs", "result", done["job_id"])["text"] == done["text"]
    run("jobs", "--wait")
    assert len(service.reader.ledger) == 2


def test_a_command_that_owns_the_folder_stays_for_a_reply_that_it_did_not_wait_for(run, service, monkeypatch):
    monkeypatch.setattr(lane, "SHUTDOWN_GRACE", 0)
    monkeypatch.setattr(studio_access, "tell", lambda _staying: service.reader.gate.set())
    service.reader.gate.clear()

    async def as_a_guest_would(studio):
        quote = await studio.questions.quote("https://youtu.be/standin", "Why?", "hosted")
        job = await studio.jobs.submit(quote)
        await until(lambda: service.calls("media__understand"))
        return job

    assert (
        run("jobs", "result", studio_access.in_studio(as_a_guest_would).id)["text"] == service.reader.answer
    )


@pytest.mark.slow
def test_a_server_that_is_told_to_stop_stays_for_a_paid_reply(run, service, folder):
    service.reader.gate.clear()
    with serve_command() as server:
        question = {"media": "https://youtu.be/standin", "prompt": "Why?", "backend": "hosted"}
        run("agents", "set", "default", "--allowance", 10_000)
        job_id = call_at(folder, "media__understand", **question, max_cost_credits=50, wait_seconds=0)[
            "job_id"
        ]
        wait_until(lambda: service.calls("media__understand"))
        server.terminate()
        assert any("keeps no copy" in line for line in server.stderr)
        service.reader.gate.set()
        assert server.wait(30) == 0
    assert run("jobs", "result", job_id)["text"] == service.reader.answer


def test_wrong_usage_is_refused_before_any_work(run, tmp_path):
    samples.saved(tmp_path / "boat.mp4", b"")
    for wrong in (["--language", "xx"], ["--speakers", 30], ["--size", "vast"], ["-o", "./boat.mp4"]):
        run("transcribe", "boat.mp4", *wrong, code=2)
    run("ask", "boat.mp4", "Why?", "--max-credits", "some", code=2)
    assert Destination.of("-") == Destination.of("/dev/stdout") == Destination()
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        run("transcribe", "boat.mp4", "-o", "pipe", code=2)


def test_subtitles_are_imported_found_exported_and_burned_in(run, tmp_path, capsys):
    samples.saved(tmp_path / "boat.mp4", samples.clip())
    (tmp_path / "boat.SRT").write_bytes(SUBTITLES.encode("utf-8-sig"))
    imported = run("transcripts", "import", "boat.mp4", "boat.SRT", "-o", "boat.json")
    assert json.loads((tmp_path / "boat.json").read_text())["text"] == imported["text"] == "Hello there."
    assert run("search", "hello")["assets"][0]["match"]["seconds"] == 0.2
    assert run_command(["transcripts", "export", imported["asset_id"], "--format", "vtt"]) == 0
    assert capsys.readouterr().out.startswith("WEBVTT\n\n00:00:00.200 --> ")
    run("transcripts", "export", imported["transcript_id"], "-o", "captioned.mp4")
    assert round(probe(tmp_path / "captioned.mp4").duration) == 2
    [listed] = run("transcripts", "--search", "there")["transcripts"]
    assert listed["made_by"] == "From boat.SRT"


def test_a_cut_off_answer_says_so_and_names_the_next_window(run, service, tmp_path, capsys):
    samples.saved(tmp_path / "boat.mp4", samples.clip(4))
    service.reader.truncated = True
    service.reader.answer = "A boat\x1b[2J.\nThen"
    assert run_command(["ask", "boat.mp4", "What?", "--backend", "hosted", "--end", "0:02"]) == 0
    printed = capsys.readouterr()
    assert printed.out == "A boat [2J.\nThen\n"
    for words in ("about 11.4 credits", "cut off", "--start 2"):
        assert words in printed.err
    assert run("search", "then")["assets"][0]["match"]["in"] == "answer"


def test_without_the_extra_the_message_names_both_ways_forward(run, tmp_path, monkeypatch):
    monkeypatch.setattr(questions, "is_installed", lambda: False)
    samples.saved(tmp_path / "a.png", samples.picture())
    message = run("ask", "a.png", "What colour?", code=1)["error"]["message"]
    assert "torch" in message and "--backend hosted" in message
