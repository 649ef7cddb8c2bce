"""What speaks for a segment because of others: its section, its neighbours and its links."""

import math
from collections.abc import Mapping

import numpy as np

from hereof.retrieval.needs import needs_of
from hereof.retrieval.sheets import Scores, Sheet
from hereof.retrieval.signals import Signals

# How much of a segment's likelihood reaches those before and after it.
_REACH = 8
_FALLOFF = np.exp(-np.abs(np.arange(-_REACH, _REACH + 1)) / 2.5)
_LINKS_FOLLOWED_FROM = 20
# A likelihood too small to matter.
_SLIGHT = 0.003
_LONGEST_TARGET = 25


def context_signals(first: Mapping[Sheet, Scores]) -> dict[Sheet, Signals]:
    """`first` holds log-likelihoods, from each segment's own signals."""
    best = max(scores.max() for scores in first.values())
    total = sum(np.exp(scores - best).sum() for scores in first.values())
    likelihood = {sheet: np.exp(scores - best) / total for sheet, scores in first.items()}
    linked = _linked(likelihood)
    signals = {}
    for sheet, scores in first.items():
        sections = sheet.section_of_node[sheet.node_of_segment]
        section_best = np.full(len(sheet.nodes), -np.inf)
        np.maximum.at(section_best, sections, scores)
        nearby = np.convolve(likelihood[sheet], _FALLOFF)[_REACH : _REACH + len(scores)]
        signals[sheet] = {
            "own": scores - best,
            "section": section_best[sections] - best,
            "neighbours": np.log(nearby + 1e-9),
            "opens_section": sheet.opens_section,
            **{kind: np.log1p(mass / _SLIGHT) for kind, mass in linked[sheet].items()},
        }
    return signals


def _linked(likelihood: Mapping[Sheet, Scores]) -> dict[Sheet, Signals]:
    """Passes the likeliest segments' likelihood along their links.

    A target that everything links to, such as the definition of "Agreement", gets little of it.
    """
    sheets = {sheet.name: sheet for sheet in likelihood}
    kinds = ("definition", "reference", "override", "citation")
    mass = {sheet: {kind: np.zeros(len(sheet.segments)) for kind in kinds} for sheet in likelihood}
    likeliest = [
        (float(chances[segment]), sheet, int(segment))
        for sheet, chances in likelihood.items()
        for segment in np.argsort(-chances, kind="stable")[:_LINKS_FOLLOWED_FROM]
    ]
    likeliest.sort(key=lambda each: -each[0])
    for chance, sheet, segment in likeliest[:_LINKS_FOLLOWED_FROM]:
        for need in dict.fromkeys(needs_of(sheets, sheet, segment)):
            is_itself = need.sheet is sheet and segment in need.segments
            if not is_itself and 0 < len(need.segments) <= _LONGEST_TARGET:
                share = chance / math.sqrt(len(need.segments) * need.uses)
                mass[need.sheet][need.kind][need.segments.start : need.segments.stop] += share
    return mass
