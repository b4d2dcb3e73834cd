"""The loopback MCP endpoint, through which local agents use the studio."""
