"""The cards' style sheet, by the pixels that a browser draws."""

import io

import pytest
from matplotlib.image import imread
from support import card

from rectoverso.tex import mathjax

BLACK = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M9 9h22v22H9z"/></svg>'
)


@pytest.fixture
def show(author, learner, chromium):
    with chromium.new_page(viewport={"width": 360, "height": 640}) as page:

        def shown(verso, classes):
            author.write(BLACK, "cards/black.svg")
            (anki_card,) = learner.receive(
                *author.build(card(recto="q", verso=verso)).packages
            ).cards
            path = author.folder / learner.collection.media.dir() / "page.html"
            script = f'<script src="{(mathjax.folder() / "tex-chtml-full.js").as_uri()}"></script>'
            path.write_text(f'<body class="card {classes}">{anki_card.answer()}{script}', "utf-8")
            page.goto(path.as_uri())
            page.evaluate(
                "MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)"
            )
            return page

        yield shown


def luminances(element):
    pixels = imread(io.BytesIO(element.screenshot()))[:, :, :3]
    return pixels**2.2 @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize(
    ("verso", "selector"),
    [
        ("![](black.svg)", "img"),
        (r"$\color{blue} \blacksquare$", "mjx-c"),
        (r"$\textcolor{#400}{\blacksquare}$", "mjx-c"),
        (r"$\bbox[lightyellow, 6px]{\blacksquare}$", "[style*=background]"),
        (r"$\bbox[yellow, 6px]{\color{blue} \blacksquare}$", "[style*=background]"),
    ],
)
def test_what_was_chosen_for_daylight_is_readable_at_night(show, verso, selector):
    page = show(verso, "nightMode")
    light = luminances(page.locator(selector).first)[2:-2, 2:-2]
    height, width = light.shape
    ink = light[height // 2, width // 2]
    ground = luminances(page.locator("body")).min() if selector == "mjx-c" else light.max()
    assert (max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) > 4.5


@pytest.mark.parametrize("classes", ["", "nightMode"])
def test_a_shade_marks_the_side_on_which_a_formula_goes_on(show, classes):
    short, wide = (
        show(r"$$x$$ $$\qquad x \hspace{40em} x \qquad$$", classes).locator("mjx-container").all()
    )

    def shaded(display):
        row = luminances(display)[4]
        return [bool(abs(row[edge] - row[len(row) // 4]) > 0.03) for edge in (3, -4)]

    assert (shaded(short), shaded(wide)) == ([False, False], [False, True])
    wide.evaluate("display => display.scrollLeft = 9999")
    assert shaded(wide) == [True, False]
