"""The many ways to write one thing in TeX, each mapped to the one lexeme that the reader knows."""

from rectoverso.algebra.syntax.functions import NAMED


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi rho varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
    "Phi Psi Omega ell"
)
_SYNONYMS = {
    "≤": r"\le \leq \leqslant \leqq ⩽",
    "≥": r"\ge \geq \geqslant \geqq ⩾",
    "<": r"\lt",
    ">": r"\gt",
    "≠": r"\ne \neq",
    "≈": r"\approx \simeq \approxeq",
    "∝": r"\propto",
    "∼": r"\sim \hookrightarrow",
    "≡": r"\equiv",
    "≔": r"\coloneqq \triangleq \doteq \eqqcolon",
    "∈": r"\in",
    "∉": r"\notin",
    "⊥": r"\perp \bot",
    "→": r"\to \rightarrow \longrightarrow",
    "↦": r"\mapsto \longmapsto",
    "⇒": r"\implies \Rightarrow \Longrightarrow",
    "⇔": r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow",
    "⇐": r"\Leftarrow \impliedby \Longleftarrow",
    "∀": r"\forall",
    "∃": r"\exists",
    "·": r"\cdot \ast * ⋅",
    "×": r"\times",
    "‖": r"\| \Vert",
    "¬": r"\neg \lnot",
    "∅": r"\emptyset \varnothing",
    "⊂": r"\subset \subseteq ⊆",
    "⊃": r"\supset \supseteq ⊇",
    "∇": r"\nabla",
    "/": r"\div ÷",
    "-": "−",
    "±": r"\pm",
    "∓": r"\mp",
    "∧": r"\land \wedge",
    "∨": r"\lor \vee",
    "∩": r"\cap",
    "∪": r"\cup",
    "∖": r"\setminus \backslash \smallsetminus",
    "∞": r"\infty",
    "∂": r"\partial",
    "…": r"\dots \ldots \cdots \dotsb \dotsc \vdots",
    "'": r"\prime ’",
    "|": r"\vert",
    "?": r"\_",
    ":": r"\colon",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "%": r"\%",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\quad": r"\qquad",
    r"\\": r"\cr \newline",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\vec": r"\overrightarrow",
    r"\re": r"\Re",
    r"\im": r"\Im",
    r"\mathbb": r"\Bbb",
    r"\mathbf": r"\boldsymbol \pmb \bm",
    r"\mathcal": r"\mathscr",
    "ℙ": r"\Pr",
}
SYNONYMS = {text: lexeme for lexeme, texts in _SYNONYMS.items() for text in texts.split()} | dict(
    zip(_commands(_GREEK), "αβγδϵεζηθϑικλμνξπρϱστυϕφχψωΓΔΘΛΞΠΣΦΨΩℓ", strict=True)
)

THIN_SPACES = frozenset({r"\,", r"\;", r"\:", "\\ ", "~", r"\thinspace"})
INVISIBLE = THIN_SPACES | {
    *_commands(
        "! > enspace displaystyle textstyle scriptstyle limits nolimits nonumber notag middle "
        "big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm rm it strut "
        "tiny small normalsize large Large LARGE huge Huge boxed cancel bcancel xcancel mathstrut "
        "substack mathopen mathclose mathop mathrel mathbin mathord smash"
    )
}
WITH_INVISIBLE_ARGUMENT = frozenset(
    _commands("color textcolor label tag phantom hphantom vphantom hspace")
)
ANNOTATIONS = frozenset(_commands("overset underset stackrel"))
HORIZONTAL_BRACES = frozenset(_commands("underbrace overbrace"))
UPRIGHT = frozenset(_commands("mathrm operatorname mathit mathsf"))
TEXT = frozenset(_commands("text textrm textit textbf textsf textnormal mbox"))
FONTS = frozenset(_commands("mathbb mathbf mathcal mathfrak"))
ACCENTS = {r"\bar": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303", r"\vec": "\u20d7"}
ARGUMENT_COUNTS = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1} | dict.fromkeys(
    ACCENTS, 1
)
ROW_ENVIRONMENTS = frozenset(
    {"aligned", "align", "split", "gather", "gathered", "equation", "eqnarray", "multline"}
)

OPERATOR_WORDS = {word: "\\" + word for word in NAMED} | {
    "var": r"\var",
    "cov": r"\cov",
    "det": r"\det",
    "tr": r"\tr",
    "trace": r"\tr",
    "lim": r"\lim",
    "pr": "ℙ",
}
STYLED_LETTERS = {
    r"\mathbb{E}": "𝔼",
    r"\mathbb{P}": "ℙ",
    r"\mathbb{V}": r"\var",
    r"\mathbb{1}": "𝟙",
    r"\mathbf{1}": "𝟙",
    r"\mathbb{I}": "𝟙",
    r"\mathbf{0}": "0",
}
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal"}
UNICODE_STYLES = {r"\mathbf": "BOLD", r"\mathcal": "BOLD SCRIPT"}
"""Unicode has whole alphabets in these styles, so that a styled letter is one character too."""
