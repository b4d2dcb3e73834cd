import time
from collections import Counter

import numpy as np
import onnx
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.backends.local.speakers import encoder as encoder_module
from mediastudio.backends.local.speakers.encoder import load_encoder
from mediastudio.backends.local.speakers.fbank import fbank
from mediastudio.backends.local.speakers.labelling import find_speakers
from mediastudio.backends.local.speakers.spans import SpeakerSpan
from mediastudio.backends.local.speakers.words import label_words
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError
from mediastudio.media.speech import RATE
from mediastudio.transcripts.transcript import Word
from tests.support.conversations import conversation, microphones, reader, saved, truth_of
from tests.support.diarization import (
    SPEECH,
    annotated,
    call,
    confusion,
    error_rate,
    errors,
    joined,
    readings,
)
from tests.support.shared import needs_speech
from tests.support.speaker_encoder import encoder_file

NOISE = np.random.default_rng(1).normal(0, 0.05, 2 * RATE).astype(np.float32)


@pytest.fixture(scope="session")
def encoder():
    return str(encoder_file())


@pytest.fixture
def hub(monkeypatch):
    """The encoders' hub, holding only what a test puts in `files`."""

    def model_file(repo, name, _label, _report):
        model_file.asked.append(f"{repo}/{name}")
        if found := model_file.files.get(f"{repo}/{name}"):
            return found
        raise StudioError("model_unavailable", "The hub does not have it.")

    model_file.files = {}
    model_file.asked = []
    monkeypatch.setattr(encoder_module, "model_file", model_file)
    monkeypatch.setattr(encoder_module, "cached_file", lambda _repo, _name: None)
    monkeypatch.setattr(encoder_module, "_failed_at", {})
    return model_file


def speakers_in(found):
    return len({span.speaker for span in found.spans})


def small_model(path, signature, body, **metadata):
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 17]> small {signature} {{ {body} }}')
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return path


def fbank_model(path, **metadata):
    """With the input and output of WeSpeaker's. It gives each band's peak."""
    body = "embs = ReduceMax<axes = [1], keepdims = 0>(feats)"
    return small_model(path, "(float[B, T, 80] feats) => (float[B, 80] embs)", body, **metadata)


@needs_speech
class TestRecordings:
    def test_a_call_has_two_speakers_who_sometimes_overlap(self, encoder):
        reports = []
        found = find_speakers(call().path, None, encoder, reports.append)
        assert (speakers_in(found), found.is_rough) == (2, False)
        assert error_rate(errors(call().truth, found.spans)) <= 0.1
        assert any(a.end > b.start for a, b in zip(found.spans, found.spans[1:], strict=False))
        fractions = [report.fraction for report in reports if report.text == "Finding speakers"]
        assert fractions == sorted(fractions) and 0.9 < fractions[-1] <= 1

    def test_with_no_encoder_the_labels_are_rough(self, hub):
        found = find_speakers(call().path, None, "", unreported)
        assert (speakers_in(found), found.is_rough) == (2, True)
        assert error_rate(errors(call().truth, found.spans)) <= 0.1

    @pytest.mark.parametrize("is_rough", [False, True])
    def test_four_people_in_short_turns_of_whom_two_sound_alike(self, encoder, hub, tmp_path, is_rough):
        turns = conversation([reader(1688), reader(1998), reader(2033), reader(1998, speed=1.16)], seed=16)
        path = saved(microphones(turns).sum(axis=1), tmp_path / "talk.wav")
        found = find_speakers(path, None, "" if is_rough else encoder, unreported)
        assert speakers_in(found) == 4
        assert confusion(truth_of(turns), found.spans) < 0.05

    def test_two_men_at_one_table_are_told_apart(self, encoder):
        path, truth = annotated(SPEECH / "meetings" / "dev00.flac")
        found = find_speakers(path, None, encoder, unreported)
        assert speakers_in(found) == 2
        assert confusion(truth, found.spans) < 0.1

    def test_speakers_are_known_again_after_a_long_silence(self, encoder, tmp_path):
        turns = [readings(reader)[turn] for turn in (2, 4) for reader in ("1688", "2414", "533")]
        halves = [joined(half, tmp_path / f"{n}.wav") for n, half in enumerate([turns[:3], turns[3:]])]
        path, truth = joined(halves, tmp_path / "talk.wav", pause=11)
        found = find_speakers(path, None, encoder, unreported)
        wrong = errors(truth, found.spans)
        assert speakers_in(found) == 3
        assert wrong["confused"] < 0.05 * wrong["spoken"]

    @pytest.mark.parametrize("is_rough", [False, True])
    def test_one_speaker_in_spliced_takes_stays_one(self, encoder, hub, tmp_path, is_rough):
        path, _ = joined(readings("367")[:3], tmp_path / "takes.wav", pause=1)
        found = find_speakers(path, None, "" if is_rough else encoder, unreported)
        assert (speakers_in(found), found.is_rough) == (1, is_rough)

    @pytest.mark.parametrize("count", [1, 2])
    def test_a_count_is_honoured(self, encoder, count):
        found = find_speakers(SPEECH / "transcribed" / "jfk.flac", count, encoder, unreported)
        assert speakers_in(found) == count

    @pytest.mark.parametrize("seconds", [0.3, 1.2])
    def test_too_little_speech_for_the_count(self, encoder, tmp_path, seconds):
        sound, rate = soundfile.read(call().path)
        soundfile.write(tmp_path / "word.wav", sound[11 * rate :][: round(seconds * rate)], rate)
        [span] = find_speakers(tmp_path / "word.wav", 5, encoder, unreported).spans
        assert 0 <= span.start < span.end <= seconds

    def test_an_encoder_of_fbank_features_from_the_hub_is_the_default(self, hub, tmp_path):
        hub.files[encoder_module.DEFAULT_ENCODER] = fbank_model(tmp_path / "small.onnx")
        found = find_speakers(SPEECH / "transcribed" / "jfk.flac", None, "", unreported)
        assert (speakers_in(found), found.is_rough) == (1, False)


@pytest.mark.parametrize(
    "sound", [np.zeros(12 * RATE), NOISE, NOISE[:100]], ids=["silence", "noise", "click"]
)
def test_no_speech_gives_no_spans(hub, tmp_path, sound):
    soundfile.write(tmp_path / "none.wav", sound, RATE)
    assert find_speakers(tmp_path / "none.wav", 2, "", unreported).spans == []


class TestEncoders:
    @pytest.mark.torch
    def test_fbank_agrees_with_the_kaldi_mode_of_transformers(self):
        from transformers import audio_utils as audio

        sound = NOISE * np.linspace(0, 1, len(NOISE)) + 0.2 * np.sin(np.arange(len(NOISE)) ** 1.3 / 50) + 0.01
        filters = audio.mel_filter_bank(
            257, 80, 20, 8000, RATE, None, "kaldi", triangularize_in_mel_space=True
        )
        theirs = audio.spectrogram(
            sound * 2**15,
            audio.window_function(400, "hamming", periodic=False),
            *(400, 160, 512),
            power=2,
            center=False,
            preemphasis=0.97,
            mel_filters=filters,
            mel_floor=np.finfo(np.float32).eps,
            log_mel="log",
            remove_dc_offset=True,
        ).T
        np.testing.assert_allclose(fbank(sound, 80), theirs - theirs.mean(axis=0), atol=1e-3)

    @pytest.mark.parametrize(("shape", "axis", "bands"), [("B, T, 80", 1, 80), ("B, 64, T", 2, 64)])
    def test_features_are_laid_out_as_the_input_asks(self, tmp_path, shape, axis, bands):
        body = f"embs = ReduceMax<axes = [{axis}], keepdims = 0>(feats)"
        path = small_model(tmp_path / "m.onnx", f"(float[{shape}] feats) => (float[B, D] embs)", body)
        peaks = fbank(NOISE, bands).max(axis=0)
        np.testing.assert_allclose(load_encoder(path).embed(NOISE), peaks / np.linalg.norm(peaks), atol=1e-6)

    def test_a_waveform_with_a_channel(self, tmp_path):
        body = "top = ReduceMax<axes = [2]>(x) low = ReduceMin<axes = [2]>(x) y = Concat<axis = 2>(top, low)"
        signature = "(float[B, 1, N] x) => (float[B, 1, 2] y)"
        model = load_encoder(small_model(tmp_path / "m.onnx", signature, body))
        np.testing.assert_allclose(model.embed(np.float32([0.3, -0.4])), [0.6, -0.8], atol=1e-6)

    @pytest.mark.parametrize(
        ("name", "file"),
        [
            ("some/encoder", "some/encoder/onnx/model.onnx"),
            ("some/encoder", "some/encoder/model.onnx"),
            ("some/encoder/in/here.onnx", "some/encoder/in/here.onnx"),
            ("Wespeaker/wespeaker-voxceleb-resnet34-LM", encoder_module.DEFAULT_ENCODER),
        ],
    )
    def test_hub_names(self, hub, tmp_path, name, file):
        hub.files[file] = fbank_model(tmp_path / "m.onnx")
        assert encoder_module.chosen_encoder(name, unreported) is load_encoder(hub.files[file])

    def test_a_failed_download_is_not_tried_again_for_a_while(self, hub, monkeypatch):
        assert [encoder_module.chosen_encoder("", unreported) for _ in range(3)] == [None] * 3
        assert len(hub.asked) == 1
        monkeypatch.setattr(encoder_module, "_RETRY_AFTER", 0)
        encoder_module.chosen_encoder("", unreported)
        assert len(hub.asked) == 2

    def test_a_named_encoder_that_cannot_be_used_is_an_error(self, hub, tmp_path):
        (tmp_path / "text.onnx").write_text("not a model")
        echo = small_model(tmp_path / "echo.onnx", "(float[B, N] x) => (float[B, N] y)", "y = Identity(x)")
        reasons = {
            tmp_path / "missing.onnx": "no such file",
            tmp_path: "no such file",
            "~nobody-at-all/m.onnx": "no such file",
            "a" * 300 + "/model": "no such file",
            "owner/model/" + "a" * 300 + ".onnx": "no such file",
            "some/encoder": "hub does not have it",
            tmp_path / "text.onnx": "not a speaker encoder",
            echo: "one vector",
            fbank_model(tmp_path / "phone.onnx", sample_rate="8000"): "16 kHz",
        }
        for setting, reason in reasons.items():
            with pytest.raises(StudioError, match=f"speaker encoder in the settings.*{reason}"):
                find_speakers(tmp_path / "unread.wav", None, str(setting), unreported)


def test_the_error_counts_each_kind_of_mistake():
    truth = [(0, 4, "a"), (3, 8, "b")]
    assert errors(truth, [(0, 5, 1), (5, 10, 0)]) == Counter(missed=1, false=2, confused=1, spoken=9)


class TestWords:
    def labels(self, text, spans, step=0.3):
        words = [Word(word, n * step, (n + 1) * step) for n, word in enumerate(text.split())]
        return "".join(
            str(word.speaker) for word in label_words(words, [SpeakerSpan(*span) for span in spans])
        )

    def test_speakers_are_numbered_as_they_first_speak(self):
        assert (
            self.labels("A b. C d. E f.", [(0, 0.6, 7), (0.6, 1.2, 2), (1.2, 1.8, 7), (9, 10, 0)]) == "001100"
        )

    @pytest.mark.parametrize("border", [0.95, 1.2, 1.45])
    def test_a_rough_border_moves_to_the_end_of_the_sentence(self, border):
        assert (
            self.labels("How are you today? Quite well thank you.", [(0, border, 0), (border, 3, 1)])
            == "00001111"
        )

    def test_one_word_does_not_flip_in_mid_sentence(self):
        assert self.labels("so we went down there", [(0, 0.6, 0), (0.6, 0.9, 1), (0.9, 2, 0)]) == "00000"

    def test_a_reply_of_one_word_is_kept(self):
        assert self.labels("Is it? Yes. Good then.", [(0, 0.6, 0), (0.6, 0.9, 1), (0.9, 2, 0)]) == "00100"

    def test_an_interruption_needs_no_punctuation(self):
        assert self.labels("so we went no you did not", [(0, 0.9, 0), (0.9, 3, 1)]) == "0001111"

    def test_whoever_has_the_floor_keeps_it_through_an_overlap(self):
        assert self.labels("One two. Three four. Five six.", [(0, 2, 0), (0.5, 1.3, 1)]) == "000000"

    def test_words_in_gaps_go_to_the_nearest(self):
        assert self.labels("A. B. C. D. E. F.", [(1, 1.5, 0), (4.5, 5, 1)], step=1) == "000111"

    @given(
        st.lists(st.tuples(st.floats(0, 20), st.floats(0, 2))),
        st.lists(st.tuples(st.floats(0, 20), st.floats(0, 9), st.integers(0, 5))),
    )
    def test_only_the_speaker_changes(self, times, stretches):
        words = [Word("word", start, start + length, 9) for start, length in sorted(times)]
        labelled = label_words(
            words, [SpeakerSpan(start, start + length, who) for start, length, who in stretches]
        )
        assert [word._replace(speaker=9) for word in labelled] == words
        order = list(dict.fromkeys(word.speaker for word in labelled))
        assert order == list(range(len(order)))

    def test_three_hours_of_words_take_moments(self):
        began = time.process_time()
        labels = self.labels("a b c d e. " * 7200, [(1.5 * n, 1.5 * n + 1.5, n % 3) for n in range(7200)])
        assert labels == "000001111122222" * 2400
        assert time.process_time() - began < 3
