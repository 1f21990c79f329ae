"""Is it true, and what does it come to? The only user of sympy.

`syntax` reads TeX, `claims` finds what a card asserts, `resolve` makes a goal of each claim,
`sampling` tests it in models, and `proof` asks sympy. Where it fails, `repair` and `accusation`
tell a slip from an equation, and `decide` alone gives the verdict. Each kind of object is a module
of `theories`, which the phases know only through `extension`.
"""

from collections.abc import Sequence

from rectoverso.algebra.findings import BadGiven, Examination, Finding, Passage, Recall
from rectoverso.algebra.screening import worth_reading

__all__ = ["BadGiven", "Examination", "Finding", "Passage", "examine", "worth_reading"]


def examine(
    passages: Sequence[Passage],
    given: Sequence[str],
    *,
    strict: bool,
    prove: bool,
    recall: Recall = lambda _, compute: compute(),
) -> Examination:
    """Give the relations of one card their verdicts. Prints nothing, and ends within seconds.

    With `strict`, any relation that is claimed may be refuted; without it, only what is plainly
    a slip. With neither that nor `prove`, only refutations are returned. Each proof goes through
    `recall`, so that an edit of the words around it needs no sympy.
    """
    from rectoverso.algebra.checker import Checker

    return Checker(passages, given, recall, strict=strict).examine(
        lists_all=prove or strict, proves=prove
    )
