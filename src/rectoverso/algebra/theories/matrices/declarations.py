"""Read what declares a matrix: A ≻ 0, and the sets that are not written ℝⁿˣᵖ."""

from rectoverso.algebra import extension
from rectoverso.algebra.resolve.goal import Described
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.lexemes import WORD, plain, spelled
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import Member, NumberSet, Tuples
from rectoverso.algebra.syntax.statements import Link, is_name, name_end, split_list

_GROUPS = {
    "M": "matrix",
    "Mat": "matrix",
    "GL": "invertible",
    "S": "symmetric",
    "Sym": "symmetric",
    "S+": "semidefinite",
    "S++": "definite",
    "A": "skew",
    "O": "orthogonal",
    "SO": "particular",
    "SL": "particular",
}


@extension.statement(r"\succ", r"\succeq")
def _definite(reader: Reader, link: Link) -> Expr | None:
    if link.right != ["0"] or not is_name(link.left):
        return None
    matrix = reader.read(link.left)
    sort = "definite" if link.sign.text == r"\succ" else "semidefinite"
    return ex.all_of(Described("matrix", matrix), Described(sort, matrix))


@extension.statement("∈", first=True)
def _in_a_space(reader: Reader, link: Link) -> Expr | None:
    r"""𝓜_{n,p}(ℝ), GL_n, 𝕊^n_{++}, and 𝕂^n."""
    left, right = link.left, link.right
    names = split_list(left[1:-1], ",") if (left[0], left[-1]) == ("(", ")") else [left]
    if (
        right[0] in (r"\mathbb{K}", r"\mathbb{F}", "K")
        and right[1:3] == ["^", "{"]
        and len(names) == 1
    ):
        return reader.statement(link._replace(right=[r"\mathbb{R}", *right[1:]]))
    cursor = Reader(reader.notation, right)
    group = ""
    while cursor.next and cursor.next not in "_^(":
        group += plain(cursor.take()).removeprefix(WORD).replace(r"\mathbb{S}", "S")
    if group not in _GROUPS or not all(map(is_name, names)):
        return None
    scripts = [script for script in cursor.scripts() if script]
    group += "".join(text for script in scripts if set(script) == {"+"} for text in script)
    parts = [
        part for script in scripts if "+" not in script[:1] for part in split_list(script, ",", "×")
    ]
    parts += split_list(cursor.enclosed(), ",", ";", "×") if cursor.next == "(" else []
    if not all(parts):
        return None
    fields = [part[0] for part in parts if part[0].startswith(r"\math") or plain(part[0]) in "RCK"]
    sizes = [reader.read(part) for part in parts if part[0] not in fields]
    if len(sizes) == 1 and isinstance(sizes[0], ex.Mul):  # M_{np}
        sizes = list(sizes[0].args)
    is_clear = fields or right[0] != group[0] or group == "GL"  # A_n may be any set
    if group not in _GROUPS or not 0 < len(sizes) < 3 or not is_clear:
        return None
    reader.notation.variables.update(spelled(name[: name_end(name)]) for name in names)
    space = Tuples(NumberSet("C" if "C" in plain("".join(fields)) else "R"), sizes[0], sizes[-1])
    elements = list(map(reader.read, names))
    return ex.all_of(*(Member(e, space) for e in elements), Described(_GROUPS[group], *elements))
