import io

import pytest

from tests.support import samples
from tests.support.shared import FOLDER, needs_speech
from tests.support.tracks import DUBBED, TWO_PEOPLE, pitches_in_file, with_tracks

HOSTED = ("--backend", "hosted", "--yes")


def last_upload(service):
    return io.BytesIO(list(service.reader._drive.values())[-1])


@pytest.mark.slow
@needs_speech
def test_the_microphone_on_a_second_track_is_transcribed(run):
    recording = FOLDER / "faults/second-track.mkv"
    assert len(run("transcribe", recording, "--speakers", 1)["text"].split()) > 3
    assert run("transcribe", recording, "--speakers", 1, "--track", 1)["text"] == ""


def test_the_service_is_sent_the_mix_or_the_track_named(run, service, tmp_path):
    samples.saved(tmp_path / "talk.mkv", with_tracks(TWO_PEOPLE))
    run("transcribe", "talk.mkv", *HOSTED)
    assert pitches_in_file(last_upload(service), 1.2, 1.8) == {400, 1000}
    run("transcribe", "talk.mkv", "--track", 2, *HOSTED)
    assert pitches_in_file(last_upload(service), 1.2, 1.8) == {1000}
    refusal = run("transcribe", "talk.mkv", "--track", 3, *HOSTED, code=1)["error"]["message"]
    assert refusal == "talk.mkv has no sound track 3. Its tracks are 1, 2."
    assert len(service.reader.ledger) == 2


def test_of_several_languages_one_is_taken_and_the_others_are_offered(run, service, tmp_path):
    samples.saved(tmp_path / "film.mkv", with_tracks(DUBBED))
    [note] = run("transcribe", "film.mkv", "--language", "German", *HOSTED)["notes"]
    assert pitches_in_file(last_upload(service), 0.5, 1.5) == {1600}
    assert "track 3 (German) of film.mkv" in note and "1 (English), 2 (French)" in note
