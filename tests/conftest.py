import os
import signal
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mediastudio.folders import DataFolder
from mediastudio.jobs import backoff
from mediastudio.studio.studio import open_studio
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import speech_models

pytest_plugins = ["tests.support.skipping"]

# Whatever the developer's desktop and account are, the tests use neither.
os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={Path(__file__).parent / 'support' / 'screen.json'}"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["PULSE_SERVER"] = "unix:/nonexistent"
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "")  # The same tests run with or without a GPU.
for name in list(os.environ):
    if name.startswith(("MEDIASTUDIO_", "CORESPEED_")) and name != "MEDIASTUDIO_TEST_DATA":
        del os.environ[name]

# A shell ignores Ctrl+C for what it starts in the background, and our child processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def dead_origin():
    """A port of our own on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, dead_origin):
    """An empty data folder, on a path that trips careless quoting."""
    root = tmp_path / "my data #1 100% é?"
    monkeypatch.setenv("MEDIASTUDIO_HOME", str(root))
    monkeypatch.setenv("MEDIASTUDIO_SERVICE_URL", f"{dead_origin}/mcp")  # Never the real service.
    monkeypatch.setenv("MEDIASTUDIO_WHISPER_SIZE", "base")
    monkeypatch.setattr(backoff, "FIRST_WAIT", 0.01)
    return DataFolder(root)


@pytest.fixture
def service(monkeypatch, folder):
    """The stand-in, with a key for it in the environment."""
    with StandIn() as standin:
        monkeypatch.setenv("MEDIASTUDIO_SERVICE_URL", standin.url)
        monkeypatch.setenv("CORESPEED_API_KEY", KEY)
        yield standin


@pytest.fixture
async def studio(folder):
    async with open_studio(folder) as opened:
        yield opened


@pytest.fixture
async def connected(service, folder):
    async with open_studio(folder) as opened:
        await opened.account.load_key()
        yield opened


@pytest.fixture
def speech_service(service):
    service.tools.models |= {model["id"]: model for model in speech_models()}
    return service
