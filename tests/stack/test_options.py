"""A second deployment, with every option changed from its default."""

import pytest

from tests.harness.stack import LocalStack
from tests.harness.synthesis import OTHER_SETTINGS
from tests.stack.documents import lease
from tests.support.model_server import step_of, word_matcher


@pytest.fixture
def stack():
    with LocalStack(**OTHER_SETTINGS) as deployed:
        yield deployed
        assert not deployed.aws.denied


def test_summaries_and_answers_come_from_bedrock_with_no_key(stack, acme, matter):
    def summarize_or_answer(request):
        return {"clauses": []} if step_of(request) == "other" else word_matcher(request)

    stack.model.script = summarize_or_answer
    acme.add(matter, {"lease.txt": lease("$800", "Use. " + "The tenant shall sell fish. " * 40)})
    query = acme.ask(matter, "What is the monthly rent?", mode="navindex")

    assert "$800" in query["answer"]["answer"]
    callers = {call.principal for call in stack.aws.calls if call.action == "bedrock:InvokeModel"}
    assert callers == {"chunk", "consult"}
    assert stack.template.of_type("SecretsManager::Secret") == []
