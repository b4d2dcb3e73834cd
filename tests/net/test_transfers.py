"""The guard is tested with a fake resolver and a fake transport: no packet leaves this process."""

import httpx
import pytest

from mediastudio.errors import StudioError
from mediastudio.net.guard import Guard
from mediastudio.net.transfers import download, upload

PUBLIC = "93.184.216.34"

pytestmark = pytest.mark.fast


class Web:
    def __init__(self, addresses, *responses):
        self.requests = []
        self._addresses = addresses
        self._responses = list(responses)
        self.guard = Guard("https://service.invalid/mcp", self._resolve, httpx.MockTransport(self._answer))

    async def _resolve(self, host):
        return self._addresses.get(host, [host])

    def _answer(self, request):
        self.requests.append(request)
        return self._responses.pop(0)


def redirect(location):
    return httpx.Response(302, headers={"location": location})


async def test_the_address_that_was_checked_is_the_one_used(tmp_path):
    web = Web({"files.invalid": [PUBLIC]}, redirect("/b"), httpx.Response(200, content=b"bytes"))
    await download(web.guard, "https://files.invalid/a", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == b"bytes"
    last = web.requests[-1]
    assert str(last.url) == f"https://{PUBLIC}/b"
    assert last.headers["host"] == last.extensions["sni_hostname"] == "files.invalid"


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.0.0.1", "169.254.0.1", "::1", "::ffff:10.0.0.1", "224.0.0.1"]
)
async def test_a_private_address_is_refused_after_a_redirect_too(tmp_path, address):
    web = Web(
        {"files.invalid": [PUBLIC], "inner.invalid": [PUBLIC, address]}, redirect("https://inner.invalid/")
    )
    with pytest.raises(StudioError, match="not a public address"):
        await download(web.guard, "https://files.invalid/a", tmp_path / "file")
    assert len(web.requests) == 1


@pytest.mark.parametrize(
    "url", ["http://files.invalid/", "http://service.invalid/", "file:///a", "https://", "https://[x"]
)
async def test_only_https_is_fetched(tmp_path, url):
    web = Web({})
    with pytest.raises(StudioError) as refusal:
        await download(web.guard, url, tmp_path / "file")
    assert (refusal.value.code, web.requests) == ("url_refused", [])


async def test_size_and_redirects_are_limited(tmp_path):
    web = Web({}, httpx.Response(200, content=b"x" * 11), *(redirect("/again") for _ in range(6)))
    with pytest.raises(StudioError, match="limit of 10 bytes"):
        await download(web.guard, "https://service.invalid/a", tmp_path / "file", limit=10)
    with pytest.raises(StudioError, match="too many times"):
        await download(web.guard, "https://service.invalid/a", tmp_path / "other")


async def test_an_upload_is_guarded_and_follows_no_redirect(tmp_path):
    (source := tmp_path / "file").write_bytes(b"bytes")
    web = Web({"files.invalid": [PUBLIC], "inner.invalid": ["10.0.0.1"]}, redirect("https://files.invalid/b"))
    assert await upload(web.guard, "PUT", "https://files.invalid/a", {}, source, lambda _: None) == 302
    with pytest.raises(StudioError, match="not a public address"):
        await upload(web.guard, "PUT", "https://inner.invalid/a", {}, source, lambda _: None)
    assert len(web.requests) == 1
