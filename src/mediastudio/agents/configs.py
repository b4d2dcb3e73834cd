"""Ready configurations for the common MCP clients."""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.processes import own_command

TOKEN_VARIABLE = "MEDIASTUDIO_AGENT_TOKEN"
SERVER = "media-studio"
TOOL_SECONDS = 330  # A call may wait for 300.


class Access(NamedTuple):
    """What one agent needs to reach the studio."""

    url: str
    token: str
    home: Path

    def server(self, bridged: bool) -> dict[str, Any]:
        if not bridged:
            return {"url": self.url, "headers": {"Authorization": f"Bearer {self.token}"}}
        environment = {TOKEN_VARIABLE: self.token, "MEDIASTUDIO_HOME": str(self.home)}
        program, *arguments = own_command("mcp")
        return {"command": program, "args": arguments, "env": environment}


class McpClient(NamedTuple):
    name: str
    where: str  # A sentence that says where the configuration goes.
    write: Callable[[dict[str, Any]], str]
    needs_bridge: bool = False

    def config(self, access: Access, bridged: bool = False) -> str:
        return self.write(access.server(bridged or self.needs_bridge))


def _claude_code(server: dict[str, Any]) -> str:
    if "url" in server:
        header = f"Authorization: {server['headers']['Authorization']}"
        rest = ["--transport", "http", SERVER, server["url"], "--header", header]
    else:
        variables = [word for pair in server["env"].items() for word in ("--env", "=".join(pair))]
        rest = [*variables, "--transport", "stdio", SERVER, "--", server["command"], *server["args"]]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join  # cmd.exe has no '…'.
    return join(["claude", "mcp", "add", "--scope", "user", *rest])


def _mcp_servers(server: dict[str, Any]) -> str:
    return json.dumps({"mcpServers": {SERVER: server}}, indent=2, ensure_ascii=False)


def _vs_code(server: dict[str, Any]) -> str:
    typed = {"type": "http" if "url" in server else "stdio", **server}
    return json.dumps({"servers": {SERVER: typed}}, indent=2, ensure_ascii=False)


def _codex(server: dict[str, Any]) -> str:
    import tomlkit

    named = {"http_headers" if key == "headers" else key: value for key, value in server.items()}
    return tomlkit.dumps({"mcp_servers": {SERVER: named | {"tool_timeout_sec": TOOL_SECONDS}}}).strip()


CLIENTS = {
    "claude-code": McpClient(name="Claude Code", where="Run this in a terminal.", write=_claude_code),
    "claude-desktop": McpClient(
        name="Claude Desktop",
        where="Add this to claude_desktop_config.json, and restart it.",
        write=_mcp_servers,
        needs_bridge=True,
    ),
    "cursor": McpClient(name="Cursor", where="Add this to ~/.cursor/mcp.json.", write=_mcp_servers),
    "vscode": McpClient(
        name="VS Code", where="Run “MCP: Open User Configuration”, and add this.", write=_vs_code
    ),
    "codex": McpClient(name="Codex", where="Add this to ~/.codex/config.toml.", write=_codex),
}
