"""The use cases, over one set of services, for every front end."""
