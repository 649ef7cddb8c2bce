import pytest

from tests.support.deal import deal_workspace
from tests.support.retrieving import Retrieving, indexed


@pytest.fixture(scope="session")
def deal(tmp_path_factory):
    return Retrieving(deal_workspace(tmp_path_factory.mktemp("deal")))


@pytest.fixture
def matter_of(tmp_path):
    return lambda texts, **services: indexed(tmp_path, texts, **services)
