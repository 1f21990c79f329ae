"""Seeded decks that look like a student's: French prose, some Markdown, and varied formulas.

Sentences are drawn from a grammar. So are the formulas, unless a file of real ones is given.
"""

import json
import random
import textwrap

NOUNS = """
suite fonction série matrice variable norme base mesure intégrale dérivée limite loi densité
espérance variance partition application forme famille relation somme borne racine solution
valeur équation inégalité propriété hypothèse estimation approximation décomposition
""".split()
ADJECTIVES = """
continue bornée convergente croissante mesurable intégrable symétrique inversible positive
linéaire convexe dérivable aléatoire centrée unique finie nulle périodique orthogonale
""".split()
VERBS = ["Énoncer", "Définir", "Calculer", "Donner", "Rappeler", "Majorer", "Étudier", "Décrire"]
LINKS = ["lorsque", "dès que", "si l'on a", "à condition que", "sachant que", "pour", "avec", "où"]
LETTERS = [
    *"abcfghkmnpqrstuvxyzABMXY",
    r"\alpha",
    r"\beta",
    r"\theta",
    r"\lambda",
    r"\mu",
    r"\sigma",
]
FUNCTIONS = [r"\sin", r"\cos", r"\ln", r"\exp", r"\arctan", r"\Gamma", "f", r"\varphi", r"\det"]
RELATIONS = ["=", "=", "=", "=", r"\le", r"\geq", "<", r"\sim", r"\to", r"\in", r"\neq"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def symbol(self):
        letter = self.pick(LETTERS)
        index = self.pick(["n", "i", "k", "0", "1", "{n+1}", "{ij}"])
        return self.pick(
            [letter] * 4 + [f"{letter}_{index}", rf"\bar{{{letter}}}", rf"\hat {letter}"]
        )

    def term(self, depth):
        if depth == 0:
            return self.symbol() if self.chance(0.75) else str(self.random.randint(2, 99))
        a, b = (self.expression(depth - 1) for _ in range(2))
        x = self.pick("xtuy")
        return self.pick(
            [
                rf"\frac{{{a}}}{{{b}}}",
                rf"\frac{{{a}}}{{{b}}}",
                rf"\sqrt{{{a}}}",
                f"({a})^{self.random.randint(2, 5)}",
                f"e^{{{a}}}",
                f"{self.pick(FUNCTIONS)}({a})",
                rf"\left| {a} \right|",
                rf"\sum_{{k=1}}^{{n}} {a}",
                rf"\int_0^{{{self.symbol()}}} {a} \, \mathrm{{d}}{x}",
                rf"\lim_{{{x} \to \infty}} {a}",
                rf"\mathbb{{E}}[{a}]",
                f"{self.random.randint(2, 9)} {self.symbol()}",
                f"{self.symbol()} {self.symbol()}",
            ]
        )

    def expression(self, depth):
        terms = [self.term(depth) for _ in range(self.pick([1, 1, 2]))]
        return self.pick([" + ", " - ", r" \cdot "]).join(terms)

    def statement(self, depth):
        if self.chance(0.04):
            a, b, x = self.random.randint(2, 40), self.random.randint(2, 40), self.pick("xtuz")
            return f"({x} + {a})({x} + {b}) = {x}^2 + {a + b}{x} + {a * b}"
        if self.chance(0.08):
            return rf"{self.symbol()} \in \{self.pick('RNZC')}"
        if depth > 1 and self.chance(0.1):
            rows = (f"{self.expression(0)} & {self.expression(0)}" for _ in range(2))
            return (
                rf"{self.pick('ABMP')} = \begin{{pmatrix}} "
                + r" \\ ".join(rows)
                + r" \end{pmatrix}"
            )
        left = self.symbol() if self.chance(0.5) else f"{self.pick('fgFP')}({self.symbol()})"
        left = self.expression(1) if self.chance(0.25) else left
        return f"{left} {self.pick(RELATIONS)} {self.expression(depth)}"

    def inline(self):
        return self.statement(1) if self.chance(0.6) else self.expression(1)

    def display(self):
        return self.statement(2)

    def phrase(self):
        noun, adjective = self.pick(NOUNS), self.pick(ADJECTIVES)
        emphasis = self.pick(["**", "*"]) if self.chance(0.07) else ""
        owner = f" d'une {self.pick(NOUNS)}" if self.chance(0.6) else ""
        return f"une {emphasis}{noun} {adjective}{emphasis}{owner}"

    def question(self):
        condition = f" {self.pick(LINKS)} ${self.inline()}$" if self.chance(0.7) else ""
        return f"{self.pick(VERBS)} {self.phrase()}{condition}, pour {self.phrase()}."

    def answer(self):
        sentence = f"On obtient {self.phrase()} {self.pick(LINKS)} ${self.inline()}$"
        if self.chance(0.08):
            return "\n".join(f"- {self.phrase()} : ${self.inline()}$" for _ in range(3))
        if self.chance(0.45):
            return f"{sentence} :\n$${self.display()}$$"
        return f"${self.inline()}$" if self.chance(0.4) else f"{sentence}."

    def card(self, id):
        if self.chance(0.1):
            hidden = f"{{{{c1::{self.phrase()}}}}} si {{{{c2::${self.inline()}$}}}}"
            texts = {"cloze": f"Toute {self.pick(NOUNS)} donne {hidden}."}
        else:
            texts = {"recto": self.question(), "verso": self.answer()}
        if self.chance(0.25):
            texts["bonus"] = f"Penser à {self.phrase()}, puis à {self.phrase()}."
        lines = [f"  - id: {id}"]
        lines += (f"    {key}: |\n{textwrap.indent(text, ' ' * 6)}" for key, text in texts.items())
        if "verso" in texts and self.chance(0.15):
            lines.append("    inverted: yes")
        if self.chance(0.3):
            lines.append(f"    tags: [{self.pick(NOUNS)}]")
        return "\n".join(lines) + "\n"


class RealWriter(Writer):
    """Takes its formulas from JSON lines with `tex` and `display`, and no `error` or `typo`."""

    def __init__(self, seed, path):
        super().__init__(seed)
        self.formulas = {False: [], True: []}
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            lines = [line.strip() for line in row["tex"].splitlines() if line.strip()]
            if not (row.get("error") or row.get("typo")):
                self.formulas[row["display"]].append(("\n" if row["display"] else " ").join(lines))

    def inline(self):
        return self.pick(self.formulas[False])

    def display(self):
        return self.pick(self.formulas[True])


def write_project(folder, cards, files, seed=0, deck="Maths::Chapitre {}", formulas=None):
    """Write `cards` cards, with their ids, into `files` files of `folder`."""
    writer = RealWriter(seed, formulas) if formulas else Writer(seed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rectoverso.toml").write_text('namespace = "benchmark"\n')
    for file in range(files):
        body = "".join(writer.card(f"c{number}") for number in range(file, cards, files))
        text = f"deck: {deck.format(file)}\nlang: fr\ncards:\n{body}"
        (folder / f"chapitre-{file}.yaml").write_text(text, encoding="utf-8")
