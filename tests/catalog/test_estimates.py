"""An estimate is never below the bill: it is rounded up, or there is none."""

from decimal import Decimal

import pytest

from mediastudio.backends.hosted.rates import priced_model, text_job_estimate
from mediastudio.backends.models import Price
from mediastudio.backends.text_models import HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form
from mediastudio.catalog.money import credits_text, dollars_text
from tests.support.shared import needs_schemas, schema_rows

TEXT = {"type": "string"}
SHOT = {"type": "object", "properties": {"prompt": TEXT, "duration": {"enum": ["3", "5"], "default": "5"}}}
FORM = Form(
    {
        "properties": {
            "prompt": TEXT,
            "fps": {"type": "integer", "default": 16},
            "multi_prompt": {"type": "array", "items": SHOT},
            "series_amount": {"type": "integer", "maximum": 9},
            "resolution": {"enum": ["480p", "720p", "1080p", "4k"], "default": "720p"},
            "pro": {"type": "boolean", "default": False, "description": "It costs 2x more billing units."},
            "sound": {"type": "boolean", "default": True, "description": "Silent ones cost 25% of it."},
            "steps": {"type": "integer", "default": 4, "description": "Finer, at the cost of speed."},
        }
    }
)

pytestmark = pytest.mark.fast


def units(unit, values, form=FORM):
    return estimate(Price(Decimal(1), unit), form, values)


def test_a_small_picture_costs_a_whole_megapixel():
    size = {"width": 512, "height": 512}
    assert estimate(Price(Decimal(25), "megapixel"), FORM, {"image_size": size}) == 25


@pytest.mark.parametrize(
    ("unit", "values", "expected"),
    [
        ("megapixels", {"image_size": "square", "num_images": 4}, 4),
        ("megapixel", {"image_size": "square_hd"}, 2),
        ("megapixel", {"width": 1000, "height": 1000}, 1),
        ("megapixel", {"image_size": "1536x1024"}, 2),
        ("megapixel", {"image_size": "square_hd", "upscale_factor": 2}, 5),
        ("megapixel", {"image_size": "auto_4K"}, None),
        ("megapixel", {"video_size": "landscape_4_3", "num_frames": 121}, 96),
        ("megapixel", {"image_size": "square", "duration": 5}, None),
        ("second", {"duration": 2.5, "num_samples": 2}, 6),
        ("second", {"num_frames": 81}, 6),
        ("second", {"num_frames": 96, "fps": 32}, 6),
        ("second", {"num_frames": 96, "fps": 8}, 12),
        ("second", {"num_frames": 96, "num_interpolated_frames": 1}, 12),
        ("second", {"num_frames": 96, "num_interpolated_frames": 1, "adjust_fps_for_interpolation": True}, 6),
        ("second", {"num_frames": 160, "duration": "5"}, 10),
        ("second", {"num_frames": 96, "match_audio_length": True}, None),
        ("second", {"num_frames": 96, "match_audio_length": False}, 6),
        ("second", {"duration": 0}, None),
        ("second", {"duration": "5", "multi_prompt": [{"duration": "3"}, {}, {}]}, 13),
        ("5 seconds", {"duration": 6}, 2),
        ("minute", {"music_length_ms": 8000}, 1),
        ("minutes", {"music_length_ms": 60_001}, 2),
        ("image", {"num_images": 2, "max_images": 3}, 6),
        ("image", {"number_of_images": 3, "num_images": None}, 3),
        ("image", {"num_layers": 4}, 4),
        ("image", {"result_type": "series"}, 9),
        ("image", {"result_type": "single", "series_amount": 4}, 1),
        ("image", {"target_sizes": ["1x1", "2x2"], "num_images_per_size": 2}, 4),
        ("image", {"num_results": 2, "placement_type": "automatic"}, 20),
        ("image", {"return_multiple_masks": True, "max_masks": 3}, 3),
        ("generation", {"num_images": 4}, 4),
        ("video", {"num_segments": 3}, 3),
        ("audio", {"texts": ["One", "Two"]}, 2),
        ("character", {"prompt": "Calm", "text": "Hi 👋", "reference_text": "Not spoken"}, 9),
        ("character", {"inputs": [{"text": "Hello", "voice": "Ann"}, {"text": "Bye"}]}, 8),
        ("byte", {"texts": ["字", "é"]}, 5),
        ("video", {"resolution": "480p"}, 1),
        ("video", {"resolution": "1080p"}, None),
        ("video", {"resolution": "4k"}, None),
        ("video", {"pro": True}, None),
        ("video", {"pro": False, "sound": False, "steps": 50}, 1),
    ],
)
def test_every_unit_errs_upwards(unit, values, expected):
    assert units(unit, values) == expected


def test_a_length_that_the_model_chooses_counts_as_its_longest():
    form = Form({"properties": {"duration": {"enum": ["auto", "4", "15", "8"], "default": "auto"}}})
    assert units("second", {}, form) == 15


@pytest.mark.parametrize(
    ("model", "unit", "values", "expected"),
    [
        ("fal-ai/flux/schnell", "megapixel", {"image_size": "square"}, 1),
        ("fal-ai/bytedance/seedream/v4.5/edit", "image", {"num_images": 2, "max_images": 3}, 6),
        ("fal-ai/elevenlabs/music", "minute", {"music_length_ms": 8000}, 1),
        ("fal-ai/ltx-2-19b/audio-to-video", "second", {}, None),
        ("fal-ai/luma-dream-machine/ray-2", "video", {}, 1),
        ("fal-ai/luma-dream-machine/ray-2", "video", {"duration": "9s"}, None),
        ("fal-ai/kling-video/o3/4k/image-to-video", "second", {"multi_prompt": [{"prompt": "a"}] * 3}, 15),
    ],
)
@needs_schemas
def test_real_schemas(model, unit, values, expected):
    schemas = {row["id"]: row["input_schema"] for row in schema_rows()}
    assert units(unit, values, Form(schemas[model])) == expected


@pytest.mark.parametrize(
    ("model", "kind", "values", "credits"),
    [
        (HOSTED_TRANSCRIBE, "", {"seconds": 10.2}, "1.65"),
        (HOSTED_TRANSCRIBE, "", {"seconds": 60}, "9.15"),  # What is sent is a shade longer.
        (HOSTED_UNDERSTAND, "audio", {"seconds": 1.0004}, "11.14"),
        (HOSTED_UNDERSTAND, "video", {"start_seconds": 0.5, "end_seconds": 1.4, "seconds": 0.9}, "11.4"),
        (HOSTED_UNDERSTAND, "image", {"pixels": 512 * 512}, "11.5"),
        (HOSTED_UNDERSTAND, "image", {"pixels": 4000 * 3000}, "14"),
        (HOSTED_UNDERSTAND, "image", {}, "23"),
    ],
)
def test_readings_count_every_second_begun_and_a_large_picture_several_times(model, kind, values, credits):
    assert text_job_estimate(priced_model(model, kind, ""), values) == Decimal(credits)


def test_a_cost_is_shown_rounded_up_and_what_is_left_rounded_down():
    assert credits_text(Decimal("500.001")) == "500.01 credits"
    assert credits_text(Decimal("0.0441")) == "0.045 credits"
    assert dollars_text(Decimal(1004)) == "$1.01"
    assert credits_text(Decimal("9.999"), round_down=True) == "9.99 credits"
    assert credits_text(sum([Decimal(1) / 6] * 6)) == "1 credit"
    assert credits_text(Decimal(0)) == "0 credits"
