"""Differential equations and recurrences, which must hold once the answer is put into them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim, letters
from rectoverso.algebra.extension import Stage, evaluation, rewriting
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import INTEGER, REAL
from rectoverso.algebra.sampling.arithmetic import Mismatch
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Call, Expr, Named, Symbol, child
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member, read_set
from rectoverso.algebra.syntax.statements import Sign, Statement, is_call
from rectoverso.algebra.theories.calculus import as_function
from rectoverso.algebra.theories.matrices.notation import Grid
from rectoverso.algebra.theories.matrices.values import Matrix
from rectoverso.algebra.theories.questions.answer import Answer, Offer, choose, unbraced
from rectoverso.algebra.theories.questions.question import Question, Texts, require
from rectoverso.algebra.theories.questions.solution_sets import plain, signs_chosen
from rectoverso.algebra.theories.questions.solutions import for_positive_names
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

_DOTS = {r"\dot": 1, r"\ddot": 2, r"\dddot": 3}
_DERIVED = re.compile(r"([^\W\d_])'|\\frac[d∂](?:\^\d)?([^\W\d_])[d∂]")
_SHIFTED = re.compile(r"([^\W\d_])[_(][nk][-+]\d")
_CONSTANTS = frozenset("ABCDKabckαβλμ")
_OTHER_CONSTANTS = frozenset("EFPQRdmpquvxyγδφϕ")
_COEFFICIENT = re.compile(r"[^\W\d_](?=\([xt]\))")
_SAMPLES = {False: ("0.3", "0.7", "1.1", "1.6"), True: ("1", "2", "3", "4")}
"""Where the solutions of a function's or a sequence's equation are told apart."""


class Satisfies(Named):
    """Named by the unknown function or sequence."""

    equations: Expr = child(0)
    variable: Expr = child(1)
    freedom: Expr = child(2)
    """How many independent constants the answer needs."""
    answer: Expr = child(3)

    @property
    def constants(self) -> list[str]:
        return sorted(self.answer.free - plain(self.equations).free - {self.variable.name})


class Spans(Named):
    """Named by the rank that its arguments must have, as rows of one for each sample."""


def unknown_function(question: Question) -> tuple[str, bool] | None:
    """Its letter, and whether it is a sequence."""
    text = " ".join(spelled(_primed(statement.texts)) for statement in question.relations)
    for derived in _DERIVED.finditer(text):
        letter = derived[1] or derived[2]
        defined = question.definitions.get(letter)
        if not defined or _DERIVED.search(spelled(defined.texts)):  # y = y′ defines nothing
            return letter, False
    return (shifted[1], True) if (shifted := _SHIFTED.search(text)) else None


def _primed(texts: Texts) -> Texts:
    """ẋ and y⁽³⁾ with primes."""
    match texts:
        case [dots, "{", letter, "}", *rest] | [dots, letter, *rest] if dots in _DOTS:
            return [letter, *"'" * _DOTS[dots], *_primed(rest)]
        case ["^", "{", "(", order, ")", "}", *rest] if order in ("1", "2", "3", "4", "5", "6"):
            return [*"'" * int(order), *_primed(rest)]
    start = next((at for at, text in enumerate(texts) if at and text in ("^", *_DOTS)), 0)
    return texts[:start] + _primed(texts[start:]) if start else texts


def jobs(asked: Asked, letter: str, is_sequence: bool) -> Iterator[Job]:
    question = asked.question
    statements = [s for s in question.relations if letter in s.texts and s.signs[0].text == "="]
    require(all(side[0] == letter and letters(side[1:]) for side in question.formulas))
    question.spent.update(statements)
    fits = partial(re.fullmatch, rf"{re.escape(letter)}(_[nkpgG])?(\([^\d]\)|:.)?")
    for answer in choose(list(map(_out_of_braces, asked.offers)), fits, is_named=False):
        require(answer.sign in "=↦≔" and letter + "(" not in spelled(answer.texts))
        sides = [side for statement in statements for side in statement.sides]
        work = Work(asked, [answer.offer], sides, answer.texts)
        check = _recurrence if is_sequence else _differential
        yield Job(work, answer.offset, partial(check, work, statements, letter, answer))


def _out_of_braces(offer: Offer) -> Offer:
    """S = {x ↦ Ceˣ, C ∈ ℝ}, as x ↦ Ceˣ."""
    whole = offer.line.statement
    match unbraced(whole.sides[-1]) if whole.sides[-1][:1] == [r"\{"] else None:
        case [variable, "↦", *body]:
            statement = Statement(offset=whole.offset)
            statement.sides, statement.signs = [[variable], body], [Sign("↦", whole.offset)]
            return offer._replace(line=offer.line._replace(statement=statement))
    return offer


def _read(work: Work, statements: list[Statement], letter: str) -> list[Expr]:
    """y(0) and a(x) are values, while y(1 - y) is a product."""
    notation = work.reader.notation
    notation.variables |= _CONSTANTS | {letter}
    found: list[Expr] = []
    for statement in statements:
        for name in {*_COEFFICIENT.findall("".join(statement.texts))} & _CONSTANTS - {letter}:
            notation.variables.discard(name)
            notation.functions[name] = ()
        sides = [_primed(side) for side in statement.sides]
        is_applied = re.search(rf"{re.escape(letter)}\((n|[xt]\))", spelled(statement.texts))
        if is_call(sides[0]) or is_applied:
            notation.functions[letter] = ()
        found += (ex.Compare("=", *pair) for pair in pairwise(map(work.read, sides)))
        notation.functions.pop(letter, None)
    return found


def _differential(work: Work, statements: list[Statement], letter: str, answer: Answer) -> Check:
    equations, value = _read(work, statements, letter), work.read(answer.texts)
    usual = [name for name in "xt" if name != letter]
    asked = [name for name in usual if name in ex.free(*equations)]
    answered = answer.parameters or [name for name in usual if name in value.free]
    variable = [*asked, *answered, *usual][0]
    value = ex.substitute(value, dict.fromkeys(answered[:1], Symbol(variable)))
    rule = partial(as_function, functions=[letter], variable=variable)
    equations = [ex.rewrite(equation, rule) for equation in equations]
    general = [equation for equation in equations if variable in equation.free]
    require(len(general) == 1)
    orders = [int(d.order.name) for d in ex.find(ex.Derivative, *general) if d.order.name.isdigit()]
    if domain := work.question.domain:
        work.assume(Member(Symbol(variable), read_set(work.reader, domain)))
    return _check(work, letter, equations, variable, max(orders, default=0), value)


def _recurrence(work: Work, statements: list[Statement], letter: str, answer: Answer) -> Check:
    equations, value = _read(work, statements, letter), work.read(answer.texts)
    terms = [call for call in ex.find(Call, *equations) if ex.family(call.name) == letter]
    indices = ex.free(*(call.args[0] for call in terms))
    require(len(indices) == 1 and sum(bool(indices & e.free) for e in equations) == 1)
    shifts = [shift(call.args[0]) for call in terms if call.args[0].free]
    work.assume(ex.compare(Symbol(min(indices)), ">", ex.integer(max(0, -min(shifts)))))
    return _check(work, terms[0].name, equations, min(indices), max(shifts) - min(shifts), value)


def shift(index: Expr) -> int:
    """The -1 of n - 1."""
    match index:
        case Symbol():
            return 0
        case ex.Add([Symbol(), ex.Number(size) | ex.Neg(ex.Number(size)) as step]):
            require(size.isdigit())
            return int(tex(step))
    return require(None)


def _check(
    work: Work, name: str, equations: list[Expr], variable: str, order: int, value: Expr
) -> Check:
    problem, value = work.expanded(ex.And(*equations)), plain(work.expanded(value))
    functions = filter(ex.is_function, plain(problem).free | value.free)
    require(not ex.contains(value, Grid))
    require(order and set(functions) == {Call(name).key} and Call(name).key not in value.free)
    is_general = "one" not in work.question.request.marks
    freedom = max(0, order - len(equations) + 1)
    stated = Satisfies(name, problem, Symbol(variable), ex.integer(freedom * is_general), value)
    is_unusual = any(name[0] not in _CONSTANTS | _OTHER_CONSTANTS for name in stated.constants)
    if len(stated.constants) > freedom or is_unusual:
        work.reader.doubt(f"nothing says what {', '.join(stated.constants)} may be")
    what = "the general solution" if freedom and is_general else "a solution"
    return Check(f"{what} of `{', '.join(map(tex, equations))}`", stated)


@rewriting((Stage.NOTATION, Satisfies))
def _with_the_answer(goal: Goal) -> Goal:
    node = goal.pairs[0][0]
    if not isinstance(node, Satisfies):
        return goal
    is_sequence = not ex.contains(node.equations, ex.Derivative)
    pairs: list[tuple[Expr, Expr]] = []
    for value in signs_chosen(node.answer):
        put = partial(_put, node, value)
        pairs += ((put(left), put(right)) for left, right in (e.args for e in node.equations.args))
        if node.freedom != ZERO:
            changes = _changes(node, value, _SAMPLES[is_sequence])
            pairs.append((Spans(node.freedom.name, *changes), ONE))
    sorts = dict.fromkeys(node.constants, REAL) | {node.variable.name: REAL}
    sentence = "the answer makes one side {0} and the other {1}"
    goal = goal._replace(pairs=tuple(pairs), compared=sentence)
    return goal.with_sorts(sorts | {node.variable.name: INTEGER} if is_sequence else sorts)


def _put(node: Satisfies, value: Expr, side: Expr) -> Expr:
    def rule(part: Expr) -> Expr:
        is_unknown = isinstance(part, Call) and part.name == node.name
        return ex.substitute(value, {node.variable.name: part.args[0]}) if is_unknown else part

    return ex.rewrite(side, rule)


def _changes(node: Satisfies, value: Expr, samples: tuple[str, ...]) -> Iterator[Expr]:
    """What a step in each constant does to the answer."""
    for name in node.constants:
        change = ex.sub(ex.substitute(value, {name: ex.Add(Symbol(name), ex.Number("0.7"))}), value)
        yield from (ex.substitute(change, {node.variable.name: ex.Number(x)}) for x in samples)


@evaluation(Spans)
def _spans(_: Evaluator, node: Expr, *entries: Compiled) -> Compiled:
    def holds(model: Model) -> int:
        values, width = [entry(model) for entry in entries], len(_SAMPLES[True])
        rows = [values[at : at + width] for at in range(0, len(values), width)]
        found = Matrix(rows).rank() if rows else 0
        if found < min(int(node.name), width):
            raise Mismatch(f"it needs {node.name} independent constants, and has {found}")
        return 1

    return holds


@extension.rereading()
def _where_positive(goal: Goal, _: Claim) -> Iterator[Goal]:
    """A solution is often meant on one interval, and for positive coefficients."""
    if isinstance(node := goal.pairs[0][0], Satisfies):
        yield from for_positive_names(goal, plain(node))
