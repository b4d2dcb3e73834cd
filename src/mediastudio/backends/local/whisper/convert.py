"""OpenAI's safetensors, rearranged as CTranslate2 lays out a Whisper model."""

import importlib
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

_READING = 0.8  # The share of the work that is reading the weights. The rest is writing them.


class OriginalFiles(NamedTuple):
    config: Path
    generation: Path
    tokenizer: Path
    weights: Path


def convert(originals: OriginalFiles, folder: Path, on_progress: Callable[[float], None]) -> None:
    """Weights stay in float16, as they were trained. Each device picks its own precision as it loads them."""
    config = json.loads(originals.config.read_bytes())
    shape = (config[f"{half}_{n}"] for half in ("encoder", "decoder") for n in ("layers", "attention_heads"))
    spec = _specs().WhisperSpec(*shape)
    with safe_open(originals.weights, "np") as file:
        weights = _Weights(file, lambda done: on_progress(done * _READING))
        weights.fill_encoder(spec.encoder)
        weights.fill_decoder(spec.decoder)
    _configure(spec.config, json.loads(originals.generation.read_bytes()))
    tokenizer = Tokenizer.from_file(str(originals.tokenizer))
    tokens = enumerate(map(tokenizer.id_to_token, range(config["vocab_size"])))
    spec.register_vocabulary([f"<|{number}|>" if token is None else token for number, token in tokens])
    spec.validate()
    spec.optimize("float16")
    spec.save(str(folder))
    shutil.copyfile(originals.tokenizer, folder / "tokenizer.json")
    on_progress(1)


def _specs() -> Any:
    """`ctranslate2.specs` imports torch if it can, which would waste seconds and hundreds of megabytes."""
    if "torch" in sys.modules:
        return importlib.import_module("ctranslate2.specs")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("ctranslate2.specs")
    finally:
        del sys.modules["torch"]


def _configure(config: Any, generation: dict[str, Any]) -> None:
    config.suppress_ids = generation["suppress_tokens"]
    config.suppress_ids_begin = generation["begin_suppress_tokens"]
    config.alignment_heads = generation["alignment_heads"]
    config.lang_ids = sorted(generation["lang_to_id"].values())


class _Weights:
    def __init__(self, file: Any, on_progress: Callable[[float], None]) -> None:
        self._file = file
        self._on_progress = on_progress
        self._names = set(file.keys())
        self._read = 0

    def fill_encoder(self, spec: Any) -> None:
        self._linear(spec.conv1, "encoder.conv1")
        self._linear(spec.conv2, "encoder.conv2")
        self._stack(spec, "encoder")

    def fill_decoder(self, spec: Any) -> None:
        spec.embeddings.weight = spec.projection.weight = self._get("decoder.embed_tokens.weight")
        self._stack(spec, "decoder")
        for number, layer in enumerate(spec.layer):
            self._attention(layer.attention, f"decoder.layers.{number}.encoder_attn", ("q", "kv"))

    def _stack(self, spec: Any, half: str) -> None:
        spec.position_encodings.encodings = self._get(f"{half}.embed_positions.weight")
        self._norm(spec.layer_norm, f"{half}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{half}.layers.{number}"
            self._attention(layer.self_attention, f"{name}.self_attn", ("qkv",))
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _attention(self, spec: Any, name: str, groups: tuple[str, ...]) -> None:
        """CTranslate2 does the projections of one input, a group, as one product."""
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, (*groups, ["out"]), strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group))

    def _linear(self, spec: Any, *names: str) -> None:
        matrices = {name: self._get(f"{name}.weight") for name in names}
        spec.weight = np.concatenate(list(matrices.values()))
        spec.bias = np.concatenate([self._bias(name, len(matrix)) for name, matrix in matrices.items()])

    def _bias(self, name: str, length: int) -> NDArray[np.float16]:
        has_one = f"model.{name}.bias" in self._names  # The projection of keys has no bias.
        return self._get(f"{name}.bias") if has_one else np.zeros(length, np.float16)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma = self._get(f"{name}.weight")
        spec.beta = self._get(f"{name}.bias")

    def _get(self, name: str) -> NDArray[np.float16]:
        self._read += 1
        self._on_progress(self._read / len(self._names))
        return np.asarray(self._file.get_tensor(f"model.{name}"), np.float16)
