import pytest

import mediastudio


@pytest.fixture
def client(tmp_path, monkeypatch):
    """Ask for `service` before this, since a client reads the environment when it connects."""
    monkeypatch.chdir(tmp_path)
    with mediastudio.connect() as connected:
        yield connected
