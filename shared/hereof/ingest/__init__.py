"""From an uploaded file to a published snapshot."""
