"""The examples of docs/python.md, run as they are written."""

import re
from contextlib import nullcontext
from pathlib import Path

import pysubs2
import pytest
from PIL import Image

from mediastudio.media.probe import probe
from tests.support.agent import serve_command
from tests.support.standin_models import ANIMATE

PAGE = Path(__file__).parents[2] / "docs/python.md"


@pytest.mark.slow
@pytest.mark.parametrize("running", [nullcontext, serve_command], ids=["alone", "beside serve"])
def test_every_example_runs_and_makes_what_it_says(running, service, tmp_path, monkeypatch, capsys):
    text = PAGE.read_text(encoding="utf-8")
    examples = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert len(examples) > 10
    names = {"model_id": ANIMATE}
    with running():
        monkeypatch.chdir(tmp_path)  # After `serve` has started, so that its working folder is another.
        try:
            for example in examples:
                lines_above = "\n" * text.count("\n", 0, example.start(1))  # A failure then names its line.
                exec(compile(lines_above + example[1], str(PAGE), "exec"), names)
        finally:
            names["studio"].close()

    with Image.open("hello.png") as png, Image.open("tides.jpg") as jpeg:
        assert (png.format, jpeg.format) == ("PNG", "JPEG")
    assert probe(Path("tides.mp4")).duration == pytest.approx(1, abs=0.1)
    assert "beach" in " ".join(cue.plaintext for cue in pysubs2.load("tide.srt"))
    assert "beach" not in Path("tide-edit.srt").read_text() and probe(Path("beach.mp4")).height == 1920
    assert pysubs2.load("tide.en-GB.vtt")[0].start == pysubs2.load("tide.srt")[0].start + 250
    assert [cue.text for cue in pysubs2.load("film.srt")] == ["The moon pulls the sea."]
    assert probe(Path("film.mp4")).duration > 2 and Path("edit/film.otio").exists()
    printed = capsys.readouterr().out
    for words in ("('txet',) No such field", "700 credits", "queue_paused queued", service.reader.answer):
        assert words in printed
    assert len(service.tools.jobs) == 1
