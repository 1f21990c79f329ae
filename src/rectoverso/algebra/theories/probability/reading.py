"""How 𝔼, Var, Cov, ℙ, ⊥ and p(θ | y) are written. Each may be conditioned."""

import re
from itertools import pairwise

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Holds, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, is_number, plain, spelled
from rectoverso.algebra.syntax.read_functions import bare_argument
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import EVENT_SIGNS, read_condition
from rectoverso.algebra.syntax.statements import (
    COMPARISONS,
    Link,
    is_name,
    split_conditional,
    split_list,
)
from rectoverso.algebra.theories.probability.notation import (
    CONDITIONS,
    FIELDS,
    VARIABLE_LETTERS,
    Covariance,
    Density,
    Given,
    Independent,
    Measurable,
    Probability,
    Variance,
    expectation,
    variable_of,
)

_EVENT_LETTERS = frozenset("ABCDEFGH")
_MOMENT_AHEAD = re.compile(r"[EPℙ𝔼][(\[]|\\var")
_EVENT_AHEAD = re.compile(r"p(_\{[^XYZ]+?\})?\((\\bar\{)?[A-HMST]\}?(?:[)∩∪|]|\\mid)")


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
            or letters[0] in VARIABLE_LETTERS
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
    if below and VARIABLE_LETTERS.intersection(below[0]) and not EVENT_SIGNS.intersection(below[0]):
        return None
    inside = _with_intersections(reader, _operand(reader))
    if "/" in inside and COMPARISONS.isdisjoint(inside):  # the P(A/B) of some schools
        inside = [r"\mid" if text == "/" else text for text in inside]
    subject, *known = split_conditional(inside)
    if _are_values(subject):
        return _density("ℙ", reader, subject, known, None)
    event = read_condition(reader, subject)
    given = read_given(reader, known + below, of_events=ex.contains(event, Holds))
    if all(
        type(part) is Holds and part.args[0].name in VARIABLE_LETTERS
        for part in ex.conjuncts(event)
    ):
        given = given.with_args(*(g if isinstance(g, CONDITIONS) else Holds(g) for g in given.args))
    if ex.contains(event, Holds):  # beside p(y | M), the y of ℙ(M | y) is a value too
        values = (g for g in given.args if type(g) is Symbol and g.name.islower())
        given = given.with_args(
            *(ex.replace(given, {v: Compare("=", Symbol(variable_of(v)), v) for v in values}).args)
        )
    return Probability("ℙ", event, given)


def _with_intersections(reader: Reader, texts: list[str]) -> list[str]:
    """AB is A ∩ B in a rule. Beside figures, it may be a blood group or two throws."""
    if any(is_number(text) and text != "1" for text in reader.notation.shown):
        return texts
    pairs = pairwise(["", *texts])
    return [t for a, b in pairs for t in ["∩"] * (a != b and {a, b} <= set("ABCDEF")) + [b]]


def _are_values(texts: list[str]) -> bool:
    names = [name[2:3] if name[:1] == [r"\tilde"] else name for name in split_list(texts, ",")]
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
            EVENT_SIGNS.intersection(inside)
            or capitals - VARIABLE_LETTERS
            or "".join(inside)[:1] == WORD
        )
        return _probability(reader) if is_event or len(split_conditional(inside)) > 1 else None
    is_random = capitals or {"ε", "ϵ", r"\hat", r"\mid"}.intersection(inside)
    return _moment(reader) if opener == "[" or is_random else None


@extension.operand("I", first=True)
def _indicator(reader: Reader) -> Expr | None:
    """The I_A of a formula that has means or probabilities."""
    reader.take()
    below = reader.enclosed() if reader.accept("_") else [""]
    is_event = below[0] in _EVENT_LETTERS or EVENT_SIGNS.intersection(below)
    is_random = any(_MOMENT_AHEAD.search("".join(side)) for side in reader.notation.around)
    if not (is_event and is_random) or reader.next == "(":
        return None
    return ex.indicator(read_condition(reader, below))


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
        is_event = is_name(texts) and texts[0].isupper() and plain(texts[0]) not in VARIABLE_LETTERS
        if "=" in texts or (is_event and not names and at >= len(subjects)):
            events.append(read_condition(reader, texts))
        elif names or is_name(texts) or "…" in texts:
            reader.notation.variables |= {plain(texts[0])} if is_name(texts) else set()
            value = reader.read([plain(texts[0]), *texts[1:]])
            events.append(Compare("=", Symbol(names[at] if names else variable_of(value)), value))
        else:
            raise Declined(f"{name}(…) does not say which variable takes this value", "ambiguous")
    return Density(name, ex.all_of(*events[: len(subjects)]), Given(*events[len(subjects) :]))


@extension.statement("⊥")
def _independence(reader: Reader, link: Link) -> Expr:
    right, *known = split_conditional(link.right)
    groups = [
        reader.read_list(side[1:-1] if side[0] == "(" else side) for side in (link.left, right)
    ]
    given = Given(*(variable for texts in known for variable in reader.read_list(texts)))
    return ex.all_of(*(Independent(a, b, given) for a in groups[0] for b in groups[1]))


@extension.statement("∈", first=True)
def _measurable(reader: Reader, link: Link) -> Expr | None:
    is_event = is_name(link.left) and link.left[0] in _EVENT_LETTERS
    if not is_event or len(link.right) > 1 or link.right[0] not in FIELDS:
        return None
    return Measurable(reader.read(link.left), Symbol(link.right[0]))
