"""The stand-in's catalog: a few models of our own, and the real schemas where the test data is present."""

from tests.support.shared import schema_rows

PICTURES = "acme/pictures"
ANIMATE = "acme/animate"
SPEECH = "acme/speech"
UNPRICED = "acme/unpriced"
BY_COMPUTE = "acme/by-compute"
UNLISTED = "acme/unlisted/v1"
FISH = "fish-audio/tts/s2.1-pro"
DRAMA = "fish-audio/tts/drama-3"
DESIGN = "fish-audio/voice-design/v1"

_RATES = {"image": (4, "image"), "video": (70, "second"), "audio": (22.5, "1,000 bytes")}
_PROMPT = {"prompt": {"type": "string", "title": "Prompt"}}
_SIZE = {
    "type": "object",
    "properties": {side: {"type": "integer", "default": 512} for side in ("width", "height")},
}
_PICTURE_FIELDS = _PROMPT | {
    "image_size": {
        "anyOf": [{"$ref": "#/$defs/Size"}, {"type": "string", "enum": ["square", "landscape_4_3"]}],
        "default": "landscape_4_3",
    },
    "num_images": {"type": "integer", "minimum": 1, "maximum": 4, "default": 1},
    "seed": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
    "negative_prompt": {"type": "string", "default": "blurry"},
    "guidance_scale": {"type": "number", "minimum": 1, "maximum": 20, "default": 3.5},
    "enable_safety_checker": {"type": "boolean", "default": True},
}
_ANIMATE_FIELDS = _PROMPT | {
    "image_url": {"type": "string"},
    "frames": {"type": "array", "items": {"properties": {"image_url": {"type": "string"}}}},
    "duration": {"type": "string", "enum": ["5", "10"], "default": "5"},
}


def _model(model_id, name, category, schema, **more):
    kind = category.rpartition("-")[2].replace("speech", "audio")
    rate, unit = _RATES.get(kind, (1, "call"))
    price = {"state": "priced", "credits_per_unit": rate, "unit": unit}
    row = {
        "id": model_id,
        "name": name,
        "kind": kind,
        "category": category,
        "description": "",
        "price": price,
    }
    return row | {"input_schema": schema} | more


def _schema(fields, *required):
    return {"type": "object", "properties": fields, "required": list(required), "$defs": {"Size": _SIZE}}


def own_models():
    prompt_only = _schema(_PROMPT, "prompt")
    by_compute = {"state": "priced", "credits_per_unit": 1.5, "unit": "compute second"}
    return [
        _model(PICTURES, "Acme Pictures", "text-to-image", _schema(_PICTURE_FIELDS, "prompt"), featured=True),
        _model(ANIMATE, "Acme Animate", "image-to-video", _schema(_ANIMATE_FIELDS, "prompt"), featured=True),
        _model(SPEECH, "Acme Speech", "text-to-speech", _schema({"text": {"type": "string"}}, "text")),
        _model(UNPRICED, "Acme Unpriced", "text-to-image", prompt_only, price={"state": "unavailable"}),
        _model(BY_COMPUTE, "Acme Compute", "text-to-image", prompt_only, price=by_compute),
        _model(UNLISTED, "Acme Unlisted", "text-to-image", prompt_only, unlisted=True),
    ]


def speech_models():
    """As the contract describes them."""
    one_or_more = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}
    text = {"type": "string", "maxLength": 10_000, "description": "May hold directions such as [laughs]."}
    speed = {"type": "object", "properties": {"speed": {"type": "number", "minimum": 0.5, "maximum": 2}}}
    fields = dict.fromkeys(("voice_id", "reference_audio_url", "reference_text"), one_or_more)
    speaking = _schema({"text": text, **fields, "prosody": speed}, "text")
    design = {
        "instruction": {"type": "string", "minLength": 1, "maxLength": 2000},
        "reference_text": {"type": "string", "maxLength": 150},
        "n": {"type": "integer", "minimum": 1, "maximum": 4, "default": 2},
    }
    by_call = {"state": "priced", "credits_per_unit": 15, "unit": "call"}
    return [
        _model(FISH, "Fish S2.1 Pro", "text-to-speech", speaking),
        _model(DRAMA, "Fish Drama 3", "text-to-speech", speaking),
        _model(DESIGN, "Fish Voice Design", "text-to-speech", _schema(design, "instruction"), price=by_call),
    ]


def real_models():
    return [_model(row["id"], row["title"], row["category"], row["input_schema"]) for row in schema_rows()]
