"""Refusing a request before any tool sees it, in the hosted service's form.

This needs no library, so it still works when the rest of the endpoint has failed to load.
"""

import json
from typing import Any

from mediastudio.errors import StudioError

# With this header a caller forgoes paid work. Its value is the message with which the spending gate refuses.
NO_PAID_WORK_HEADER = "Media-Studio-No-Paid-Work"

_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
}


class Refusal(StudioError):
    def __init__(self, status: int, code: str, message: str, **headers: str) -> None:
        super().__init__(code, message, retryable=status in (429, 503))
        self.status = status
        self.headers = {name.replace("_", "-"): text for name, text in headers.items()}

    async def answer(self, send: Any) -> None:
        kind = _TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")
        error = {"type": kind, "code": self.code, "message": self.message, "retryable": self.retryable}
        body = json.dumps({"error": error}).encode()
        headers = self.headers | {"content-type": "application/json", "content-length": str(len(body))}
        encoded = [(name.encode(), text.encode()) for name, text in headers.items()]
        await send({"type": "http.response.start", "status": self.status, "headers": encoded})
        await send({"type": "http.response.body", "body": body})


def stopping() -> Refusal:
    cause = "Media Studio stopped, or handed over to its window, before this was done."
    return Refusal(503, "studio_stopping", f"{cause} Call again once it is running.", retry_after="1")
