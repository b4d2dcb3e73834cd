"""A light MCP client. As a program, it is many busy ones, and prints how their calls went."""

import http.client
import itertools
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

TITLE = "local/image/title-card"
CLIENTS = 50


class Caller:
    def __init__(self, url, token=""):
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._headers["Accept"] = "application/json, text/event-stream"

    def call(self, tool, **arguments):
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        self._connection.request("POST", "/mcp", json.dumps(message).encode(), self._headers)
        result = json.loads(self._connection.getresponse().read())["result"]
        if result.get("isError"):
            raise ValueError(result)
        return result.get("structuredContent")


def keep_busy(address, until, number):
    """One job, unless an earlier run made it, and then reading with no pause. Returns (made, failed)."""
    caller = Caller(**address)
    made = 0
    failed = 0
    request = {"model": TITLE, "input": {"text": "Busy", "resolution": "480p"}, "request_id": str(number)}
    job = caller.call("media__generate", **request, wait_seconds=0)
    calls = [
        ("media__get_result", {"job_id": job["job_id"]}),
        ("media__list_jobs", {}),
        ("library__search", {"query": "harbour"}),
        ("media__get_model", {"model": TITLE}),
    ]
    for tool, arguments in itertools.takewhile(lambda _: time.monotonic() < until, itertools.cycle(calls)):
        made += 1
        try:
            caller.call(tool, **arguments)
        except (OSError, ValueError, KeyError, http.client.HTTPException):
            failed = failed + 1
            caller = Caller(**address)
    return made, failed


if __name__ == "__main__":
    address = json.loads(Path(sys.argv[1]).read_text())
    until = time.monotonic() + float(sys.argv[2])
    with ThreadPoolExecutor(CLIENTS) as pool:
        counts = list(pool.map(lambda number: keep_busy(address, until, number), range(CLIENTS)))
    print(json.dumps([sum(column) for column in zip(*counts, strict=True)]))
