from pathlib import Path

import openpyxl
import pytest

from rectoverso.importers.tables.numbers import formatted

# One workbook, saved by LibreOffice in each format. It has a title, a comment and a hidden sheet.
SAVED = sorted(Path(__file__).with_name("workbooks").iterdir())
SHOWN = {
    "moitié": "50%",
    "tva": "5.5%",
    "tiers": "1/3",
    "mixte": "1 3/4",
    "pi": "3.14",
    "prix": "12.50 €",
    "prix2": "12.50 €",
    "Avogadro": "6.022E+23",
    "h": "6.626E-34",
    "code": "007",
    "angle": "90°",
    "formule": "25%",
    "neg": "-3",
    "txt": "1/2",
    "carré": "x<sup>2</sup> + u<sub>n</sub>",
}


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.suffix)
def test_cells_come_as_they_show(importing, path):
    found = importing(path.read_bytes(), path.name)
    assert SHOWN.items() <= {card["recto"]: card["verso"] for card in found.cards}.items()
    assert found.cards[-2]["verso"] == "ligne 1<br>\nligne 2" and found.cards[-2]["inverted"]
    assert [deck.name for deck in found.decks] == ["libreoffice"]
    # The title, the date, and the division by zero.
    assert found.problems == [("left-out", 1), ("guessed", 15), ("left-out", 18)]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.suffix)
def test_half_a_workbook(importing, path):
    data = path.read_bytes()
    assert importing(data[: len(data) // 2], path.name).problems == [("bad-table", 0)]


def test_cells_far_from_the_table(author, importing):
    sheet = (workbook := openpyxl.Workbook()).active
    for row in [("recto", "verso"), *((f"q{n}", "a") for n in range(200))]:
        sheet.append(row)
    sheet["XFD1000000"] = "stray"
    workbook.save(author.folder / "t.xlsx")
    found = importing(source="t.xlsx", checks=False)
    assert (len(found.cards), found.problems) == (200, [("left-out", 1_000_000)])
    for column in range(1, 16_385):
        sheet.cell(700, column, 1)
    workbook.save(author.folder / "t.xlsx")
    assert importing(source="t.xlsx", checks=False).problems == [("limit", 0)]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.07, "0%", "7%"),
        (0.125, "0.00\\ %", "12.50 %"),
        (2.675, "0.00", "2.68"),
        (2.5, "0.0##", "2.5"),
        (100, "#,##0", "100"),
        (5, '0"%"', "5%"),
        (-1 / 3, "# ?/?", "-1/3"),
        (1.5, "?/?", "3/2"),
        (0.5, "# ?/8", "4/8"),
        (2, "# ?/?", "2"),
        (-2, "0.0;[Red]0.0", "-2.0"),
        (-2, "0.0;\\-0.0", "-2.0"),
        (-2, "0_);\\(0\\)", "(2)"),
        (3, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-;_-* "-"??\\ "€"_-;_-@_-', "3.00 €"),
        (0.00123, "0.0E+00", "1.2E-3"),
        (0, "0.0E+00", "0.0"),
        (2000, '0,"k"', "2000"),
        (2.5, '[>2]"big";0', "2.5"),
        (0.1 + 0.2, "", "0.3"),
    ],
)
def test_number_formats(value, code, shown):
    assert formatted(value, code) == shown
