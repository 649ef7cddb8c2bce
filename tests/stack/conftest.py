"""One synthesized stack for all of these tests. Each works in a matter of its own."""

import uuid
import warnings

import pytest

from tests.harness.stack import LocalStack
from tests.stack.documents import deal_files
from tests.support.model_server import word_matcher
from tests.support.opensearch import NO_SERVER


@pytest.fixture(scope="session")
def deployed():
    with LocalStack() as stack:
        if not stack.search_url:
            warnings.warn(f"The stack ran on the embedded index. {NO_SERVER}", stacklevel=1)
        yield stack


@pytest.fixture
def stack(deployed):
    """The test fails if anything did what its role does not allow, unless it clears `denied`."""
    deployed.model.script = word_matcher
    for record in (deployed.model.failures, deployed.model.requests, deployed.aws.calls):
        record.clear()
    yield deployed
    deployed.settle()
    denied, deployed.aws.denied = deployed.aws.denied, []
    assert not denied


@pytest.fixture
def acme(stack):
    return stack.tenant("acme")


@pytest.fixture
def matter():
    """A new name: an OpenSearch server may outlive the stack."""
    return f"Project {uuid.uuid4().hex[:8]}"


@pytest.fixture(scope="session")
def deal(deployed):
    """The matter of acme's that holds the demo deal. Ask it questions, but do not change it."""
    name = f"deal-{uuid.uuid4().hex[:8]}"
    deployed.tenant("acme").add(name, deal_files())
    return name
