import json

import msgspec
import pytest

from hereof.api import paging
from tests.support.deal import texts_as_sources

AGREEMENT = "credit-agreement.txt"


def clauses_of(call, document=AGREEMENT, **query):
    pages = call.pages("GET", "reading", document=document, **query)
    return {c["label"] or c["heading"]: c for page in pages for c in page["items"]}


def detail_of(call, name, **query):
    clause = clauses_of(call)[name]["id"]
    return call("GET", "clause", document=AGREEMENT, clause=clause, **query).json


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(paging, "PAGE_BYTES", 700)


@pytest.mark.parametrize(
    ("as_of", "ratio"), [(None, "4.25"), ("2024-02-09", "4.00"), ("0001-01-01", "3.50")]
)
def test_every_route_reads_as_of_the_date(call, as_of, ratio):
    replies = [
        call("GET", "reading", document=AGREEMENT, as_of=as_of),
        call("GET", "outline", document=AGREEMENT, as_of=as_of),
        call("POST", "show", {"reference": "6.04", "as_of": as_of}),
        call("POST", "search", {"text": "maximum leverage ratio", "as_of": as_of}),
    ]
    for reply in replies:
        assert f"to exceed {ratio} to 1.00" in json.dumps(reply.json)
    assert ratio in detail_of(call, "6.04", as_of=as_of)["text"]


def test_links_lead_to_definitions(call):
    clauses = clauses_of(call)
    link = next(link for link in clauses["2.01"]["links"] if link["name"] == "Maturity Date")
    assert clauses["2.01"]["text"][slice(*link["span"])] == "Maturity Date"
    assert link["targets"] == [[AGREEMENT, clauses["Maturity Date"]["id"]]]


def test_clauses_are_marked_with_what_qualifies_them(call):
    clauses = clauses_of(call)
    assert clauses["6.04"]["applied_edits"] == 2
    assert clauses["6.03"]["unapplied_edits"] == 1
    assert clauses["2.03"]["variations"] == 1


def test_a_history_has_a_redline_for_each_edit_in_order(call):
    first, second = detail_of(call, "6.04")["history"]
    assert first["edit"]["amendment"] == "amendment-1.txt"
    changed = [(r["kind"], r["text"].strip()) for r in second["redline"] if r["kind"] != "same"]
    assert changed == [("deleted", "4.00"), ("inserted", "4.25")]


def test_a_clause_names_what_points_back_at_it(call):
    assert "Applicable Margin" in [each["heading"] for each in detail_of(call, "5.01")["cited_by"]]
    assert "2.01" in [each["label"] for each in detail_of(call, "Maturity Date")["used_in"]]


def test_each_change_leads_to_its_clause(call):
    changes = call("GET", "changes").json["items"]
    leverage = {tuple(each["clause"]) for each in changes if each["edit"]["target"] == "6.04"}
    assert leverage == {(AGREEMENT, clauses_of(call)["6.04"]["id"])}
    [side_letter] = call("GET", "changes", as_of="2023-12-31").json["items"]
    assert side_letter["clause"] == [AGREEMENT, clauses_of(call)["2.03"]["id"]]


def test_a_later_document_says_that_it_is_not_in_force(call):
    page = call("GET", "reading", document="amendment-2.txt", as_of="2024-12-31").json
    assert page["document"]["in_force"] is False


@pytest.mark.parametrize(
    ("method", "route", "body", "query"),
    [
        ("GET", "reading", None, {"document": AGREEMENT}),
        ("GET", "changes", None, {}),
        ("POST", "search", {"text": "What interest do the loans bear?"}, {}),
    ],
)
def test_pages_add_up_to_the_whole(call, monkeypatch, method, route, body, query):
    [whole] = call.pages(method, route, body, **query)
    monkeypatch.setattr(paging, "PAGE_BYTES", 700)
    pages = call.pages(method, route, body, **query)
    assert len(pages) > 1
    assert [item for page in pages for item in page["items"]] == whole["items"]


def test_an_outline_is_paged_within_and_across_documents(call, small_pages):
    parts = [part for page in call.pages("GET", "outline") for part in page["items"]]
    whole = json.loads(msgspec.json.encode(call.workspace.outline("deal")))
    assert len(parts) > len(whole)
    assert [(part["name"], clause) for part in parts for clause in part["clauses"]] == [
        (document["name"], clause) for document in whole for clause in document["clauses"]
    ]


def test_pages_of_two_wordings_are_never_mixed(call, small_pages):
    cursor = call("GET", "reading", document=AGREEMENT).json["next"]
    assert call("GET", "reading", document=AGREEMENT, cursor=cursor, as_of="2024-01-01")[0] == 409
    call.workspace.add("deal", texts_as_sources({"lease.txt": "LEASE\n\n1. Rent. Ten pounds."}))
    assert call("GET", "reading", document=AGREEMENT, cursor=cursor).status == 200
    call.workspace.remove("deal", ["amendment-2.txt"])
    assert call("GET", "reading", document=AGREEMENT, cursor=cursor).status == 409
