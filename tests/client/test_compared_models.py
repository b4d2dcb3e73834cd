"""Comparing models from Python, and from the command line while that program owns the data folder."""

import pytest

from mediastudio.client import StudioWarning
from tests.library.helpers import refused
from tests.support.driving import command, command_json
from tests.support.priced_models import AVATAR, FORGE, LITE, TURBO, offer_video_models


def test_the_client_compares_and_warns_of_what_is_unchecked(service, client):
    offer_video_models(service)
    hosted = [each for each in client.models.compare(kind="video", price_of="8s") if not each.model.is_local]
    assert [(each.model.id, each.credits) for each in hosted[:2]] == [(AVATAR, 80), (LITE, 160)]
    assert (hosted[-1].model.id, hosted[-1].credits, hosted[0].job) == (FORGE, None, "an 8 s clip")
    with pytest.warns(StudioWarning, match="6 models have not been checked"):
        assert client.models.compare(kind="video", takes="end-picture") == []
    [found] = client.models.compare(kind="video", takes="end-picture", check=True)
    assert (found.model.id, found.credits, found.by_rate_alone) == (TURBO, 200, True)
    with refused("invalid_input"):
        client.models.compare(takes=["hat"])


@pytest.mark.slow
def test_the_command_sorts_limits_and_checks(service, client):
    offer_video_models(service)
    client.models.search(kind="video")
    listed = command("models", "--kind", "video", "--sort", "Dearest", "--max-credits", "200")
    assert (
        listed.stdout.splitlines()[0].endswith("~$0.20 for a 5 s clip") and "limit hides it" in listed.stderr
    )
    checked = command_json("models", "--kind", "video", "--takes", "end-picture", "--check")
    assert [(row["id"], row["job_credits"]) for row in checked["models"]] == [(TURBO, 200)]
    assert checked["unchecked"] == [] and command("models", "--price-of", "soon").returncode == 2
