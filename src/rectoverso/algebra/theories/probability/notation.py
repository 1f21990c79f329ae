"""𝔼, Var, Cov, ℙ and p(θ | y), each of which may be conditioned; and which names are random."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import combinations

from rectoverso.algebra import extension
from rectoverso.algebra.extension import Stage, editing, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Holds, Named, Symbol, child
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, plain, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.read_functions import bare_argument
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import EVENT_SIGNS, Member, read_condition
from rectoverso.algebra.syntax.statements import Link, is_name, split_conditional, split_list

CONDITIONS = (Compare, ex.And, ex.Or, ex.Not, Holds, Member)
_EVENT_LETTERS = frozenset("ABCDEFGH")
_EVENT_AHEAD = re.compile(r"p(_\{[^XYZ]+?\})?\((\\bar\{)?[A-HMST]\}?(?:[)∩∪|]|\\mid)")
_VARIABLE_LETTERS = frozenset("XYZ")


class Given(Expr):
    """What is conditioned on: events, and variables."""

    def __str__(self) -> str:
        return " | " + ", ".join(map(tex, self.args)) if self.args else ""


class Moment(Named):
    """Its last argument is a `Given`."""

    is_operator = is_abstract = True
    body: Expr = child(0)
    given: Given = child(-1)

    def shown(self) -> str:
        return f"{self.name}({', '.join(map(tex, self.args[:-1]))}{self.given})"


class Expectation(Moment):
    pass


class Variance(Moment):
    pass


class Covariance(Moment):
    pass


class Probability(Moment):
    pass


class Density(Probability):
    """p(x | y) as ℙ(X = x | Y = y): on a finite space, a density is a probability."""

    def shown(self) -> str:
        def values(events: list[Expr]) -> str:
            return ", ".join(tex(event.args[-1] if event.args else event) for event in events)

        given = f" | {values(list(self.given.args))}" if self.given.args else ""
        return f"{self.name}({values(ex.conjuncts(self.body))}{given})"


class Chance(Moment):
    """The probability that the variables of its `Given` take the values that they have."""


class Independent(Expr):
    """Two variables or events, then a `Given`."""

    def shown(self) -> str:
        return f"{tex(self.args[0])} ⊥ {tex(self.args[1])}{self.args[2]}"


class Alike(Expr):
    """The fact that the variables of a sample have one distribution."""

    is_remark = True


class Outer(Expr):
    """A product whose second factor is transposed if it is a vector."""


def expectation(body: Expr, given: Given = Given()) -> Expectation:  # noqa: B008
    return Expectation("𝔼", body, given)


def _operand(reader: Reader) -> list[str]:
    if reader.next in ("_", "^"):
        raise Declined("a script on 𝔼, Var or ℙ may change the distribution", "ambiguous")
    if reader.next in ("(", "[", r"\{"):
        return reader.enclosed()
    start = reader.at
    reader.operand() if reader.next in ("|", r"\lvert") else bare_argument(reader, "𝔼")
    if "^" in reader.texts[start : reader.at]:
        reader.doubt("the exponent may be meant for the mean, or for what is averaged")
    return reader.texts[start : reader.at]


def read_given(reader: Reader, parts: list[list[str]], *, of_events: bool = False) -> Given:
    if len(parts) > 1:
        raise Declined("it is conditioned twice")
    if parts and "∈" in parts[0]:
        return Given(read_condition(reader, parts[0]))
    found = []
    for texts in split_list(parts[0], ",", ";") if parts else ():
        letters = [text for text in texts if is_letter(text) or text[0] == WORD]
        is_named = bool(letters) and (letters[0] in _EVENT_LETTERS or of_events)
        is_variable = (
            not letters
            or letters[0] in _VARIABLE_LETTERS
            or (letters[0].islower() and letters[0][0] != WORD)
        )
        is_event = EVENT_SIGNS.intersection(texts) or (is_named and not is_variable)
        is_data = is_name(texts) and texts[0].islower()  # 𝐲 is one observation here, as y is
        texts = [plain(texts[0]), *texts[1:]] if is_data else texts
        found.append(read_condition(reader, texts) if is_event else reader.read(texts))
    return Given(*found)


@extension.operand("𝔼", r"\var", r"\cov")
def _moment(reader: Reader) -> Expr:
    letter = plain(reader.take())
    subject, *known = split_conditional(_operand(reader))
    given, variables = read_given(reader, known), reader.read_list(subject)
    if letter == r"\cov" and len(variables) == 2:
        return Covariance("Cov", *variables, given)
    if len(variables) > 1:
        raise Declined("a mean or a variance takes one variable")
    return expectation(variables[0], given) if letter == "E" else Variance("Var", *variables, given)


@extension.operand("ℙ")
def _probability(reader: Reader) -> Expr | None:
    reader.take()
    below = [reader.enclosed()] if reader.accept("_") else []  # the French P_A(B) is P(B | A)
    if (
        below
        and _VARIABLE_LETTERS.intersection(below[0])
        and not EVENT_SIGNS.intersection(below[0])
    ):
        return None
    subject, *known = split_conditional(_operand(reader))
    if _are_values(subject):
        return _density("ℙ", reader, subject, known, None)
    event = read_condition(reader, subject)
    given = read_given(reader, known + below, of_events=ex.contains(event, Holds))
    if all(
        type(part) is Holds and part.args[0].name in _VARIABLE_LETTERS
        for part in ex.conjuncts(event)
    ):
        given = given.with_args(*(g if isinstance(g, CONDITIONS) else Holds(g) for g in given.args))
    if ex.contains(event, Holds):  # beside p(y | M), the y of ℙ(M | y) is a value too
        values = (g for g in given.args if type(g) is Symbol and g.name.islower())
        given = given.with_args(
            *(ex.replace(given, {v: Compare("=", Symbol(variable_of(v)), v) for v in values}).args)
        )
    return Probability("ℙ", event, given)


def _are_values(texts: list[str]) -> bool:
    names = split_list(texts, ",")
    return all(is_name(name) and is_letter(name[0]) and name[0].islower() for name in names)


@extension.operand(*"EPV𝐄𝐏𝐕")
def _in_italics(reader: Reader) -> Expr | None:
    """E, V or P, which is also a whole part, a volume or a polynomial."""
    name, opener = reader.ahead(2)
    letter = plain(name)
    if reader.notation.knows(name):
        return None
    if (
        letter == "P"
        and opener == "_"
        and reader.texts[group_end(reader.texts, reader.at + 2)] == "("
    ):
        is_given = (
            any(map(str.isupper, reader.ahead(6)[3:])) and reader.ahead(7)[3] != reader.ahead(7)[-1]
        )
        return _probability(reader) if is_given else None
    if letter == "E" and opener == "|" and reader.texts[reader.at + 2].isupper():
        return _moment(reader)
    if opener not in ("(", "["):
        return None
    closer = ")" if opener == "(" else "]"
    inside = reader.texts[
        reader.at + 2 : group_end(reader.texts, reader.at + 1, opener, closer) - 1
    ]
    capitals = {text for text in inside if is_letter(text) and text.isupper()}
    if letter == "P":
        is_event = (
            EVENT_SIGNS.intersection(inside) or capitals - _VARIABLE_LETTERS or inside[0][0] == WORD
        )
        return _probability(reader) if is_event or len(split_conditional(inside)) > 1 else None
    is_random = capitals or {"ε", "ϵ", r"\hat", r"\mid"}.intersection(inside)
    return _moment(reader) if opener == "[" or is_random else None


@extension.operand("p")
def _in_lower_case(reader: Reader) -> Expr | None:
    """The p(A ∩ B) and p_A(B) of French schools."""
    written = "".join(reader.texts[reader.at : reader.at + 12])
    is_event = _EVENT_AHEAD.match(written) and not reader.notation.knows("p")
    return _probability(reader) if is_event else None


@extension.operand(*"pPfπ")
def _in_letters(reader: Reader) -> Expr | None:
    """p(θ | y), f_X(x) or f_{Y|X}(y | x); and p(θ), on a card that speaks of probability."""
    letter = reader.take()
    below = reader.enclosed() if reader.accept("_") else None
    name = f"{letter}_{spelled(below)}" if below else letter
    if (
        reader.next != "("
        or reader.notation.knows(name)
        or (below and reader.notation.knows(letter + "_"))
    ):
        return None
    subject, *known = split_conditional(reader.enclosed())
    if below:
        names = [text for text in below if text not in (",", "|", r"\mid", "(", ")")]
        is_named = all(is_letter(text) and text.isupper() for text in names)
        return _density(name, reader, subject, known, names) if is_named else None
    if not _are_values(subject) or not (known or _speaks_of_densities(reader, letter)):
        return None
    return _density(letter, reader, subject, known, None)


def _speaks_of_densities(reader: Reader, letter: str) -> bool:
    for side in reader.notation.around:
        for at, text in enumerate(side[:-1]):
            if text in ("p", "P", "f", "π", "ℙ") and side[at + 1] == "(" and ")" in side[at:]:
                inside = side[at + 2 : side.index(")", at)]
                if len(split_conditional(inside)) > 1 or (text == letter == "p" and "," in inside):
                    return True
    return any(fact.is_law for fact in reader.notation.facts)


def _density(
    name: str, reader: Reader, subject: list[str], known: list[list[str]], names: list[str] | None
) -> Expr:
    subjects = split_list(subject, ",")
    parts = subjects + [part for texts in known for part in split_list(texts, ",", ";")]
    if not all(parts) or (names and len(names) != len(parts)):
        raise Declined(f"{name} has the wrong number of arguments")
    events: list[Expr] = []
    for at, texts in enumerate(parts):
        is_event = (
            is_name(texts) and texts[0].isupper() and plain(texts[0]) not in _VARIABLE_LETTERS
        )
        if "=" in texts or (is_event and not names and at >= len(subjects)):
            events.append(read_condition(reader, texts))
        elif names or is_name(texts) or "…" in texts:
            reader.notation.variables |= {plain(texts[0])} if is_name(texts) else set()
            value = reader.read([plain(texts[0]), *texts[1:]])
            events.append(Compare("=", Symbol(names[at] if names else variable_of(value)), value))
        else:
            raise Declined(f"{name}(…) does not say which variable takes this value", "ambiguous")
    return Density(name, ex.all_of(*events[: len(subjects)]), Given(*events[len(subjects) :]))


def variable_of(value: Expr) -> str:
    """The X that x is a value of."""
    name = tex(value)
    return name[0].upper() + name[1:] if name[0].islower() else name + "°"


@extension.statement("⊥")
def _independence(reader: Reader, link: Link) -> Expr:
    right, *known = split_conditional(link.right)
    groups = [
        reader.read_list(side[1:-1] if side[0] == "(" else side) for side in (link.left, right)
    ]
    given = Given(*(variable for texts in known for variable in reader.read_list(texts)))
    return ex.all_of(*(Independent(a, b, given) for a in groups[0] for b in groups[1]))


@rewriting((Stage.NOTATION, Described))
def _with_described_variables(goal: Goal) -> Goal:
    for fact in ex.find(Described, *goal.conditions):
        for first, second in combinations(fact.args, 2):
            if fact.name == "independent":
                goal = goal.assuming(Independent(first, second, Given()))
            elif fact.name == "disjoint":
                goal = goal.assuming(ex.Not(ex.And(Holds(first), Holds(second))))
    return goal


@rewriting((Stage.NOTATION, Moment))
def _with_usual_names(goal: Goal) -> Goal:
    """Beside a mean of X, p(x) and f(x) are its density, and μ and σ its mean and deviation."""
    capitals = {ex.family(n) for n in ex.free(*ex.find(Moment, *goal.sides))} & _VARIABLE_LETTERS
    binders = {node.name for node in ex.find(ex.Binder, *goal.sides)}
    calls = [node for node in ex.find(ex.Call, *goal.sides) if node.name in ("p", "f")]
    meanings: dict[Expr, Expr] = {}
    for call in calls:
        names = {arg.name for other in calls if other.name == call.name for arg in other.args}
        if names <= binders and {name.upper() for name in names} <= capitals:
            events = (Compare("=", Symbol(variable_of(value)), value) for value in call.args)
            meanings[call] = Density(call.name, ex.all_of(*events), Given())
    known = goal.declared | ex.free(*goal.conditions)
    is_plain = (
        len(capitals) == 1
        and not ex.find(ex.Item, *goal.sides)
        and not any(c.is_law for c in goal.conditions)
    )
    for x in map(Symbol, capitals & ex.free(*goal.sides) if is_plain else ()):
        usual = {"μ": expectation(x), "σ": ex.Function("sqrt", Variance("Var", x, Given()))}
        for name in sorted(usual.keys() & ex.free(*goal.sides) - known):
            meanings[Symbol(name)] = usual[name]
            goal = goal.noting(f"{name} = {tex(usual[name])}")
    return goal.map_sides(lambda side: ex.replace(side, meanings)) if meanings else goal


@rewriting((Stage.NOTATION, Density))
def _with_independent_values(goal: Goal) -> Goal:
    """y₁ ⊥ y₂ | θ speaks of the variables that p(y₁, y₂ | θ) is the density of."""
    events = ex.find(Compare, *ex.find(Density, *goal.sides))
    variables = {event.right: event.left for event in events}
    facts = ex.find(Independent, *goal.conditions)

    def rule(node: Expr) -> Expr:
        is_name = isinstance(node, Symbol | ex.Item)
        return variables.get(type(node)(plain(node.name), *node.args), node) if is_name else node  # type: ignore[arg-type]

    renamed = [
        fact.map(lambda part: part.map(rule) if isinstance(part, Given) else rule(part))
        for fact in facts
    ]
    # Words such as “independent given θ” only say the first half.
    conditional = {frozenset(fact.args[:2]) for fact in renamed if fact.args[2].args}
    kept = (f for f in renamed if f.args[2].args or frozenset(f.args[:2]) not in conditional)
    return goal.without(*facts).assuming(*kept)


@rewriting((Stage.NOTATION, Moment))
def _as_expectations(goal: Goal) -> Goal:
    def rule(node: Expr) -> Expr:
        if isinstance(node, Given):  # what p_k(x) = ℙ(Y = k | X = x) comes to at X
            return node.map(lambda e: e.args[0] if type(e) is Compare and e.left == e.right else e)
        if isinstance(node, Variance | Covariance):
            centred = [ex.sub(x, expectation(x, node.given)) for x in node.args[:-1]]
            return expectation(Outer(centred[0], centred[-1]), node.given)
        if type(node) is Probability:
            return expectation(ex.indicator(node.body), node.given)
        return node

    return goal.map(lambda side: ex.rewrite(side, rule))


def random_names(goal: Goal, known: frozenset[str] = frozenset()) -> frozenset[str]:
    """What is conditioned on, capitals and estimators; failing those, x and y, or anything."""
    moments = ex.find(Moment, *goal.sides, *goal.conditions)
    averaged = {name for moment in moments for name in ex.variables(moment)} - _bound(goal)
    sure = set(known) | ex.variables(*ex.find(Independent, *goal.conditions))
    sure |= {node.args[0].name for node in ex.find(Holds, *moments) if type(node.args[0]) is Symbol}
    for given in (moment.given for moment in moments):
        sure |= ex.variables(*(part for part in given.args if not isinstance(part, CONDITIONS)))
    for density in ex.find(Density, *moments):
        sure |= ex.variables(
            *(
                e.args[0] if e.args else e
                for e in (*ex.conjuncts(density.body), *density.given.args)
            )
        )
    # The A of 𝔼[Ax] = A 𝔼[x] is a fixed matrix, whatever its letter.
    outside = ex.free(*(ex.replace(side, dict.fromkeys(moments, ex.ZERO)) for side in goal.sides))
    averaged -= {name for name in outside & goal.sorts.keys() if goal.sorts[name].is_opaque}
    outside = ex.free(*(ex.replace(side, dict.fromkeys(moments, ex.ONE)) for side in goal.sides))
    sure |= {name for name in averaged if _looks_random(name)} - (outside & set("εϵ"))
    sure |= {"θ" for m in moments if "θ" in m.body.free and not m.body.free & sure} - _bound(goal)
    likely = {name for name in averaged if plain(name)[0] in "xyz"}
    return frozenset(sure or likely or averaged)


def _bound(goal: Goal) -> set[str]:
    return {node.name for node in ex.find(ex.Binder, *goal.sides)} - goal.names


def _looks_random(name: str) -> bool:
    spelling = unicodedata.normalize("NFKD", ex.family(name))
    letter = spelling[:1]
    return "\u0302" in spelling or letter in "εϵ" or (letter.isupper() and letter not in "ABCIMKΣ")


@editing(Moment)
def _other_moments(node: Moment) -> Iterator[Expr]:
    if not isinstance(node, Probability):
        yield ex.Power(node, ex.TWO)
    if node.given.args:
        yield node.with_args(*node.args[:-1], Given())
    if isinstance(node, Expectation | Variance):
        yield Variance("Var", *node.args) if type(node) is Expectation else expectation(*node.args)  # type: ignore[arg-type]
    if isinstance(node, Probability) and len(node.given.args) == 1:
        yield node.with_args(node.given.args[0], Given(node.body))
