import threading
import tracemalloc

import httpx
import pytest

from mediastudio.backends.hosted import assumptions
from mediastudio.jobs.job import Charged, State
from mediastudio.net.guard import Guard
from mediastudio.net.transfers import upload
from mediastudio.studio.events import JobChanged
from tests.support import samples, standin
from tests.support.driving import make, submit, until
from tests.support.faults import cut_download, drop, expire_links, hold, http_error
from tests.support.standin_models import ANIMATE, PICTURES

PHOTO = samples.noise((800, 600))


@pytest.fixture
async def photo(connected):
    return await connected.assets.import_bytes(PHOTO, "photo.png")


def animate(studio, photo):
    return make(studio, ANIMATE, prompt="Go", image_url=photo.id)


async def test_a_file_is_uploaded_once_for_all_its_fields_and_jobs(connected, service, photo):
    steps = []
    connected.events.subscribe(
        lambda e: isinstance(e, JobChanged) and e.job.progress and steps.append(e.job.progress)
    )
    for _ in range(2):
        job = await make(
            connected, ANIMATE, prompt="Go", image_url=photo.id, frames=[{"image_url": photo.id}]
        )
    assert job.input["image_url"] == photo.id
    assert service.tools.ledger[1].input["frames"] == [{"image_url": "tmp/uploads/1"}]
    assert service.tools.drive["tmp/uploads/1"] == PHOTO
    [request] = service.calls("upload")
    assert request.headers["authorization"] == "Bearer ticket-1" and standin.KEY not in str(request.headers)
    assert any(step.text == "Uploading photo.png" and 0 < step.fraction < 1 for step in steps)


async def test_an_expired_upload_or_another_accounts_is_sent_again(connected, service, photo, monkeypatch):
    monkeypatch.setattr(assumptions, "DRIVE_SECONDS", -1)
    await animate(connected, photo)
    monkeypatch.setattr(assumptions, "DRIVE_SECONDS", 600)
    await animate(connected, photo)
    await connected.account.connect(standin.OTHER_KEY)
    await animate(connected, photo)
    assert len(service.calls("upload")) == 3


async def test_an_expired_ticket_or_a_failed_put_gets_a_new_ticket(connected, service, photo):
    service.fail(
        "upload",
        lambda handler: (service.tools.tickets.clear(), handler.take_upload()),
        drop,
        http_error(500),
    )
    service.fail("drive__create_upload", hold("approved"))
    assert (await animate(connected, photo)).state is State.SUCCEEDED
    assert len({request.headers["authorization"] for request in service.calls("upload")}) == 4


async def test_a_413_is_final(connected, service, photo):
    service.fail("upload", http_error(413))
    job = await animate(connected, photo)
    assert (job.state, job.charged, len(service.calls("upload"))) == (State.FAILED, Charged.NO, 1)
    assert "photo.png has 1.4 MB" in job.error_message


async def test_uploads_that_keep_failing_do_not_hold_up_other_jobs(connected, service, photo):
    service.weather = lambda name: http_error(500) if name == "upload" else None
    stuck = await submit(connected, ANIMATE, prompt="Go", image_url=photo.id)
    other = await make(connected, PICTURES, prompt="Hills")
    stuck = await connected.jobs.wait(stuck.id)
    assert (stuck.error_code, stuck.charged) == (
        "upload_failed",
        Charged.NO,
    ) and other.started_at < stuck.finished_at


async def test_canceling_stops_an_upload(connected, service, photo):
    let_go = threading.Event()
    service.fail("upload", lambda handler: let_go.wait(60))
    job = await submit(connected, ANIMATE, prompt="Go", image_url=photo.id)
    await until(lambda: service.calls("upload"))
    await connected.jobs.cancel(job.id)
    assert (await make(connected, PICTURES, prompt="Next")).state is State.SUCCEEDED
    let_go.set()
    assert len(service.calls("media__generate")) == 1


async def test_a_file_deleted_from_drive_is_uploaded_again(connected, service, photo):
    await animate(connected, photo)
    service.tools.drive.clear()
    job = await animate(connected, photo)
    assert job.state is State.SUCCEEDED
    assert len(service.calls("upload")) == 2


async def test_the_older_name_of_the_upload_tool_is_used_if_drive_lacks_it(connected, service, photo):
    arguments = service.offered.pop("drive__create_upload")
    assert (await animate(connected, photo)).error_code == "drive_unavailable"
    service.offered["media__create_upload"] = arguments
    assert (await animate(connected, photo)).state is State.SUCCEEDED


async def test_an_upload_is_streamed(tmp_path):
    class Sink(httpx.AsyncBaseTransport):
        async def handle_async_request(self, request):
            return httpx.Response(200 + (sum([len(chunk) async for chunk in request.stream]) == 100_000_000))

    with (source := tmp_path / "big").open("wb") as file:
        file.truncate(100_000_000)
    guard = Guard("https://service.invalid", transport=Sink())
    tracemalloc.start()
    status = await upload(guard, "PUT", "https://service.invalid/up", {}, source, lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == 201 and peak < 10_000_000


async def test_keep_in_drive_moves_a_result_and_uploads_a_local_file(connected, service, photo):
    result = (await make(connected, PICTURES, prompt="Hills")).assets[0]
    service.fail("drive__move", hold("approved"))
    kept = [await connected.organization.keep_in_drive(asset.id) for asset in (result, photo, result)]
    assert sorted(service.tools.drive) == sorted({asset.drive.path for asset in kept})
    assert kept[0].drive.path.startswith("Media Studio/hills-") and len(service.calls("upload")) == 1
    await animate(connected, result)
    assert service.tools.ledger[-1].input["image_url"] == kept[0].drive.path


async def test_a_cut_download_resumes_with_a_fresh_link(connected, service):
    service.fail("download", cut_download, expire_links)
    job = await make(connected, PICTURES, prompt="Hills")
    content = service.tools.ledger[0].files[0][1]
    assert (await connected.assets.path(job.assets[0])).read_bytes() == content
    assert [r.headers.get("range") for r in service.calls("download")] == [
        None,
        *[f"bytes={len(content) // 2}-"] * 2,
    ]


@pytest.mark.parametrize("error", [-100, 100])
async def test_a_wrongly_stated_size_is_checked_with_the_server(connected, service, error):
    def misstate(result):
        for asset in result.get("structuredContent", {}).get("assets", ()):
            asset["size"] += error
        return result

    service.dress = misstate
    job = await make(connected, PICTURES, prompt="Hills")
    assert (
        job.assets[0].size == len(service.tools.ledger[0].files[0][1]) and len(service.calls("download")) == 2
    )


async def test_a_file_that_has_gone_is_reported_and_the_others_collected(connected, service):
    service.fail(
        "download",
        lambda handler: (service.tools.drive.pop("tmp/media/job_remote1/0"), handler.serve_artifact()),
    )
    job = await make(connected, PICTURES, prompt="Hills", num_images=2)
    assert (job.state, job.charged, [asset.job_output for asset in job.assets]) == (
        State.GONE,
        Charged.YES,
        [1],
    )
    service.tools.drive["tmp/media/job_remote1/0"] = service.tools.ledger[0].files[0][1]
    await connected.jobs.retry(job.id)
    assert len((await connected.jobs.wait(job.id)).assets) == 2 and len(service.tools.ledger) == 1


async def test_no_redirect_takes_the_key_along(connected, service):
    service.fail("download", lambda handler: http_error(302, Location=handler.path)(handler))
    await make(connected, PICTURES, prompt="Hills")
    service.fail("media__generate", http_error(307, Location="/other"))
    job = await make(connected, PICTURES, prompt="Hills")
    assert (await connected.jobs.obstacle(job)).code == "endpoint_not_found"
    assert len(service.calls("media__generate")) == 2
    assert [request.headers.get("authorization") for request in service.calls("download")] == [None, None]
