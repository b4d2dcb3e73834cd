"""A stand-in for the hosted service: its contract over real HTTP on loopback, with faults on request."""

import json
import socket
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.standin_models import own_models
from tests.support.standin_tools import ToolError, Tools

KEY, OTHER_KEY = "sk-cs-test-key", "sk-cs-other-key"


@dataclass
class Request:
    name: str  # A tool, or "download".
    arguments: dict
    headers: dict


class StandIn(ThreadingHTTPServer):
    """`faults[name]` holds what to do, in turn, instead of answering the next requests of that name."""

    request_queue_size = 128

    def __init__(self, models=None, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/mcp"
        self.tools = Tools(own_models() if models is None else models, self.origin)
        self.requests = []
        self.faults = defaultdict(deque)
        self.dress = lambda result: result  # Changes the form of each tool result.

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.tools.close()
        self.shutdown()
        self.server_close()

    def calls(self, name):
        return [request for request in self.requests if request.name == name]

    def fail(self, name, *faults):
        self.faults[name].extend(faults)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # Tests kill their clients.
            super().handle()

    def do_GET(self):
        self.dispatch("download", {"path": self.path}, lambda: self.send(200, self.artifact(), "image/gif"))

    def do_POST(self):
        self.message = json.loads(self.rfile.read(int(self.headers["content-length"])))
        params = self.message.get("params", {})
        self.key = self.headers.get("authorization", "").removeprefix("Bearer ")
        name = params.get("name", self.message["method"])
        self.dispatch(name, params.get("arguments", {}), self.answer)

    def dispatch(self, name, arguments, answer):
        self.server.requests.append(Request(name, arguments, {k.lower(): v for k, v in self.headers.items()}))
        faults = self.server.faults[name]
        faults.popleft()(self) if faults else answer()

    def artifact(self):
        job_id, number = urlsplit(self.path).path.split("/")[2:]
        return self.server.tools.jobs[job_id].files[int(number)][1]

    def answer(self):
        if self.path != "/mcp":
            http_error(404, "endpoint_not_found")(self)
        elif self.key not in (KEY, OTHER_KEY):
            http_error(401, "invalid_api_key" if self.key else "missing_authorization")(self)
        elif "id" not in self.message:
            self.send(202, b"")
        elif not self.message["params"]["name"].startswith("media__"):
            self.reply(error={"code": -32602, "message": "Unknown tool"})
        else:
            self.reply(result=self.server.dress(self.run_tool()))

    def run_tool(self):
        params = self.message["params"]
        try:
            data = getattr(self.server.tools, params["name"])(self.key, **params.get("arguments", {}))
        except ToolError as error:
            text = [{"type": "text", "text": f"Error: {error.message}"}]
            return {"isError": True, "content": text, "structuredContent": {"error": {"code": error.code}}}
        return {"content": [{"type": "text", "text": json.dumps(data)}], "structuredContent": data}

    def reply(self, **outcome):
        self.send(200, json.dumps({"jsonrpc": "2.0", "id": self.message["id"], **outcome}).encode())

    def send(self, status, body, content_type="application/json", headers=()):
        self.send_response(status)
        for name, value in {
            "Content-Type": content_type,
            "Content-Length": len(body),
            **dict(headers),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def http_error(status, code=None, **headers):
    """With no code, the edge's own page, which is not JSON."""
    body = (
        json.dumps({"error": {"type": "error", "code": code, "message": "No."}}) if code else "<h1>Oops</h1>"
    )
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda handler: handler.send(
        status, body.encode(), "application/json" if code else "text/html", named
    )


def error_text(text):
    return lambda handler: handler.reply(
        result={"isError": True, "content": [{"type": "text", "text": text}]}
    )


def error_code(code):
    """The form in which billing holds arrive."""
    return error_text(json.dumps({"error": {"code": code, "message": f"Service text for {code}"}}))


def drop(handler):
    handler.connection.shutdown(socket.SHUT_RDWR)


def run_then(fault):
    """The call takes effect, and its reply is lost."""

    def both(handler):
        handler.run_tool()
        fault(handler)

    return both


def event_stream(handler):
    message = {"jsonrpc": "2.0", "id": handler.message["id"], "result": handler.run_tool()}
    handler.send(200, f"event: message\ndata: {json.dumps(message)}\n\n".encode(), "text/event-stream")


def half_download(handler):
    content = handler.artifact()
    handler.send(200, content[: len(content) // 2], "image/png")
