"""Speech recognition, with real models and real recordings."""

import functools
import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import jiwer
import numpy as np
import pytest
import soundfile
from piper import PiperVoice, SynthesisConfig

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.backends.local.whisper import device, model_cache
from mediastudio.backends.local.whisper.favoured_names import with_names
from mediastudio.backends.local.whisper.fillers import HESITATIONS, filler_places, with_hesitations
from mediastudio.backends.local.whisper.network import WhisperModel
from mediastudio.backends.local.whisper.recogniser import recognise
from mediastudio.backends.local.whisper.sizes import is_ready, model_folder
from mediastudio.backends.local.whisper.spelling import spell
from mediastudio.backends.local.whisper.voice_activity import FRAME, detect_speech
from mediastudio.backends.local.whisper.window_transcriber import WindowTranscriber, Wording
from mediastudio.backends.local.whisper.windows import windows
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError
from mediastudio.media.audio import resample
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.transcripts.transcript import text_of
from tests.support.shared import SPEECH, needs_speech

JFK = "transcribed/jfk.flac"
STEW = "transcribed/1089-134686-0000.flac"
SPONTANEOUS = "transcribed/acoustic_corpus.wav"
SPANISH = "transcribed/13697_11991_000000.opus"
CALL = "conversation/sample.wav"


@functools.cache
def sound(name):
    if not SPEECH.exists():
        pytest.skip(needs_speech.kwargs["reason"])
    return np.concatenate(list(speech_blocks(SPEECH / name)))


def reference(name):
    return (SPEECH / name).with_suffix(".txt").read_text(encoding="utf-8")


def plain(text):
    return "".join(sign if sign.isalnum() else " " for sign in text.lower()).split()


def errors(expected, words):
    return jiwer.wer(" ".join(plain(expected)), " ".join(plain(text_of(words))))


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.1, int(seconds * RATE))


def music(seconds):
    """Plucked chords."""
    time = np.arange(RATE // 2) / RATE
    roots = 220 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 5, 7, 9], 2 * seconds) / 12)
    partials = (1, 1.25, 1.5, 2, 3)
    chords = (sum(np.sin(2 * np.pi * root * ratio * time) for ratio in partials) for root in roots)
    return np.concatenate([0.1 * chord * np.exp(-4 * time) for chord in chords])


@pytest.fixture
def hear(tmp_path):
    def hear(samples, language="", names=(), on_words=None, report=unreported, size="tiny", **wording):
        soundfile.write(path := tmp_path / "sound.wav", samples, RATE, "FLOAT")
        words = []
        result = recognise(path, size, language, names, on_words or words.extend, report, **wording)
        assert result.duration == pytest.approx(len(samples) / RATE, abs=0.01)
        assert all(0 <= word.start <= word.end <= result.duration for word in words)
        assert all(word.start <= after.start for word, after in itertools.pairwise(words))
        assert all(word.text == word.text.strip() != "" and 0 <= word.confidence <= 1 for word in words)
        return words, result.language

    return hear


@pytest.fixture(scope="module")
def network():
    return WhisperModel(model_cache.fetched("tiny", unreported))


@pytest.mark.slow
def test_words_keep_their_times_across_silence_that_is_skipped(hear):
    words, language = hear(np.concatenate([silence(20), sound(JFK), silence(40), sound(STEW)]))
    assert language == "en"
    assert errors(reference(JFK) + reference(STEW), words) < 0.15
    assert all(word.start >= 20 and word.end <= 31 for word in words[:22])
    assert all(word.start >= 71 for word in words[22:])


def test_words_of_the_call_lie_where_its_reference_has_them(hear):
    words, _ = hear(sound(CALL))
    rows = [line.split(maxsplit=5) for line in (SPEECH / CALL).with_suffix(".stm").read_text().splitlines()]
    spans = [(set(plain(row[5])), float(row[3]) - 0.2, float(row[4]) + 0.2) for row in rows]
    marks = [
        word for word in words if plain(word.text)[0] in ("jersey", "chicago", "originally", "difference")
    ]
    assert len(marks) >= 6
    for word in marks:
        assert any(plain(word.text)[0] in said and a <= word.start < word.end <= b for said, a, b in spans)


@pytest.mark.slow
def test_the_edges_of_words_lie_where_a_voice_made_them(hear):
    voice = PiperVoice.load(*piper_voices.files(piper_voices.find(DEFAULT_VOICE, [], unreported), unreported))
    pieces = []
    for phrase in ("The kitchen was cold", "so we baked some bread", "and kept it for Sunday"):
        [said] = voice.synthesize(phrase, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        samples = resample(said.audio_float_array, said.sample_rate, RATE)
        first, *_, last = np.flatnonzero(np.abs(samples) > 0.02)
        pieces += [silence(0.25), samples[first:last]]
    edges = np.cumsum([len(piece) for piece in pieces]) / RATE
    words, _ = hear(np.concatenate([*pieces, silence(0.5)]), "en")
    assert len(words) == 14
    found = [at for first, last in ((0, 3), (4, 8), (9, 13)) for at in (words[first].start, words[last].end)]
    misses = np.abs(found - edges)
    assert misses.mean() < 0.04 and misses.max() < 0.1
    assert all(word.end - word.start >= 0.03 for word in words)


@pytest.mark.slow
def test_unbroken_speech_loses_and_doubles_nothing_at_the_borders_and_arrives_in_parts(hear):
    parts = []
    fractions = []
    speech = np.concatenate([sound(STEW)[RATE // 2 : -RATE // 3], sound(JFK)] * 3)
    hear(speech, on_words=parts.append, report=lambda progress: fractions.append(progress.fraction))
    words = [word for part in parts for word in part]
    assert len(parts) >= 3
    assert errors((reference(STEW) + reference(JFK)) * 3, words) < 0.15
    assert [plain(text_of(words)).count(mark) for mark in ("hoped", "sauce", "ask", "country")] == [
        3,
        3,
        6,
        6,
    ]
    known = [fraction for fraction in fractions if fraction is not None]
    assert known == sorted(known)
    assert known[-1] == 1


@pytest.mark.parametrize("samples", [silence(0.01), silence(35), noise(10), music(15)], ids=range(4))
def test_silence_noise_and_music_give_no_words(hear, samples):
    assert hear(samples, names=["Ada Lovelace"]) == ([], "")


def test_the_phrase_that_whisper_tends_to_invent_is_kept_when_it_is_said(hear):
    voice = PiperVoice.load(*piper_voices.files(piper_voices.find(DEFAULT_VOICE, [], unreported), unreported))
    [said] = voice.synthesize("Thank you for watching.", SynthesisConfig(noise_scale=0, noise_w_scale=0))
    words, _ = hear(np.concatenate([silence(5), resample(said.audio_float_array, said.sample_rate, RATE)]))
    assert plain(text_of(words)) == ["thank", "you", "for", "watching"]


@pytest.mark.parametrize("channels", [[0, 0.004], [1, -1]], ids=["quiet on one side", "opposed"])
def test_awkward_recordings_are_heard(hear, channels):
    assert errors(reference(JFK), hear(np.outer(sound(JFK), channels), "en")[0]) < 0.1


def test_speech_under_rumble_is_not_taken_for_silence():
    first_sentence = sound("transcribed/cold_corpus.wav")[: 9 * RATE]
    [window] = windows(detect_speech([sound(JFK), first_sentence]))
    assert set(range(14 * RATE // FRAME, 19 * RATE // FRAME)) <= set(window.places)


def test_a_lone_word_is_heard(hear):
    words, _ = hear(sound(CALL)[int(7.65 * RATE) : int(8.05 * RATE)], "en")
    assert plain(text_of(words)) == ["hello"]


def test_the_language_comes_from_the_speech_and_not_from_the_music_before_it(hear):
    words, language = hear(np.concatenate([music(32), sound(SPANISH)]))
    assert language == "es"
    assert jiwer.cer(" ".join(plain(reference(SPANISH))), " ".join(plain(text_of(words)))) < 0.15


def test_japanese_has_no_spaces(hear):
    words, language = hear(sound("transcribed/common_voice_ja_24511055.mp3"))
    assert language == "ja"
    assert len(words) > 10
    assert "キャンプ" in text_of(words)
    assert " " not in text_of(words)


def test_words_are_split_by_script_and_keep_their_punctuation(network):
    tokenizer = network.tokenizer("zh")
    words = spell(tokenizer, tokenizer.encode(" ¿Qué? It's 3.5% well-known. 我用Kubernetes。"))
    assert [w.text for w in words[:4]] == [" ¿Qué?", " It's", " 3.5%", " well-known."]
    assert words[-1].text == "Kubernetes。"


def test_a_name_is_spelled_as_listed_and_unspoken_names_stay_out(hear):
    names = ["Ada Lovelace", "Kubernetes", "Dyan", "Jerry Newton", *(f"Product {n}" for n in range(200))]
    said = plain(text_of(hear(sound(CALL)[: 18 * RATE], "en", names)[0]))
    assert said[said.index("dyan") - 2 :][:2] == ["this", "is"]
    assert "jersey" in said
    assert not {"ada", "lovelace", "kubernetes", "jerry", "newton", "product"} & set(said)


def test_a_recited_list_adds_nothing(network):
    tokenizer = network.tokenizer("en")
    heard, recited = (
        spell(tokenizer, tokenizer.encode(text))
        for text in (" Well, ask Shiva on about it.", " Ada Lovelace, well ask Siobhan about Kubernetes")
    )
    words = with_names(["Ada Lovelace", "Siobhan", "Kubernetes"], heard, recited)
    assert "".join(word.text for word in words) == " Well, ask Siobhan about it."


@pytest.mark.slow
def test_fillers_are_kept_on_their_sound_in_every_window_and_no_word_changes(hear):
    speech = np.concatenate([sound(SPONTANEOUS), sound(JFK), sound(SPONTANEOUS)])
    again = (len(sound(SPONTANEOUS)) + len(sound(JFK))) / RATE
    tidy, _ = hear(speech, size="base", names=["Akoustik"])
    words, _ = hear(speech, size="base", names=["Akoustik"], verbatim=True)
    fillers = [word for word in words if plain(word.text) in (["um"], ["uh"])]
    sounds = [(8.0, 8.55), (14.5, 14.95), (22.85, 23.55)]  # As a spectrogram shows them.
    for shift in (0, again):
        middles = [(word.start + word.end) / 2 - shift for word in fillers]
        assert sum(any(start < middle < end for middle in middles) for start, end in sounds) >= 2
    assert len(fillers) <= 6
    remaining = iter(plain(text_of(words)))
    assert all(word in remaining for word in plain(text_of(tidy)))
    assert "Akoustik" in text_of(words)


@pytest.mark.slow
def test_fluent_speech_gains_nothing_from_the_hesitant_prompt(hear):
    speech = np.concatenate([sound(STEW), sound(JFK)])
    assert plain(text_of(hear(speech, verbatim=True)[0])) == plain(text_of(hear(speech)[0]))


@pytest.mark.parametrize(
    ("language", "tidy", "prompted", "expected"),
    [
        ("en", " So we had a plan.", " Um, so we had a, we had a plan.", " Um, so we had a, we had a plan."),
        ("en", " It works. We ship today.", " It, uh, works.", " It, uh, works. We ship today."),
        ("en", " It works.", " It works. Well, I was thinking that it's fine.", " It works."),
        ("en", " It is a plan.", " It is uh plan.", " It is a plan."),
        ("en", " Ask Diane now.", " Ask, um, Dianne now.", " Ask, um, Diane now."),
        ("en", " Yes, um, no.", " Yes, uh, no.", " Yes, um, no."),
        ("de", " Wir kommen acht.", " Wir, äh, kommen um acht.", " Wir, äh, kommen acht."),
        ("ja", "今日は晴れ", "えーと、今日は晴れ", "えーと、今日は晴れ"),
    ],
    ids=["repeat", "skips", "recites", "word as filler", "differs", "has one", "German um", "unspaced"],
)
def test_a_prompted_reading_lends_only_hesitations(network, language, tidy, prompted, expected):
    tokenizer = network.tokenizer(language)
    readings = (spell(tokenizer, tokenizer.encode(text)) for text in (tidy, prompted))
    assert "".join(word.text for word in with_hesitations(*readings, language)) == expected


@pytest.mark.parametrize("language", HESITATIONS)
def test_each_prompt_is_short_and_has_fillers_of_its_language(network, language):
    tokenizer = network.tokenizer(language)
    tokens = tokenizer.encode(HESITATIONS[language].prompt)
    assert len(tokens) < 40
    assert len(filler_places(spell(tokenizer, tokens), language)) >= 4


@pytest.mark.slow
def test_a_translation_is_english_and_its_words_share_the_speech(hear):
    speech = np.concatenate([silence(10), sound(SPANISH)])
    words, spoken = hear(speech, size="base", translate=True, verbatim=True)
    assert spoken == "es"
    assert {"the", "and", "surprise"} <= set(plain(text_of(words)))
    assert 10 < words[0].start < 10.6 and words[-1].end > 24
    assert all(0.03 < word.end - word.start < 1.5 for word in words)


@pytest.mark.slow
def test_english_needs_no_translation(hear):
    assert hear(sound(JFK), translate=True) == hear(sound(JFK))


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["skips", "loops"])
def test_a_reading_that_skips_or_loops_is_heard_again(network, fault):
    [window] = windows(detect_speech([sound(STEW), sound(JFK)]))
    encoded = network.encode(window.samples.ravel())
    tokenizer = network.tokenizer("en")
    decoded = network.decode(encoded, tokenizer)
    start = decoded.tokens[:20]
    broken = (
        decoded._replace(tokens=start * 5, compression=5)
        if fault == "loops"
        else decoded._replace(tokens=start)
    )
    words = WindowTranscriber(network, "en", Wording()).hear(window, encoded, broken)
    assert errors(reference(STEW) + reference(JFK), words) < 0.15


def test_finding_speech_holds_little_of_a_long_recording():
    blocks = itertools.repeat(sound(JFK), 20)  # 14 MB.
    next(windows(detect_speech([sound(JFK)])))
    tracemalloc.start()
    try:
        held = [(tracemalloc.get_traced_memory()[0], w.seconds) for w in windows(detect_speech(blocks))]
    finally:
        tracemalloc.stop()
    assert max(size for size, _ in held) < 7e6
    assert max(seconds for _, seconds in held) <= 30
    assert sum(seconds for _, seconds in held) > 190


@pytest.mark.slow
def test_two_conversions_at_once_after_a_killed_one_leave_one_whole_model(tmp_path, monkeypatch):
    usual = model_cache.fetched("tiny", unreported)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    (leftover := model_folder("tiny").with_suffix(".partial")).mkdir(parents=True)
    (leftover / "model.bin").write_bytes(b"half")
    assert not is_ready("tiny")
    reports = []
    with ThreadPoolExecutor() as pool:
        [folder] = set(pool.map(model_cache.fetched, ["tiny"] * 2, [reports.append] * 2))
    assert is_ready("tiny")
    assert not leftover.exists()
    assert [progress.fraction for progress in reports].count(1) == 1
    assert (folder / "model.bin").read_bytes() == (usual / "model.bin").read_bytes()


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu(monkeypatch, caplog):
    if ctranslate2.get_cuda_device_count():
        pytest.skip("This computer has a GPU.")
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert device.load(model_cache.fetched("tiny", unreported)).model.device == "cpu"
    assert "GPU failed" in caplog.text


@pytest.mark.parametrize(
    ("size", "language", "message"),
    [
        ("huge", "", "no size 'huge'"),
        ("tiny", "klingon", "no language"),
        ("tiny", "yue", "not know Cantonese"),
    ],
)
def test_bad_choices_are_refused(tmp_path, size, language, message):
    soundfile.write(path := tmp_path / "sound.wav", silence(1), RATE)
    with pytest.raises(StudioError, match=message):
        recognise(path, size, language, [], print, unreported)
