"""Video models for the stand-in that are billed in different units, and take different files."""

from tests.support.standin_models import own_models

LITE = "clips/lite/image-to-video"
TURBO = "clips/turbo/image-to-video"
CINEMA = "cinema/pro/image-to-video"
FORGE = "forge/text-to-video"
AVATAR = "faces/avatar/image-to-video"

_TEXT = {"type": "string"}


def _video(model_id, name, rate, unit, fields, required=(), category="image-to-video"):
    return {
        "id": model_id,
        "name": name,
        "kind": "video",
        "category": category,
        "description": "",
        "price": {"state": "priced", "credits_per_unit": rate, "unit": unit},
        "input_schema": {"type": "object", "properties": {"prompt": _TEXT} | fields, "required": [*required]},
    }


def offer_video_models(service):
    """By their rates a 5 s clip costs 100, 200, 1,250, an unknown sum and 50. Lite makes only 15 s."""
    models = [
        *own_models(),
        _video(
            LITE, "Motion Lite", 20, "second", {"image_url": _TEXT, "duration": {"enum": [15], "default": 15}}
        ),
        _video(TURBO, "Clip Turbo", 200, "video", {"start_image_url": _TEXT, "end_image_url": _TEXT}),
        _video(CINEMA, "Cinema Pro", 250, "second", {"image_url": _TEXT, "duration": {"type": "integer"}}),
        _video(FORGE, "Frame Forge", 1, "compute second", {}, category="text-to-video"),
        _video(
            AVATAR,
            "Avatar",
            10,
            "second",
            {"image_url": _TEXT, "audio_url": _TEXT},
            ["image_url", "audio_url"],
        ),
    ]
    service.tools.models = {model["id"]: model for model in models}
