"""What the stand-in can do instead of answering. Each fault takes the request's handler."""

import json
import socket
import threading


class Approval:
    def __init__(self, params):
        self.params = params
        self.verdict = "pending"
        self.result = None
        self.decided = threading.Event()
        self.running = threading.Lock()

    def decide(self, verdict):
        self.verdict = verdict
        self.decided.set()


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


def cut_download(handler):
    """Promises the whole file, and hangs up half-way."""
    content = handler.artifact()
    handler.send(200, content[: len(content) // 2], "image/png", {"Content-Length": len(content)})


def expire_links(handler):
    handler.server.tools.link_epoch += 1
    handler.serve_artifact()


def hold(verdict=None, receipt=lambda found: {"content": [], "structuredContent": {"held": found}}):
    """Keeps the call for approval, which is decided at once if `verdict` is given."""

    def fault(handler):
        approval_id = f"apr_{len(handler.server.approvals) + 1}"
        approval = handler.server.approvals[approval_id] = Approval(handler.message["params"])
        if verdict:
            approval.decide(verdict)
        handler.reply(result=receipt({"approval_id": approval_id}))

    return fault
