"""Streaming a file from or to a link. Messages name only its host, since a signed link is a secret."""

import asyncio
import socket
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from pathlib import Path

import httpx

from mediastudio.errors import StudioError
from mediastudio.net.guard import Guard

MAX_REDIRECTS = 5
CHUNK = 256 * 1024

OnBytes = Callable[[int], None]


async def download(
    guard: Guard,
    url: str,
    target: Path,
    *,
    limit: int | None = None,
    seconds: float | None = None,
    on_bytes: OnBytes = lambda _done: None,
) -> bool:
    """Carries on from what `target` holds. False means that the server had nothing beyond that."""
    have = target.stat().st_size if target.exists() else 0
    headers = {"Range": f"bytes={have}-"} if have else {}
    with _explained(url, "download_failed", "download from"):
        async with asyncio.timeout(seconds):
            location = httpx.URL(url)
            for _ in range(MAX_REDIRECTS + 1):
                async with guard.request("GET", location, headers) as response:
                    if not response.has_redirect_location:
                        return await _save(response, target, have, limit, on_bytes)
                    location = location.join(response.headers["location"])
    raise StudioError("url_refused", "That link redirects too many times.")


async def upload(
    guard: Guard, method: str, url: str, headers: Mapping[str, str], source: Path, on_bytes: OnBytes
) -> int:
    """Returns the HTTP status. A redirect is not followed, since the headers hold the ticket's secret."""
    sized = {**headers, "Content-Length": str(source.stat().st_size)}
    with _explained(url, "upload_failed", "upload to"):
        async with (
            aclosing(_chunks(source, on_bytes)) as body,
            guard.request(method, httpx.URL(url), sized, body) as response,
        ):
            return response.status_code


@contextmanager
def _explained(url: str, code: str, action: str) -> Iterator[None]:
    try:
        yield
    except (httpx.InvalidURL, ValueError):
        raise StudioError("url_refused", "That link is not a valid URL.") from None
    except (httpx.HTTPError, socket.gaierror, TimeoutError) as error:
        reason = f"{httpx.URL(url).host} ({type(error).__name__})"
        raise StudioError(code, f"Cannot {action} {reason}.", retryable=True) from None


async def _save(
    response: httpx.Response, target: Path, have: int, limit: int | None, on_bytes: OnBytes
) -> bool:
    status = response.status_code
    span = response.headers.get("content-range", "")
    if status == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE and span == f"bytes */{have}":
        return False
    resumes = status == httpx.codes.PARTIAL_CONTENT and span.startswith(f"bytes {have}-")
    if status != httpx.codes.OK and not resumes:
        if status in (httpx.codes.PARTIAL_CONTENT, httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE):
            target.unlink(missing_ok=True)  # What we hold does not fit, so the next try starts afresh.
        code = "link_dead" if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE) else "download_failed"
        raise StudioError(code, f"The link answered with HTTP {status}.", retryable=True)
    if limit is not None and int(response.headers.get("content-length", 0)) > limit:
        raise _too_large(limit)
    with target.open("ab" if resumes else "wb") as file:
        async for chunk in response.aiter_bytes():
            file.write(chunk)
            if limit is not None and file.tell() > limit:
                raise _too_large(limit)
            on_bytes(file.tell())
    return True


def _too_large(limit: int) -> StudioError:
    return StudioError("too_large", f"The linked file is over the limit of {limit:,} bytes.")


async def _chunks(source: Path, on_bytes: OnBytes) -> AsyncGenerator[bytes, None]:
    with source.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, CHUNK):
            yield chunk
            on_bytes(file.tell())
