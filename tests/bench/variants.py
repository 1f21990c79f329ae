"""Times cold and warm builds of 100 varied cards, with 24 variants each.

python tests/bench/variants.py [--seed N]
"""

import argparse
import os
import random
import tempfile
import textwrap
from pathlib import Path

from run import BUILD, cold, edit, measure

NUMBERS = [
    (r"Résoudre $\plug{a x + b = n}$.", r"$x = \compute{\frac{n - b}{a}}$", ""),
    (
        r"Discriminant de $\plug{a x^2 + b x + n}$ ?",
        r"$\plug{b^2 - 4an} = \compute{b^2 - 4an}$",
        "",
    ),
    (
        r"Moyenne de $\text{Beta}(\plug{a}, \plug{n})$ ?",
        r"$\plug{\frac{a}{a + n}} \approx \compute[3]{\frac{a}{a + n}}$",
        "",
    ),
    (r"Norme de $(\plug{a}, \plug{b})$ ?", r"$\compute[2]{\sqrt{a^2 + b^2}}$", ""),
    (
        r"$\plug{a}$ succès en $\plug{n}$ lancers ?",
        r"$\compute[4]{P(X = a)}$",
        r"X \sim \mathcal{B}(n, 0{,}4)",
    ),
]
CALCULUS = [
    (r"Dériver $\plug{a x^3 + b x}$.", r"$\compute{\frac{d}{dx} (a x^3 + b x)}$", ""),
    (r"Développer $\plug{(x + a)(x - b)}$.", r"$\compute{(x + a)(x - b)}$", ""),
    (r"$\plug{\int_0^a (x^2 + b) \, dx}$ ?", r"$\compute{\int_0^a (x^2 + b) \, dx}$", ""),
    (r"Dériver $\plug{x e^{a x} + b}$.", r"$\compute{\frac{d}{dx} (x e^{a x} + b)}$", ""),
]
PLOT = [(r"Tracer $\plug{a x^2 + b x}$.", "```plot\ny = a x^2 + b x\n```", "")]
MIXES = {
    "arithmetic and probabilities": NUMBERS,
    "four in nine with sympy": NUMBERS + CALCULUS,
    "the same, and one in ten with a plot": NUMBERS + CALCULUS + PLOT,
}


def deck(kinds, rng):
    text = "lang: fr\ncards:\n"
    for number in range(100):
        recto, verso, given = kinds[number % len(kinds)]
        a, b, n = rng.randint(9, 40), rng.randint(9, 40), rng.randint(40, 60)
        ranges = {"a": (1, a), "b": (-b, b), "n": (n, 90)}
        vary = "\n".join(
            rf"{k} \in \{{{low}, \dots, {high}\}}" for k, (low, high) in ranges.items()
        )
        texts = {"recto": f"{recto} ({number})", "verso": verso, "vary": vary, "given": given}
        text += f"  - id: card-{number}\n"
        text += "".join(f"    {k}: |\n{textwrap.indent(v, ' ' * 6)}\n" for k, v in texts.items())
    return text


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    rng = random.Random(parser.parse_args().seed)
    for name, kinds in MIXES.items():
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
            os.environ.pop("CI", None)
            Path("cards").mkdir()
            Path("cards/deck.yaml").write_text(deck(kinds, rng), encoding="utf-8")
            seconds, _ = measure(BUILD, cold, runs=3)
            reworded, _ = measure(BUILD, edit, runs=3)
            print(f"{name}: cold {seconds:.2f} s, after rewording {reworded:.2f} s")
            os.chdir("/")


if __name__ == "__main__":
    main()
