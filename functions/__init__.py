"""Lambda handlers. Each decodes an event, calls one function of the package, and logs."""
