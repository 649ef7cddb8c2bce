import json

from tests.harness.aws import error_response
from tests.stack.documents import lease
from tests.support.model_server import prompt_of

IN_DOCUMENT = "marzipan zeppelin"
IN_QUESTION = "velvet octopus"
QUESTION = f"What monthly rent does the {IN_QUESTION} pay?"


def logs_and_histories(stack):
    histories = [stack.machines.history(execution) for execution in stack.machines.executions()]
    return stack.lambdas.logs() + json.dumps(histories, default=str)


def leaked(text):
    return [word for word in f"{IN_DOCUMENT} {IN_QUESTION}".split() if word in text]


def test_planted_phrases_reach_no_log_trace_or_history(stack, acme, matter):
    broken = b"%PDF-1.7 " + IN_DOCUMENT.encode()
    acme.add(matter, {"lease.txt": lease(f"one {IN_DOCUMENT}"), "broken.pdf": broken})
    queries = [acme.ask(matter, QUESTION, mode=mode) for mode in ("inject", "navembed", "navindex")]
    acme.search(matter, QUESTION)
    acme.request("POST", acme.path(matter, "show"), {"reference": IN_QUESTION})
    acme.request("POST", acme.path(matter, "questions"), {"text": QUESTION, "mode": IN_QUESTION})
    # A reply that is not the JSON that was asked for, and that quotes both.
    stack.model.script = prompt_of
    queries.append(acme.ask(matter, QUESTION))

    assert [query["status"] for query in queries] == ["done", "done", "done", "failed"]
    assert len(leaked(json.dumps(queries[0]))) == 4
    recorded, traces = logs_and_histories(stack), "".join(stack.traces.segments)
    assert all(query["id"] in recorded for query in queries)
    assert "dynamodb" in traces
    assert leaked(recorded + traces) == []


def test_the_message_of_an_unexpected_exception_goes_nowhere(stack, acme, matter):
    def fail_with_a_quotation(call, proceed):
        if call.container and data.arn in call.accesses[0].resource:
            return error_response("s3", 400, "Surprise", f"{IN_DOCUMENT} {IN_QUESTION}")
        return proceed()

    data = stack.template.one("S3::Bucket", "StorageData")
    acme.add(matter, {"lease.txt": lease("$1")})
    # With the snapshot in its cache, the API can take a question without reading the bucket.
    acme.search(matter, "What rent?")
    with stack.aws.intercepting(fail_with_a_quotation):
        query = acme.ask(matter, QUESTION)
        acme.add(matter, {"other.txt": lease("$2")})
        stack.lambdas.recycle("api")
        response = acme.request("POST", acme.path(matter, "search"), {"text": QUESTION})

    assert "ClientError" in query["error"]
    assert response.status == 500
    recorded = logs_and_histories(stack)
    assert '"aws_error":"Surprise"' in recorded
    assert leaked(recorded + "".join(stack.traces.segments) + response.data.decode()) == []


def test_logs_are_structured_and_carry_metrics(stack, acme, deal):
    usage = acme.ask(deal, "What is the commitment fee?")["answer"]["usage"]

    lines = [json.loads(line) for line in stack.lambdas.logs().splitlines() if line[:1] == "{"]
    assert [usage["footprint_tokens"]] in [line.get("FootprintTokens") for line in lines]
