"""A speaker encoder for tests and benchmarks, made from the weights in Resemblyzer's wheel, and cached.

The weights are Resemble AI's, under Apache-2.0. `python -m tests.support.speaker_encoder FILE` writes a copy.
"""

import argparse
import hashlib
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
import onnx
import platformdirs

PACKAGE = "resemblyzer==0.1.4"

# The network knows 1.6 s of mel power at a level of -30 dB. Longer speech is the mean of such parts.
GRAPH = """
<ir_version: 9, opset_import: ["": 18]>
encoder (float[1, samples] waveform) => (float[1, 256] embedding)
<int64[1] first = {0}, int64[1] second = {1}, int64 zero = {0}, int64 one = {1}, int64 part = {160},
 int64 hop = {120}, float level = {0.0316}, float tiny = {1e-12}>
{
    squares = Mul(waveform, waveform)
    mean_square = ReduceMean(squares)
    above_zero = Add(mean_square, tiny)
    loudness = Sqrt(above_zero)
    gain = Div(level, loudness)
    levelled = Mul(waveform, gain)
    channel = Unsqueeze(levelled, second)
    spectrum = Conv<strides = [160], pads = [200, 200]>(channel, fourier)
    power = Mul(spectrum, spectrum)
    bins = Squeeze(power, first)
    mel = Gemm<transA = 1>(bins, filters)

    shape = Shape(mel)
    frames = Gather(shape, zero)
    length = Min(frames, part)
    spare = Sub(frames, length)
    stop = Add(spare, hop)
    even_starts = Range(zero, stop, hop)
    starts = Min(even_starts, spare)
    steps = Range(zero, length, one)
    column = Unsqueeze(steps, second)
    places = Add(column, starts)
    parts = Gather(mel, places)

    all0 = LSTM<hidden_size = 256>(parts, W0, R0, B0)
    out0 = Squeeze(all0, second)
    all1 = LSTM<hidden_size = 256>(out0, W1, R1, B1)
    out1 = Squeeze(all1, second)
    all2, last = LSTM<hidden_size = 256>(out1, W2, R2, B2)
    state = Squeeze(last, first)
    projected = Gemm<transB = 1>(state, weight, bias)
    positive = Relu(projected)
    units = LpNormalization(positive)
    embedding = ReduceMean(units, first)
}
"""


def encoder_file():
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    file = platformdirs.user_cache_path("mediastudio-tests") / f"resemblyzer-{recipe}.onnx"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            onnx.save(_model(_weights(Path(scratch))), made := Path(scratch, file.name))
            made.replace(file)
    return file


def _weights(scratch):
    uv = shutil.which("uv") or shutil.which("uv", path=Path(__file__).parents[2] / ".tools" / "bin")
    pip = (
        [uv, "pip", "install", "--python", sys.executable] if uv else [sys.executable, "-m", "pip", "install"]
    )
    subprocess.run([*pip, "--quiet", "--no-deps", "--target", scratch, PACKAGE], check=True)
    with (scratch / "resemblyzer" / "pretrained.pt").open("rb") as file:
        *_, saved, order = (_Checkpoint(file).load() for _ in range(5))
        stores = {key: np.fromfile(file, "<f4", np.fromfile(file, "<i8", 1)[0]) for key in order}
    return {
        name: stores[key][offset : offset + np.prod(shape)].reshape(shape)
        for name, (key, offset, shape) in saved["model_state"].items()
    }


class _Checkpoint(pickle.Unpickler):
    """PyTorch reads its old format only by running whatever code a file names. This runs none."""

    def find_class(self, _module, name):
        return OrderedDict if name == "OrderedDict" else lambda key, offset, shape, *_: (key, offset, shape)

    def persistent_load(self, store):
        return store[2]


def _model(weights):
    arrays = {"weight": weights["linear.weight"], "bias": weights["linear.bias"], **_mel_arrays()}
    for layer in range(3):
        w, r, w_bias, r_bias = (
            _in_onnx_order(weights[f"lstm.{name}_l{layer}"])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        arrays |= {f"W{layer}": w, f"R{layer}": r, f"B{layer}": np.hstack([w_bias, r_bias])}
    model = onnx.parser.parse_model(GRAPH)
    for name, array in arrays.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array.astype(np.float32), name))
    return model


def _in_onnx_order(gates):
    entry, forget, cell, output = np.split(gates, 4)
    return np.concatenate([entry, output, forget, cell])[None]


def _mel_arrays():
    """Real and imaginary parts lie one after the other, and the filters sum the squares of both."""
    from faster_whisper.feature_extractor import FeatureExtractor

    waves = np.fft.rfft(np.eye(400)).T * np.hanning(401)[:-1]
    filters = FeatureExtractor.get_mel_filters(16_000, 400, 40).T
    return {"fourier": np.vstack([waves.real, waves.imag])[:, None], "filters": np.vstack([filters, filters])}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the tests' speaker encoder as an ONNX file.")
    parser.add_argument("file", type=Path)
    shutil.copyfile(encoder_file(), parser.parse_args().file)
