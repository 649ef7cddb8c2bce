import pytest
from hypothesis import given
from hypothesis import strategies as st

from hereof.answering.quotes import find_quote, quoted_in, unquote

SOURCE = (
    "The Borrower’s “Debt” shall not\nexceed $1,000,000 or 4.25% — if unable to pay (non-compete)."
)


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ('the borrower\'s "Debt"', "The Borrower’s “Debt”"),
        ("shall not exceed $1,000,000.", "shall not\nexceed $1,000,000"),
        ("...4.25% - if unable", "4.25% — if unable"),
        ("(non–compete)", "(non-compete)"),
        ("shall exceed", None),
        ("exceed $1,000", None),
        ("25%", None),
        ("or 4", None),
        ("able to pay", None),
        ("exceed $1.000.000", None),
        ("shall ... exceed", None),
        ("", None),
        ("“”", None),
    ],
)
def test_only_typography_is_forgiven(quote, found):
    span = find_quote(quote, SOURCE)
    assert (span and span.of(SOURCE)) == found


@given(st.lists(st.text("abc([\\*$", min_size=1).map("x{}x".format), min_size=1), st.data())
def test_any_run_of_whole_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    quote = " ".join(words[start:])
    source = " ".join(words)
    assert find_quote(quote, source).of(source).replace(" ", "") == quote.replace(" ", "")


def test_quotation_marks_come_off_the_named_words_only():
    prose = 'It says “ten days” and "at once".'
    assert quoted_in(prose) == ["ten days", "at once"]
    assert unquote(prose, frozenset(["at once"])) == "It says “ten days” and at once."
