"""The MCP server, through which a coding agent audits a site. It needs the extra `mcp`."""
