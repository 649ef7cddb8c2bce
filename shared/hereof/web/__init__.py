"""The reading room: a loopback server and its page."""
