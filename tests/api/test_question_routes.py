QUESTION = {"text": "What is the maximum leverage ratio?", "mode": "navindex"}
KEY = {"Idempotency-Key": "first"}


def test_a_question_is_accepted_then_polled_through_its_steps(call):
    status, query = call("POST", "questions", QUESTION)
    assert (status, query["status"], call.started) == (202, "running", [query["id"]])
    path = f"questions/{query['id']}"
    steps = []
    call.workspace.run("deal", query["id"], lambda _: steps.append(call("GET", path).json["step"]))
    assert steps == ["choose", "scan", "fetch", "answer"]
    answer = call("GET", path).json["answer"]
    assert answer["citations"]
    assert answer["snapshot"] == query["snapshot"]
    assert answer["asked_by"] == "arn:aws:iam::1:user/ada"


def test_the_caller_cannot_say_who_asked(call):
    assert call("POST", "questions", QUESTION | {"asked_by": "someone else"}).status == 400


def test_the_same_key_gives_the_same_query(call):
    first = call("POST", "questions", QUESTION, KEY).json
    assert call("POST", "questions", QUESTION, {"idempotency-key": "first"}).json == first
    assert call("POST", "questions", QUESTION).json["id"] != first["id"]


def test_a_repeat_starts_a_query_that_was_left_waiting_but_not_one_that_ended(call):
    query = call("POST", "questions", QUESTION, KEY).json["id"]
    call("POST", "questions", QUESTION, KEY)
    call.workspace.run("deal", query)
    assert call("POST", "questions", QUESTION, KEY).json["status"] == "done"
    assert call.started == [query, query]


def test_a_key_is_for_one_question(call):
    call("POST", "questions", QUESTION, KEY)
    assert call("POST", "questions", {"text": "Who is the agent?"}, KEY).status == 409


def test_a_query_id_works_in_its_own_matter_only(call):
    query = call("POST", "questions", QUESTION).json["id"]
    assert call("GET", f"/tenants/local/matters/other/questions/{query}").status == 404
    assert call("GET", f"/tenants/rival/matters/deal/questions/{query}").status == 404


def test_earlier_questions_are_paged(call):
    asked = {call("POST", "questions", {"text": f"Question {n}?"}).json["id"] for n in range(5)}
    pages = call.pages("GET", "questions", limit=2)
    assert [len(page["items"]) for page in pages] == [2, 2, 1]
    assert {query["id"] for page in pages for query in page["items"]} == asked


def test_a_dry_run_sends_and_starts_nothing(call):
    run = call("POST", "dry-run", QUESTION).json
    assert [request["step"] for request in run["requests"]] == ["scan", "answer"]
    assert call.workspace.services.model.requests == call.started == []
