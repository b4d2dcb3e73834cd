"""An edit's sound: how far noise falls, and the export of an hour with 1,000 cuts beside `ffmpeg`."""

import functools
import random
import sys

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from benchmarks.harness import Result
from benchmarks.transcribe import ENGLISH, word_errors
from benchmarks.video import MP4, compared
from mediastudio.backends.local.whisper.recogniser import recognise
from mediastudio.cuts.assembly import assemble
from mediastudio.media.loudness import amplitude
from mediastudio.media.progress import unreported
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.timeline.model import Chapter
from mediastudio.timeline.renderer import render
from mediastudio.transcripts.cutting import cut_of, with_edit
from mediastudio.transcripts.transcript import Transcript, Word, numbered_speakers, text_of
from tests.support.ffmpeg import ffmpeg
from tests.support.shared import SPEECH

NOISES = ("hiss", "hum", "fan")
NOISE_BELOW_SPEECH = 15  # Decibels.
LEAST_FALL = 10
RECOGNISER = "base"  # It is quick, and noise troubles it more than it does the larger sizes.
FRAME = RATE // 50
HOUR = 3600
CUTS = 1000
MOST_SLOWDOWN = 1.5
# The settings of our own encoders, so that both sides do the same work.
PLAIN_ENCODERS = {
    ".mp3": ["-c:a", "libmp3lame", "-q:a", 4],
    ".m4a": ["-c:a", "aac", "-aac_coder", "fast", "-b:a", "96k", *MP4],
}


def noise(folder):
    """Less noise on the recordings that have a transcript. None of them was used to choose its settings."""
    folder.mkdir(parents=True, exist_ok=True)
    recorded = [np.concatenate([*speech_blocks(path)]) for path in ENGLISH]
    clean = [sound * 0.5 / np.abs(sound).max() for sound in recorded]
    results = []
    errors = {}
    for kind in ("own", *NOISES):
        noisy = [sound + added_noise(kind, sound, seed) for seed, sound in enumerate(clean)]
        before = [saved(folder / f"{kind}-{n}.wav", sound) for n, sound in enumerate(noisy)]
        after = [with_less_noise(path) for path in before]
        quieter = [soundfile.read(path)[0] for path in after]
        falls = [*map(change_in_pauses, clean, noisy, quieter)]
        peers = [with_ffmpeg_denoiser(path) for path in before]
        peer_falls = [*map(change_in_pauses, clean, noisy, (soundfile.read(path)[0] for path in peers))]
        errors[kind] = [word_errors(ENGLISH, [*map(heard, paths)]) for paths in (after, before, peers)]
        print(f"{kind}: pauses {np.round(falls, 1)} dB, errors {np.round(errors[kind], 1)}", file=sys.stderr)
        fall, peer_fall = np.median([falls, peer_falls], axis=1).tolist()
        results.append(Result(f"noise_{kind}_in_pauses", fall, peer_fall, "dB", -LEAST_FALL))
        if kind == "own":
            harm = float(np.median([*map(change_in_speech, clean, quieter)]))
            results.append(Result("noise_own_change_to_speech", harm, 0, "dB", -30))
    for name, kinds in (("own", ["own"]), ("added", NOISES)):
        ours, untreated, peer = np.mean([errors[kind] for kind in kinds], axis=0).tolist()
        results.append(Result(f"noise_{name}_word_errors", ours, peer, "%", target=untreated))
    return results


def added_noise(kind, speech, seed):
    if kind == "own":
        return 0
    hiss = np.random.default_rng(seed).standard_normal(len(speech))
    turns = 2 * np.pi * np.arange(len(speech)) / RATE
    rumble = lfilter([1], [1, -0.95], hiss)
    sound = {
        "hiss": hiss,
        "hum": sum(np.sin(50 * harmonic * turns + harmonic) / harmonic for harmonic in range(1, 16)),
        "fan": rumble / rumble.std() + 0.5 * np.sin(113 * turns),
    }[kind]
    level = np.sqrt(frame_powers(speech)[speech_frames(speech)].mean())
    return sound / sound.std() * level * amplitude(-NOISE_BELOW_SPEECH)


def saved(path, sound):
    soundfile.write(path, sound, RATE, "FLOAT")
    return path


def with_less_noise(path):
    timeline = assemble(path, with_edit(Transcript(), denoise=True), {}).timeline
    render(timeline, target := path.with_stem(f"{path.stem}-less"))
    return target


def with_ffmpeg_denoiser(path):
    """FFmpeg's `afftdn`, with our 12 dB. It removes most when told a floor well above the true one."""
    sound = soundfile.read(path)[0]
    floor = np.clip(10 * np.log10(np.percentile(frame_powers(sound), 10) + 1e-12) + 12, -80, -20)
    target = path.with_stem(f"{path.stem}-afftdn")
    ffmpeg("-i", path, "-af", f"afftdn=nr=12:nf={floor:.1f}", "-c:a", "pcm_f32le", target)
    return target


def heard(path):
    words = []
    recognise(path, RECOGNISER, "en", [], words.extend, unreported)
    return text_of(words)


def frame_powers(sound):
    return (sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME) ** 2).mean(axis=1)


def speech_frames(clean):
    return frame_powers(clean) > np.median(frame_powers(clean))


def change_in_pauses(clean, before, after):
    """Pauses are the tenth of the recording in which the clean sound is quietest for 0.1 s on each side."""
    around = sliding_window_view(np.pad(frame_powers(clean), 5, mode="edge"), 11).max(axis=1)
    pauses = around <= np.percentile(around, 10)
    return 10 * np.log10(frame_powers(after)[pauses].sum() / frame_powers(before)[pauses].sum())


def change_in_speech(clean, after):
    """The power of the difference between the two, against that of the speech."""
    speech = speech_frames(clean)
    return 10 * np.log10(frame_powers(after - clean)[speech].sum() / frame_powers(clean)[speech].sum())


def hour_export(folder):
    """An hour with 1,000 cuts, levelled speakers and chapters, beside a plain encode of the whole hour."""
    folder.mkdir(parents=True, exist_ok=True)
    recording = hour_of_speech(folder)
    transcript = cut_up_hour()

    def export(target):
        render(assemble(recording, transcript, {}).timeline, target)

    return [
        compared(
            f"hour_export_{extension[1:]}",
            ours=functools.partial(export, folder / f"ours{extension}"),
            peer=functools.partial(ffmpeg, "-i", recording, *encoder, folder / f"plain{extension}"),
            target=MOST_SLOWDOWN,
            rounds=1,
        )
        for extension, encoder in PLAIN_ENCODERS.items()
    ]


def hour_of_speech(folder):
    """One channel at 44.1 kHz in an MP3 of variable rate, in which a seek costs the most."""
    readers = sorted(SPEECH.glob("speakers/*/*.flac"))
    speech = saved(folder / "readers.wav", np.concatenate([b for p in readers for b in speech_blocks(p)]))
    ffmpeg("-i", speech, "-ar", 44_100, "-q:a", 2, part := folder / "readers.mp3")
    ffmpeg("-stream_loop", -1, "-i", part, "-t", HOUR, "-c", "copy", hour := folder / "hour.mp3")
    return hour


def cut_up_hour():
    """Two speakers take turns of 12 s. Each cut is short, so that nearly the whole hour is encoded."""
    words = [Word("word", 0.4 * n, 0.4 * n + 0.3, speaker=n // 30 % 2) for n in range(HOUR * 5 // 2)]
    places = sorted(random.Random(0).sample(range(0, len(words), 2), CUTS))
    return with_edit(
        Transcript(tuple(words), numbered_speakers(2), duration=HOUR),
        cuts=tuple(cut_of(words, range(n, n + 1), words[n].start, words[n].start + 0.1) for n in places),
        speaker_gains=(-2.0, 2.0),
        chapters=tuple(Chapter(start, f"From {start} s") for start in range(0, HOUR, 300)),
    )
