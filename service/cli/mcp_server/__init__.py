"""Implements `minesweeper mcp`, which lets a language model play through the MCP tools."""
