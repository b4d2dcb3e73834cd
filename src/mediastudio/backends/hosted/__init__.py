"""The CoreSpeed service, over MCP."""
