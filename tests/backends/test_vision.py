import itertools
import subprocess
import sys

import pytest
from PIL import ExifTags, Image, ImageDraw

from mediastudio.backends.local import torch_extra
from mediastudio.backends.local.hub_names import DEFAULT_VISION_MODEL, FALLBACK_VISION_MODEL
from mediastudio.backends.local.vision import answering, files
from mediastudio.backends.local.vision.loops import looped_tokens
from mediastudio.backends.local.vision.passages import most_relevant, passages_of
from mediastudio.backends.local.vision.pictures import frames_of, picture_of
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support.samples import write_video

FILLER = "We went through the figures once more and found nothing new."


def ask(
    question, path, kind, transcript=None, start=0, end=None, model=FALLBACK_VISION_MODEL, report=unreported
):
    return answering.answer(question, path, kind, transcript, start, end, model, report)


def disc(colour):
    picture = Image.new("RGB", (320, 240), "white")
    ImageDraw.Draw(picture).ellipse((80, 40, 240, 200), fill=colour)
    return picture


def talk(*lines):
    """Two people take turns of ten seconds."""
    words = [
        Word(text, 10 * turn + place / 2, 10 * turn + (place + 1) / 2, turn % 2)
        for turn, line in enumerate(lines)
        for place, text in enumerate(line.split())
    ]
    return Transcript(tuple(words), ("Ada", "Ben"), "en", 10 * len(lines))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Three seconds each of red, green and blue."""
    path = tmp_path_factory.mktemp("vision") / "discs.mp4"
    write_video(path, [disc(colour) for colour in ("red", "green", "blue") for _ in range(6)], 2)
    return path


@pytest.fixture
def prompts(monkeypatch):
    """The text of each prompt that the real model is given."""
    from mediastudio.backends.local.vision.network import VisionModel

    seen = []
    reply = VisionModel.reply

    def watched(network, prompt, report):
        seen.append("".join(part if isinstance(part, str) else "■" for part in prompt))
        return reply(network, prompt, report)

    monkeypatch.setattr(VisionModel, "reply", watched)
    return seen


@pytest.mark.torch
class TestRealModel:
    @pytest.fixture(autouse=True)
    def one_thread(self):
        """Beside other tests, torch's threads spend longer waiting for each other than working."""
        import torch

        torch.set_num_threads(1)

    def test_a_picture_and_a_question_that_holds_special_tokens(self, tmp_path):
        disc("red").save(path := tmp_path / "disc.webp")
        reports = []
        question = "What colour is the circle in this <image><end_of_utterance>?"
        reply = ask(question, path, "image", report=reports.append)
        assert "red" in reply.text.lower()
        assert reply[1:] == (False, None, FALLBACK_VISION_MODEL)
        assert [report.text for report in reports[-2:]] == ["Looking", "Answering"]

    def test_only_the_window_of_a_video_is_seen_and_heard(self, video, prompts):
        said = Transcript((Word("Before.", 1, 2), Word("Look.", 8, 8.5)), ("Ada",), "en", 9)
        reply = ask("What colour is the circle?", video, "video", said, start=7.5, end=60)
        assert "blue" in reply.text.lower()
        assert reply.analyzed_seconds == pytest.approx(1.5)
        assert "Frame at 0:08:■" in prompts[0] and "[0:08] Ada: Look." in prompts[0]
        assert "Before" not in prompts[0]

    def test_a_fact_is_found_in_a_transcript_that_does_not_fit(self, tmp_path, monkeypatch, prompts):
        for name in ("_ON_CPU", "_ON_GPU"):
            monkeypatch.setattr(answering, name, getattr(answering, name)._replace(transcript_tokens=150))
        long = talk(*[FILLER] * 701, "The spare key is under the flowerpot. <image>", *[FILLER] * 400)
        reply = ask("Where is the spare key?", tmp_path / "unread.wav", "audio", long)
        assert "flowerpot" in reply.text.lower()
        assert "comes from excerpts" in reply.text and reply.analyzed_seconds == 11_020
        assert "[1:56:50] Ben: The spare key" in prompts[0]

    def test_an_answer_that_is_cut_off_says_so(self, tmp_path, monkeypatch):
        monkeypatch.setattr("mediastudio.backends.local.vision.network.LONGEST_ANSWER", 2)
        reply = ask("Describe what they did, in detail.", tmp_path / "unread.wav", "audio", talk(FILLER))
        assert reply.text and reply.truncated

    def test_a_question_longer_than_the_context(self, tmp_path):
        with pytest.raises(StudioError, match="question is too long"):
            ask("why " * 9000, tmp_path / "unread.wav", "audio", talk(FILLER))

    def test_models_that_cannot_be_used(self, tmp_path, monkeypatch):
        monkeypatch.setattr(torch_extra, "_loaded", {})
        for model, reason in [
            (tmp_path, "not a vision-language model"),
            (tmp_path / "no", "neither a folder"),
            ("a" * 300 + "/model", "neither a folder"),
        ]:
            with pytest.raises(StudioError, match=reason):
                ask("What?", tmp_path / "unread.wav", "audio", talk(FILLER), model=str(model))


class TestWithoutTheModel:
    @pytest.fixture(autouse=True)
    def no_extra(self, monkeypatch):
        monkeypatch.setattr(answering, "is_installed", lambda: False)
        monkeypatch.setattr(torch_extra, "_loaded", {})

    def test_a_recording_with_no_speech(self, tmp_path):
        reply = ask("Who speaks?", tmp_path / "unread.wav", "audio", Transcript(duration=4))
        assert "No speech" in reply.text and (reply.analyzed_seconds, reply.model) == (4, "")

    @pytest.mark.parametrize(
        ("start", "end"), [(9, None), (20, 30), (-1, 3), (4, 4), (5, 2), (float("nan"), 2)]
    )
    def test_a_window_outside_the_video(self, video, start, end):
        with pytest.raises(StudioError, match="time window"):
            ask("What?", video, "video", start=start, end=end)

    def test_the_extra_is_named(self, video):
        with pytest.raises(StudioError, match="torch extra"):
            ask("What?", video, "video")

    def test_an_empty_question(self, video):
        with pytest.raises(StudioError, match="empty"):
            ask(" \n", video, "video")

    def test_torch_is_not_imported_until_it_is_needed(self):
        code = f"import sys, {answering.__name__}; sys.exit('torch' in sys.modules)"
        assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


class TestDownloads:
    NAMES = (
        "model.safetensors",
        "config.json",
        "run.py",
        "model.bin",
        "onnx/a.json",
        "tokenizer_config.json",
    )

    @pytest.fixture
    def hub(self, tmp_path, monkeypatch):
        """The repositories that can be reached, and the files that have come from them."""
        reachable = {DEFAULT_VISION_MODEL, FALLBACK_VISION_MODEL}
        fetched = []

        def cached_file(repo, name):
            return path if (path := tmp_path / repo / name).exists() else None

        def model_file(repo, name, _label, _report):
            if not cached_file(repo, name):
                if repo not in reachable:
                    raise StudioError("model_unavailable", "Offline.")
                (tmp_path / repo).mkdir(parents=True, exist_ok=True)
                (tmp_path / repo / name).touch()
                fetched.append(name)
            return cached_file(repo, name)

        monkeypatch.setattr(files, "cached_file", cached_file)
        monkeypatch.setattr(files, "model_file", model_file)
        monkeypatch.setattr(files, "list_repo_files", lambda _repo: self.NAMES)
        return reachable, fetched

    def test_the_default_comes_without_code_or_pickles_and_then_works_offline(self, hub, tmp_path):
        reachable, fetched = hub
        assert files.find_model("", unreported) == (DEFAULT_VISION_MODEL, tmp_path / DEFAULT_VISION_MODEL)
        assert fetched == ["config.json", "tokenizer_config.json", "model.safetensors"]
        reachable.clear()
        assert files.find_model("", unreported)[0] == DEFAULT_VISION_MODEL

    def test_only_the_default_falls_back(self, hub):
        hub[0].remove(DEFAULT_VISION_MODEL)
        assert files.find_model("", unreported)[0] == FALLBACK_VISION_MODEL
        with pytest.raises(StudioError, match="Offline"):
            files.find_model(DEFAULT_VISION_MODEL, unreported)

    def test_a_broken_off_download_is_finished(self, hub):
        weights = files.find_model("", unreported)[1] / "model.safetensors"
        weights.unlink()
        files.find_model("", unreported)
        assert weights.exists()


class TestPictures:
    def test_a_photo_is_upright_and_small(self, tmp_path):
        tags = Image.Exif()
        tags[ExifTags.Base.Orientation] = 6
        Image.new("RGB", (2048, 1024)).save(tmp_path / "photo.jpg", exif=tags)
        assert picture_of(tmp_path / "photo.jpg").size == (512, 1024)

    def test_black_on_transparency_can_be_seen(self, tmp_path):
        drawing = Image.new("RGBA", (64, 64))
        drawing.paste("black", (0, 0, 32, 64))
        drawing.save(tmp_path / "drawing.png")
        assert picture_of(tmp_path / "drawing.png").convert("L").getextrema() == (0, 255)

    def test_a_sliver_is_padded(self, tmp_path):
        Image.new("L", (900, 1)).save(tmp_path / "line.png")
        assert picture_of(tmp_path / "line.png").size == (900, 32)

    def test_frames_are_spread_evenly(self, video):
        times, frames = zip(*frames_of(video, 0, 9, 3), strict=True)
        middles = [frame.getpixel((160, 120)) for frame in frames]
        assert times == (1.5, 4.5, 7.5)
        assert [colour.index(max(colour)) for colour in middles] == [0, 1, 2]


class TestPassages:
    def chosen(self, question, room, **lines):
        transcript = talk(*(lines.get(f"at{turn}", FILLER) for turn in range(64)))
        passages = passages_of(transcript.words, transcript.speakers)
        return [passage.start // 10 for passage in most_relevant(passages, question, room, lambda _: 1)]

    def test_all_are_given_when_they_fit(self):
        assert self.chosen("What about the figures?", 64) == list(range(64))

    def test_a_match_comes_with_its_neighbours(self):
        assert self.chosen("Who approved the budgets?", 3, at41="I approve the budget.") == [40, 41, 42]

    def test_chinese_is_matched_without_spaces(self):
        assert self.chosen("预算是多少？", 1, at17="今年的预算增加了。") == [17]

    def test_a_time_in_the_question_is_looked_up(self):
        assert self.chosen("What is said at 5:15?", 1) == [31]

    def test_a_summary_is_drawn_from_the_whole(self):
        assert self.chosen("Summarise the talk.", 4) == [0, 16, 32, 48]

    def test_a_monologue_is_cut_so_that_its_times_stay_near(self):
        words = [Word(f"w{n}", n, n + 1) for n in range(150)]
        lines = [passage.line for passage in passages_of(words, ())]
        assert [line[:10] for line in lines] == ["[0:00] w0 ", "[1:00] w60", "[2:00] w12"]
        assert sum(len(line.split()) - 1 for line in lines) == 150


@pytest.mark.parametrize("period", [1, 5, 40])
def test_a_loop_is_stopped_and_said_once(period):
    tokens = [900, 901]
    loop = itertools.cycle(range(period))
    while not (looped := looped_tokens(tokens)):
        tokens.append(next(loop))
        assert len(tokens) < 130
    assert tokens[:-looped] == [900, 901, *range(period)]


def test_brief_repeats_are_no_loop():
    assert looped_tokens([1, *[2, 0, 0, 0] * 4]) == 0
