"""What LaTeX and its usual packages define, as far as it bears on the text of a card."""

from functools import cache

from rectoverso.tex.commands import ENVIRONMENTS as MATHS_ENVIRONMENTS
from rectoverso.tex.definitions import DEFINERS


def _commands(table: dict[str, str]) -> dict[str, str]:
    return {f"\\{name}": value for value, names in table.items() for name in names.split()}


HEADINGS = _commands({"h1": "chapter", "h2": "section", "h3": "subsection", "h4": "subsubsection"})
HEADINGS[r"\frametitle"] = "h5"
RUN_IN_HEADINGS = (r"\paragraph", r"\subparagraph")

BOLD, ITALIC, CODE = "**", "*", "`"
STYLES = _commands(
    {
        BOLD: "textbf alert",
        ITALIC: "emph textit textsl underline uline ul hl",
        CODE: "texttt lstinline url",
    }
)
DECLARATIONS = _commands(
    {BOLD: "bf bfseries", ITALIC: "em it itshape sl slshape", "": "rm normalfont upshape"}
)

REFERENCES = _commands(
    {"ref": "ref vref eqref pageref subref", "cref": "cref Cref autoref Autoref nameref thref"}
)
BREAKS = frozenset(
    _commands({"": r"par \ newline linebreak medskip bigskip smallskip newpage clearpage cr"})
)

DROPPED = _commands(
    {
        "": "noindent indent centering raggedright raggedleft hfill vfill hfil vfil dotfill tiny"
        " scriptsize footnotesize small normalsize large Large LARGE huge Huge sc scshape sf"
        " sffamily tt ttfamily rmfamily mdseries selectfont leavevmode qed qedhere qedsymbol"
        " maketitle tableofcontents hline toprule midrule bottomrule endhead endfirsthead endfoot"
        " endlastfoot nobreak allowbreak strut null ignorespaces unskip boldmath unboldmath - / @ !"
        " displaystyle phantomsection footnotemark sloppy begingroup endgroup bgroup egroup"
        " makeatletter makeatother mbox hbox text fbox textrm textsf textsc textup textnormal"
        " centerline hrulefill appendix xspace ignorespacesafterend",
        "o": "pagebreak nopagebreak pause onslide only uncover visible",
        "oo": "makebox framebox",
        "som": "vspace hspace color textcolor colorbox footnote footnotetext marginpar marginnote"
        " todo nocite pagestyle thispagestyle phantom hphantom vphantom stepcounter refstepcounter"
        " cline rowcolor cellcolor scalebox rotatebox href hyperlink hypertarget part author date"
        " needspace Needspace enlargethispage foreignlanguage selectlanguage glsadd caption noalign"
        " tikzset psset lstset hypersetup graphicspath lstinputlisting linespread ding theoremstyle"
        " thanks subtitle framesubtitle setlist arabic roman Roman alph Alph fnsymbol value",
        "soom": "cite citep parencite footcite autocite cmidrule",
        "somm": "setlength addtolength setcounter addtocounter rule resizebox fcolorbox fontsize"
        " multicolumn multirow addtocontents captionof markboth nomenclature epigraph",
        "moo": "raisebox",
        "ooom": "parbox",
        "mmm": "addcontentsline definecolor",
    }
)
"""For each, the arguments to drop with it: a star, an option, or one in braces. Others are text."""

LENGTHS = frozenset(
    _commands(
        {
            "": "vskip hskip kern itemsep parskip parindent baselineskip leftskip rightskip topsep"
            " tabcolsep arraycolsep abovedisplayskip belowdisplayskip penalty looseness"
        }
    )
)
SYMBOLS = {
    **dict.fromkeys(_commands({"": "quad qquad space enspace enskip thinspace , ; :"}), " "),
    **{f"\\{sign}": sign for sign in " %&#_${}"},
    **{r"\og": "«\xa0", r"\fg": "\xa0»", r"\S": "§", r"\euro": "€", r"\degres": "°"},
    **{r"\ier": "er", r"\iere": "re", r"\ieme": "e", r"\iemes": "es", r"\no": "nº", r"\No": "Nº"},
    **{r"\LaTeX": "LaTeX", r"\TeX": "TeX", r"\slash": "/", r"\checkmark": "✓"},
}
_COMBINING = "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u030b\u0306\u030a\u0328"
ACCENTS = {f"\\{sign}": mark for sign, mark in zip("'`^\"~=.cvHurk", _COMBINING, strict=True)}
QUOTATIONS = (r"\enquote", r"\textquote", r"\frquote", r"\say")
DRAWN = _commands({"om": "xymatrix includestandalone incfig chemfig includepdf"})

EXAM_LISTS = ("questions", "parts", "subparts")
BULLETED = ("itemize", "itemize*", "compactitem", "description", "list")
NUMBERED = ("enumerate", "enumerate*", "compactenum", "inparaenum", "asparaenum", "tasks")
LISTS = frozenset((*BULLETED, *NUMBERED, *EXAM_LISTS))
ITEMS = (r"\item", r"\task", r"\question", r"\part", r"\subpart")
TABLES = {"tabular": "om", "longtable": "om", "tblr": "om", "tabular*": "mom", "tabularx": "mom"}
DRAWINGS = frozenset(
    ("tikzpicture", "tikzcd", "pspicture", "pspicture*", "picture", "asy", "circuitikz", "forest")
)
NUMBERED_AS_ONE = ("figure", "figure*", "table", "table*", "subequations")
UNREAD = frozenset(("thebibliography", "titlepage", "algorithmic", "abstract"))
BOXES = frozenset(("block", "alertblock", "exampleblock", "tcolorbox", "mdframed"))
LAYOUT = {"minipage": "ooom", "multicols": "mo", "wrapfigure": "omom", "adjustwidth": "mm"}
LAYOUT |= dict.fromkeys(("column", "subfigure", "varwidth", "spacing", "otherlanguage"), "om")
MATHS = frozenset((*MATHS_ENVIRONMENTS, "displaymath", "math", "gather*", "dmath", "dmath*"))
ENVIRONMENTS = frozenset(
    (*LISTS, *TABLES, *DRAWINGS, *UNREAD, *LAYOUT, *MATHS, "document", "frame", "figure", "table")
)

STRUCTURE = frozenset(
    (
        *HEADINGS,
        *RUN_IN_HEADINGS,
        *REFERENCES,
        *_commands({"": r"begin end item par \ [ ] ( ) label index emph textbf footnote caption"}),
        *_commands({"": "input include title maketitle includegraphics cite tableofcontents"}),
    )
)
NOT_FOR_A_DECK = frozenset(
    (
        *STRUCTURE,
        *DEFINERS,
        *_commands({"": "color textcolor hfill hspace small tag rlap llap xspace"}),
    )
)


@cache
def spelt(tex: str) -> str:
    r"""The character for `\oe` or `\textdegree`; nothing for a command that is none."""
    from pylatexenc.latex2text import get_default_latex_context_db

    known = get_default_latex_context_db().get_macro_spec(tex[1:])
    text = known.simplify_repl if known else ""
    return text if isinstance(text, str) and len(text) == 1 else ""
