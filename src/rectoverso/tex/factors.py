r"""A formula as it is laid out: signs, factors, brackets and scripts, with no token lost.

The algebra reads what a formula means, and declines much. `\plug` must keep its author's notation
and take any formula, so it works on this shallower reading.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rectoverso.core import limits
from rectoverso.tex.commands import REGULAR, TEXT
from rectoverso.tex.tokens import BIG_OPERATOR, OPAQUE, Stream, Token, is_blank, texts_of, too_deep

Kind = Literal[
    "number",
    "name",  # a letter, perhaps with an accent
    "symbol",  # any other operand: a root, a fraction, a letter in another font
    "brackets",
    "braces",
    "plug",
    "compute",
    "function",  # takes the factors next to it: \sin
    "operator",  # takes the rest of its term: \sum
    "times",
    "over",
    "sign",
    "separator",  # ends a sum: a relation, a comma
    "layout",  # ends a line or a cell, after which a sum may go on
    "other",
]


class Script(NamedTuple):
    sign: Token
    """`^` or `_`; or a prime or a factorial, which has no argument."""
    argument: "list[Factor] | None" = None


class Factor(NamedTuple):
    kind: Kind
    parts: "list[Token | list[Factor]]"
    """Its own tokens, and the formulas between them."""
    scripts: tuple[Script, ...] = ()
    lead: tuple[Token, ...] = ()
    """The blanks before it."""


_SEPARATORS = r"""
    = < > , ; : \le \leq \leqslant \ge \geq \geqslant \lt \gt \ne \neq \approx \simeq \sim \equiv
    \cong \propto \in \notin \to \mapsto \longmapsto \rightarrow \longrightarrow \Rightarrow
    \Leftrightarrow \iff \implies \mid \colon \coloneqq \over \choose \displaystyle \textstyle
    ≤ ≥ ≠ ≈ ∈
"""
_SPELLINGS: dict[Kind, str] = {
    "sign": r"+ - \pm \mp",
    "times": r"\times \cdot * \ast",
    "over": r"/ \div",
    "layout": r"& \\ \quad \qquad",
    "separator": _SEPARATORS,
}
_KINDS = {text: kind for kind, texts in _SPELLINGS.items() for text in texts.split()}
_GREEK = re.compile(
    r"\\(?i:(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi"
    r"|rho|sigma|tau|upsilon|phi|chi|psi|omega)|ell)"
)
_ACCENT = re.compile(r"\\(?:(?:wide)?(?:hat|tilde)|bar|overline|vec|overrightarrow|d?dot)")
_FONT = re.compile(r"\\(?:math(?:bb|bf|cal|frak|scr|sf|it|rm)|boldsymbol)")
_SIZE = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)")
_MORE_DIGITS = re.compile(r"(?:[.,]|\{,\})?\d")
_SPACES = (r"\,", r"\;", r"\:", r"\!", "\\ ", "~")
_POSTFIX = ("'", "!", r"\limits", r"\nolimits")
_CLOSERS = {
    **{"(": ")", "[": "]", r"\{": r"\}", "|": "|", r"\|": r"\|", r"\left": r"\right"},
    **{rf"\l{name}": rf"\r{name}" for name in ("vert", "Vert", "floor", "ceil", "angle")},
    r"\begin": r"\end",
}
_BRACKETS = {*_CLOSERS, *_CLOSERS.values()}
_DERIVATIVE = re.compile(r"(d|\\mathrmd|\\partial)[^/]*/\1(?:\\[a-z]+|[a-z])(?:\^\w)?")
OPERANDS = ("number", "name", "symbol", "brackets", "braces", "plug", "compute")


def read(tokens: list[Token], depth: int = 0) -> list[Factor]:
    return _Reader(tokens, depth).run()


def written(factors: list[Factor]) -> str:
    pieces = []
    for _, parts, scripts, _ in factors:
        pieces += [written(part) if isinstance(part, list) else part[0] for part in parts]
        pieces += [s[0] + ("" if a is None else f"{{{written(a)}}}") for s, a in scripts]
    return "".join(pieces)


def frame_of(parts: list[Token | list[Factor]]) -> str:
    """The text of some parts without the formulas among them: `()` for `(x + 1)`."""
    return "".join(part[0] for part in parts if not isinstance(part, list))


def spelling(tex: str) -> str:
    r"""A name without braces or blanks, so that `\bar x_1` is also `\bar{x}_{1}`."""
    return re.sub(r"[{}\s]", "", tex)


def name_of(factor: Factor) -> str:
    """A name includes its index and its primes."""
    scripts = tuple(script for script in factor.scripts if script.sign[0] in "_'")
    return written([factor._replace(scripts=scripts)])


def names_in(factors: list[Factor]) -> Iterator[str]:
    for factor in factors:
        if factor.kind == "name":
            yield name_of(factor)
        for formula in nested(factor):
            yield from names_in(formula)


def nested(factor: Factor) -> list[list[Factor]]:
    """The formulas inside a factor and in its scripts."""
    arguments = (script.argument for script in factor.scripts)
    return [part for part in (*factor.parts, *arguments) if isinstance(part, list)]


class _Reader:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        self.stream = Stream(tokens)
        self.depth = depth
        self.factors: list[Factor] = []
        self.opened: list[tuple[str, int]] = []
        """The closer that each open bracket awaits, and the bracket's index in `factors`."""
        self.integrals: list[int] = []
        """For each integral that awaits its `dx`, how many brackets were open at it."""

    def run(self) -> list[Factor]:
        unread = self.stream.unread
        while unread:
            lead = []
            while unread and (is_blank(unread[-1][0]) or unread[-1][0] in _SPACES):
                lead.append(unread.pop())
            if not unread:
                return [*self.factors, Factor("separator", [], lead=tuple(lead))]
            token = unread.pop()
            if self.depth + len(self.opened) > limits.FORMULA_DEPTH:
                raise too_deep(token)
            factor = self.base(token)._replace(scripts=self.scripts(), lead=tuple(lead))
            if token[0] in _BRACKETS or _SIZE.fullmatch(token[0]):
                factor = self.paired(factor, token[0])
            self.factors.append(factor)
        return self.factors

    def base(self, token: Token) -> Factor:
        text, stream = token[0], self.stream
        if text in _KINDS:
            return Factor(_KINDS[text], [token])
        if text[0] == OPAQUE:
            return Factor("separator", [token])
        if text.isdigit():
            return self.number(token)
        if self.integrals[-1:] == [len(self.opened)] and self.is_differential(text):
            self.integrals.pop()
            return Factor("other", [token, *(self.verbatim(token) if text != "d" else ())])
        if text.isalpha() or _GREEK.fullmatch(text):
            return Factor("name", [token])
        if text == "{":
            stream.push([token])
            inside = self.argument(token)
            is_mark = written(inside) in ("", ",")
            return Factor("other" if is_mark else "braces", _braced(token, inside))
        if text in ("^", "_"):
            stream.push([token])
            return Factor("other", [])
        return self.command(token) if text[0] == "\\" else Factor("other", [token])

    def number(self, first: Token) -> Factor:
        """`1,5` is taken whole: if it is two numbers, less is tidied, and nothing is lost."""
        unread = self.stream.unread
        parts: list[Token | list[Factor]] = [first]
        while more := _MORE_DIGITS.match("".join(text[0] for text, _ in unread[:-5:-1])):
            parts += [unread.pop() for _ in more[0]]
        return Factor("other" if "," in frame_of(parts).replace("{,}", "") else "number", parts)

    def command(self, token: Token) -> Factor:
        text, stream = token[0], self.stream
        if text == r"\plug":
            return Factor("plug", [token, self.argument(token)])
        if text == r"\compute":
            digits = stream.option() or []
            return Factor("compute", [token, *digits, self.argument(token)])
        if _SIZE.fullmatch(text) and stream.peek():
            return Factor("other", [token, stream.take()])
        if text in (r"\begin", r"\end"):
            name = self.verbatim(token)
            has_columns = text == r"\begin" and re.search("array|at}", frame_of(name))
            return Factor("other", [token, *name, *(self.verbatim(token) if has_columns else ())])
        if text in (r"\mathopen", r"\mathclose"):
            return Factor("separator", [token, *self.verbatim(token)])
        if text == r"\operatorname":
            star = [stream.take()] if stream.peek() == "*" else []
            return Factor("function", [token, *star, *self.verbatim(token)])
        if _ACCENT.fullmatch(text):
            return Factor("name", [token, *self.verbatim(token)])
        if text in TEXT or _FONT.fullmatch(text):
            return self.words(token)
        if text in REGULAR or text in (r"\sqrt", r"\unchecked"):
            return self.regular(token)
        # The first argument of `\color` or `\hspace` is no formula.
        return Factor(
            "other",
            [token, *self.option(), *(self.verbatim(token) if stream.peek() == "{" else ())],
        )

    def regular(self, token: Token) -> Factor:
        text, command = token[0], REGULAR.get(token[0])
        parts: list[Token | list[Factor]] = [token]
        if text == r"\sqrt" and (index := self.stream.option()) is not None:
            parts += ("[", token[1]), read(index, self.depth + 1), ("]", token[1])
        arguments = [self.argument(token) for _ in (command.arguments if command else "m")]
        if text.endswith("frac") and _DERIVATIVE.fullmatch(
            spelling("/".join(map(written, arguments)))
        ):
            for argument in arguments:
                argument[0] = argument[0]._replace(kind="other")
            kind: Kind = "operator" if len(arguments[0]) == 1 else "symbol"
        elif (
            text.endswith("frac") and self.integrals and re.fullmatch(r"d\w", written(arguments[0]))
        ):
            self.integrals.pop()
            arguments[0][0], kind = arguments[0][0]._replace(kind="other"), "symbol"
        elif arguments:
            kind = "braces" if text == r"\unchecked" else "symbol"
        elif BIG_OPERATOR.fullmatch(text):
            self.integrals += [len(self.opened)] * text.count("i") * text.endswith("int")
            kind = "operator"
        else:
            kind = "function" if command and command.takes_limits else "other"
        return Factor(kind, parts + [part for a in arguments for part in _braced(token, a)])

    def words(self, command: Token) -> Factor:
        r"""Upright letters are a unit or words, unless they are applied, as in `\text{Var}(X)`."""
        inside = self.verbatim(command)
        written = frame_of(inside)[1:-1]
        kind: Kind = "symbol"
        if command[0] in TEXT and written != written.strip():
            kind = "separator"
        elif command[0] in TEXT or (command[0] == r"\mathrm" and written not in ("e", "i")):
            kind = "symbol" if self.stream.peek() in ("(", "[", r"\left") else "other"
        return Factor(kind, [command, *inside])

    def verbatim(self, command: Token) -> list[Token | list[Factor]]:
        r"""An argument whose letters are no names. It may still hold a `\plug`."""
        inner = _Reader(self.stream.argument(command), self.depth + 1)
        parts: list[Token | list[Factor]] = []
        in_text = command[0] in TEXT
        while inner.stream.unread:
            token = inner.stream.unread.pop()
            in_text ^= token[0] == "$"
            if token[0] in (r"\plug", r"\compute"):
                dollar = [("$", token[1])] * in_text
                parts += *dollar, [inner.command(token)], *dollar
            else:
                parts.append(token)
        return [("{", command[1]), *parts, ("}", command[1])]

    def option(self) -> list[Token]:
        if not self.stream.unread or (opening := self.stream.unread[-1])[0] != "[":
            return []
        return [opening, *(self.stream.option() or ()), ("]", opening[1])]

    def argument(self, command: Token) -> list[Factor]:
        is_group = self.stream.peek() == "{"
        tokens = self.stream.argument(command)
        if is_group or tokens[0][0][0] != "\\":
            return read(tokens, self.depth + 1)
        self.depth += 1
        if self.depth > limits.FORMULA_DEPTH:
            return read(tokens, self.depth)
        factor = self.base(tokens[0])
        self.depth -= 1
        return [factor]

    def scripts(self) -> tuple[Script, ...]:
        scripts = []
        while (following := self.stream.peek()) in ("^", "_", *_POSTFIX):
            sign = self.stream.take()
            scripts.append(Script(sign, None if following in _POSTFIX else self.argument(sign)))
        return tuple(scripts)

    def is_differential(self, text: str) -> bool:
        following = "".join(texts_of(self.stream.unread[:-4:-1]))
        if text == r"\mathrm":
            return following == "{d}"
        after = self.stream.peek()
        return text == "d" and (after.isalpha() or bool(_GREEK.fullmatch(after)))

    def paired(self, bracket: Factor, first: str) -> Factor:
        """A bracket that has no partner, as in `]0, 1]` or `P(A | B)`, only separates."""
        sign = first if first in _BRACKETS else frame_of(bracket.parts[-1:])
        is_bar = _CLOSERS.get(sign) == sign
        follows_operand = bool(self.factors) and self.factors[-1].kind in OPERANDS
        if not is_bar or (follows_operand and self.opened and self.opened[-1][0] == sign):
            for depth, (closer, index) in reversed(list(enumerate(self.opened))):
                # In `]a, b[ \cup ]c, d[`, the middle two are no pair.
                between = self.factors[index + 1 : index + 2]
                if closer == sign and not (
                    sign == "]" and between and between[0].kind in ("other", "times")
                ):
                    opening, *inside = self.factors[index:]
                    del self.factors[index:], self.opened[depth:]
                    blanks = [Factor("separator", [], lead=bracket.lead)] if bracket.lead else []
                    parts = [*opening.parts, inside + blanks, *bracket.parts]
                    return Factor("brackets", parts, bracket.scripts, opening.lead)
        if bracket.scripts:
            return bracket._replace(kind="other")
        if sign in _CLOSERS:
            self.opened.append((_CLOSERS[sign], len(self.factors)))
        return bracket._replace(kind="separator")


def _braced(command: Token, inside: list[Factor]) -> list[Token | list[Factor]]:
    return [("{", command[1]), inside, ("}", command[1])]
