"""Each command says what it will download before it tries. Here the hub is out of reach."""

import json
from pathlib import Path

import pytest

from mediastudio.cli.main import run_command
from tests.support.hub import use_cache

JOHN = "The first use downloads the voice John (about 63 MB)."


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    return use_cache(monkeypatch, tmp_path / "hub")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run_(*arguments, code=0):
        assert run_command(list(arguments)) == code
        return capsys.readouterr()

    return run_


def test_speak_says_it_before_it_fails(run):
    said = run("speak", "Hello", "--voice", "en_US-john-medium", code=1).err
    assert said.index(JOHN) < said.index("does not have")


def test_a_script_that_is_only_listed_says_it(run):
    Path("lines.txt").write_text("Hello there.")
    assert JOHN in run("script", "lines.txt", "--voice", "john").err


def test_a_dry_run_of_a_film_says_it(run):
    film = {"name": "Tides", "voice": "john", "shots": [{"title": "Tides", "narration": "The sea climbs."}]}
    Path("film.json").write_text(json.dumps(film))
    assert JOHN in run("film", "render", "film.json", "--dry-run").err


def test_a_dry_run_of_a_workflow_says_it(run):
    step = {"id": "line", "model": "local/speech/piper", "input": {"text": "Hello", "voice_id": "john"}}
    Path("flow.json").write_text(json.dumps({"name": "Flow", "steps": [step]}))
    result = run("workflow", "run", "flow.json", "--dry-run", "--json")
    assert JOHN in result.err
    assert json.loads(result.out)["download"] == JOHN
