"""A sympy result in the form, and the TeX, in which a teacher would write it."""

import re
from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from rectoverso.algebra.compute import numerals
from rectoverso.algebra.compute.setting import Style
from rectoverso.algebra.proof import Term
from rectoverso.algebra.proof.prover import unless_sympy_fails
from rectoverso.algebra.syntax.expressions import Expr, Sum, find, has_operator

_PHI = sympy.Function("Phi")
_TRIGONOMETRIC = {
    name: rf"\{name}" for name in ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh")
}
_INVERSES = {f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")}
_BARE = {r"\ln", *_TRIGONOMETRIC.values(), *_INVERSES.values()}
"""These take a simple argument without brackets."""
_NAMES = (
    {"log": r"\ln", "Phi": r"\Phi", "gamma": r"\Gamma", "zeta": r"\zeta"}
    | _TRIGONOMETRIC
    | _INVERSES
)
_LOW_BRACKETS = re.compile(r"\\left([(|])((?:(?!\\left|\\right|\\frac|\\begin).)*?)\\right([)|])")


def typeset(term: Term, style: Style, source: Expr) -> str:
    """`source` is what the result was worked out from."""
    printer = _Printer(style)
    if isinstance(term, sympy.MatrixBase):
        cells = [[typeset(c, style, source) for c in r] for r in term.tolist()]
        return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, cells)) + r" \end{pmatrix}"
    if term == sympy.oo:
        return r"+\infty"
    if style.digits is not None and term.is_finite is not False:
        return _rounded(term, style.digits, style.mark)
    # Of two forms that are as long, the earlier is the more usual.
    return min(map(printer.written, _forms(term, source)), key=_length)


def _rounded(term: Term, digits: int, mark: str) -> str:
    def written(part: Term) -> str:
        if not part.is_Rational:
            size = min(int(sympy.log(abs(part.evalf(3)) + 1, 10).evalf(3)), numerals.MOST_DIGITS)
            part = sympy.Rational(part.evalf(size + digits + 25))
        return numerals.rounded(Fraction(part.p, part.q), digits, mark)

    real, imaginary = map(written, term.as_real_imag())
    return real if not term.has(sympy.I) else f"{real} + {imaginary} i".replace("+ -", "- ")


def _forms(term: Term, source: Expr) -> list[Term]:
    was_operated_on = has_operator(source)
    if term.has(sympy.erf, sympy.erfc):
        # Tables give the normal distribution function, and no course uses erf.
        term = term.rewrite(sympy.erf).replace(sympy.erf, lambda z: 2 * _PHI(z * sympy.sqrt(2)) - 1)
        return [sympy.expand(term)]
    if term.is_number and term.has(sympy.I):
        return [sympy.expand_complex(term)]
    if term.free_symbols and term.is_polynomial():
        # To work out (x + 1)^7 is to expand it; its derivative is better left as a power.
        if any(total.high.free for total in find(Sum, source)):
            return [sympy.factor(term)]
        has_power = was_operated_on and any(power.base.is_Add for power in term.atoms(sympy.Pow))
        is_expanded = not any(part.has(sympy.Add) for part in sympy.Add.make_args(term))
        return [
            term if is_expanded else sympy.expand(term),
            *([sympy.factor(term)] if has_power else []),
        ]
    if term.free_symbols and term.is_rational_function():
        above, below = sympy.fraction(sympy.cancel(term))
        single = sympy.factor(term) if below.is_Add else above / below
        expanded = sympy.factor_terms(above) / sympy.factor(below)
        return [expanded, single, term] if was_operated_on else [expanded, single]
    if term.is_Rational:
        return [term]
    if term.is_number:
        term = sympy.radsimp(term)
    attempts = [sympy.expand if term.is_number else sympy.expand_mul, sympy.factor_terms]
    # It is slow, and of use only where identities or a common denominator may shorten something.
    if not term.replace(sympy.exp, lambda _: sympy.S.One).is_polynomial() or term.is_number:
        attempts.append(sympy.simplify)
    forms = (unless_sympy_fails(partial(attempt, term)) for attempt in attempts)
    return [
        term,
        *(
            form
            for form in dict.fromkeys(forms)
            if form != term and form is not None and _is_as_plain(form, term)
        ),
    ]


def _is_as_plain(form: Term, term: Term) -> bool:
    """`simplify` may put a root under a bar, or turn sin 2x cos x into a sum with cos 3x."""
    if term.is_number and sympy.denom(form).has(sympy.Pow) and not sympy.denom(term).has(sympy.Pow):
        return False
    new = form.atoms(sympy.Function) - term.atoms(sympy.Function)
    return all(isinstance(part, sympy.exp | sympy.log) and term.has(part.func) for part in new)


def _length(tex: str) -> int:
    """Roughly, how many signs the reader sees."""
    return len(re.findall(r"\\[a-zA-Z]+|[^\s{}^_]", re.sub(r"\\left|\\right", "", tex)))


class _Printer(LatexPrinter):  # type: ignore[misc]
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._settings["mul_symbol_latex_numbers"] = r" \times "
        self.style = style

    def written(self, term: Term) -> str:
        tex = re.sub(r"(^|[{(])- ", r"\1-", self.doprint(term))
        count = 1
        while count:
            tex, count = _LOW_BRACKETS.subn(r"\1\2\3", tex)
        return tex

    def _as_ordered_terms(self, expr: Term, order: Any = None) -> list[Term]:
        """`1 - e^{-x}` and `1 - x^2` do not start with a minus, though `-x^2 + x` may.

        The order is named because sympy's default changes, which would restamp notes.
        """
        terms: list[Term] = expr.as_ordered_terms(order="lex")
        is_polynomial = terms[-1].free_symbols and expr.is_polynomial()
        if len(terms) == 2 and not is_polynomial and not expr.has(sympy.I):
            terms.sort(key=lambda term: term.could_extract_minus_sign())
        return terms

    def _print_Symbol(self, expr: Term, style: str = "plain") -> str:
        return self.style.names.get(expr.name, str(expr.name))

    def _print_Rational(self, expr: Term) -> str:
        value = Fraction(expr.p, expr.q)
        return numerals.exact(value, self.style.mark, as_decimal=self.style.as_decimal)

    def _print_Mul(self, expr: Term) -> str:
        coefficient, rest = expr.as_coeff_Mul()
        if coefficient.is_Rational and not coefficient.is_Integer and sympy.denom(rest) == 1:
            written = self._print_Rational(coefficient)
            # 0.5x and ⅔x³, but √2/2 and π/6.
            if "frac" not in written or (rest.free_symbols and abs(coefficient.p) != 1):
                tail = self._print(rest)
                tail = rf"\left({tail}\right)" if rest.is_Add else tail
                return written + (r" \times " if tail[0].isdigit() else " ") + tail
        return str(super()._print_Mul(expr))

    def _print_Function(self, expr: Term, exp: str | None = None) -> str:
        if len(expr.args) != 1:
            return str(super()._print_Function(expr, exp))
        name = _NAMES.get(expr.func.__name__, rf"\operatorname{{{expr.func.__name__}}}")
        (argument,) = expr.args
        inside = self._print(argument)
        is_atom = argument.is_Symbol or (argument.is_Integer and argument >= 0)
        is_bare = name in _BARE and (is_atom or isinstance(argument, sympy.Abs))
        inside = f" {inside}" if is_bare else rf"\left({inside}\right)"
        if exp and name == r"\ln":
            return rf"\left({name}{inside}\right)^{{{exp}}}"
        return f"{name}^{{{exp}}}{inside}" if exp else name + inside

    _print_log = _print_Function

    def _print_Abs(self, expr: Term, exp: str | None = None) -> str:
        return rf"\left|{self._print(expr.args[0])}\right|" + (f"^{{{exp}}}" if exp else "")

    def _print_Piecewise(self, expr: Term) -> str:
        rows, earlier = [], sympy.false
        for value, condition in expr.args:
            own = sympy.simplify(condition & ~earlier)
            rows.append(f"{self._print(value)} & {self._print(own)}")
            earlier |= condition
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
