"""Runs an installed or bundled Media Studio from the outside, in a new data folder on a virtual screen.

Usage: .venv/bin/python packaging/check.py PROGRAM [--thorough] [--screenshot FILE.png]
"""

import io
import json
import os
import subprocess
import tempfile
import time
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import click
import httpx
from alembic import command
from PIL import Image, ImageGrab, ImageStat

from mediastudio.folders import DataFolder
from mediastudio.store.database import REVISION, Database
from mediastudio.store.migrate import alembic_config
from mediastudio.store.notes import Notes
from mediastudio.ui.theme.tokens import TOKENS

PATIENCE = 300  # The first run downloads a voice and Whisper.
SENTENCE = "The weather is lovely this morning."
FILM = {
    "name": "Weather",
    "aspect_ratio": "1:1",
    "resolution": "480p",
    "captions": {"style": "highlight"},
    "shots": [{"title": "Weather", "duration": 1}, {"file": "plain.png", "narration": SENTENCE}],
}
WORKFLOW = {
    "name": "Cards",
    "steps": [{"id": "card", "model": "local/image/title-card", "input": {"text": "{name}"}}],
    "save": {"card": "{name}"},
}
BOOK = "# Morning\n\nThe ferry leaves at 9.\n\n# Evening\n\nIt comes back at dusk.\n"
FIND_PIPER = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "media__list_models", "arguments": {"query": "piper"}},
}


class Trial:
    """The program under trial, with none of the developer's settings, keys or modules."""

    def __init__(self, program: Path, work: Path) -> None:
        self.program = program
        self.work = work
        self.folder = DataFolder(work / "données 数据")
        foreign = ("MEDIASTUDIO_", "CORESPEED_", "PYTHON", "QT_", "VIRTUAL_ENV", "WAYLAND_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.environment["MEDIASTUDIO_HOME"] = str(self.folder.root)
        self.environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

    def start(self, *arguments: str, **options: Any) -> subprocess.Popen[str]:
        line = [self.program, *arguments]
        return subprocess.Popen(line, cwd=self.work, env=self.environment, encoding="utf-8", **options)

    def run(self, *arguments: str) -> str:
        with ended(self.start(*arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE)) as process:
            printed, told = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, f"{arguments} failed: {printed} {told}"
        return printed

    def write(self, name: str, text: str) -> None:
        (self.work / name).write_text(text, encoding="utf-8")

    def read(self, name: str) -> str:
        return (self.work / name).read_text(encoding="utf-8")

    def probe(self, name: str) -> dict[str, Any]:
        """What the system's ffprobe finds in a file. It shares no code with the program under trial."""
        sections = ("-show_format", "-show_streams", "-show_chapters")
        return json.loads(
            subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", *sections, self.work / name])
        )

    def seconds_of(self, name: str) -> float:
        return float(self.probe(name)["format"]["duration"])

    def decoded(self, name: str, at: float, *output: str) -> bytes:
        line = ["ffmpeg", "-v", "error", "-nostdin", "-ss", str(at), "-i", self.work / name, *output, "-"]
        return subprocess.check_output(line)

    def screenshot(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.environment["DISPLAY"])


@contextmanager
def ended(process: subprocess.Popen[str]) -> Iterator[subprocess.Popen[str]]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def open_window(trial: Trial) -> Iterator[None]:
    """The commands that run meanwhile hand their work to it."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with ended(subprocess.Popen(screen, stdout=PIPE, stderr=DEVNULL, text=True)) as server:
        trial.environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        with ended(trial.start()) as window:
            wait_for(lambda: trial.folder.endpoint.exists() or window.poll() is not None, "the window")
            assert window.poll() is None, "The window did not open."
            yield
    assert window.returncode == 0, f"The window ended with {window.returncode}."
    assert "Traceback" not in (log := trial.folder.log.read_text(encoding="utf-8")), log


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)


def write_first_format(folder: DataFolder) -> None:
    folder.root.mkdir()
    with closing(Database(folder.database)) as database:
        with database.write() as db:
            (config := alembic_config()).attributes["connection"] = db
            command.upgrade(config, "0001")
        Notes(database).set("kept", True)


def migration(trial: Trial) -> None:
    with closing(Database(trial.folder.database)) as database:
        assert database.revision() == REVISION and Notes(database).get("kept")


def start_page(trial: Trial) -> None:
    """Only the style sheet paints the rail, and only the page's pictures have thousands of colours.

    A missing icon font is a fault, which the log would show.
    """

    def is_painted() -> bool:
        picture = trial.screenshot()
        counts = picture.getcolors(picture.width * picture.height)
        areas = Counter({f"#{bytes(colour).hex()}": count for count, colour in counts})
        return len(areas) > 20_000 and any(areas[rail] > 10_000 for rail in TOKENS["rail"])

    wait_for(is_painted, "the start page, with its pictures and in the theme's colours")


def example(trial: Trial) -> None:
    """The start page's third offer is a picture, which needs no download."""

    def press(*keys: str) -> None:
        # With no window manager nothing gives the window the focus, and its shortcuts need that.
        focus = ["search", "--onlyvisible", "--name", "Media Studio", "windowfocus", "--sync"]
        subprocess.run(["xdotool", *focus], env=trial.environment, check=True)
        subprocess.run(["xdotool", "key", *keys], env=trial.environment, check=True)

    def statuses() -> list[str]:
        return [job["status"] for job in json.loads(trial.run("jobs", "--json"))["jobs"]]

    def is_queued() -> bool:
        press("ctrl+Return")  # It does nothing until the example has opened.
        return bool(statuses())

    press("Right", "Right", "Return")
    wait_for(is_queued, "the example to be queued")
    wait_for(lambda: "succeeded" in statuses(), "the example to be made")


def speech(trial: Trial) -> None:
    trial.run("speak", SENTENCE, "-o", "speech.wav")
    assert trial.seconds_of("speech.wav") > 1


def title_card(trial: Trial) -> None:
    trial.run("generate", "local/image/title-card", "text=Épisode un", "resolution=480p", "-o", "title.png")
    with Image.open(trial.work / "title.png") as picture:
        assert picture.height == 480


def pan_zoom(trial: Trial) -> None:
    values = ("image_url=title.png", "audio_url=speech.wav", "resolution=480p")
    trial.run("generate", "local/video/pan-zoom", *values, "-o", "clip.mp4")
    assert [stream["codec_type"] for stream in trial.probe("clip.mp4")["streams"]] == ["video", "audio"]


def film(trial: Trial) -> None:
    """Its narrated shot is one plain colour, so whatever else is drawn there is a caption."""
    Image.new("RGB", (480, 480), "navy").save(trial.work / "plain.png")
    trial.write("film.json", json.dumps(FILM))
    made = json.loads(trial.run("film", "render", "film.json", "-o", "film.mp4", "--subtitles=srt", "--json"))
    video, sound = trial.probe("film.mp4")["streams"]
    assert (video["codec_name"], video["width"], video["height"]) == ("h264", 480, 480), video
    assert sound["codec_name"] == "aac", sound
    assert abs(trial.seconds_of("film.mp4") - made["duration"]) < 0.1, made
    assert SENTENCE in " ".join(trial.read("film.srt").split())

    speaking = made["shots"][1]["start"] + 0.8
    frame = Image.open(io.BytesIO(trial.decoded("film.mp4", speaking, "-frames:v", "1", "-f", "apng")))
    assert ImageStat.Stat(frame.convert("L")).stddev[0] > 10, "No caption is burned in."
    samples = array("h", trial.decoded("film.mp4", speaking, "-t", "0.5", "-f", "s16le"))
    assert max(samples) > 2000, "The narration is silent."


def transcription(trial: Trial) -> None:
    heard = trial.run("transcribe", "speech.wav", "--recognise", "--size", "tiny", "--language", "en")
    assert "weather" in heard.lower() or "morning" in heard.lower(), heard  # Piper varies, and tiny errs.


def endpoint(trial: Trial) -> None:
    card = json.loads(trial.folder.endpoint.read_bytes())
    headers = {"Authorization": f"Bearer {card['token']}", "Accept": "application/json, text/event-stream"}
    reply = httpx.post(card["url"], json=FIND_PIPER, headers=headers, trust_env=False, timeout=60)
    assert "local/speech/piper" in reply.text, reply.text


def formats(trial: Trial) -> None:
    """Each of these needs a library's data files or native code, which a bundle can lose."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    for name in ("photo.heic", "page.pdf"):
        Image.new("RGB", (64, 64), "teal").save(trial.work / name)
    trial.write("notes.md", "# Notes\n\nA *marmalade* sky.\n")
    wanted = {"photo.heic": "webp", "speech.wav": "mp3", "clip.mp4": "webm", "notes.md": "docx"}
    for name, format in wanted.items():
        [asset] = json.loads(trial.run("import", name, "--json"))["assets"]
        trial.run("export", asset["asset_id"], "-o", f"converted.{format}")
    word, page = json.loads(trial.run("import", "converted.docx", "page.pdf", "--json"))["assets"]
    trial.run("export", word["asset_id"], "-o", "back.md")
    assert "marmalade" in trial.read("back.md")
    assert page["mimeType"] == "application/pdf"
    trial.run("generate", "local/video/audiogram", "audio_url=speech.wav", "-o", "wave.mp4")


def workflow(trial: Trial) -> None:
    from openpyxl import Workbook

    rows = Workbook()
    for name in ("name", "Mug", "Lamp"):
        rows.active.append([name])
    rows.save(trial.work / "rows.xlsx")
    trial.write("workflow.json", json.dumps(WORKFLOW))
    trial.run("workflow", "run", "workflow.json", "--rows", "rows.xlsx", "-o", "cards")
    saved = {path.name for path in (trial.work / "cards").iterdir()}
    assert saved == {"Mug.png", "Lamp.png", "results.csv"}, saved


def book(trial: Trial) -> None:
    trial.write("book.md", BOOK)
    trial.run("script", "book.md", "--author", "Anonymous", "--cover", "title.png", "-o", "book.m4b")
    found = trial.probe("book.m4b")
    assert [chapter["tags"]["title"] for chapter in found["chapters"]] == ["Morning", "Evening"], found
    assert any(stream["disposition"]["attached_pic"] for stream in found["streams"]), "It has no cover."


def edit(trial: Trial) -> None:
    """A cut's edges need the acoustic model's weights, and the chapters of an MP3 need Mutagen."""
    trial.run("speak", "First we pack the boat, and afterwards we sail to the island.", "-o", "talk.wav")
    [talk] = json.loads(trial.run("import", "talk.wav", "--json"))["assets"]
    trial.run("transcribe", talk["asset_id"])
    changes = ("--words", "afterwards", "--chapter", "we sail=Sailing", "--denoise")
    made = json.loads(trial.run("transcripts", "cut", talk["asset_id"], *changes, "-o", "edit.mp3", "--json"))
    assert [cut["kind"] for cut in made["cuts"]] == ["words"], made
    assert 1 < trial.seconds_of("edit.mp3") < trial.seconds_of("talk.wav") - 0.2
    assert "Sailing" in [chapter["tags"]["title"] for chapter in trial.probe("edit.mp3")["chapters"]]
    trial.run("transcripts", "cut", talk["asset_id"], "-o", "edit.otio")
    assert json.loads(trial.read("edit.otio"))["OTIO_SCHEMA"].startswith("Timeline")


def doctor(trial: Trial) -> None:
    checks = {check["name"]: check for check in json.loads(trial.run("doctor", "--json"))["checks"]}
    assert checks["display"]["status"] == "ok" and "does not load" not in checks["sound"]["detail"], checks


def bridge(trial: Trial) -> None:
    """As an agent's configuration starts it. With no window, it has to start `serve` too."""
    trial.run("agents", "add", "desk")
    config = json.loads(trial.run("agents", "config", "desk", "claude-desktop", "--json"))["config"]
    [server] = json.loads(config)["mcpServers"].values()
    line = [server["command"], *server["args"]]
    environment = trial.environment | server["env"]
    try:
        asked = json.dumps(FIND_PIPER).encode() + b"\n"
        reply = subprocess.check_output(line, input=asked, env=environment, cwd=trial.work, timeout=PATIENCE)
        assert b"local/speech/piper" in reply, reply
        speech(trial)  # The server has outlived the bridge, and can still start a worker.
    finally:
        stopped = json.loads(trial.run("serve", "--stop", "--json"))["stopped"]
    assert stopped


def perform(trial: Trial, *steps: Callable[[Trial], None]) -> None:
    for step in steps:
        began = time.monotonic()
        step(trial)
        click.echo(f"ok  {step.__name__.replace('_', ' ')} ({time.monotonic() - began:.1f} s)")


@click.command()
@click.argument("program", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--thorough", is_flag=True, help="Also downloads, formats, a workflow, a book, an edit and more."
)
@click.option("--screenshot", type=click.Path(path_type=Path), help="Where to save a picture of the window.")
def main(program: Path, thorough: bool, screenshot: Path | None) -> None:
    with tempfile.TemporaryDirectory() as work:
        trial = Trial(program.absolute(), Path(work))
        if thorough:  # Fetching and converting a model runs code that a cached one does not.
            trial.environment["XDG_CACHE_HOME"] = str(trial.work / "cache")
        write_first_format(trial.folder)
        with open_window(trial):
            perform(trial, migration, start_page)
            if screenshot:
                trial.screenshot().save(screenshot)
            if thorough:
                perform(trial, example)
            perform(trial, speech, title_card, pan_zoom, film, transcription, endpoint)
            if thorough:
                perform(trial, formats, workflow, book, edit, doctor)
        if thorough:
            perform(trial, bridge)


if __name__ == "__main__":
    main()
