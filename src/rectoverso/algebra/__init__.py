"""Is it true, and what does it come to? The only user of sympy.

`syntax` reads TeX, `claims` finds what a card asserts, `resolve` makes a goal of each claim,
`sampling` tests it in models, and `proof` asks sympy. Where it fails, `repair` and `accusation`
tell a slip from an equation, and `decide` alone gives the verdict. Each kind of object is a module
of `theories`, which the phases know only through `extension`.
"""

from collections.abc import Sequence

from rectoverso.algebra.findings import BadGiven, Examination, Finding, Passage
from rectoverso.algebra.screening import worth_reading
from rectoverso.core.memo import Memo

__all__ = ["BadGiven", "Examination", "Finding", "Passage", "examine"]


def examine(
    passages: Sequence[Passage],
    given: Sequence[str],
    *,
    strict: bool,
    prove: bool,
    memo: Memo | None = None,
) -> Examination:
    """Give the relations of one card their verdicts. Prints nothing, and ends within seconds.

    With `strict`, any relation that is claimed may be refuted; without it, only what is plainly
    a slip. With neither that nor `prove`, only refutations are returned. The card goes through
    the memo, and so does each proof, so that an edit of the words around it needs no sympy.
    """
    lists_all = (strict or prove) and any(passage.formulas for passage in passages)
    screened = set() if strict else worth_reading(passages, bool(given))
    if not (lists_all or given or screened):
        return Examination()
    memo = memo or Memo()

    def examination() -> Examination:
        from rectoverso.algebra.checker import Checker

        checker = Checker(passages, given, memo, strict=strict)
        return checker.examine(screened, lists_all=lists_all, proves=prove)

    return memo.recall((tuple(passages), tuple(given), strict, prove), examination, _is_lasting)


def _is_lasting(examination: Examination) -> bool:
    return all(finding.reason != "time" for finding in examination.findings)
