"""What may be assumed: the statements of `given:`, and the hypotheses that a card states itself."""

import unicodedata
from typing import NamedTuple

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described
from rectoverso.algebra.syntax.expressions import (
    ZERO,
    Add,
    Binder,
    Call,
    Compare,
    Derivative,
    Div,
    Expr,
    Item,
    Mul,
    Neg,
    Number,
    PlusMinus,
    Power,
    Prime,
    Primitive,
    Product,
    Sum,
    Symbol,
    add,
    compare,
    conjuncts,
    contains,
    family,
    find,
    has_abstract,
    mul,
    occurs,
    rewrite,
    sub,
    substitute,
    variables,
)
from rectoverso.algebra.syntax.lexemes import is_letter, plain, spelled
from rectoverso.algebra.syntax.read_names import CONSTANTS
from rectoverso.algebra.syntax.reader import Notation, Reader
from rectoverso.algebra.syntax.sets import Member
from rectoverso.algebra.syntax.statements import Link, Statement, is_call, is_name, name_end

_MAX_EXPANSIONS = 2_000


class Formula(NamedTuple):
    """The definition of a function or a sequence. A number among its parameters must match."""

    parameters: tuple[Expr, ...]
    body: Expr

    def applied(self, arguments: tuple[Expr, ...]) -> Expr | None:
        pairs = list(zip(self.parameters, arguments, strict=False))
        is_match = all(isinstance(name, Symbol) or name == value for name, value in pairs)
        if not is_match or len(arguments) != len(self.parameters):
            return None
        values = {name.name: value for name, value in pairs if isinstance(name, Symbol)}

        def renamed(node: Expr) -> Expr:  # the g of R(g) = 𝔼[g(X)]
            if node.name not in values:
                return node
            if not isinstance(values[node.name], Symbol):
                raise Declined(f"{node.name} stands for a function here")
            return Call(values[node.name].name, *node.args)

        return substitute(rewrite(self.body, renamed, Call), values)


class Context:
    def __init__(self) -> None:
        self.facts: list[Expr] = []
        self.values: dict[Expr, Expr] = {}
        """What stands for what: a symbol, or something larger such as τ² or ℙ(A)."""
        self.formulas: dict[str, tuple[Formula, ...]] = {}
        self.variables: set[str] = set()
        """The names that are known not to be functions or constants."""
        self.declared: set[str] = set()
        """The names whose domain is stated."""
        self.cases: set[str] = set()
        """The names on which the card lists cases."""
        self.doubts: dict[str, str] = {}
        """The names that something was said of which cannot be used, each with what it was."""

    def copy(self) -> "Context":
        twin = Context()
        vars(twin).update({field: value.copy() for field, value in vars(self).items()})
        return twin

    def reader(self, around: list[list[str]]) -> Reader:
        functions = {
            name: tuple(parameter.name for parameter in formulas[0].parameters)
            for name, formulas in self.formulas.items()
        }
        return Reader(Notation(around, functions, self.variables, self.facts, self.values))

    def read(self, statement: Statement, *, first_only: bool = False) -> list[Expr]:
        """What each link of a statement says, as it would be assumed."""
        if not statement.signs or not all(statement.sides):
            raise Declined("it is no relation")
        links, reader = statement.links[: 1 if first_only else None], self.reader(statement.sides)
        left, sign, right = links[0]
        if sign.text == "↦" and ":" in left:
            name, parameters = left[: left.index(":")], left[left.index(":") + 1 :]
            left = name + (parameters if parameters[:1] == ["("] else ["(", *parameters, ")"])
        if sign.text in "=≔↦":
            links[0] = Link(left, sign._replace(text="="), right)
            if (
                is_call(left)
                and left[0] not in "EPVΓ"
                and not {r"\mid", "|"} & set(left)
                and not reader.notation.knows(left[0])
            ):
                reader.notation.functions[spelled(left[: name_end(left)])] = ()
            elif is_name(left) and (left[0] not in CONSTANTS or len(statement.signs) == 1):
                reader.notation.variables.add(spelled(left))
        stated = [reader.statement(link) for link in links]
        self.variables |= reader.notation.variables
        if reader.notation.doubts and sign.text in "=≔↦":
            self.doubts |= dict.fromkeys(stated[0].args[0].free, reader.notation.doubts[0])
        return [part for fact in stated for part in conjuncts(fact)]

    def assume(self, statement: Statement, *, first_only: bool = False) -> None:
        for fact in self.read(statement, first_only=first_only):
            self.add(fact)

    def add(self, fact: Expr) -> None:
        match fact:
            case Compare(left, "=", right):
                self._equate(left, right)
                return
            case Compare(left, sign, right):
                fact = compare(left, sign, right)
                bare = {side.name for side in fact.args if isinstance(side, Symbol)}
                self.declared |= fact.free if sign != "≠" else bare
                self.variables |= bare
            case Member(element, Symbol(name)) if isinstance(element, Symbol):
                raise Declined(f"the set {name} is not known")
            case Member(element, _):
                self.declared |= element.free
        self.facts.append(fact)

    def describe(self, sort: str, names: tuple[list[str], ...]) -> None:
        reader = self.reader(list(names))
        self.facts.append(Described(sort, *map(reader.read, names)))

    def mention(self, statement: Statement, *, only_subject: bool = False) -> None:
        """Remember that a statement which cannot be used still constrains its letters."""
        first = statement.sides[0]
        names = [spelled(first[: name_end(first)])] if only_subject else statement.texts
        for name in names if only_subject else filter(is_letter, names):
            self.doubts.setdefault(name, f"it may rest on {spelled(statement.texts)}")

    def drop_opposites(self) -> None:
        """A card that mentions both x > 0 and x < 0 lists cases, and assumes neither."""
        orders = {f.args: f for f in self.facts if isinstance(f, Compare) and f.name in "<≤"}
        for (low, high), fact in orders.items():
            opposite = orders.get((high, low))
            if opposite and "<" in (fact.name, opposite.name):
                self.facts = [other for other in self.facts if other != fact]
                self.cases |= fact.free

    def _equate(self, target: Expr, value: Expr) -> None:
        if contains(value, PlusMinus, Primitive):
            raise Declined("this does not give one value")
        if self._define_formula(target, value):
            return
        if isolated := self._isolate(target, value) or self._isolate(value, target, is_turned=True):
            target, value = isolated
        if target.free and target not in self.values and not occurs(target, value):
            self.values[target] = value
            is_plain_item = isinstance(target, Item) and not any(i.args for i in target.args)
            if isinstance(target, Symbol) or is_plain_item:
                return
        self.facts.append(Compare("=", target, value))

    def _define_formula(self, target: Expr, body: Expr) -> bool:
        if not isinstance(target, Call) or target.key in body.free:
            return False
        parameters = [arg.name for arg in target.args if isinstance(arg, Symbol)]
        is_pattern = all(isinstance(arg, Symbol | Number) for arg in target.args)
        if not is_pattern or not parameters or len(set(parameters)) < len(parameters):
            return False
        if not body.free:
            return False  # f(c) = 0 holds at one point
        if parameters[0].isupper() and has_abstract(body):
            return False  # η(X) = ℙ(Y = 1 | X) is one random variable
        if isinstance(target, Item) and not set(parameters) <= body.free:
            return False  # μ_n = b/a is one symbol, while u_n = 2^n is a sequence
        # The x of x̄ is part of a name, which substitution cannot enter.
        others = (unicodedata.normalize("NFD", name) for name in variables(body) - {*parameters})
        if any(set(parameters) & set(name) for name in others):
            raise Declined(f"the parameter of {family(target.name)} is not a plain number")
        earlier = self.formulas.get(target.name, ())
        if any(formula.applied(target.args) for formula in earlier):
            raise Declined(f"{family(target.name)} is defined twice")
        self.formulas[target.name] = (*earlier, Formula(target.args, body))
        return True

    def _isolate(
        self, side: Expr, other: Expr, *, is_turned: bool = False
    ) -> tuple[Expr, Expr] | None:
        """Solve side = other for a name, or the square of one, by undoing sums and products."""
        match side:
            case Symbol() | Item() | Power(Symbol() | Item(), Number("2")):
                name = side.base if isinstance(side, Power) else side
                is_identity = is_turned and family(plain(name.name)) == "I"  # as in QᵀQ = I
                is_free = not occurs(name, other) and name.name + "'" not in other.free
                is_new = side not in self.values and not is_identity
                return (side, other) if is_new and is_free else None
            case Neg(term):
                return self._isolate(term, Neg(other), is_turned=True)
        for position in reversed(range(len(side.args))):
            rest = side.args[:position] + side.args[position + 1 :]
            is_nonzero = isinstance(other, Number) and other != ZERO
            if isinstance(side, Add):
                undone = sub(other, add(*rest))
            elif isinstance(side, Mul) and (is_nonzero or not mul(*rest).free):
                undone = Div(other, mul(*rest))
            elif isinstance(side, Div):
                undone = Div(rest[0], other) if position else Mul(other, *rest)
            else:
                continue
            part = side.args[position]
            if not isinstance(part, Power) and (
                found := self._isolate(part, undone, is_turned=True)
            ):
                return found
        return None

    def expand(self, node: Expr, used: set[Expr] | None = None) -> Expr:
        """Write out every definition, and add to `used` what was replaced."""
        if not self.values and not self.formulas:
            return node
        return _Expansion(self, set() if used is None else used).of(node, frozenset())


class _Expansion:
    def __init__(self, context: Context, used: set[Expr]) -> None:
        self.values, self.formulas, self.used = context.values, context.formulas, used
        self.count = 0

    def of(self, node: Expr, bound: frozenset[str]) -> Expr:
        if node in self.values and not node.free & bound:
            self.used.add(node)
            return self._again(self.values[node], bound)
        if isinstance(node, Binder):
            return self._binder(node, bound)
        if isinstance(node, Symbol) and node.name[:1] in "yfguv":
            return self._function_name(node, bound)
        if isinstance(node, Call):
            if value := self.values.get(Symbol(node.name)):  # y = x², and then dy/dx
                is_own = all(
                    isinstance(arg, Symbol) and arg.free <= value.free for arg in node.args
                )
                return self._again(value, bound) if is_own else node
            for formula in self.formulas.get(node.name, ()):
                if applied := formula.applied(node.args):
                    return self._again(applied, bound)
        return node.map(lambda arg: self.of(arg, bound))

    def _function_name(self, node: Symbol, bound: frozenset[str]) -> Expr:
        """The y′ of y = x², and the y and y′ of y(x) = x²."""
        if node.name.endswith("'"):
            unprimed = self.of(Symbol(node.name[:-1]), bound)
            return node if isinstance(unprimed, Symbol) or not unprimed.free else Prime(unprimed)
        formulas = () if node.name in bound else self.formulas.get(node.name, ())
        return self._again(formulas[0].body, bound) if formulas else node

    def _again(self, node: Expr, bound: frozenset[str]) -> Expr:
        self.count += 1
        if self.count > _MAX_EXPANSIONS:
            raise Declined("the definitions are circular or too large", "limit")
        return self.of(node, bound)

    def _binder(self, node: Binder, bound: frozenset[str]) -> Expr:
        variable = node.name
        if isinstance(node, Derivative | Primitive):
            value = self.values.get(Symbol(variable))
            if value and value.free:
                raise Declined("a change of variable is not followed")
        elif isinstance(node, Sum | Product) and any(
            variable in value.free and target in find(Symbol, node.body)
            for target, value in self.values.items()
        ):
            raise Declined(f"a definition uses {variable}, which is also an index", "ambiguous")
        others = (self.of(arg, bound) for arg in node.args[1:])
        return node.with_args(self.of(node.body, bound | {variable}), *others)
