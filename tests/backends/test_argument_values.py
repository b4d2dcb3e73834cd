"""The values that we send are fitted to the service's live schemas."""

import jsonschema
import pytest

from mediastudio.backends.hosted import survey
from mediastudio.backends.hosted.assumptions import LiveTools
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import ApiKey
from mediastudio.backends.protocol import Refused
from mediastudio.jobs.job import Origin, State
from tests.support import standin
from tests.support.driving import make
from tests.support.faults import drop, error_text, run_then
from tests.support.standin_models import PICTURES


@pytest.fixture
def hosted(service):
    return HostedBackend(service.url, credential=ApiKey(standin.KEY))


def tighten(service):
    service.argument_schemas["media__list_jobs"]["limit"] = {"type": "integer", "maximum": 50}
    service.argument_schemas["media__generate"]["wait_seconds"] = {"type": "integer", "minimum": 1}
    service.argument_schemas["media__get_result"]["wait_seconds"] = {"enum": [0, 10, 60]}


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        ({}, 100),
        ({"type": "integer", "maximum": 50}, 50),
        ({"type": "integer", "exclusiveMaximum": 50}, 49),
        ({"type": "integer", "exclusiveMinimum": 100}, 101),
        ({"type": "number", "minimum": 200}, 200),
        ({"type": "integer", "multipleOf": 16, "maximum": 90}, 80),
        ({"type": "string"}, "100"),
        ({"enum": ["10", "25"]}, "25"),
        ({"const": 20}, 20),
        ({"type": ["null", "integer"], "maximum": 50}, 50),
        ({"anyOf": [{"type": "integer", "maximum": 50}, {"type": "null"}]}, 50),
        ({"anyOf": [{"maximum": 10}, {"minimum": 99}]}, 100),
        ({"allOf": [{"$ref": "#/$defs/Limit"}]}, 40),
    ],
)
def test_a_number_of_our_choosing_becomes_the_nearest_allowed(schema, sent):
    whole = {"properties": {"limit": schema}, "$defs": {"Limit": {"type": "integer", "maximum": 40}}}
    _, adapted = LiveTools({"media__list_jobs": whole}).adapt("media__list_jobs", {"limit": 100})
    assert adapted == {"limit": sent}
    jsonschema.validate(adapted, whole)


def test_a_hint_that_does_not_fit_is_left_out_and_a_word_is_respelt():
    tools = LiveTools(
        {"media__transcribe": {"properties": {"media": {}, "language": {"enum": ["EN", "FR"]}}}}
    )
    assert tools.adapt("media__transcribe", {"media": "a", "language": "en"})[1]["language"] == "EN"
    assert tools.adapt("media__transcribe", {"media": "a", "language": "gd"})[1] == {"media": "a"}


def test_a_limit_on_the_cost_is_never_loosened():
    whole_number = {"type": "integer", "minimum": 1}
    limits = dict.fromkeys(("start_seconds", "end_seconds", "max_cost_credits"), whole_number)
    tools = LiveTools({"media__understand": {"properties": {"media": {}, "prompt": {}, **limits}}})
    asked = {"media": "a", "prompt": "b"}
    fractions = {"start_seconds": 1.2, "end_seconds": 9.8, "max_cost_credits": 2.9}
    rounded = {"start_seconds": 2, "end_seconds": 9, "max_cost_credits": 2}
    assert tools.adapt("media__understand", asked | fractions)[1] == asked | rounded
    with pytest.raises(Refused, match=r"does not take 0\.5 as max_cost_credits"):
        tools.adapt("media__understand", asked | {"max_cost_credits": 0.5})


async def test_jobs_and_recovery_work_under_tighter_schemas(service, connected):
    tighten(service)
    assert (await make(connected, PICTURES, prompt="One")).state is State.SUCCEEDED
    service.fail("media__generate", run_then(drop))
    job = await make(connected, PICTURES, prompt="Two")
    assert job.state is State.SUCCEEDED
    assert job.origin is Origin.RECOVERED
    assert {call.arguments["limit"] for call in service.calls("media__list_jobs")} == {50}


async def test_a_schema_that_changes_is_read_again(service, connected):
    await make(connected, PICTURES, prompt="One")
    tighten(service)
    assert (await make(connected, PICTURES, prompt="Two")).state is State.SUCCEEDED


@pytest.mark.parametrize("limit", [{"maximum": 5}, {"minimum": 20}])
async def test_pages_of_voices_keep_our_size(service, hosted, limit):
    service.argument_schemas["media__list_voices"]["limit"] = limit
    pages = [await hosted.list_voices("", "", False, 12, page) for page in (1, 2, 3)]
    assert [len(page) for page in pages] == [12, 12, 6]
    assert [voice.id for page in pages for voice in page] == [f"v{n:02}" for n in range(30)]


async def test_the_survey_names_each_value_that_is_fitted(service, hosted):
    tighten(service)
    assert await survey.differences(hosted) == [
        "media__generate does not take 0 as wait_seconds, so 1 is sent; adapted.",
        "media__get_result does not take 25 as wait_seconds, so 10 is sent; adapted.",
        "media__list_jobs does not take 100 as limit, so 50 is sent; adapted.",
    ]
    assert service.calls("media__generate") == []


async def test_the_survey_finds_a_limit_that_no_schema_states(service, hosted):
    service.colleague(PICTURES)
    service.fail("media__get_result", error_text("Input validation error: wait_seconds"))
    [difference] = await survey.differences(hosted)
    assert difference.startswith("media__get_result refuses the values that we send")
    assert [call.arguments for call in service.calls("media__list_jobs")] == [{"limit": 100}]
    assert service.calls("media__get_result")[0].arguments["wait_seconds"] == 25
