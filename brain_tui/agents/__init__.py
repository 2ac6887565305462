"""The front end for coding agents: the MCP server, the hooks, and connecting a client to both."""
