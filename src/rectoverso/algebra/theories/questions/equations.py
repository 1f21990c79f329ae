"""The task “solve”: an equation, a system or an inequality, and the eigenvalues of a matrix."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from rectoverso.algebra.claims.roles import letters, subject
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import IMAGINARY, ONE, ZERO, Compare, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member, Tuples, read_set
from rectoverso.algebra.syntax.statements import ORDERS, Statement, is_call, is_name
from rectoverso.algebra.theories.congruences import Congruence
from rectoverso.algebra.theories.matrices.notation import Grid
from rectoverso.algebra.theories.questions import solution_sets
from rectoverso.algebra.theories.questions.linear import characteristic, size
from rectoverso.algebra.theories.questions.listing import Listing, final, gives
from rectoverso.algebra.theories.questions.question import (
    SIGNS_OF_MARKS,
    Question,
    Texts,
    is_set,
    require,
)
from rectoverso.algebra.theories.questions.solution_sets import plain
from rectoverso.algebra.theories.questions.solutions import (
    Equivalent,
    Periodic,
    Solutions,
    Solve,
    SolveWholly,
    may_be_in_degrees,
)
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

_USUAL_UNKNOWNS = "xyztXθuvwnrsabcλ"
_NAME = re.compile(r"[^\W\d_](?:_\d)?")


def is_one(question: Question) -> bool:
    """Whether a question holds a problem with no parameter, which needs no word to be posed."""
    posed = [statement for statement in _problem(question) if not _is_range(statement)]
    names = _names(*(side for statement in posed for side in statement.sides))
    is_one_inequality = len(posed) == 1 and posed[0].signs[0].text in ORDERS
    is_system = all(statement.signs[0].text == "=" for statement in posed)
    is_posed = (is_one_inequality or is_system) and "then" not in question.request.marks
    return is_posed and 0 < len(names) <= len(posed) and not all(map(subject, posed))


def jobs(asked: Asked, *, is_unworded: bool = False) -> Iterator[Job]:
    question = asked.question
    statements = _problem(question)
    # Without an equation, the roots of a formula are asked for.
    bodies = [question.subject().texts] if all(map(_is_range, statements)) else []
    require("which" not in question.request.marks if bodies else not question.formulas)
    require(not question.point and ("order" in question.request.marks or not question.order))
    written = [*bodies, *(side for statement in statements for side in statement.sides)]
    defined = [s.sides[1] for s in question.definitions.values() if s not in statements]
    names = require(_names(*written, *defined))
    listing = final(asked, names)
    if is_unworded:  # only the form of the answer says that solutions are asked for
        first = listing.statements[0]
        require(first.signs or is_set(first.sides[0]) or listing.statements[1:])
        is_single = len(listing.statements) == 1 and not is_set(first.sides[-1])
        is_equation = all(s.signs[0].text == "=" or _is_range(s) for s in statements)
        is_value = is_single and first.signs[0].text == "="
        # One value may also be a counterexample, as after “true or false”.
        require(not is_value or (is_equation and question.request.is_understood))
        listing = listing._replace(is_whole=listing.is_whole and not is_single)
    unknowns = _unknowns(question, listing, names, statements)
    posed = [s for s in statements if {*unknowns} & {*_names(*s.sides)} or is_call(s.sides[0])]
    question.spent.update(posed)
    work = _work(asked, listing, written)
    yield Job(work, listing.offset, partial(_solved, work, bodies, posed, unknowns, listing))


def _work(asked: Asked, listing: Listing, written: list[Texts]) -> Work:
    answer = [text for statement in listing.statements for text in statement.sides[-1]]
    work = Work(asked, listing.offers, written, answer)
    for offer in listing.offers:
        if offer.remark:
            work.reader.doubt(f"“{offer.remark}” is not understood in the answer")
    return work


def _problem(question: Question) -> list[Statement]:
    """The relations, but for those that define a function, or a curve such as y = x² - 4."""
    definitions = question.definitions.values()
    functions = [s for s in definitions if is_call(s.sides[0]) or s.signs[0].text == "↦"]
    found = [statement for statement in question.relations if statement not in functions]
    is_curve = len(question.relations) == 1 and [subject(s) for s in found] == ["y"]
    return [] if is_curve and "x" in found[0].texts and question.variable != "x" else found


def _is_range(statement: Statement) -> bool:
    """Whether it is like x ∈ ℝ or 0 ≤ x < 2π, and so leaves nothing to solve."""
    signs = {sign.text for sign in statement.signs}
    named = [side for side in statement.sides if letters(side)]
    return signs <= {"∈", "∉"} or (signs <= {*ORDERS, "≠"} and list(map(is_name, named)) == [True])


def _names(*sides: Texts) -> list[str]:
    """Such as x and x_1, in the order in which a solution lists them."""
    text = spelled([text for side in sides for text in side if text[0] not in ("\\", WORD)])
    names = {name for name in _NAME.findall(text) if letters([name[0]])}
    return sorted(names, key=lambda name: ((_USUAL_UNKNOWNS + name[0]).index(name[0]), name))


def _unknowns(
    question: Question, listing: Listing, names: list[str], statements: list[Statement]
) -> list[str]:
    labelled = [name for name in names if any(gives(offer, name) for offer in listing.offers)]
    equations = sum(statement.signs[0].text == "=" for statement in statements)
    if question.variable and len(labelled) < 2 and equations < 2:
        return [question.variable]
    width = max(map(solution_sets.width, listing.statements))
    if equations and 1 < width <= len(names):
        return names[:width]
    asked = [spelled(side) for side, _ in question.operands]
    return labelled or [name for name in names if name in asked][:1] or names[:1]


def _solved(
    work: Work, bodies: list[Texts], posed: list[Statement], unknowns: list[str], listing: Listing
) -> Check:
    request = work.question.request
    work.reader.notation.variables |= set(unknowns)
    asked: list[Expr] = [Compare("=", work.read(body), ZERO) for body in bodies]
    asked += (work.reader.statement(link) for s in posed if not _is_range(s) for link in s.links)
    ranges = [work.reader.statement(link) for s in posed if _is_range(s) for link in s.links]
    ranges += _ranges(work, unknowns)
    if congruences := ex.find(Congruence, *asked):
        return _modulo(work, congruences, unknowns, listing)
    problem, domain = (
        ex.And(*ex.conjuncts(plain(work.expanded(ex.And(*parts))))) for parts in (asked, ranges)
    )
    require(set(unknowns) <= problem.free and not any(map(ex.is_function, problem.free)))
    require(not ex.contains(problem, Grid))
    answer = solution_sets.read(work, listing, unknowns, problem.free)
    # “For which k has x² + kx + 1 = 0 one solution?” is no equation in k.
    require((problem.free - answer.free).difference(unknowns).isdisjoint("xyzt"))
    if may_be_in_degrees(problem, answer):
        work.reader.doubt("the angles may be in degrees")
    for name in sorted(answer.free - problem.free) if ex.contains(domain, ex.IsInteger) else ():
        work.assume(ex.IsInteger(Symbol(name)))
    if unknowns == ["n"] and not ex.contains(answer, ex.Neg):
        domain = ex.And(*domain.args, ex.compare(Symbol("n"), "≥", ZERO))
    shown = f"`{', '.join(map(tex, (*problem.args, *domain.args)))}`"
    if not isinstance(answer, Solutions) or all(part.name != "=" for part in problem.args):
        require(len(unknowns) == 1 and "one" not in request.marks)
        return Check(f"all the solutions of {shown}", _same(unknowns[0], problem, domain, answer))
    is_complex = "complex" in request.marks or ex.occurs(IMAGINARY, problem, answer)
    is_complex |= any(member.set.name == "C" for member in ex.find(Member, *ranges))
    # A story has its own reasons to drop a solution, and so has whoever isolates a letter.
    is_whole = listing.is_whole and "one" not in request.marks
    is_whole &= bool(domain.args) or {"°", r"\circ"}.isdisjoint(work.answer)
    is_whole &= all(slot.is_understood for slot in request.slots)
    is_whole &= not answer.free or (len(answer.args) > 1 and len(unknowns) == 1)
    stated = (SolveWholly if is_whole else Solve)(
        ",".join(unknowns),
        ex.And(*problem.args, *domain.args),
        IMAGINARY if is_complex else ONE,
        answer,
    )
    return Check(f"{'all the ' * is_whole}solutions of {shown}", stated)


def _ranges(work: Work, unknowns: Sequence[str]) -> Iterator[Expr]:
    """What `given`, a set and words such as “positive” confine the unknowns to."""
    question, marks = work.question, work.question.request.marks
    yield from (fact for fact in work.context.facts if not fact.free.isdisjoint(unknowns))
    for x in map(Symbol, unknowns):
        if question.domain:
            collection = read_set(work.reader, question.domain)
            if collection.name[:1] == "Q":
                work.reader.doubt("it is not tested whether a solution is rational")
            yield Member(x, collection.args[0] if isinstance(collection, Tuples) else collection)
        yield from (
            ex.compare(x, sign, ZERO) for mark, sign in SIGNS_OF_MARKS.items() if mark in marks
        )
        if "integer" in marks:
            yield ex.IsInteger(x)


def _same(unknown: str, problem: Expr, domain: Expr, answer: Expr) -> Expr:
    x = Symbol(unknown)
    require(answer.free <= problem.free and not ex.contains(answer, Periodic))
    if isinstance(answer, Solutions):
        answer = ex.Or(*(Compare("=", x, *solution.args) for solution in answer.args))
    if unknown == "n":
        domain = ex.And(domain, ex.IsInteger(x), ex.compare(x, ">", ZERO))
    return Equivalent(unknown, problem, domain, answer)


def _modulo(
    work: Work, congruences: list[Congruence], unknowns: list[str], listing: Listing
) -> Check:
    """A solution without a modulus stands for its class."""
    x, problem = Symbol(unknowns[0]), ex.And(*congruences)
    answer = solution_sets.read(work, listing, unknowns, problem.free)
    require(problem.free == {x.name} and isinstance(answer, Solutions) and not answer.free)
    modulus = ex.Function("lcm", ONE, *(congruence.args[2] for congruence in congruences))
    classes = []
    for entry in answer.args:
        if isinstance(entry, Periodic):
            term = entry.body.args[0]
            first, second = (ex.substitute(term, {entry.name: k}) for k in (ZERO, ONE))
            classes.append(Congruence(x, first, ex.sub(second, first)))
        else:
            classes.append(Congruence(x, entry.args[0], modulus))
    sides = map(plain, (problem, ex.IsInteger(x), ex.Or(*classes)))
    shown = ", ".join(map(tex, congruences))
    return Check(f"all the solutions of `{shown}`", Equivalent(x.name, *sides))


def eigenvalue_jobs(asked: Asked) -> Iterator[Job]:
    matrix = asked.question.subject().texts
    require(not asked.question.order)
    listing = final(asked, "λXx")
    work = _work(asked, listing, [matrix])
    yield Job(work, listing.offset, partial(_eigenvalues, work, matrix, listing))


def _eigenvalues(work: Work, texts: Texts, listing: Listing) -> Check:
    """The real ones will do, unless the card speaks of complex numbers."""
    matrix, marks = work.expanded(work.read(texts)), work.question.request.marks
    require(ex.contains(matrix, Grid) and "λ" not in matrix.free)
    answer = solution_sets.read(work, listing, "λ", matrix.free)
    require(isinstance(answer, Solutions))
    polynomial = characteristic(matrix, Symbol("λ"))
    if len(answer.args) == size(matrix) > len(set(answer.args)):  # with their multiplicities
        factors = (ex.sub(Symbol("λ"), solution.args[0]) for solution in answer.args)
        stated = Compare("=", polynomial, ex.mul(*factors))
        return Check("the eigenvalues, as the roots of the characteristic polynomial", stated)
    is_complex = "complex" in marks or work.question.domain == [r"\mathbb{C}"]
    field = IMAGINARY if is_complex or ex.occurs(IMAGINARY, matrix, answer) else ONE
    kind = SolveWholly if listing.is_whole and "one" not in marks else Solve
    return Check("the eigenvalues", kind("λ", Compare("=", polynomial, ZERO), field, answer))
