"""Trains the acoustic model that times typed words, and replaces its weights. It takes about ten minutes.

Usage: .venv/bin/python scripts/train_acoustic_model.py

Four Piper voices read sentences from the manual. A Gaussian model, started flat, finds the
phones in that speech. The network then learns those from copies with another pitch, tone, room and noise.
The voices that `scripts/bench captions` reports on must stay out of `VOICES`.
"""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from piper import PiperVoice, SynthesisConfig
from scipy import fft, signal

from mediastudio.backends.local.alignment import acoustic_model
from mediastudio.backends.local.alignment.phones import CLASS_COUNT, SILENCE, phones_of
from mediastudio.backends.local.alignment.viterbi import Pronunciation, best_path
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.protocol import unreported
from mediastudio.media.audio import resample
from mediastudio.media.speech import RATE

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_US-bryce-medium", "en_US-kristin-medium")
SENTENCES_A_VOICE = 70
LABELLING_PASSES = 8
COPIES = 8
HIDDEN = (160, 96)
EPOCHS = 5
BATCH = 512
LEARNING_RATE = 0.002
PRIOR_SHARE = 0.6  # How much of each class's frequency is taken out of the network's scores.

random = np.random.default_rng(0)


class Reading(NamedTuple):
    text: str
    sound: np.ndarray


def readings():
    manual = " ".join(page.read_text("utf-8") for page in sorted(Path(__file__).parents[1].glob("docs/*.md")))
    found = re.findall(r"(?<=\. )[A-Z][A-Za-z ,'\n]{25,140}\.", manual)
    sentences = sorted({" ".join(sentence.split()) for sentence in found})
    for name in VOICES:
        voice = PiperVoice.load(*piper_voices.files(piper_voices.find(name, [], unreported), unreported))
        for text in random.choice(sentences, SENTENCES_A_VOICE, replace=False).tolist():
            chunks = voice.synthesize(text, SynthesisConfig(length_scale=random.uniform(0.75, 1.2)))
            sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
            silence = random.integers(RATE // 20, RATE // 3, size=2)
            yield Reading(text, np.pad(resample(sound, voice.config.sample_rate, RATE), silence))


def pronunciations(text):
    words = text.split()
    return [
        Pronunciation(phones_of(word, "en"), follows_break=not before[-1].isalnum())
        for before, word in itertools.pairwise([".", *words])
    ]


def phone_labels(all_readings):
    """The class of each frame. A model that sees no context puts the edges where the sound really changes."""
    texts = [pronunciations(reading.text) for reading in all_readings]
    powers = [acoustic_model.band_powers([reading.sound]) for reading in all_readings]
    cepstra = [fft.dct(acoustic_model.features(each), norm="ortho")[:, :13] for each in powers]
    cepstra = [np.hstack([each, np.gradient(each, axis=0)]) for each in cepstra]
    labels = [even_labels(words, each) for words, each in zip(texts, powers, strict=True)]
    for _ in range(LABELLING_PASSES):
        frames = np.concatenate(cepstra)
        classes = np.concatenate(labels)
        gaussians = [gaussian(frames[classes == number]) for number in range(CLASS_COUNT)]
        labels = [relabelled(words, each, gaussians) for words, each in zip(texts, cepstra, strict=True)]
    return labels


def even_labels(words, powers):
    phones = np.array([phone for word in words for phone in word.phones])
    is_audible = acoustic_model.audible(powers) > 0
    shares = (np.cumsum(is_audible) - 1) / is_audible.sum()
    return np.where(is_audible, phones[(shares * len(phones)).astype(int)], SILENCE)


def gaussian(frames):
    """Its mean, and the matrix that whitens it."""
    covariance = np.cov(frames.T) + 0.01 * np.eye(frames.shape[1])
    return frames.mean(axis=0), np.linalg.cholesky(np.linalg.inv(covariance))


def relabelled(words, cepstra, gaussians):
    scores = np.column_stack(
        [
            np.log(np.diag(whitening)).sum() - (((cepstra - mean) @ whitening) ** 2).sum(axis=1) / 2
            for mean, whitening in gaussians
        ]
    )
    scores = ((scores - scores.max(axis=1, keepdims=True)) / 3).astype(np.float32)
    phones = best_path(words, scores.__getitem__, frame_count=len(scores), audible_count=len(scores)).phones
    return np.where(phones < CLASS_COUNT, phones, SILENCE)


def varied(sound, labels):
    """The features and labels of a copy that sounds like someone else, somewhere else."""
    stretch = random.integers(82, 123)
    sound = signal.resample_poly(sound, stretch, 100)
    if random.random() < 0.4:
        echo = random.normal(size=RATE // 3) * np.exp(-np.arange(RATE // 3) / random.uniform(200, 1000))
        echo *= random.uniform(0.1, 0.7) / np.linalg.norm(echo)
        sound = sound + signal.fftconvolve(sound, echo)[: len(sound)]
    if random.random() < 0.15:
        sound = signal.sosfilt(signal.butter(8, random.uniform(3400, 7000), fs=RATE, output="sos"), sound)
    if random.random() < 0.7:
        backdrop = chords(len(sound)) if random.random() < 0.3 else noise(len(sound))
        sound = sound + backdrop / backdrop.std() * sound.std() * 10 ** (-random.uniform(8, 45) / 20)
    frames = acoustic_model.features(acoustic_model.band_powers([sound.astype(np.float32)]))
    knots = random.normal(0, 0.12, 6)
    tone = np.interp(np.linspace(0, 5, acoustic_model.BANDS), range(6), knots)
    frames = frames * random.uniform(0.85, 1.15) + tone * (frames > frames.min() + 0.3)
    originals = np.minimum((np.arange(len(frames)) + 0.5) * 100 / stretch, len(labels) - 1)
    return frames.astype(np.float32), labels[originals.astype(int)]


def noise(length):
    return signal.lfilter([1], [1, -random.uniform(0, 0.99)], random.normal(size=length))


def chords(length):
    times = np.arange(random.integers(RATE // 4, RATE)) / RATE
    bars = []
    while len(bars) * len(times) < length:
        notes = 110 * 2 ** (random.integers(0, 36, size=3) / 12)
        partials = (np.sin(2 * np.pi * note * n * times) / n for note in notes for n in range(1, 5))
        bars.append(sum(partials) * np.exp(-times * random.uniform(0, 5)))
    return np.concatenate(bars)[:length]


def trained(frames, labels):
    """The weights and biases of each layer in turn, fitted by Adam."""
    sizes = [len(acoustic_model.CONTEXT) * acoustic_model.BANDS, *HIDDEN, CLASS_COUNT]
    parameters = []
    for inputs, outputs in itertools.pairwise(sizes):
        weights = random.normal(0, inputs**-0.5, (inputs, outputs))
        parameters += [weights.astype(np.float32), np.zeros(outputs, np.float32)]
    means = [np.zeros_like(each) for each in parameters]
    squares = [np.zeros_like(each) for each in parameters]
    steps = EPOCHS * len(frames) // BATCH
    for step in range(steps):
        batch = random.integers(len(frames), size=BATCH)
        slopes = gradients(parameters, acoustic_model.with_context(frames, batch), labels[batch])
        rate = LEARNING_RATE * min(1, (step + 1) / 300) * (1 - step / steps)
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-7) + 0.05 * parameter)
    parameters[-1] -= PRIOR_SHARE * np.log(np.bincount(labels) / len(labels))
    return parameters


def gradients(parameters, inputs, labels):
    """Of the cross-entropy. Some bands are hidden from it, so that it leans on none too much."""
    is_shown = random.random((len(inputs), acoustic_model.BANDS)) > 0.1
    values = [inputs * np.tile(is_shown / np.float32(0.9), len(acoustic_model.CONTEXT))]
    for weights, biases in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        values.append(np.maximum(0, values[-1] @ weights + biases))
    scores = values[-1] @ parameters[-2] + parameters[-1]
    error = np.exp(scores - scores.max(axis=1, keepdims=True))
    error /= error.sum(axis=1, keepdims=True)
    error[np.arange(len(labels)), labels] -= 1
    error /= len(labels)
    slopes = []
    for weights, value in zip(parameters[-2::-2], reversed(values), strict=True):
        slopes = [value.T @ error, error.sum(axis=0), *slopes]
        if value is not values[0]:
            error = (error @ weights.T) * (value > 0)
    return slopes


def main():
    all_readings = list(readings())
    labelled = zip(all_readings, phone_labels(all_readings), strict=True)
    copies = [varied(reading.sound, labels) for reading, labels in labelled for _ in range(COPIES)]
    frames, labels = map(np.concatenate, zip(*copies, strict=True))
    np.savez(acoustic_model.WEIGHTS, *(each.astype(np.float16) for each in trained(frames, labels)))


if __name__ == "__main__":
    main()
