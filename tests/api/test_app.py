import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hereof.api.openapi import openapi_json
from tests.support.deal import texts_as_sources

SECRET = "heliotrope marmalade"


@pytest.mark.parametrize(
    ("method", "route", "body", "query", "status", "words"),
    [
        ("GET", "nowhere", None, {}, 404, "no such route"),
        ("GET", "/tenants/local/matters/typo/outline", None, {}, 404, "typo"),
        ("GET", "outline", None, {"document": "typo.pdf"}, 404, "typo.pdf"),
        ("GET", "outline", None, {"as_of": "June"}, 400, "as_of"),
        ("GET", "outline", None, {"asof": "2024-01-01"}, 400, "asof"),
        ("GET", "outline", None, {"cursor": "12"}, 400, "cursor"),
        ("GET", "reading", None, {}, 400, "document"),
        ("GET", "clause", None, {"document": "side-letter.txt", "clause": 999}, 404, "999"),
        ("GET", "documents", None, {"limit": 0}, 400, "limit"),
        ("POST", "search", None, {}, 400, "body"),
        ("POST", "search", "{not json", {}, 400, "JSON"),
        ("POST", "search", "[]", {}, 400, "body"),
        ("POST", "search", '{"text": "\\ud800"}', {}, 400, "JSON"),
        ("POST", "search", {"text": "  "}, {}, 400, "empty"),
        ("POST", "search", {"text": "Fee?", "budget": 1}, {}, 400, "budget"),
        ("POST", "search", {"text": "Fee?", "asof": "2024-01-01"}, {}, 400, "asof"),
        ("POST", "show", {"reference": "6.04", "date": "2024-01-01"}, {}, 400, "date"),
        ("POST", "show", {"reference": "99.99"}, {}, 404, "No provision"),
        ("POST", "questions", {"text": "Fee?", "mode": "quick"}, {}, 400, "navindex"),
        ("POST", "questions", {"text": "Fee? " * 3_000}, {}, 400, "at most"),
    ],
)
def test_bad_requests_get_a_status_and_a_reason(call, method, route, body, query, status, words):
    reply = call(method, route, body, **query)
    assert reply.status == status
    assert reply.json.keys() == {"error", "message"}
    assert words in reply.json["message"]


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded"])
def test_a_body_that_is_not_sent_as_json_is_told_so(call, kind):
    reply = call("POST", "search", {"text": "Fee?"}, {"Content-Type": kind})
    assert reply.status == 400
    assert "application/json" in reply.json["message"]


def test_a_bug_is_logged_without_the_text_that_it_quotes(call, monkeypatch, caplog, capsys):
    def broken(texts):
        raise ValueError(f"cannot embed {texts}")

    monkeypatch.setenv("POWERTOOLS_DEV", "true")
    monkeypatch.setattr(call.workspace.services.embedder, "embed_questions", broken)
    with caplog.at_level(logging.DEBUG):
        reply = call("POST", "search", {"text": SECRET})
    assert reply.status == 500
    assert "ValueError" in caplog.text
    assert SECRET not in f"{reply} {caplog.text} {capsys.readouterr()}"


def test_concurrent_requests_keep_to_their_own_matter_and_caller(call):
    for number in range(4):
        call.workspace.add(f"m{number}", texts_as_sources({"a.txt": "1. Rent. Ten pounds."}))

    def ask(number):
        path = f"/tenants/local/matters/m{number % 4}/questions"
        query = call("POST", path, {"text": f"Question {number}"}, caller=number).json
        stored = call("GET", f"{path}/{query['id']}").json
        return stored["question"]["text"], stored["asked_by"].rpartition("/")[2]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, range(40))) == [(f"Question {n}", str(n)) for n in range(40)]


def test_the_published_openapi_file_is_current():
    published = Path(__file__).parents[2] / "docs" / "openapi.json"
    assert published.read_text(encoding="utf-8") == openapi_json(), (
        "Run: python -m hereof.api.openapi > docs/openapi.json"
    )
