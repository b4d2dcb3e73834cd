import pysubs2
import pytest

import mediastudio
from tests.support import samples
from tests.support.ffmpeg import ffmpeg
from tests.support.shared import FOLDER, needs_speech

FRENCH = "1\n00:00:00,200 --> 00:00:01,500\n<i>Bonjour</i>\nà tous\n"


@pytest.fixture
def talk(run, tmp_path):
    (tmp_path / "en.srt").write_text("1\n00:00:00,200 --> 00:00:01,500\nHello all\n", encoding="utf-8")
    (tmp_path / "fr.srt").write_text(FRENCH, encoding="utf-8")
    recording = samples.saved(tmp_path / "talk.wav", samples.babble(2))
    return run("transcripts", "import", recording, "en.srt")["transcript_id"]


@needs_speech
def test_the_five_shared_cues_come_out_as_they_went_in(run, tmp_path):
    source = FOLDER / "faults/five-cues.srt"
    [recording] = FOLDER.rglob("jfk.flac")
    imported = run("transcripts", "import", recording, source)["transcript_id"]
    expected = [(cue.start, cue.end, cue.text) for cue in pysubs2.load(str(source))]
    for name in ("out.srt", "out.vtt"):
        run("transcripts", "export", imported, "-o", name)
        ffmpeg("-i", tmp_path / name, tmp_path / f"{name}.srt")
        read = pysubs2.load(str(tmp_path / f"{name}.srt"))
        assert len(read) == 5 and [(cue.start, cue.end, cue.text) for cue in read] == expected


def test_a_translation_is_imported_exported_and_removed(run, talk, tmp_path):
    assert run("transcripts", "translate", talk, "fr.srt", "--language", "FR")["translations"] == ["fr"]
    assert run("transcripts", "export", talk, "--language", "fr", "-o", "out.srt")["text"] == "Bonjour à tous"
    assert (tmp_path / "out.srt").read_text(encoding="utf-8") == FRENCH
    refusal = run("transcripts", "translate", talk, "--language", "de", code=1)["error"]
    assert "only into English" in refusal["message"]
    assert run("transcripts", "translate", talk, "--language", "fr", "--remove")["translations"] == []


def test_the_python_client_does_the_same(talk, tmp_path):
    with mediastudio.connect() as studio:
        transcript = studio.transcripts.get(talk)
        saved = transcript.translate("fr", tmp_path / "fr.srt").save(tmp_path / "out.srt")
        assert saved.read_text(encoding="utf-8") == FRENCH
        transcript.remove_translation("fr")
        with pytest.raises(mediastudio.StudioError, match="no translation into fr"):
            studio.transcripts.get(talk, language="fr")
