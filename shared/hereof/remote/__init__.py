"""The use cases of a deployed stack, over its signed REST API."""
