import json
import os
import shutil
import signal
import subprocess

import pytest
import soundfile

from mediastudio.cli.main import run_command
from mediastudio.studio.upkeep.ownership import owned
from tests.support import faults, samples
from tests.support.driving import (
    COMMAND,
    LOCAL_SPEECH,
    PAN_ZOOM,
    PIPER,
    TITLE,
    command,
    command_json,
    wait_until,
)
from tests.support.processes import workers_of
from tests.support.shared import ROOT
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES, SPEECH, UNLISTED


@pytest.mark.slow
def test_the_run_script_speaks_into_the_callers_folder(tmp_path):
    (tmp_path / "piper.py").write_text("raise SystemExit('shadowed')")
    arguments = [ROOT / "scripts/run", "speak", "Hello there", "-o", "hello.wav"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True)
    sound, rate = soundfile.read(tmp_path / "hello.wav")
    assert done.stdout == "hello.wav\n" and 0.4 < len(sound) / rate < 2.5 and sound.std() > 0.03


@pytest.mark.slow
def test_speech_and_a_card_make_a_video(run, tmp_path):
    (tmp_path / "script.txt").write_bytes("\ufeffHello.\r\n".encode())
    speech = run("speak", "@script.txt", "-o", "speech.mp3")
    assert speech["input"] == {"text": "Hello.\n"} and soundfile.info("speech.mp3").format == "MP3"
    card = run("generate", TITLE, "text=a=b", "resolution=480p")["assets"][0]
    video = run(
        "generate", PAN_ZOOM, f"image_url={card['asset_id']}", "audio_url=speech.mp3", "resolution=480p"
    )
    assert (video["status"], video["kind"], video["assets"][0]["filename"]) == (
        "succeeded",
        "video",
        "a-b.mp4",
    )
    assert [job["model"] for job in run("jobs")["jobs"]] == [PAN_ZOOM, TITLE, "local/export", PIPER]


def test_only_what_is_given_is_sent_and_several_results_fill_a_folder(run, service, tmp_path):
    (tmp_path / "in.json").write_text('{"prompt": "from the file", "num_images": 3}')
    size = 'image_size={"width": 64}'
    result = run(
        "generate", PICTURES, "prompt=123", size, "sync_mode=true", "--input", "in.json", "-o", "out"
    )
    [charge] = service.tools.ledger
    assert charge.input == {"prompt": "123", "num_images": 3, "image_size": {"width": 64}}
    assert [(tmp_path / path).read_bytes() for path in result["saved"]] == [file for _, file in charge.files]


def test_hosted_speech_is_converted_to_sixteen_bit_wav(run, service):
    run("speak", "Hello", "--model", SPEECH, "-o", "out.wav")
    assert soundfile.info("out.wav").subtype == "PCM_16"


@pytest.mark.parametrize(
    "request_", [[ANIMATE, "duration=10"], [BY_COMPUTE]], ids=["700 credits", "no estimate"]
)
def test_a_costly_job_needs_a_yes(run, service, request_):
    assert run("generate", *request_, "prompt=Go", code=1)["error"]["code"] == "confirmation_required"
    assert run("jobs")["jobs"] == []
    assert run("generate", *request_, "prompt=Go", "--yes")["status"] == "succeeded"


@pytest.mark.parametrize("output", [["out.wav"], ["file/out.png"], ["file", "num_images=2"]])
def test_a_hopeless_output_is_refused_before_paying(run, service, tmp_path, output):
    (tmp_path / "file").touch()
    run("generate", PICTURES, "prompt=Go", "-o", *output, code=1)
    assert service.calls("media__generate") == []


@pytest.mark.parametrize(
    ("fault", "code"),
    [(faults.drop, "outcome_unknown"), (faults.error_code("payment_required"), "payment_required")],
)
def test_a_job_that_needs_the_person_is_kept(run, service, fault, code):
    service.fail("media__generate", fault)
    result = run("generate", PICTURES, "prompt=Go", code=1)
    assert (result["status"], result["error"]["code"]) == ("running", code)
    assert run("jobs", "cancel", result["job_id"])["status"] == "canceled"
    assert run("jobs", "retry", result["job_id"])["status"] == "succeeded"


def test_models_lists_rates_and_works_offline(run, service):
    assert [m["id"] for m in run("models", "--kind", "audio")["models"]] == [*LOCAL_SPEECH, SPEECH]
    [found] = run("models", UNLISTED)["models"]
    assert (
        found["price"] == {"state": "priced", "credits_per_unit": 4, "unit": "image"}
        and found["input_schema"]
    )
    service.__exit__()
    assert [m["id"] for m in run("models", "acme speech")["models"]] == [SPEECH]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["frobnicate"], 2, "No such command"),
        (["generate", TITLE, "text"], 2, "KEY=VALUE"),
        (["generate", "local/nope"], 1, "The local ones are"),
        (["generate", TITLE, "text=a", "colour=red"], 1, "colour: No such field"),
        (["generate", PAN_ZOOM, "image_url=absent.png"], 1, "There is no file"),
        (["generate", PAN_ZOOM, "image_url=" + "x" * 5000], 1, "There is no file"),
        (["generate", PAN_ZOOM, "image_url=."], 1, "is a folder"),
        (["generate", TITLE, "--input", "latin.txt"], 1, "not UTF-8"),
        (["generate", PICTURES, "prompt=a"], 1, "CORESPEED_API_KEY"),
        (["speak", "@absent.txt"], 1, "No such file"),
        (["generate", "title-card"], 1, f"Did you mean {TITLE}?"),
        (["speak", "Hi", "-o", "a.wma"], 1, "Cannot save audio as .wma. Use .wav"),
        (["speak", ""], 1, "Cannot be empty"),
        (["jobs", "cancel", "job_\x1b[2J"], 1, "There is no job"),
        (["serve", "--port", "70000"], 2, "65535"),
    ],
)
def test_a_failure_is_one_plain_line(capsys, tmp_path, monkeypatch, arguments, code, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    assert run_command(arguments) == code
    printed = capsys.readouterr()
    assert printed.out == "" and words in printed.err and printed.err[:-1].isprintable()


@pytest.mark.slow
def test_ctrl_c_cancels_a_local_job(tmp_path):
    picture = samples.saved(tmp_path / "a.png", samples.picture())
    arguments = [*COMMAND, "generate", PAN_ZOOM, f"image_url={picture}", "duration=3600"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: workers_of(process.pid))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert [job["status"] for job in command_json("jobs", "--wait")["jobs"]] == ["canceled"]


@pytest.mark.slow
def test_one_process_owns_a_folder_and_doctor_still_works(folder):
    with owned(folder):
        for arguments in (["jobs"], []):
            refusal = command(*arguments)
            assert refusal.returncode == 1 and "Another program is using" in refusal.stderr
        checks = command_json("doctor")["checks"]
    assert [check["name"] for check in checks] == [
        "display",
        "sound",
        "models",
        "service",
        "data folder",
        "plugins",
        "transcripts",
    ]
    assert all(check["fix"] for check in checks if check["status"] != "ok")


def test_doctor_tries_the_key_with_a_free_call(run, service, monkeypatch):
    monkeypatch.setenv("CORESPEED_API_KEY", "sk-cs-wrong")
    assert "invalid_api_key" in run("doctor", code=1)["checks"][3]["detail"]
    assert [request.name for request in service.requests] == ["tools/list"]


def test_the_window_says_why_it_cannot_open():
    bad = command(env=os.environ | {"MEDIASTUDIO_ASSET_STORE_MODE": "s3"})
    assert bad.returncode == 1 and "MEDIASTUDIO_ASSET_STORE_MODE" in bad.stderr


def test_the_window_opens_and_leaves_cleanly_when_told_to(folder):
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True) as window:
        wait_until(lambda: folder.log.exists() and "keyring" in folder.log.read_text())
        window.terminate()
        assert "Traceback" not in window.stderr.read()
    assert window.returncode == 0 and folder.window_state.exists()


def test_a_local_file_goes_up_and_variations_come_down(run, service, tmp_path):
    samples.saved(tmp_path / "photo.png", samples.picture())
    (tmp_path / "list.csv").write_text("Prompt;notes\nSlow pan;x\nFast zoom;y\n")
    arguments = ["generate", ANIMATE, "image_url=photo.png", "--prompts", "list.csv", "-o", "clips"]
    assert "2 jobs, for about 700 credits" in run(*arguments, code=1)["error"]["message"]
    assert run(*arguments, "--yes")["saved"] == ["clips/slow-pan.mp4", "clips/fast-zoom.mp4"]
    assert run("spend", "--by", "model")["spend"][0]["estimated_credits"] == 700


def test_the_budget_binds_commands_even_with_yes(run, service, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_DAILY_BUDGET_CREDITS", "5")
    run("generate", PICTURES, "prompt=one")
    assert (
        run("generate", PICTURES, "prompt=two", "--yes", code=1)["error"]["code"] == "daily_budget_exceeded"
    )
    assert len(run("jobs")["jobs"]) == len(service.tools.ledger) == 1


def test_a_lost_job_is_adopted_and_a_colleagues_collected(run, service):
    service.fail(
        "media__generate",
        lambda handler: (service.colleague(PICTURES), faults.run_then(faults.drop)(handler)),
    )
    lost = run("generate", PICTURES, "prompt=Go", code=1)["job_id"]
    assert "job_remote2, job_remote1" in run("jobs", "adopt", lost, code=1)["error"]["message"]
    assert run("jobs", "adopt", lost, "job_remote1")["recovered"]
    assert run("jobs", "not-mine", lost)["detail"] == "unknown"
    assert run("jobs", "adopt", "job_remote2")["job_id"] == lost
    assert [job["studio_job_id"] for job in run("jobs", "--org")["jobs"]] == [lost, None]
    assert run("jobs", "adopt", "job_remote1", "-o", "theirs.png")["collected"]


def test_json_given_to_a_group_holds_for_its_subcommand_and_no_later_command(capsys):
    assert run_command(["jobs", "--json", "pause"]) == 0
    assert json.loads(capsys.readouterr().out) == {"paused": True}
    assert run_command(["jobs", "resume"]) == 0
    assert capsys.readouterr().out == ""


def test_a_run_is_canceled_by_the_id_that_the_failure_and_the_list_show(run, capsys, tmp_path):
    (tmp_path / "titles.txt").write_text("High tide\nLow tide\n")
    run("jobs", "pause")
    kept = run("generate", TITLE, "--prompts", "titles.txt", code=1)
    run_id = kept["jobs"][0]["group_id"]
    assert f"`jobs cancel {run_id}`" in kept["error"]["message"]
    assert run_command(["jobs"]) == 0
    assert capsys.readouterr().out.count(run_id) == 2
    assert [job["status"] for job in run("jobs", "cancel", run_id)["jobs"]] == ["canceled", "canceled"]


@pytest.mark.slow
def test_the_result_of_an_export_is_the_file_that_it_wrote(run, capsys, tmp_path):
    run("speak", "Hello", "-o", "hello.mp3")
    export_id = run("jobs")["jobs"][0]["job_id"]
    assert run_command(["jobs", "result", export_id]) == 0
    assert capsys.readouterr().out == f"{tmp_path / 'hello.mp3'}\n"
    assert run("jobs", "result", export_id, "-o", "again.mp3", code=1)["error"]["code"] == "asset_not_found"


@pytest.mark.slow
def test_a_result_whose_file_is_lost_says_so(run, capsys, folder):
    job = run("generate", TITLE, "text=Tides")
    [stored] = folder.root.glob("assets/??/*")
    stored.unlink()
    shutil.rmtree(folder.root / "cache" / "copies")
    assert run_command(["jobs", "result", job["job_id"]]) == 1
    assert capsys.readouterr().err.endswith("(asset_missing)\n")
    assert run("jobs", "result", job["job_id"])["assets"][0]["damage"] == "missing"
    error = run("jobs", "result", job["job_id"], "-o", "card.png", code=1)["error"]
    assert error["code"] == "asset_missing" and "safe" not in error["message"]
