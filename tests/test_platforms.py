"""What differs in a bundle, on Windows and on macOS, as far as it can be shown on any one of them."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from mediastudio import __main__ as entry
from mediastudio import __version__, folders, installation
from mediastudio.agents.configs import CLIENTS, Access
from mediastudio.processes import child_command, own_command
from mediastudio.ui import keys

ROOT = Path(__file__).parent.parent
ACCESS = Access("http://127.0.0.1:1/mcp", "secret", Path("my data"))


@pytest.fixture
def bundle(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", program := str(Path("/opt/studio/mediastudio")))
    return program


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


def test_a_bundle_starts_itself_with_no_python(bundle):
    assert child_command("diagnose", "sound") == [bundle, "--child", "diagnose", "sound"]
    [server] = json.loads(CLIENTS["claude-desktop"].config(ACCESS))["mcpServers"].values()
    assert (server["command"], server["args"]) == (bundle, ["mcp"])


def test_a_bundle_advises_no_command_that_it_cannot_use(bundle, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert "bundle" in installation.torch_advice()
    assert not re.search("pip|uv |scripts/", installation.torch_advice() + installation.qt_advice())


@pytest.mark.parametrize(
    ("windowed", "wanted"), [("pythonw.exe", "python.exe"), ("Media Studio.exe", "mediastudio.exe")]
)
def test_children_come_from_the_program_that_has_streams(monkeypatch, tmp_path, windowed, wanted):
    monkeypatch.setattr(sys, "executable", str(tmp_path / windowed))
    assert own_command()[0] == str(tmp_path / wanted)


def test_no_library_can_read_or_write_a_childs_pipes():
    code = (
        "import os; from mediastudio.processes import take_pipes; incoming, outgoing = take_pipes();"
        "os.write(1, b'noise'); outgoing.write(os.read(0, 9) + b'|' + incoming.read()); outgoing.flush()"
    )
    child = subprocess.run([sys.executable, "-c", code], input=b"a\r\n\x1a\xff", capture_output=True)
    assert (child.stdout, child.stderr) == (b"|a\r\n\x1a\xff", b"noise")


def test_windows_gets_missing_streams_and_any_script_through_a_pipe(windows, monkeypatch, tmp_path):
    with (path := tmp_path / "piped").open("w", encoding="cp1252") as piped, monkeypatch.context() as patch:
        for name, stream in {"stdin": None, "stdout": piped, "stderr": None}.items():
            patch.setattr(sys, name, stream)
        entry._mend_streams()
        print("数据", end="")
        with sys.stdin, sys.stderr:
            assert sys.stdin.read() == "" and not sys.stderr.isatty()
    assert path.read_text(encoding="utf-8") == "数据"


def test_a_command_for_windows_is_quoted_as_its_shell_wants(windows):
    assert CLIENTS["claude-code"].config(ACCESS).endswith(' "Authorization: Bearer secret"')


def test_a_secret_is_written_once_a_reader_on_windows_lets_go(windows, monkeypatch, tmp_path):
    refusals = [PermissionError()] * 2
    replace = Path.replace

    def replace_unless_open(path, target):
        if refusals:
            raise refusals.pop()
        replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    folders.write_secret(card := tmp_path / "owner.json", "new")
    assert card.read_text() == "new"


def test_read_only_files_go_with_their_folder_on_windows(windows, monkeypatch, tmp_path):
    def unlink_if_writable(name, *, dir_fd=None, unlink=os.unlink):
        if not os.stat(name, dir_fd=dir_fd).st_mode & 0o200:
            raise PermissionError(name)
        unlink(name, dir_fd=dir_fd)

    (folder := tmp_path / "files").mkdir()
    (folder / "take.wav").touch(0o444)
    monkeypatch.setattr(os, "unlink", unlink_if_writable)
    folders.remove_tree(folder)
    assert not folder.exists()


@pytest.mark.parametrize(
    ("written", "on_mac"),
    [("Ctrl+Space", "Ctrl+P"), ("Ctrl+H", "Ctrl+Alt+F"), ("Alt+A", "Ctrl+Alt+A"), ("Alt+Up", "Alt+Up")],
)
def test_keys_that_macos_keeps_move_there_alone(monkeypatch, written, on_mac):
    monkeypatch.setattr(sys, "platform", "linux")
    assert keys.shortcut(written) == QKeySequence(written)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert keys.shortcut(written) == QKeySequence(on_mac)


def test_a_label_names_the_keys_of_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    signs = QKeySequence("Ctrl+Alt+C").toString(QKeySequence.SequenceFormat.NativeText)
    assert keys.with_keys("Compare (Ctrl+M).") == f"Compare ({signs})."
    assert keys.is_delete(Qt.Key.Key_Backspace)


@pytest.mark.skipif(sys.platform != "linux", reason="Desktop entries are Linux's.")
def test_the_desktop_entry_quotes_its_program_and_can_be_removed(tmp_path):
    def install(argument):
        script = ROOT / "packaging/install-desktop-entry"
        subprocess.run([script, argument], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)

    (program := tmp_path / 'my "100%" studio').touch()
    install(program)
    line = (entry_file := tmp_path / "applications/mediastudio.desktop").read_text().splitlines()[-1]
    assert shlex.split(line.removeprefix("Exec=").replace("\\\\", "\\").replace("%%", "%")) == [str(program)]
    install("--remove")
    assert not entry_file.exists()


def test_the_package_and_the_program_give_one_version():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == __version__
