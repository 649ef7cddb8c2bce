"""What a question asks, less the words that only say which document is meant.

Names match the preamble, the notices and the signatures, and would push out the answer.
"""

import re

from hereof.retrieval.routing import INSTRUMENTS, LEGAL_FORMS, Route, Token, tokens_of
from hereof.retrieval.words import STOP_WORDS, words

# A full stop after "Inc" or an initial ends nothing.
_SENTENCE_END = re.compile(r"(?<=[;?\n])|(?<=[a-z)\"”]{4}\.) (?=[A-Z])")


def subject_of(text: str, route: Route) -> str:
    sentences = [each for each in _SENTENCE_END.split(text) if words(each)]
    naming = [place for place, each in enumerate(sentences) if _only_names(each, route)]
    asking = [each for place, each in enumerate(sentences) if place not in naming]
    kept = " ".join(asking or sentences[-1:])
    subject = " ".join(_without_names(kept, route).split())
    return subject if words(subject) else text


def _only_names(sentence: str, route: Route) -> bool:
    tokens = [token for token in tokens_of(sentence) if token.word not in STOP_WORDS]
    if sentence.rstrip().endswith("?") or not any(_names(token, route) for token in tokens):
        return False
    plain = [t for t in tokens if not (t.capitalised or _names(t, route) or t.word in INSTRUMENTS)]
    return len(plain) <= len(tokens) / 3


def _names(token: Token, route: Route) -> bool:
    return token.word in route.party_words or token.word in route.title_words


def _without_names(text: str, route: Route) -> str:
    kept, position = [], 0
    for token in tokens_of(text):
        follows_name = position > 0 and not text[position : token.start].strip(" ,.")
        if (token.capitalised and token.word in route.party_words) or (
            follows_name and token.word in LEGAL_FORMS
        ):
            kept.append(text[position : token.start])
            position = token.end
    return "".join([*kept, text[position:]])
