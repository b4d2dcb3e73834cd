"""A bare SDK server with one tool, served as ours is. It prints its URL."""

import socket

import uvicorn
from mcp import types
from mcp.server import Server


async def echo(_context, params):
    return types.CallToolResult(content=[types.TextContent(text=str(params.arguments))])


listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
listener.bind(("127.0.0.1", 0))
listener.listen()
print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
app = Server("echo", on_call_tool=echo).streamable_http_app(stateless_http=True, json_response=True)
uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=75)).run([listener])
