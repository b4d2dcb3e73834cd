"""Sending a request to a link that someone else chose, without being led into the local network."""

import asyncio
import functools
import ipaddress
import socket
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager

import httpx

from mediastudio import USER_AGENT
from mediastudio.errors import StudioError

TIMEOUT = httpx.Timeout(60, connect=10)

# Mapped addresses and NAT64's, which are as public as the IPv4 address in them.
_ENDING_IN_IPV4 = [ipaddress.IPv6Network(network) for network in ("::ffff:0:0/96", "64:ff9b::/96")]
_IPV6_UNICAST = ipaddress.IPv6Network("2000::/3")

Resolver = Callable[[str], Awaitable[list[str]]]


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[4][0]) for address in found))


class Guard:
    """Allows public https links, and any link on the origin of `trusted_url`. It holds no credential."""

    def __init__(
        self,
        trusted_url: str | None,
        resolver: Resolver | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._trusted = _origin(httpx.URL(trusted_url)) if trusted_url else None
        self._resolve = resolver or resolve
        self._transport = transport

    @asynccontextmanager
    async def request(
        self,
        method: str,
        url: httpx.URL,
        headers: Mapping[str, str],
        body: AsyncIterable[bytes] | None = None,
    ) -> AsyncIterator[httpx.Response]:
        """One request, streamed. Redirects are the caller's to follow, through this same check."""
        addresses = [url.host] if _origin(url) == self._trusted else await self._public_addresses(url)
        sent = httpx.Headers({"User-Agent": USER_AGENT, "Accept-Encoding": "identity"})
        sent.update(headers)
        sent["Host"] = url.netloc.decode()
        tls = await asyncio.to_thread(_tls)
        # A client for each request: connections are pooled by address, and each name needs its own check.
        async with httpx.AsyncClient(verify=tls, timeout=TIMEOUT, transport=self._transport) as client:
            # It connects to the address that was checked, since a second look-up could give another.
            extensions = {"sni_hostname": url.raw_host.decode()}
            requests = [
                client.build_request(
                    method, url.copy_with(host=address), headers=sent, content=body, extensions=extensions
                )
                for address in addresses
            ]
            async with aclosing(await _first_reachable(client, requests)) as response:
                yield response

    async def _public_addresses(self, url: httpx.URL) -> list[str]:
        if url.scheme != "https" or not url.host:
            raise StudioError("url_refused", "Only public https links can be used.")
        addresses = await self._resolve(url.raw_host.decode())
        if not addresses or not all(_is_public(address) for address in addresses):
            raise StudioError("url_refused", f"{url.host} is not a public address, so it was not used.")
        return addresses


async def _first_reachable(client: httpx.AsyncClient, requests: list[httpx.Request]) -> httpx.Response:
    for request in requests[:-1]:
        try:
            return await client.send(request, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return await client.send(requests[-1], stream=True)


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        carries_ipv4 = any(ip in network for network in _ENDING_IN_IPV4)
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if carries_ipv4 else ip.sixtofour or ip
        if ip.version == 6 and ip not in _IPV6_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
