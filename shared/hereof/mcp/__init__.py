"""An MCP server that lets an agent navigate a matter."""
