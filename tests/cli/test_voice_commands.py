import pytest

from mediastudio.cli.main import run_command
from tests.support import samples
from tests.support.book_files import write_epub
from tests.support.driving import command, command_json
from tests.support.shared import SPEECH, needs_speech
from tests.support.speakers import CROWD, use_hub


@pytest.fixture
def scene(tmp_path):
    (path := tmp_path / "scene.txt").write_text("Ann: Who is there?\nBo: [sighs] Me.\nAnn: Oh.\n")
    return path


@pytest.mark.slow
def test_speak_and_script_reach_own_and_hosted_voices(speech_service, scene, tmp_path):
    (clip := tmp_path / "me.wav").write_bytes(samples.babble(45))
    refusal = command("voices", "add", "Me", clip, "--words", "Hi", "--permission", "My own")
    assert "Its best part is --cut" in refusal.stderr
    command_json("voices", "add", "Me", clip, "--words", "Hi there", "--permission", "My own", "--cut", 0, 12)
    assert command_json("speak", "Hello", "--voice", "me")["input"]["reference_text"] == "Hi there"
    dialogue = command_json("speak", f"@{scene}", "--voice", "Narrator 6", "--voice", "Narrator 3")
    assert dialogue["input"] == {
        "text": "<|speaker:0|>Who is there?\n<|speaker:1|>[sighs] Me.\n<|speaker:0|>Oh.",
        "voice_id": ["v06", "v03"],
    }
    assert "Narrator 6" in command("export", dialogue["assets"][0]["asset_id"], "-o", tmp_path).stderr
    arguments = ("script", scene, "--voice", "bo=john", "--voice", "Me", "-o", tmp_path / "scene.mp3")
    first = command(*arguments)
    again = command_json(*arguments, "--subtitles", "SRT")
    assert "Piper ignores [sighs]" in first.stderr and "for 16 bytes" in first.stderr
    assert len(again["saved"]) == 2 and len(speech_service.tools.ledger) == 4


@pytest.mark.slow
def test_one_narrator_reads_whole_paragraphs_until_a_character_is_cast(speech_service, tmp_path):
    paragraphs = ["“Late,” said the keeper.", "“Yes,” said Tom.", "“Why?”"]
    page = "<h1>One</h1>" + "".join(f"<p>{text}</p>" for text in paragraphs)
    arguments = ("script", write_epub(tmp_path / "a.epub", [page]), "--voice", "Narrator 6")
    assert "Keeper (1), Tom (1), unless you cast them" in command(*arguments).stderr

    book = command_json(*arguments, "--author", "Me", "-o", tmp_path / "a.m4b")
    assert [(line["text"], line["chapter"]) for line in book["lines"]] == [
        (text, "One") for text in ["One", *paragraphs]
    ]
    assert (book["title"], book["author"], len(book["report"]["files"])) == ("The Northern Grounds", "Me", 1)

    cast = command_json(*arguments, "--voice", "the keeper=Narrator 3")["lines"]
    assert [(line["speaker"], line["reads_as"], line["spoken"]) for line in cast[1:]] == [
        ("Keeper", "“Late,”", False),
        ("Narrator", "said the keeper.", False),
        ("Narrator", "“Yes,” said Tom.", True),
        ("Narrator", "“Why?”", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--voice", "Cy=john"], "no speaker Cy, only Ann, Bo"),
        (["--voice", "nobody"], "no voice “nobody”"),
        (["--cover", "scene.txt", "-o", "a.m4b"], "is not a picture"),
        (["--preset", "acx", "-o", "a.mp3"], "Give a folder"),
        (["-o", "a.wma"], "End the name a.wma in .wav"),
        (["-o", "a.wav", "--loudness", "nan"], "from -36 to -12"),
    ],
)
def test_a_wrong_script_command_speaks_nothing(capsys, monkeypatch, scene, arguments, words):
    monkeypatch.chdir(scene.parent)
    assert run_command(["script", str(scene), *arguments]) == 1 and words in capsys.readouterr().err


@pytest.mark.slow
@needs_speech
def test_an_own_voice_gets_its_words_from_the_sound(capsys):
    arguments = ["voices", "add", "Jack", str(SPEECH / "transcribed/jfk.flac"), "--permission", "A test"]
    assert run_command(arguments) == 0 and "your country can do for you" in capsys.readouterr().err


@pytest.mark.slow
def test_voices_are_filtered_speakers_listed_and_a_blend_replaced(monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    men = command_json("voices", "--accent", "british", "--gender", "male")["voices"]
    assert [(row["accent"], row["gender"]) for row in men] == [("British", "male")] * 4
    assert "900 speakers" in command("voices", "--search", "crowd").stdout
    page = command_json("voices", "--speakers-of", "crowd", "--limit", 1, "--page", 2)
    assert ([row["voice_id"] for row in page["voices"]], page["next_page"]) == ([f"{CROWD}#p1001"], 3)
    [first] = command_json("voices", "blend", "Dusk", "af_heart+am_adam")["voices"]
    assert "already" in command("voices", "blend", "Dusk", "bf_emma").stderr
    [changed] = command_json("voices", "blend", "dusk", "bf_emma", "--replace")["voices"]
    assert (changed["voice_id"], changed["accent"]) == (first["voice_id"], "British")
