"""Measures answers, retrieval and speed on a team's own documents."""
