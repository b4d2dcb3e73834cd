"""Refusing a request before any tool sees it, in the hosted service's form."""

from starlette.responses import JSONResponse

from mediastudio.errors import StudioError

_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
}


class Refusal(StudioError):
    def __init__(self, status: int, code: str, message: str, **headers: str) -> None:
        super().__init__(code, message, retryable=status in (429, 503))
        self.status, self.headers = status, {name.replace("_", "-"): text for name, text in headers.items()}

    def response(self) -> JSONResponse:
        kind = _TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")
        error = {"type": kind, "code": self.code, "message": self.message, "retryable": self.retryable}
        return JSONResponse({"error": error}, self.status, self.headers)
