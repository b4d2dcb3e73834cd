"""One job priced on any model, and what each model takes."""

from collections import Counter
from decimal import Decimal

import pytest

from mediastudio.backends.hosted.replies import read_model
from mediastudio.backends.models import Model, Price
from mediastudio.catalog.comparison import facts_of
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form
from mediastudio.catalog.job_prices import SampleJob, SampleJobs, job_inputs, job_price, read_sample_jobs
from mediastudio.catalog.model_inputs import inputs_by_listing
from mediastudio.catalog.money import cost_sentence, dollar_rate_text, read_dollars
from mediastudio.errors import StudioError
from tests.support.shared import needs_schemas
from tests.support.standin_models import real_models

CLIP = SampleJob("clip", 5)
PICTURE = SampleJob("picture", 1)
SPEECH = SampleJob("speech", 1000)
# The real schemas come with no prices, so each is tried with every unit that its kind may be billed by.
UNITS = {
    "image": ("image", "megapixel"),
    "video": ("second", "video", "5 seconds", "megapixel"),
    "audio": ("1,000 characters", "second", "minute", "call"),
}


def form(**properties):
    return Form({"type": "object", "properties": properties})


def priced(unit, job, of_form=None):
    return job_price(Price(Decimal(10), unit), of_form, job)


@pytest.fixture(scope="module")
def real():
    return {row["id"]: read_model(row) for row in real_models()}


@pytest.mark.parametrize(
    ("unit", "job", "credits"),
    [
        ("second", CLIP, 50),
        ("video", CLIP, 10),
        ("3 seconds", CLIP, 20),
        ("minute", CLIP, 10),
        ("megapixel", CLIP, None),
        ("compute second", CLIP, None),
        ("1,000 bytes", CLIP, None),
        ("megapixel", SampleJob("picture", 4), 40),
        ("image", PICTURE, 10),
        ("1,000 bytes", SPEECH, 10),
        ("character", SPEECH, 10_000),
        ("second", SPEECH, None),
    ],
)
def test_a_listed_rate_alone_prices_the_job(unit, job, credits):
    price = priced(unit, job)
    assert price.credits == credits and not price.is_from_form
    assert price.text == "Unknown" if credits is None else price.text.startswith("~$")


def test_a_model_that_cannot_make_the_length_is_priced_at_its_nearest():
    lengths = form(duration={"enum": ["4s", "6s", "8s"], "default": "8s"})
    assert priced("second", CLIP, lengths).phrase == "$0.06 for 6 s, its nearest"
    longer = priced("second", SampleJob("clip", 10), lengths)
    assert longer.phrase == "$0.08 for 8 s, its most" and longer.falls_short
    assert priced("second", CLIP, form(duration={"type": "integer", "minimum": 6})).credits == 60


def test_a_clip_whose_length_cannot_be_set_is_not_promised_at_that_length():
    assert priced("video", SampleJob("clip", 10), form(prompt={"type": "string"})).text == "~$0.01"


def test_one_picture_is_priced_although_the_default_is_four():
    four = form(num_images={"type": "integer", "minimum": 1, "default": 4})
    assert priced("image", PICTURE, four).credits == 10


def test_a_size_that_is_billed_at_an_unstated_multiple_is_unknown():
    sizes = form(resolution={"enum": ["1K", "2K", "4K"], "default": "1K"})
    assert priced("image", PICTURE, sizes).remark.endswith("These may cost more: Resolution.")
    assert priced("image", SampleJob("picture", 4), sizes).text == "Unknown"


def test_a_long_text_pays_for_each_call_that_it_needs():
    short = form(text={"type": "string", "maxLength": 300})
    assert priced("call", SPEECH, short).credits == 40
    assert priced("1,000 characters", SPEECH, short).credits == 10


@pytest.mark.parametrize(
    ("text", "jobs"),
    [
        ("", SampleJobs()),
        ("10s", SampleJobs(clip=10, sound=10)),
        (" A 10 S clip ", SampleJobs(clip=10, sound=10)),
        ("a 4-megapixel picture", SampleJobs(picture=4)),
        ("5,000 characters", SampleJobs(speech=5000)),
    ],
)
def test_a_job_is_read_as_it_is_written(text, jobs):
    assert read_sample_jobs(text) == jobs


@pytest.mark.parametrize("text", ["10", "0s", "2.5s", "1,5 mp", "5 hours", "99999999s", "-5s"])
def test_a_job_that_cannot_be_read_is_refused(text):
    with pytest.raises(StudioError, match="job"):
        read_sample_jobs(text)


def test_money_in_words():
    units = ("second", "images", "1,000 bytes")
    assert [dollar_rate_text(Price(Decimal(20), unit)) for unit in units] == [
        "$0.02 a second",
        "$0.02 an image",
        "$0.02 per 1,000 bytes",
    ]
    assert cost_sentence(Price(Decimal(0), "job"), Decimal(0)) == "It is free."
    assert read_dollars(" $0.50") == 500


@needs_schemas
@pytest.mark.slow
@pytest.mark.parametrize("jobs", [SampleJobs(), SampleJobs(picture=4, clip=10, speech=10_000, sound=180)])
def test_the_list_agrees_with_the_form_on_every_real_schema(real, jobs):
    outcomes = Counter()
    for model in real.values():
        of_model = Form(model.input_schema)
        for unit in UNITS[model.kind]:
            rate = Price(Decimal(10), unit)
            job = jobs.for_model(Model(model.id, "", model.kind, model.category, price=rate))
            inputs = job_inputs(of_model, job)
            refused = [each for each in of_model.check(inputs[0]) if each.location[0] in inputs[0]]
            assert not refused, model.id
            on_button = [estimate(rate, of_model, values) for values in inputs]
            listed = job_price(rate, of_model, job)
            if None in on_button:
                assert listed.credits is None or listed.is_by_rate_alone, model.id
            else:
                assert listed.credits == sum(on_button), model.id
            outcomes[listed.credits is not None] += 1
    assert outcomes[True] > 0.8 * outcomes.total()


@needs_schemas
@pytest.mark.parametrize(
    ("model_id", "unit", "phrase"),
    [
        ("fal-ai/flux/schnell", "megapixel", "$0.01 for a 1-megapixel picture"),
        ("fal-ai/kling-video/v2.1/pro/image-to-video", "second", "$0.05 for a 5 s clip"),
        ("fal-ai/veo3.1/image-to-video", "second", "$0.06 for 6 s, its nearest"),
        ("fal-ai/sora-2/image-to-video", "second", "$0.08 for 8 s, its nearest"),
        ("fal-ai/minimax/hailuo-02/pro/image-to-video", "second", "~$0.05 for a 5 s clip"),
        ("fal-ai/stable-audio-25/text-to-audio", "second", "$0.30 for 30 s of sound"),
        ("fal-ai/elevenlabs/music", "minute", "$0.01 for 30 s of sound"),
    ],
)
def test_real_models(real, model_id, unit, phrase):
    model = real[model_id]
    assert (
        priced(unit, SampleJobs().for_model(Model("", "", model.kind, "")), Form(model.input_schema)).phrase
        == phrase
    )


@needs_schemas
@pytest.mark.parametrize(
    ("model_id", "takes"),
    [
        ("fal-ai/flux/schnell", ""),
        ("fal-ai/kling-video/v2.1/pro/image-to-video", "picture start-picture end-picture"),
        ("fal-ai/veo3.1/first-last-frame-to-video", "picture start-picture end-picture"),
        ("fal-ai/vidu/q1/reference-to-video", "picture references"),
        ("fal-ai/pixverse/c1/reference-to-video", "picture references"),
        ("fal-ai/bytedance/omnihuman", "picture start-picture sound"),
        ("bria/video/erase/mask", "video mask"),
        ("fal-ai/fast-sdxl-controlnet-canny/inpainting", "picture mask"),
    ],
)
def test_what_real_models_take(real, model_id, takes):
    inputs = facts_of(real[model_id], SampleJobs()).inputs
    assert inputs.takes == set(takes.split()) and not inputs.may_take


@needs_schemas
def test_a_listing_never_rules_out_what_the_schema_takes(real):
    wrongly_ruled_in = 0
    for model in real.values():
        listed = inputs_by_listing(model)
        takes = facts_of(model, SampleJobs()).inputs.takes
        assert takes <= listed.takes | listed.may_take, model.id
        wrongly_ruled_in += not listed.takes <= takes
    assert wrongly_ruled_in < 0.03 * len(real)
