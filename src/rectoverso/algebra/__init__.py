"""Is it true? The only user of sympy.

A formula goes through `lexemes`, `statements` and `reader` to a `tree`. `outline` and `hypotheses`
tell a card's claims from its assumptions, and `posing` joins the two. `spot_check` tries numbers,
`prover` asks sympy, and `policy` decides whether a counterexample is an accusation.
"""

from collections.abc import Sequence

from rectoverso.algebra.findings import TIMED_OUT, BadGiven, Examination, Finding, Passage, Recall
from rectoverso.algebra.screening import may_hold_identity

__all__ = [
    "TIMED_OUT",
    "BadGiven",
    "Examination",
    "Finding",
    "Passage",
    "examine",
    "worth_examining",
]


def worth_examining(passages: Sequence[Passage]) -> bool:
    """False when the default check surely refutes nothing."""
    return bool(may_hold_identity(passages))


def examine(
    passages: Sequence[Passage],
    given: Sequence[str],
    *,
    strict: bool,
    prove: bool,
    recall: Recall = lambda _, compute: compute(),
) -> Examination:
    """Judge the relations of one card. Prints nothing, raises nothing, and ends within seconds.

    With `strict`, any relation that is claimed may be refuted; without it, only what is plainly
    offered as an identity. With neither `strict` nor `prove`, only refutations are returned.
    Each proof goes through `recall`, so that an edit of the words around it needs no sympy.
    """
    from rectoverso.algebra.examiner import examine_card

    return examine_card(passages, given, strict=strict, prove=prove, recall=recall)
