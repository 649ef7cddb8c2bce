from contextlib import ExitStack

import pytest

from tests.support.browser import browser, page  # noqa: F401
from tests.support.reading_room import serving


@pytest.fixture
def visit(page):  # noqa: F811
    """Serves a desk and opens the page on it."""
    with ExitStack() as stack:
        yield lambda desk, address="": page.goto(f"{stack.enter_context(serving(desk))}/{address}")
