"""A stand-in for the hosted service: its contract over real HTTP on loopback, with faults on request."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import jsonschema

from tests.support import samples
from tests.support.faults import http_error
from tests.support.standin_models import own_models
from tests.support.standin_reader import Reader
from tests.support.standin_sign_in import SignInServer
from tests.support.standin_tools import ToolError, Tools

KEY = "sk-cs-test-key"
OTHER_KEY = "sk-cs-other-key"
ARGUMENTS = {
    "media__list_models": "query kind category cursor",
    "media__get_model": "model",
    "media__generate": "model input wait_seconds",
    "media__get_result": "job_id wait_seconds",
    "media__list_jobs": "limit",
    "media__list_voices": "query language licensed_only limit page",
    "media__cancel": "job_id",
    "media__transcribe": "media timestamps tag_audio_events language",
    "media__understand": "prompt media mime_type start_seconds end_seconds max_cost_credits",
    "drive__create_upload": "mime_type size_bytes",
    "drive__move": "from to",
    "drive__get": "path file_id",
    "manage__approval_wait": "approval_id",
}


@dataclass
class Request:
    name: str  # A tool, "tools/list", "download" or "upload".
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
        self.reader = Reader(self.tools.drive)
        self.descriptions = {}
        self.requests = []
        self.faults = defaultdict(deque)
        self.weather = lambda name: None  # Gives a fault for any request that has none in `faults`.
        # Each tool on offer, with the name that it uses for each of our arguments.
        self.offered = {tool: {name: name for name in names.split()} for tool, names in ARGUMENTS.items()}
        self.argument_schemas = defaultdict(dict)  # By tool and then by argument. They are enforced.
        self.sends_date = True
        self.approvals = {}
        self.sign_in = SignInServer(self.origin)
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

    def colleague(self, model, **values):
        """Someone else in the organization starts a job."""
        return self.tools.media__generate(KEY, model, values or {"prompt": "a colleague's"}, 0)["job_id"]

    def input_schema(self, tool):
        schemas = self.argument_schemas[tool]
        return {"properties": {name: schemas.get(name, {}) for name in self.offered[tool].values()}}

    def fail(self, name, *faults):
        self.faults[name].extend(faults)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.tools.now()) if self.server.sends_date else ""

    def handle(self):
        with suppress(ConnectionError, json.JSONDecodeError):  # Tests kill their clients mid-request.
            super().handle()

    def do_GET(self):
        if self.path.startswith("/samples/"):
            self.dispatch("sample", {"path": self.path}, self.serve_sample)
        elif not self.server.sign_in.handle(self):
            self.dispatch("download", {"path": self.path}, self.serve_artifact)

    def do_PUT(self):
        self.body = self.rfile.read(int(self.headers["content-length"]))
        self.dispatch("upload", {}, self.take_upload)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["content-length"]))
        if self.server.sign_in.handle(self):
            return
        self.message = json.loads(self.body)
        params = self.message.get("params") or {}
        self.token = self.headers.get("authorization", "").removeprefix("Bearer ")
        self.key = KEY if self.token in self.server.sign_in.access_tokens else self.token
        self.dispatch(params.get("name", self.message["method"]), params.get("arguments", {}), self.answer)

    def dispatch(self, name, arguments, answer):
        self.server.requests.append(Request(name, arguments, {k.lower(): v for k, v in self.headers.items()}))
        faults = self.server.faults[name]
        fault = faults.popleft() if faults else self.server.weather(name)
        fault(self) if fault else answer()

    def serve_sample(self):
        self.send_response(200)
        self.send_header("content-length", len(content := samples.babble(2, 0.3, 44_100, "MP3")))
        self.end_headers()
        self.wfile.write(content)

    def artifact(self):
        if self.path.startswith("/drive/"):
            return self.server.tools.drive.get(unquote(urlsplit(self.path).path.removeprefix("/drive/")))
        job_id, number = urlsplit(self.path).path.split("/")[2:]
        return self.server.tools.drive.get(f"tmp/media/{job_id}/{number}")

    def serve_artifact(self):
        content = self.artifact()
        start = int(self.headers.get("range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        if not self.path.endswith(f"={self.server.tools.link_epoch}") or content is None:
            self.send(404 if content is None else 403, b"")
        elif start >= len(content):
            self.send(416, b"", headers={"Content-Range": f"bytes */{len(content)}"})
        else:
            span = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
            self.send(206 if start else 200, content[start:], "image/gif", span if start else ())

    def take_upload(self):
        ticket = self.server.tools.tickets.pop(
            self.headers.get("authorization", "").removeprefix("Bearer "), None
        )
        if is_valid := bool(ticket) and ticket[1:] == (self.headers["content-type"], len(self.body)):
            self.server.tools.drive[ticket[0]] = self.body
        self.send(204 if is_valid else 403, b"")

    def answer(self):
        if self.path != "/mcp":
            http_error(404, "endpoint_not_found")(self)
        elif self.key not in (KEY, OTHER_KEY):
            code = "invalid_api_key" if self.key.startswith("sk-") else "invalid_jwt"
            http_error(
                401,
                code if self.key else "missing_authorization",
                WWW_Authenticate=self.server.sign_in.challenge,
            )(self)
        elif self.message["method"] == "tools/list":
            self.reply(result=self.list_tools())
        elif self.message["params"]["name"] not in self.server.offered:
            self.reply(error={"code": -32602, "message": "Unknown tool"})
        else:
            self.reply(result=self.server.dress(self.run_tool()))

    def list_tools(self):
        """Ours are on the second page, behind another product's tool with a schema that the SDK rejects."""
        if not (self.message.get("params") or {}).get("cursor"):
            return {"tools": [{"name": "mail__send", "inputSchema": None}], "nextCursor": "2"}
        return {
            "tools": [
                {
                    "name": tool,
                    "description": self.server.descriptions.get(tool, ""),
                    "inputSchema": self.server.input_schema(tool),
                }
                for tool in self.server.offered
            ]
        }

    def run_tool(self, params=None):
        params = params or self.message["params"]
        ours = {theirs: name for name, theirs in self.server.offered[params["name"]].items()}
        schema = self.server.input_schema(params["name"]) | {"additionalProperties": False}
        if error := next(jsonschema.Draft202012Validator(schema).iter_errors(params["arguments"]), None):
            return {
                "isError": True,
                "content": [{"type": "text", "text": f"Input validation error: {error.message}"}],
            }
        arguments = {ours[name]: value for name, value in params["arguments"].items()}
        if params["name"] == "manage__approval_wait":
            return self.wait_for_approval(**arguments)
        try:
            if read := getattr(self.server.reader, params["name"], None):
                return read(**arguments)
            data = getattr(self.server.tools, params["name"].replace("media__create", "drive__create"))(
                self.key, **arguments
            )
        except ToolError as error:
            text = [{"type": "text", "text": f"Error: {error.message}"}]
            return {"isError": True, "content": text, "structuredContent": {"error": {"code": error.code}}}
        return {"content": [{"type": "text", "text": json.dumps(data)}], "structuredContent": data}

    def wait_for_approval(self, approval_id):
        approval = self.server.approvals[approval_id]
        approval.decided.wait(0.2)
        with approval.running:
            if approval.verdict == "approved" and approval.result is None:
                approval.result = self.run_tool(approval.params)
        return approval.result or {
            "content": [],
            "structuredContent": {"approval_id": approval_id, "status": approval.verdict},
        }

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
