"""Downloading a link that someone else chose. No credential is ever sent from here."""

import asyncio
import functools
import ipaddress
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

from mediastudio import USER_AGENT
from mediastudio.errors import StudioError

MAX_REDIRECTS = 5
TIMEOUT = httpx.Timeout(60, connect=10)

Resolver = Callable[[str], Awaitable[list[str]]]
OnBytes = Callable[[int], None]


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[4][0]) for address in found))


class Downloader:
    """Fetches public https links, and any link on the origin of `trusted_url`."""

    def __init__(
        self,
        trusted_url: str,
        resolver: Resolver = resolve,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._trusted = _origin(httpx.URL(trusted_url))
        self._resolve = resolver
        self._transport = transport

    async def fetch(
        self,
        url: str,
        target: Path,
        *,
        limit: int | None = None,
        seconds: float | None = None,
        on_bytes: OnBytes | None = None,
    ) -> int:
        """Streams `url` into `target` and returns its size."""
        try:
            async with asyncio.timeout(seconds), self._get(httpx.URL(url)) as response:
                return await _save(response, target, limit, on_bytes)
        except (httpx.InvalidURL, ValueError):
            raise StudioError("url_refused", "That link is not a valid URL.") from None
        except (httpx.HTTPError, socket.gaierror, TimeoutError) as error:
            # The link itself stays out of the message: a signed one is a secret.
            reason = f"{httpx.URL(url).host} ({type(error).__name__})"
            raise StudioError("download_failed", f"Cannot download from {reason}.", retryable=True) from None

    @asynccontextmanager
    async def _get(self, url: httpx.URL) -> AsyncIterator[httpx.Response]:
        tls = await asyncio.to_thread(_tls)
        for _ in range(MAX_REDIRECTS + 1):
            # A client for each hop: connections are pooled by address, and each name needs its own check.
            async with httpx.AsyncClient(verify=tls, timeout=TIMEOUT, transport=self._transport) as client:
                response = await self._send(client, url)
                try:
                    if not response.has_redirect_location:
                        yield response
                        return
                    url = url.join(response.headers["location"])
                finally:
                    await response.aclose()
        raise StudioError("url_refused", "That link redirects too many times.")

    async def _send(self, client: httpx.AsyncClient, url: httpx.URL) -> httpx.Response:
        headers = {"User-Agent": USER_AGENT, "Host": url.netloc.decode(), "Accept-Encoding": "identity"}
        extensions = {"sni_hostname": url.raw_host.decode()}

        async def send_to(host: str) -> httpx.Response:
            pinned = url.copy_with(host=host)
            request = client.build_request("GET", pinned, headers=headers, extensions=extensions)
            return await client.send(request, stream=True)

        # Connecting to the very address that was checked leaves no room for a second, different answer.
        *others, last = [url.host] if _origin(url) == self._trusted else await self._public_addresses(url)
        for address in others:
            try:
                return await send_to(address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await send_to(last)

    async def _public_addresses(self, url: httpx.URL) -> list[str]:
        if url.scheme != "https" or not url.host:
            raise StudioError("url_refused", "Only public https links can be fetched.")
        addresses = await self._resolve(url.raw_host.decode())
        if not addresses or not all(_is_public(address) for address in addresses):
            raise StudioError("url_refused", f"{url.host} is not a public address, so it was not fetched.")
        return addresses


async def _save(response: httpx.Response, target: Path, limit: int | None, on_bytes: OnBytes | None) -> int:
    if response.status_code != httpx.codes.OK:
        message = f"The link answered with HTTP {response.status_code}."
        raise StudioError("download_failed", message, retryable=True)
    size = 0
    with target.open("wb") as file:
        async for chunk in response.aiter_bytes():
            size += len(chunk)
            if limit is not None and size > limit:
                raise StudioError("too_large", f"The linked file is over the limit of {limit:,} bytes.")
            file.write(chunk)
            if on_bytes:
                on_bytes(size)
    return size


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not ip.is_multicast


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
