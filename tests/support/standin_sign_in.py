"""The stand-in's OAuth server: discovery, self-registration, PKCE and rotating refresh tokens."""

import base64
import hashlib
import json
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit


class SignInServer:
    def __init__(self, origin):
        self.origin = origin
        self.challenge = f'Bearer resource_metadata="{origin}/.well-known/oauth-protected-resource/mcp"'
        self.access_tokens = set()
        self.refresh_tokens = set()
        self.issued = []
        self.declines = False
        self._codes = {}

    def handle(self, handler):
        """False if the request is not for this server."""
        url = urlsplit(handler.path)
        if url.path == "/authorize":
            handler.send(302, b"", headers={"Location": self._authorize(dict(parse_qsl(url.query)))})
            return True
        routes = {
            "/.well-known/oauth-protected-resource/mcp": self._resource,
            "/.well-known/oauth-authorization-server": self._server,
            "/register": lambda: (
                json.loads(handler.body) | {"client_id": "studio", "token_endpoint_auth_method": "none"}
            ),
            "/token": lambda: self._token(dict(parse_qsl(handler.body.decode()))),
        }
        if url.path in routes:
            answer = routes[url.path]()
            handler.send(400 if "error" in answer else 200, json.dumps(answer).encode())
        return url.path in routes

    def _resource(self):
        return {"resource": f"{self.origin}/mcp", "authorization_servers": [self.origin]}

    def _server(self):
        paths = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "registration_endpoint": "register",
        }
        return {name: f"{self.origin}/{path}" for name, path in paths.items()} | {
            "issuer": self.origin,
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
        }

    def _authorize(self, query):
        assert query["code_challenge_method"] == "S256"
        self._codes[code := secrets.token_hex(8)] = query["code_challenge"]
        outcome = {"error": "access_denied"} if self.declines else {"code": code}
        return f"{query['redirect_uri']}?{urlencode(outcome | {'state': query['state']})}"

    def _token(self, form):
        if form["grant_type"] == "refresh_token":
            is_valid = form["refresh_token"] in self.refresh_tokens
            self.refresh_tokens.discard(form["refresh_token"])
        else:
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            is_valid = self._codes.pop(form["code"], None) == base64.urlsafe_b64encode(
                digest
            ).decode().rstrip("=")
        if not is_valid:
            return {"error": "invalid_grant"}
        access = f"access-{secrets.token_hex(8)}"
        refresh = f"refresh-{secrets.token_hex(8)}"
        self.access_tokens.add(access)
        self.refresh_tokens.add(refresh)
        self.issued += [access, refresh]
        return {"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": 3600}
