"""A token check that answers only "surely fine" or "ask MathJax".

It knows the plain core of TeX, in which nearly every formula stays, and doubts everything else.
"""

import re
from string import ascii_letters, digits

from rectoverso.tex.commands import DELIMITERS, ENVIRONMENTS, INFIX, REGULAR

# MathJax expands macros in a buffer of 5,120 characters; the rest is room for what they add.
_MOST_CHARACTERS = 3600
_MOST_DEPTH = 30
EXCUSED = "\ufde0"
"""In place of a token that is harmless between others, though not as an argument or a script."""
_END = ""
_ENDINGS = frozenset((_END, "}", "&", "\\\\", r"\right", r"\middle", r"\end"))
_SUB, _SUP = 1, 2
_SCRIPTS = {"_": _SUB, "^": _SUP}
_CHARACTERS = frozenset(ascii_letters + digits + '+-*/=<>()[]|,.;:!?@"')
_SYMBOLS = _CHARACTERS | {
    name
    for name, command in REGULAR.items()
    if not command.arguments and command.is_base and command.is_script
}
_SINGLES = _CHARACTERS | {name for name, command in REGULAR.items() if not command.arguments}
_ESCAPES_IN_TEXT = (r"\$", r"\{", r"\}")
_LIMITS = frozenset((r"\limits", r"\nolimits"))
_GLUED_TO_WORD = frozenset(ascii_letters + "-*")
_DIMENSION = re.compile(r"-?(\d+\.?\d*|\.\d+)(em|ex|pt|mm|cm|mu|px)")
_COLOUR = re.compile(r"#?[a-zA-Z0-9]+")
_COLUMNS = re.compile(r"[clr|:]+")
# The reader drops blanks, but they matter in a name, and between a row's end and a bracket.
_FAULTY_LITERAL = re.compile(
    r"\\(?:begin|end|hspace|(?:text)?color)\s*\{[^}\s]*\s" rf"|\\\\\[(?!{_DIMENSION.pattern}\])"
)
_TAKES_OPTION = (r"\sqrt", r"\xrightarrow", r"\xleftarrow")


class _Doubt(Exception):
    pass


def surely_fine(tokens: list[str]) -> bool:
    r"""Whether MathJax surely parses these tokens, which must be free of comments.

    What parses but may draw wrongly, such as `\\` outside an environment, is doubted too.
    """
    if len(tokens) > 100 and len("".join(tokens)) > _MOST_CHARACTERS:
        return False
    reader = _Reader(tokens)
    try:
        reader.expect(reader.sequence() == _END)
    except _Doubt:
        return False
    return not (reader.has_literal and _FAULTY_LITERAL.search("".join(tokens)))


class _Reader:
    __slots__ = ("depth", "has_display", "has_literal", "has_tag", "in_word", "unread")

    def __init__(self, tokens: list[str]) -> None:
        self.unread = [_END, *[t for t in reversed(tokens) if t[0] not in " \n\t"]]
        self.depth = 0
        self.in_word = False
        self.has_display = self.has_literal = self.has_tag = False

    def sequence(self, closer: str = _END) -> str:
        """Read on to the first token that ends a group, a cell or the formula, and return it."""
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            raise _Doubt
        unread = self.unread
        scripts, has_infix = 0, False
        while True:
            token = unread.pop()
            if token in _SYMBOLS and token != closer:
                scripts = 0
                if unread[-1] in _LIMITS:
                    self.limits(token)
            elif token in _SCRIPTS:
                if scripts & _SCRIPTS[token]:
                    raise _Doubt
                scripts |= _SCRIPTS[token]
                self.script()
            elif token == "{":
                self.group()
                scripts = 0
            elif token in _ENDINGS or token == closer:
                self.depth -= 1
                return token
            elif token == "'":
                scripts = self.primes(scripts)
            elif token in INFIX and not has_infix:
                scripts, has_infix = _SUB | _SUP, True
            elif token != EXCUSED:
                scripts = 0 if self.command(token) else _SUB | _SUP

    def group(self) -> None:
        if self.sequence() != "}":
            raise _Doubt

    def argument(self) -> None:
        token = self.unread.pop()
        if token == "{":
            self.group()
        elif token in "[*" or token not in _SINGLES:
            raise _Doubt

    def script(self) -> None:
        token = self.unread.pop()
        if token == "{":
            self.group()
        elif token in _SYMBOLS:
            # MathJax takes all of `.5`, or of a word, for the script.
            if token == "." or (self.in_word and {token, self.unread[-1]} <= _GLUED_TO_WORD):
                raise _Doubt
        elif token == r"\sqrt" or (token in REGULAR and REGULAR[token].is_script):
            if not self.command(token, with_limits=False):
                raise _Doubt
        else:
            raise _Doubt

    def primes(self, scripts: int) -> int:
        if scripts & _SUP:
            raise _Doubt
        while self.unread[-1] == "'":
            self.unread.pop()
        return scripts if self.unread[-1] == "^" else scripts | _SUP

    def limits(self, token: str) -> None:
        if token not in REGULAR or not REGULAR[token].takes_limits:
            raise _Doubt
        self.unread.pop()

    def command(self, token: str, with_limits: bool = True) -> bool:
        """Read a command with its arguments. Tells whether scripts may surely follow."""
        command = REGULAR.get(token)
        if token == r"\boldsymbol" and self.is_one_symbol():
            self.argument()
            return True  # it adds no group, so scripts go to what it holds
        if token == r"\pmb":
            self.expect(self.is_one_symbol())  # it doubles its argument, in that buffer
        if token == r"\sqrt" and self.unread[-1] == r"\frac":
            return self.command(self.unread.pop())
        if token in _TAKES_OPTION and self.unread[-1] == "[":
            self.unread.pop()
            self.optional_argument()
        elif token == r"\operatorname" and self.unread[-1] == "*":
            self.unread.pop()
        if command is None:
            return self.irregular(token)
        # An empty text is neither a base for scripts nor a script.
        is_empty_text = command.arguments == "t" and self.unread[-2:] == ["}", "{"]
        was_in_word = self.in_word
        self.in_word |= command.joins_letters
        for kind in command.arguments:
            if kind == "m":
                self.argument()
            elif kind == "t":
                self.text()
            else:
                self.delimiter()
        self.in_word = was_in_word
        if with_limits and self.unread[-1] in _LIMITS:
            self.limits(token)
        return command.is_base and not is_empty_text

    def is_one_symbol(self) -> bool:
        ahead = self.unread[-3:]
        return ahead[-1] in _SYMBOLS or (ahead[::2] == ["}", "{"] and ahead[1] in _SYMBOLS)

    def irregular(self, token: str) -> bool:
        if token == r"\left":
            self.fenced()
        elif token == r"\begin":
            return self.environment()
        elif token == r"\not" and self.unread[-1] in _SYMBOLS:
            self.unread.pop()
        elif token == r"\substack" and self.unread.pop() == "{":
            self.depth += 1
            while (ending := self.sequence()) == "\\\\":
                self.row_spacing()
            self.depth -= 1
            self.expect(ending == "}")
        elif token in (r"\pmod", r"\mod"):
            # These put their argument back into the formula without its braces.
            before = self.unread.copy()
            self.argument()
            self.expect(INFIX.isdisjoint(before[len(self.unread) :]))
            return False
        elif token == r"\hspace":
            self.expect(_DIMENSION.fullmatch(self.literal()))
        elif token in (r"\color", r"\textcolor"):
            self.expect(_COLOUR.fullmatch(self.literal()))
            if token == r"\textcolor":
                self.argument()
            return False
        elif token == r"\tag" and not self.has_tag and self.depth == 1 + self.has_display:
            self.has_tag = True
            self.text()
            return False
        else:
            # Any other letter or sign is a symbol, except the apostrophe that stands for a prime.
            self.expect(token == "~" or (len(token) == 1 and "\xa1" <= token != "’"))
            self.expect(not token.isspace() and token < "\ufdd0")
        return True

    def optional_argument(self) -> None:
        # MathJax ends it at the first `]`, even one that a command inside was waiting for.
        for token in reversed(self.unread):
            if token == "]":
                break
            self.expect(token not in (r"\left", r"\begin", _END, EXCUSED, *_TAKES_OPTION))
            self.expect(token not in REGULAR or REGULAR[token].arguments != "d")
        brackets = self.unread.count("]")
        self.expect(self.sequence("]") == "]" and self.unread.count("]") == brackets - 1)

    def delimiter(self) -> None:
        self.expect(self.unread.pop() in DELIMITERS)

    def fenced(self) -> None:
        self.delimiter()
        while (ending := self.sequence()) == r"\middle":
            self.delimiter()
            self.expect(self.unread[-1] not in ("^", "_", "'"))
        self.expect(ending == r"\right")
        self.delimiter()

    def text(self) -> None:
        self.expect(self.unread.pop() == "{")
        while (token := self.unread.pop()) != "}":
            if token == "$":
                self.expect(self.sequence("$") == "$")
            else:
                is_character = len(token) == 1 and token not in "{~\\"
                self.expect(is_character or token.isspace() or token in _ESCAPES_IN_TEXT)

    def literal(self) -> str:
        self.expect(self.unread.pop() == "{")
        self.has_literal = True
        pieces = []
        while (token := self.unread.pop()) != "}":
            self.expect(token != _END)
            pieces.append(token)
        return "".join(pieces)

    def environment(self) -> bool:
        name = self.literal()
        layout = ENVIRONMENTS.get(name, "?")
        is_display = layout.startswith("display")
        self.expect(layout != "?" and not (is_display and (self.has_display or self.depth > 1)))
        self.expect(not self.has_tag and self.unread[-1] != "[")
        self.has_display |= is_display
        if layout == "columns":
            self.expect(_COLUMNS.fullmatch(self.literal()))
        elif not is_display:
            self.depth += 1  # so that no \tag passes inside
        while True:
            if layout == "columns" and self.unread[-1] == r"\hline":
                self.unread.pop()
            while (ending := self.sequence()) == "&":
                self.expect(layout != "display")
            if ending != "\\\\":
                break
            self.expect(layout != "display")
            self.row_spacing()
            self.has_tag &= not is_display
        self.depth -= layout == "grid"
        self.expect(ending == r"\end" and self.literal() == name)
        return not is_display

    def row_spacing(self) -> None:
        self.expect(self.unread[-1] != "*")
        self.has_literal |= self.unread[-1] == "["

    @staticmethod
    def expect(condition: object) -> None:
        if not condition:
            raise _Doubt
