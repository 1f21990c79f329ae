"""Whatever the input, an examination ends, prints nothing and raises nothing."""

import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from algebra.textbook import findings, passage, table, verdict
from rectoverso.algebra.deadline import OutOfTime, within

from rectoverso.algebra import TIMED_OUT, examine, judge, worth_examining
from rectoverso.tex.tokens import split

MONSTERS = [
    "9^{9^{9^9}} = 1",
    "9^{9^{9^9}} = 9^{9^{9^9}} + x",
    "(10^{100})! = 2",
    r"\sum_{k=1}^{10^{15}} 2^k = 3",
    r"\binom{10^{99}}{10^{98}} = 1",
    "(" * 3000 + "x" + ")" * 3000 + " = 1",
    "{" * 3000 + "x = 1" + "}" * 3000,
    "x + " * 20_000 + "1 = 2",
    "x(a+1)" * 900 + " = 2",
    "(" + ")^{(".join([r"\prod_{k=1}^0 k + \prod_{k=1}^0 k + \prod_{k=1}^0 k"] * 5) + ")}}}} = 1",
    "1" * 5000 + " = 2 + 2",
    "2" + "^{2" * 200 + "}" * 200 + " = 1",
]


@pytest.mark.parametrize("tex", MONSTERS, ids=lambda tex: tex[:24])
def test_a_monster_is_unchecked_without_waiting_for_the_deadline(tex):
    (finding,) = findings(f"${tex}$")
    assert finding.outcome == "unchecked"
    assert not finding.detail.startswith(TIMED_OUT)
    assert findings(f"${tex}$", strict=False, prove=False) == ()


@pytest.mark.parametrize(
    "given",
    [
        ["a = b + 1", "b = a^2"],
        ["f(x) = g(x)", "g(x) = f(x)", "a = f(1)"],
        ["a = c_0", *(f"c_{{{i}}} = c_{{{i + 1}}} c_{{{i + 1}}}" for i in range(60))],
    ],
    ids=["circular", "circular functions", "doubling"],
)
def test_definitions_that_never_end_are_unchecked(given):
    examination = examine([passage("verso", "$a + a = 2a$")], given, strict=True, prove=True)
    assert [finding.outcome for finding in examination.findings] == ["unchecked"]


def test_running_out_of_time_is_said_so(monkeypatch):
    monkeypatch.setattr(judge, "SECONDS_PER_CARD", 0)
    assert verdict("1 + 1 = 2").detail.startswith(TIMED_OUT)


def test_an_endless_computation_is_stopped_from_any_thread():
    def endless():
        while True:
            try:
                sum(range(100))
            except Exception:
                continue

    before = threading.active_count()
    with ThreadPoolExecutor(1) as pool, pytest.raises(OutOfTime):
        pool.submit(within, 0.05, endless).result()
    assert threading.active_count() == before


def test_verdicts_are_the_same_from_many_threads():
    formulas = [f"(x+{k})^2 = x^2 + 4x + 4" for k in range(4)] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdict, formulas)) == list(map(verdict, formulas))


def test_the_default_check_needs_no_heavy_import_while_identities_hold():
    script = r"""
import sys
from rectoverso.algebra import Passage, examine

def check(tex):
    found = examine([Passage("verso", (tex,), ("", ""))], (), strict=False, prove=False).findings
    print(len(found), *sorted({"mpmath", "sympy"} & set(sys.modules)))

check(r"(x+1)^2 = x^2+2x+1, \int_0^1 t^2 dt = \frac13, \sqrt2 \approx 1.41")
check("(x+1)^2 = x^2+x+1")
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout.splitlines(), result.stderr) == (["0", "1 mpmath"], "")


def test_mangled_formulas_raise_and_print_nothing(capsys):
    generator = random.Random(0)
    formulas = [split(identity.tex) for identity in table("identities.txt")]
    for _ in range(1500):
        tokens = list(generator.choice(formulas))
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(tokens) + 1)
            added = generator.sample(generator.choice(formulas), generator.randint(0, 2))
            tokens[start : start + generator.randint(0, 2)] = added
        tex = "".join(tokens)
        card = [passage("recto", "$x^2$"), passage("verso", f"${tex}$")]
        found = examine(card, [], strict=False, prove=False).findings
        assert worth_examining(card) or not found
        assert all(0 <= finding.offset < len(tex) for finding in found)
    assert capsys.readouterr() == ("", "")
