"""`facebook/wav2vec2-base-960h` in numpy, as an independent reference for when English words begin."""

import functools
import itertools
import json
import re
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file
from scipy import special

REPO = "facebook/wav2vec2-base-960h"
FRAME = 0.02  # Seconds.
BLANK = 0


def letter_scores(sound):
    """Frames by letters, for mono sound at 16 kHz."""
    x = _normalised(sound)[:, None]
    for layer, stride in enumerate((5, 2, 2, 2, 2, 2, 2)):
        name = f"feature_extractor.conv_layers.{layer}"
        x = _convolved(x, _weights()[f"{name}.conv.weight"], stride)
        x = _gelu(_norm(x, f"{name}.layer_norm", axis=0) if layer == 0 else x)
    x = _linear(_norm(x, "feature_projection.layer_norm"), "feature_projection.projection")
    x = _norm(x + _positions(x), "encoder.layer_norm")
    for layer in range(12):
        name = f"encoder.layers.{layer}"
        x = _norm(x + _attention(x, f"{name}.attention"), f"{name}.layer_norm")
        inner = _gelu(_linear(x, f"{name}.feed_forward.intermediate_dense"))
        x = _norm(x + _linear(inner, f"{name}.feed_forward.output_dense"), f"{name}.final_layer_norm")
    return special.log_softmax(_linear(x, "lm_head"), axis=1)


def heard_text(scores):
    letters = {number: letter for letter, number in _vocabulary().items()}
    best = (letters[number] for number, _ in itertools.groupby(scores.argmax(axis=1)) if number != BLANK)
    return " ".join("".join(best).lower().replace("|", " ").split())


def word_starts(scores, text):
    """The time of each word's first letter, by CTC forced alignment. The text has no digits."""
    spelled = "|".join(re.sub("[^A-Z']", "", word) for word in text.upper().split())
    states = np.full(2 * len(spelled) + 1, BLANK)
    states[1::2] = [_vocabulary()[letter] for letter in spelled]
    skip_scores = np.where(states != np.roll(states, 2), 0, -np.inf)
    totals = np.full(len(states) + 2, -np.inf)
    totals[2] = 0
    steps = []
    for row in scores:
        choices = np.stack([totals[2:], totals[1:-1], totals[:-2] + skip_scores])
        steps.append(choices.argmax(axis=0))
        totals[2:] = choices.max(axis=0) + row[states]
    path = [len(states) - 2 + totals[-2:].argmax()]
    for step in steps[:0:-1]:
        path.append(path[-1] - step[path[-1]])
    first_letters = [2 * found.start() + 1 for found in re.finditer(r"[^|]+", spelled)]
    return np.searchsorted(path[::-1], first_letters) * FRAME


def _convolved(x, kernel, stride=1):
    windows = sliding_window_view(x, kernel.shape[2], axis=0)[::stride]
    return windows.reshape(len(windows), -1) @ kernel.reshape(len(kernel), -1).T


def _positions(x):
    direction, length, bias = (
        _weights()[f"encoder.pos_conv_embed.conv.{name}"] for name in ("weight_v", "weight_g", "bias")
    )
    kernel = direction * length / np.linalg.norm(direction, axis=(0, 1), keepdims=True)
    padded = np.pad(x, ((64, 63), (0, 0)))
    groups = map(_convolved, np.split(padded, 16, axis=1), np.split(kernel, 16))
    return _gelu(np.hstack([*groups]) + bias)


def _attention(x, name):
    query, key, value = (
        _linear(x, f"{name}.{part}_proj").reshape(-1, 12, 64).swapaxes(0, 1) for part in "qkv"
    )
    mixed = special.softmax(query @ key.swapaxes(1, 2) / 8, axis=2) @ value
    return _linear(mixed.swapaxes(0, 1).reshape(len(x), -1), f"{name}.out_proj")


def _linear(x, name):
    return x @ _weights()[f"{name}.weight"].T + _weights()[f"{name}.bias"]


def _norm(x, name, axis=-1):
    return _normalised(x, axis) * _weights()[f"{name}.weight"] + _weights()[f"{name}.bias"]


def _normalised(x, axis=-1):
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1e-5)


def _gelu(x):
    return x * special.ndtr(x)


@functools.cache
def _weights():
    stored = load_file(hf_hub_download(REPO, "model.safetensors"))
    return {name.removeprefix("wav2vec2."): array for name, array in stored.items()}


@functools.cache
def _vocabulary():
    return json.loads(Path(hf_hub_download(REPO, "vocab.json")).read_bytes())
