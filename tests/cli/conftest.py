import json

import pytest

from mediastudio.cli.main import run_command


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, and returns its JSON."""
    monkeypatch.chdir(tmp_path)

    def run_(*arguments, code=0):
        assert run_command([*map(str, arguments), "--json"]) == code
        printed = capsys.readouterr()
        assert "Traceback" not in printed.err
        return json.loads(printed.out)

    return run_
