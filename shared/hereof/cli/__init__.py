"""The `hereof` command."""
