"""`brain mcp`. Only `server` loads the SDK, which takes over a second."""
