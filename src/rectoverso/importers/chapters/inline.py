"""The marks that MyST, Quarto and bookdown add to a line of Markdown, as a deck's Markdown."""

import re
from collections.abc import Mapping

from rectoverso.importers import prose, tidy
from rectoverso.importers.chapters.references import UNKNOWN, reference
from rectoverso.importers.document import Document

_BOLD = re.compile(r"(?<!\w)__(?=\w)|(?<=\w)__(?!\w)|</?b>")
_ROLE = re.compile(r"\{([\w:+-]++)\}(`{1,2})([^`]++)\2")
_TITLED = re.compile(r"(.*?\S)\s*<([^<>]+)>", re.DOTALL)
_COMPUTED = re.compile(r"`(?:r|\{(?:r|python|julia)\})\s[^`]++`")
_BOOKDOWN_REFERENCE = re.compile(r"\\@ref\(([\w:/.-]++)\)")
_QUARTO_REFERENCE = re.compile(
    r"(\[)?(?<![\w/])(-)?@((?i:fig|tbl|lst|eq|sec|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg)"
    r"-[\w-]*\w)(?(1)\])"
)
_LOCAL_LINK = re.compile(r"(?<![!\]])\[([^\[\]]*+)\]\((?!https?:|mailto:)#?([^()\s]*+)\)")
_SPAN = re.compile(r"\[([^\[\]]*+)\]\{(?:[#.]|\w++=)[^{}\n]*+\}")
_DROPPED = "\ufdd2"
_NOT_SHOWN = re.compile(
    r" ?\[(?:\^|[^\[\]@]{0,40}+(?<![\w/])@)[^\[\]]++\](?!\()"  # a footnote's mark, a citation
    r"|\^\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"  # a footnote
    r"|\{[#.][^{}\n]*+\}|(?<=\))\{[\w-]++=[^{}\n]*+\}|\{\{<[^<>]*+>\}\}"
    r"|\\(?:index|vspace\*?|label)\{(?:[^{}]|\{[^{}]*+\})*+\}"
    r"|\\(?:newpage|clearpage|pagebreak|noindent|(?:big|med|small)skip|hfill|qed)\b"
    rf"| ?\(\s*+{_DROPPED}\s*+\)| ?{_DROPPED}"
)
_TEX_STYLE = re.compile(r"\\(textbf|emph|textit)\{([^{}]++)\}")
_MENTION = re.compile(r"(?<![\w/\\])@(\w(?:[\w:./-]*\w)?)")
_WORK = re.compile(r"([^\W\d_]{3,}+)\D*+((?:1[6-9]|20)\d\d)")
_DASH = re.compile(r"(?<![-!])---?(?![->])(?![^\s()]{0,200}+\))")
_SUBSTITUTION = re.compile(r"\{\{\s*+(\w+)\s*+\}\}")
_REFERRING = ("ref", "numref", "doc", "prf:ref", "eq", "math:numref", "any")
_TAGS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd"}


class InlineMarkup:
    def __init__(
        self, document: Document, labels: set[str], substitutions: Mapping[str, str]
    ) -> None:
        self._document = document
        self._labels = labels
        self._substitutions = substitutions
        self._is_pandoc = document.path.suffix.lower() in (".qmd", ".rmd")

    def picture(self, written: str, line: int) -> str | None:
        """A draft does without a missing picture: most are drawn by code that is not run."""
        return self._document.medium(written, line, is_optional=True)

    def clean(self, written: str, line: int) -> str:
        written = _SUBSTITUTION.sub(lambda m: self._substitutions.get(m[1], m[0]), written)
        written = _BOOKDOWN_REFERENCE.sub(lambda m: reference(m[1]), _ROLE.sub(_role, written))
        masked = prose.Masked(_COMPUTED.sub(UNKNOWN, written) if self._is_pandoc else written)
        text = _QUARTO_REFERENCE.sub(lambda m: reference(m[3], not m[2]), masked.text)
        text = _LOCAL_LINK.sub(lambda link: link[1] or reference(link[2], True), text)
        text = _MENTION.sub(self._mention, _NOT_SHOWN.sub("", _SPAN.sub(r"\1", text)))
        text = _TEX_STYLE.sub(lambda m: f"**{m[2]}**" if m[1] == "textbf" else f"*{m[2]}*", text)
        if self._is_pandoc:
            text = _DASH.sub(lambda dash: "–" if dash[0] == "--" else "—", text)
        text = tidy.tidy(masked, text, lambda name: self.picture(name, line))
        return masked.restore(_BOLD.sub("**", text)).replace(_DROPPED, "")

    def _mention(self, found: re.Match[str]) -> str:
        if found[1].lower() in self._labels:
            return reference(found[1], True)
        if not self._is_pandoc:
            return found[0]
        # In Pandoc's Markdown, it cites a work by its author and year.
        work = _WORK.match(found[1])
        return f"{work[1].capitalize()} ({work[2]})" if work else UNKNOWN


def _role(role: re.Match[str]) -> str:
    name, content = role[1], role[3]
    titled = _TITLED.fullmatch(content[:300])
    if name in ("math", "m"):
        return f"${content.strip()}$"
    if name.startswith(("cite", "footcite", "glue", "eval")):
        return _DROPPED
    if name in _TAGS:
        return f"<{_TAGS[name]}>{content}</{_TAGS[name]}>"
    if titled and not re.search(r"%s|\{n", titled[1]):
        return titled[1]
    if name in _REFERRING:
        return reference(titled[2] if titled else content, True)
    is_code = name.rpartition(":")[2] in ("code", "func", "class", "meth", "mod", "file")
    return f"`{content.lstrip('~')}`" if is_code else content
