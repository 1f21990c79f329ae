import math
import re
import shutil
from itertools import groupby
from xml.etree import ElementTree

import pytest
from support import card

from rectoverso.algebra.compute.curves import read_graph
from rectoverso.plots import drawing
from rectoverso.plots.framing import frame


def block(*lines):
    return "\n".join(("```plot", *lines, "```"))


def picture(*lines):
    return frame(read_graph(lines, (), ()), ".")


def pieces(points):
    """The first and the last x of each unbroken piece."""
    runs = groupby(zip(*points, strict=True), key=lambda point: math.isnan(point[1]))
    found = [[x for x, _ in run] for is_gap, run in runs if not is_gap]
    return [end for xs in found if xs[-1] - xs[0] > 1e-4 for end in (xs[0], xs[-1])]


@pytest.mark.parametrize(
    ("curve", "ends", "tallest"),
    [
        ("y = x^2", [-3, 3.1], 11),
        ("y = |x - 0.3|", [-3, 3.1], 4),
        (r"y = \arctan(1000 x)", [-3, 3.1], 2),
        (r"y = \frac{1}{x}", [-3, 0, 0, 3.1], 10),
        (r"y = \frac{1}{(x - 1)^2}", [-3, 1, 1, 3.1], 60),
        (r"x \mapsto \tan x", [-3, -math.pi / 2, -math.pi / 2, math.pi / 2, math.pi / 2, 3.1], 10),
        (r"f(x) = \ln x", [0, 3.1], 3),
        (r"y = \sqrt{x^2 - 1}", [-3, -1, 1, 3.1], 4),
        (r"y = \lfloor x / 2 \rfloor", [-3, -2, -2, 0, 0, 2, 2, 3.1], 3),
        (r"X \sim \mathcal{U}([1, 2])", [-3, 1, 1, 2, 2, 3.1], 1.1),
    ],
)
def test_poles_jumps_and_gaps_part_a_curve(curve, ends, tallest):
    drawn = picture(r"x \in [-3, 3.1]", curve)
    assert pieces(drawn.series[0].points) == pytest.approx(ends, abs=1e-3)
    assert max(map(abs, drawn.height)) < tallest


@pytest.mark.parametrize(
    ("law", "width", "peak"),
    [
        (r"\mathcal{N}(1000, 0.01)", (999.67, 1000.33), 3.989),
        (r"\text{Beta}(181, 621)", (0.175, 0.28), 27.04),
        (r"\text{Beta}(2, 2)", (0, 1), 1.5),
        (r"\text{Gamma}(107, 31)", (2.43, 4.68), 1.2),
        (r"\text{Poisson}(3)", (-0.6, 10.6), 0.224),
    ],
)
def test_a_distribution_is_shown_where_it_is(law, width, peak):
    drawn = picture(rf"X \sim {law}")
    assert drawn.width == pytest.approx(width, abs=0.02)
    assert max(drawn.series[0].points.ys) == pytest.approx(peak, rel=0.005)
    assert drawn.height[0] == 0 and drawn.height[1] > peak


def test_sequences_by_term_and_by_recurrence():
    lines = (r"n \in [0, 5]", "u_n = (-1)^n n", "v_0 = 0", "v_1 = 1", "v_{n+2} = v_{n+1} + v_n")
    assert [series.points.ys for series in picture(*lines).series] == [
        [0, -1, 2, -3, 4, -5],
        [0, 1, 1, 2, 3, 5],
    ]


def test_a_bound_shades_under_the_curve_before_it():
    lines = (r"x \in [-4, 4]", r"Z \sim \mathcal{N}(0, 1)", "|Z| > 1.96", "y = x", r"x \in [0, 1]")
    assert [pieces(series.shaded[0]) for series in picture(*lines).series] == [
        pytest.approx([-4, -1.96, 1.96, 4]),
        pytest.approx([0, 1], abs=1e-6),
    ]


VARIED = card(
    recto=block(r"pente $\plug{a}$ <b>: y = a x", "f(x) = x^2"),
    verso=block(r"y = \sqrt{x}"),
    vary=r"a \in \{2, 3\}" "\n" r"b \in \{0, 1\}",
)


def test_plots_follow_vary_into_anki(author, learner):
    learner.receive(*author.build(VARIED).packages).assert_sound()
    recto, verso = learner.notes[0].fields[:2]
    images = set(re.findall(r'src="([^"]*)"[^>]* alt="([^"]*)"', recto))
    assert sorted(alt for _, alt in images) == [
        f"pente {a} &lt;b&gt;: y = {a} x; f(x) = x^2" for a in (2, 3)
    ]
    assert r"\(f\)" in recto and "<b>" not in recto and "<template" not in verso
    media = learner.collection.media
    assert not media.check().unused
    for name, _ in images:
        assert ElementTree.parse(f"{media.dir()}/{name}").getroot().get("viewBox") == "0 0 330 210"


def test_clean_builds_agree_and_another_matplotlib_changes_no_note(author, monkeypatch, tmp_path):
    def build(cache):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        shutil.rmtree("build", ignore_errors=True)
        report = author.build()
        return report.packages[0].read_bytes(), len(report.changes.edited)

    author.write(VARIED)
    first, _ = build("first")
    assert build("second") == (first, 0)
    monkeypatch.setattr(drawing, "_INK", "#000000")
    other, edited = build("third")
    assert other != first and edited == 0


def test_rewording_draws_nothing_again(author, monkeypatch):
    author.check(VARIED)
    monkeypatch.setattr(drawing, "to_svg", None)
    assert "coefficient" in author.content(VARIED.replace("pente", "coefficient")).recto


@pytest.mark.parametrize(
    ("lines", "code", "line", "words"),
    [
        ([], "bad-plot", 4, "no curve"),
        (["y = x", "y = a x"], "bad-plot", 6, "a has no value"),
        (["y = x", "mots:"], "bad-plot", 6, "one thing"),
        (["x^2 + y^2 = 1"], "bad-plot", 5, "not a function"),
        ([r"y = \ln(-1 - x^2)"], "bad-plot", 5, "no point"),
        ([r"X \sim \mathcal{N}(0, 0)"], "bad-plot", 5, "out of range"),
        ([r"x \in [1, 0]", "y = x"], "bad-plot", 5, "a range"),
        ([r"x \le 1", "y = x"], "bad-plot", 5, "there is none"),
        (["u_{n+1} = 2 u_n"], "bad-plot", 5, "earlier terms"),
        (["y = x", r"y = \alpah"], "unknown-command", 6, r"\alpah"),
        ([r"n \in [0, 10^9]", "u_n = n"], "limit", 6, "500"),
        ([f"y = {k} x" for k in range(9)], "limit", 13, "8 curves"),
    ],
)
def test_a_faulty_plot_is_reported_at_its_line(author, lines, code, line, words):
    (problem,) = author.check(card(recto="q", verso=block(*lines))).diagnostics
    assert (problem.code, problem.span.line) == (code, line)
    assert words in problem.message


def test_a_plot_in_a_description_would_not_reach_anki(author):
    description = "description: |\n  ```plot\n  y = x\n  ```\ncards:\n"
    assert author.problems(description + card(recto="q", verso="a"))[0][0] == "unpackaged-media"
