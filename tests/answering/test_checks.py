"""What code does about a model that misquotes or overstates."""

import pytest

from hereof.domain.errors import HereofError
from hereof.domain.questions import Question
from tests.support.deal import MATTER, deal_workspace, texts_as_sources
from tests.support.model_server import ScriptedModel, draft, prompt_of, sources_of, step_of

INSURANCE = Question("Must each Vessel be insured against marine risks?", mode="navembed")
TRUE = "insured against marine risks"
FALSE = "insured against war risks"


def source_with(request, words):
    return next(id_ for id_, text in sources_of(request) if words in text)


def ask(tmp_path, script, question=INSURANCE, texts=None):
    model = ScriptedModel(script)
    workspace = deal_workspace(tmp_path, model)
    if texts:
        workspace.add(MATTER, texts_as_sources(texts))
    return workspace.ask(MATTER, question), model


def test_a_failed_quote_gets_one_repair(tmp_path):
    def script(request):
        quote = TRUE if step_of(request) == "repair" else FALSE
        return draft("Yes [1].", (source_with(request, TRUE), quote))

    answer, model = ask(tmp_path, script)
    assert FALSE in prompt_of(model.requests[1])
    assert (answer.citations[0].quote, answer.citations[0].label) == (TRUE, "5.02")
    assert answer.failed_quotes == 0
    assert [call.step for call in answer.usage.calls] == ["answer", "repair"]


def test_a_quote_that_fails_twice_is_never_shown_as_one(tmp_path):
    def script(request):
        return draft(
            f"They are “{FALSE}” [1] [2].", (source_with(request, TRUE), FALSE), ("S99", TRUE)
        )

    answer, model = ask(tmp_path, script)
    assert len(model.requests) == 2
    assert answer.answer == f"They are {FALSE} [1]."
    assert [citation.quote for citation in answer.citations] == [None]
    assert "No checked quote supports this answer." in answer.warnings


def test_a_quote_under_the_wrong_id_is_cited_where_it_stands(tmp_path):
    def script(request):
        return draft("Yes [1].", (source_with(request, "each ferry"), TRUE.upper()))

    answer, model = ask(tmp_path, script)
    assert len(model.requests) == 1
    assert (answer.citations[0].quote, answer.citations[0].label) == (TRUE, "5.02")


@pytest.mark.parametrize(
    ("words", "superseded"),
    [
        ("Leverage Ratio to exceed 3.50 to 1.00", True),
        ("Leverage Ratio to exceed 4.00 to 1.00", True),
        ("Leverage Ratio to exceed 4.25 to 1.00", False),
        (TRUE, False),
    ],
)
def test_replaced_wording_is_marked_under_inject(tmp_path, words, superseded):
    def script(request):
        return draft("See [1].", (source_with(request, words), words))

    answer, _ = ask(tmp_path, script, Question("What is the limit?", mode="inject"))
    assert answer.citations[0].superseded is superseded
    assert any("replaced" in warning for warning in answer.warnings) is superseded
    if superseded:
        assert "4.25 to 1.00" in answer.provisions[0].text


def overstating(request):
    if step_of(request) == "read":
        return {"relevant": []}
    return draft("The agreement has no such clause.", answered=False, asks_for_all=True)


def test_an_extract_never_shows_that_the_documents_are_silent(tmp_path):
    answer, _ = ask(tmp_path, overstating)
    assert (answer.status, answer.answer) == (
        "not_found",
        "Not found in the provisions that were read.",
    )
    assert any("may be incomplete" in warning for warning in answer.warnings)


@pytest.mark.parametrize("options", [{"mode": "inject"}, {"mode": "navindex", "exhaustive": True}])
def test_absence_needs_everything_to_have_been_read(tmp_path, options):
    question = Question("Is there an arbitration clause?", **options)
    whole, _ = ask(tmp_path / "whole", overstating, question)
    assert (whole.status, whole.answer) == ("not_in_documents", "Not in the documents.")
    assert not any("may be incomplete" in warning for warning in whole.warnings)
    holed, _ = ask(tmp_path / "holed", overstating, question, {"broken.pdf": "%PDF-1.4 cut off"})
    assert holed.status == "not_found"
    assert any("broken.pdf" in warning for warning in holed.warnings)


def test_each_part_has_its_own_status(tmp_path):
    def script(request):
        reply = draft("Yes [1].", (source_with(request, TRUE), TRUE))
        reply["parts"].append({"question": "By whom?", "answered": False, "asks_for_all": False})
        return reply

    answer, _ = ask(tmp_path, script)
    assert answer.status == "partly_answered"
    assert [part.status for part in answer.parts] == ["answered", "not_found"]


@pytest.mark.parametrize("reply", [{"answer": "Yes."}, draft(" "), "Yes."])
def test_a_malformed_reply_is_an_error(tmp_path, reply):
    with pytest.raises(HereofError, match="reply"):
        ask(tmp_path, lambda request: reply)
