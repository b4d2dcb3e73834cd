"""Piper voices with several speakers, which the tests make for themselves."""

import json

import onnx
from onnx import TensorProto, helper

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.whisper.sizes import LANGUAGES
from mediastudio.backends.protocol import unreported
from tests.support.hub import cache_repo, use_cache

CROWD = "en_GB-crowd-medium"
CROWD_HOME = "en/en_GB/crowd/medium"
LABELS = [f"p{number}" for number in range(1000, 1900)]


def write_voice(model, labels):
    """The real voice John with a speaker input. Speaker number N speaks N + 1 times as slowly."""
    source, source_config = piper_voices.files(piper_voices.find("john", [], unreported), unreported)
    network = onnx.load(source)
    graph = network.graph
    renamed = {"scales": "speaker_scales", "sid": "old_sid"}  # The network has a constant called sid.
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    for constant in graph.initializer:
        constant.name = renamed.get(constant.name, constant.name)
    graph.input.append(helper.make_tensor_value_info("sid", TensorProto.INT64, [1]))
    graph.initializer.append(helper.make_tensor("length_only", TensorProto.FLOAT, [3], [0, 1, 0]))
    added = [
        helper.make_node("Cast", ["sid"], ["speaker_number"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["speaker_number", "length_only"], ["extra_length"]),
        helper.make_node("Add", ["scales", "extra_length"], ["speaker_scales"]),
    ]
    for place, node in enumerate(added):
        graph.node.insert(place, node)
    model.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(network, model)
    config = json.loads(source_config.read_bytes()) | speaker_fields(labels)
    model.with_suffix(".onnx.json").write_text(json.dumps(config))


def speaker_fields(labels):
    return {"num_speakers": len(labels), "speaker_id_map": {label: n for n, label in enumerate(labels)}}


def use_hub(monkeypatch, cache, files=None):
    """A hub cache whose list has Crowd, with 900 speakers, among voices whose names mislead."""
    several = {CROWD: LABELS, "ja_JP-pair-medium": ["female", "male"]}
    single = ["en_US-john-medium", "en_US-norman-medium", "en_US-hfc_female-medium", "en_US-hfc_male-medium"]
    single += ["de_DE-thorsten-medium", "ml_IN-meera-medium", "uk_UA-lada-x_low", "pt_PT-tugão-medium"]
    rows = {
        key: {"name": key.split("-")[1], "quality": key.split("-")[2], **speaker_fields(several.get(key, []))}
        for key in [*single, *several]
    }
    for key, row in rows.items():
        row["language"] = {"name_english": LANGUAGES[key[:2]]}
    listed = {
        "voices.json": json.dumps(rows).encode(),
        f"{CROWD_HOME}/MODEL_CARD": b"* License: CC BY-NC 4.0",
    }
    return cache_repo(use_cache(monkeypatch, cache), piper_voices.REPO, listed | (files or {}))
