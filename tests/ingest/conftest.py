import pytest

from tests.support.storage import storage_in


@pytest.fixture
def services(tmp_path):
    return storage_in(tmp_path)
