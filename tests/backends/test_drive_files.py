"""Files in the service's Drive as inputs, and copies there that have gone."""

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from tests.support import samples
from tests.support.driving import command_json, make
from tests.support.faults import http_error
from tests.support.standin_models import ANIMATE


def sent_pictures(service):
    return [call.arguments["input"]["image_url"] for call in service.calls("media__generate")]


async def kept_picture(studio):
    asset = await studio.assets.import_bytes(samples.noise(), "cat.png")
    return await studio.organization.keep_in_drive(asset.id)


@pytest.mark.parametrize("accident", ["deleted", "overwritten"])
async def test_a_kept_copy_that_has_gone_is_uploaded_again(connected, service, accident):
    asset = await kept_picture(connected)
    await make(connected, ANIMATE, prompt="One", image_url=asset.id)
    if accident == "deleted":
        del service.tools.drive[asset.drive.path]
    else:
        service.tools.drive[asset.drive.path] = b"Something else"
    assert (await make(connected, ANIMATE, prompt="Two", image_url=asset.id)).state is State.SUCCEEDED
    assert sent_pictures(service) == [asset.drive.path, "tmp/uploads/2"]


async def test_keeping_it_again_puts_a_deleted_copy_back(connected, service):
    asset = await kept_picture(connected)
    del service.tools.drive[asset.drive.path]
    await connected.organization.keep_in_drive(asset.id)
    assert service.tools.drive[asset.drive.path] == samples.noise()


async def test_where_drive_cannot_be_asked_a_retry_uploads_it_again(connected, service):
    del service.offered["drive__get"]
    asset = await kept_picture(connected)
    del service.tools.drive[asset.drive.path]
    job = await make(connected, ANIMATE, prompt="One", image_url=asset.id)
    assert job.state is State.FAILED
    await connected.jobs.retry(job.id)
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


async def test_any_drive_path_or_id_is_an_input(connected, service, tmp_path):
    service.tools.drive["photos/cat.png"] = samples.noise()
    service.tools.file_ids["drv_1"] = "photos/cat.png"
    for name in ("photos/cat.png", "drv_1"):
        quote = await connected.jobs.quote(ANIMATE, {"prompt": "Go", "image_url": name}, paths_from=tmp_path)
        assert (await connected.jobs.wait((await connected.jobs.submit(quote)).id)).state is State.SUCCEEDED
    assert sent_pictures(service) == ["photos/cat.png", "drv_1"]
    assert service.calls("upload") == []


@pytest.mark.parametrize(
    ("name", "is_asked"),
    [("photos/cta.png", True), ("tmp/cta.png", True), ("./cta.png", False), ("~/no-such-cta.png", False)],
)
async def test_a_mistyped_path_is_no_such_file_and_costs_nothing(
    connected, service, tmp_path, name, is_asked
):
    with pytest.raises(StudioError, match=r"There is no file .*cta\.png"):
        await connected.jobs.quote(ANIMATE, {"prompt": "Go", "image_url": name}, paths_from=tmp_path)
    assert bool(service.calls("drive__get")) is is_asked
    assert service.calls("media__generate") == []


async def test_a_drive_that_cannot_be_asked_is_not_taken_for_an_empty_one(connected, service, tmp_path):
    service.fail("drive__get", http_error(403))
    with pytest.raises(StudioError, match=r"There is no file .* Drive could not be asked"):
        await connected.jobs.quote(ANIMATE, {"prompt": "Go", "image_url": "cat.png"}, paths_from=tmp_path)


@pytest.mark.slow
def test_hosted_transcribe_and_ask_take_drive_files(service):
    service.tools.drive["tmp/uploads/talk"] = samples.babble(2)
    service.tools.drive["photos/my cat.png"] = samples.noise()
    service.tools.file_ids["drv_1"] = "photos/my cat.png"
    command_json("transcribe", "tmp/uploads/talk", "--backend", "hosted", "--yes")
    answer = command_json("ask", "drv_1", "What is it?", "--backend", "hosted", "--yes")
    assert answer["status"] == "succeeded"
    assert service.calls("media__understand")[0].arguments["media"] == "photos/my cat.png"
    error = command_json("ask", "photos/cta.png", "What?", "--backend", "hosted", code=1)["error"]
    assert error["message"] == "There is no file photos/cta.png, here or in Drive."
    assert [charge.tool for charge in service.reader.ledger] == ["media__transcribe", "media__understand"]
