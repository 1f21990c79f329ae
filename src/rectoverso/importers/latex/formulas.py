"""A course's formulas, with the commands of LaTeX's packages in MathJax's terms."""

import re
from functools import cache

from rectoverso.importers.latex.lexer import PAR, VERBATIM
from rectoverso.tex.definitions import Macros, define
from rectoverso.tex.macros import expand
from rectoverso.tex.tokens import Stream, TexError, Token, join, tokenize

_SAME = {
    "": "qedhere qed hfill hfil nobreak allowbreak allowdisplaybreaks displaybreak noindent"
    " footnotesize scriptsize small normalsize large displaylimits pause medskip smallskip bigskip"
    " centering leavevmode boldmath unboldmath nonumber notag / - @ xspace empty DOTSB",
    r"\overrightarrow": "vv",
    r"\textit": "emph textsl",
    r"\text": "textsc textmd",
    r"\dots": "hdots mathellipsis textellipsis",
    r"\mathbf": "symbf mathbold vb",
    r"\boldsymbol": "symbfit",
    r"\mathbb": "symbb mathbbmss",
    r"\mathcal": "symcal EuScript",
    r"\underline": "underbar uline",
    r"{}^\circ": "degree degres textdegree",
    r"\mathinner{\unicode{x22F0}}": "iddots adots",
    r"\mathop{\unicode{x222F}}": "oiint",
    r"\mathrel{\unicode{x21A4}}": "mapsfrom",
    r"\mathbin{/\!/}": "sslash",
    r"\mathrel{:=}": "coloneq",
    r"|\!|\!|": "VERT",
    r"\unicode{x21AF}": "lightning",
    r"\dagger": "dag",
    r"\ddagger": "ddag",
    r"\textrlap": "rlap",
    r"\textllap": "llap",
    "/": "slash",
    r"\text{€}": "euro",
}
_WITH_ARGUMENTS = r"""
    \newcommand\color[2][]{} \newcommand\textcolor[3][]{{#3}} \newcommand\cellcolor[2][]{}
    \newcommand\index[1]{} \newcommand\footnote[1]{} \newcommand\glsadd[1]{} \newcommand\cline[1]{}
    \newcommand\vspace[1]{} \newcommand\noalign[1]{} \newcommand\setlength[2]{}
    \newcommand\cite[2][]{} \newcommand\hyperref[2][]{#2} \newcommand\alert[1]{#1}
    \newcommand\nicefrac[2]{{}^{#1}\!/_{#2}} \let\sfrac\nicefrac \let\faktor\nicefrac
    \newcommand\intertext[1]{\text{#1}\\} \let\shortintertext\intertext
    \newcommand\textsuperscript[1]{{}^{\text{#1}}} \let\up\textsuperscript
    \newcommand\raisebox[2]{\text{#2}} \newcommand\scalebox[2]{\text{#2}}
    \newcommand\makebox[2][]{\text{#2}}
    \newcommand\multicolumn[3]{#3} \newcommand\ensuremath[1]{#1}
    \newcommand\num[2][]{#2} \let\np\num \let\numprint\num \let\nombre\num
    \newcommand\si[2][]{\mathrm{#2}} \newcommand\SI[3][]{#2\,\mathrm{#3}}
    \DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
"""
"""The last two are those of physics and of commath, which agree."""
_LAYOUT = re.compile(r"(\\[hv]space)\*|\\\w*penalty\s*=?\s*-?\d+")
_AS_WRITTEN = {PAR: " ", r"\bgroup": "{", r"\egroup": "}", r"\begingroup": "{", r"\endgroup": "}"}


def written(tokens: list[Token], kept: Macros) -> str:
    tex = _LAYOUT.sub(r"\1", join([_plain(token) for token in tokens]))
    tokens = tokenize(tex)
    used = {text: macro for text, _ in tokens if (macro := _packages().get(text))}
    if not (used := {name: macro for name, macro in used.items() if name not in kept}):
        return tex
    try:
        return join(expand(tokens, used))
    except TexError:
        return tex


def _plain(token: Token) -> Token:
    text, place = token
    if text[0] == VERBATIM:
        return rf"\texttt{{{text[1:]}}}", place
    return _AS_WRITTEN.get(text, text), place


@cache
def _packages() -> Macros:
    same = (rf"\def\{name}{{{body}}}" for body, names in _SAME.items() for name in names.split())
    stream = Stream(tokenize("".join(same) + _WITH_ARGUMENTS))
    macros: Macros = {}
    while stream.peek():
        define(stream.take(), stream, macros)
    return macros
