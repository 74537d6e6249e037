"""The MCP server. It only translates between the protocol and the library, which it loads after it has answered."""
