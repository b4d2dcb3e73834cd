"""Workflows in the Python client, beyond what the manual's examples show."""

from pathlib import Path

import pytest

from mediastudio.client import ConfirmationRequired, StudioError, StudioWarning, WorkflowError
from tests.support import samples
from tests.support.workflows import CLIP, PRODUCTS, STILL, written


def test_a_run_is_confirmed_once_and_its_error_leads_to_the_pick(service, client):
    flow = {"steps": [STILL | {"takes": 2, "pick": True}, CLIP]}
    assert client.workflows.estimate(flow, PRODUCTS).credits == 716
    with pytest.raises(ConfirmationRequired):
        client.workflows.run(flow, PRODUCTS)
    with pytest.raises(WorkflowError) as waiting:
        client.workflows.run(flow, PRODUCTS, confirm=True)
    assert (waiting.value.code, len(waiting.value.run.assets("still"))) == ("awaiting_pick", 4)

    picked = client.workflows.takes(flow, PRODUCTS)[::2]
    for take in picked:
        client.workflows.pick(take)
    run = client.workflows.run(flow, PRODUCTS, output="out")

    assert run.assets("still") == [take.assets[0] for take in picked]
    assert [path.name for path in run.saved] == ["mug.mp4", "lamp.mp4"]
    assert (run.estimate.credits, len(service.tools.ledger)) == (0, 6)


def test_a_file_from_elsewhere_is_put_to_the_callers_function(service, client, tmp_path):
    samples.saved(tmp_path / "private.png", samples.picture())
    Path("kit").mkdir()
    flow = written(CLIP, path="kit/flow.json", inputs={"name": "it", "still": "../private.png"})

    with pytest.raises(StudioError, match="Nothing was sent"):
        client.workflows.run(flow, confirm=lambda question: "private.png" not in question)
    assert not service.tools.drive
    with pytest.warns(StudioWarning, match="would go to CoreSpeed"):
        assert client.workflows.run(flow).status == "succeeded"


def test_a_workflow_is_saved_with_an_asset_in_its_rows_and_deleted(client, tmp_path):
    photo = client.library.add(samples.saved(tmp_path / "photo.png", samples.picture()))
    step = {"id": "small", "task": "convert", "input": {"file": "{photo}", "format": "jpg"}}

    name = client.workflows.save({"name": "Small", "steps": [step]}, [{"photo": photo}])

    assert (client.workflows.names()[0], client.workflows.get(name)["steps"]) == ("Small", [step])
    assert client.workflows.run(name).assets("small")[0].filename == "photo.jpg"
    client.workflows.delete(name)
    assert name not in client.workflows.names()
