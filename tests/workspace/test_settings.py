import pytest

import rectoverso

CARD = "- recto: q\n  verso: $\\f$\n"


def settle(author, text):
    author.write(f'namespace = "n"\n{text}\n', "cards/rectoverso.toml")


def test_a_deck_has_the_projects_language_unless_it_names_its_own(author):
    settle(author, 'lang = "fr_FR"')
    author.write("lang: en\ncards:\n- {recto: a, verso: b}", "cards/other.yaml")
    notes = author.check("- {recto: q, verso: r}").notes
    assert [note.content.lang for note in notes] == ["fr-fr", "en"]
    assert [deck.lang for deck in rectoverso.load().decks] == ["fr-fr", "en"]


@pytest.mark.parametrize("yes", ["true", '"yes"', '"Oui"'])
def test_verify_gives_way_to_the_deck_and_to_the_card(author, yes):
    false = "- recto: q\n  verso: $2 + 2 = 5$\n"
    assert [d.severity for d in author.check(false).diagnostics] == ["warning"]
    settle(author, f"verify = {yes}")
    assert [d.severity for d in author.check(false).diagnostics] == ["error"]
    assert author.problems(f"verify: no\ncards:\n{false}") == []
    assert author.problems(f"{false}  verify: no\n") == []


@pytest.mark.parametrize(
    "macros",
    [
        r"'\newcommand{\f}{x}'",
        "'''\n\\def\\g{x}\n\\def\\f{\\g}\n'''",
        r'"\\newcommand{\\f}{x}"',
        r"'\input{common.sty}'",
    ],
)
def test_macros_serve_every_deck_which_may_redefine_them(author, macros):
    settle(author, f"macros = {macros}")
    author.write(r"\def\f{x}", "cards/common.sty")
    author.write(f"macros: \\newcommand{{\\f}}{{y}}\ncards:\n{CARD}", "cards/part/own.yaml")
    author.write(CARD, "cards/part/plain.yaml")
    report = rectoverso.check()
    assert report.diagnostics == []
    assert [note.content.verso for note in report.notes] == [r"\(y\)", r"\(x\)"]


@pytest.mark.parametrize(
    ("text", "code", "line", "column", "advice"),
    [
        ('exlude = ["draft"]', "bad-config", 2, 1, "did you mean exclude?"),
        ("verify = yes", "bad-config", 2, 10, "verify = true"),
        ('lang: "fr"', "bad-config", 2, 5, 'lang = "fr"'),
        ('lang = "français"', "bad-config", 2, 1, 'lang = "fr"'),
        ('lang\xa0= "fr"', "bad-config", 2, 5, "U+00A0, no-break space"),
        ("lang = “fr”", "bad-config", 2, 8, "left double quotation mark"),
        ("# a comment\rverify = true", "bad-config", 2, 12, "LF or CRLF"),
        ("exclude = [1]", "bad-config", 2, 1, '["draft"]'),
        ('[project]\nlang = "fr"', "bad-config", 2, 1, "the settings are"),
        (r'macros = "\input{a}"', "bad-config", 2, 13, "between '''"),
        (r'macros = "\newcommand{\f}{x}"', "bad-config", 2, 1, "between '''"),
        ("macros = '''\n\\def\\f{x}\n  \\input{no}'''", "missing-input", 4, 3, "looked for"),
    ],
)
def test_a_faulty_setting_is_shown_once_in_its_place(author, text, code, line, column, advice):
    settle(author, text)
    author.write("- {recto: a, verso: b}", "cards/other.yaml")
    (found,) = author.check("- {recto: q, verso: r}").diagnostics
    assert (found.code, str(found.span)) == (code, f"cards/rectoverso.toml:{line}:{column}")
    assert advice in found.hint


def test_settings_saved_on_windows_are_the_same(author):
    text = "\ufeffnamespace = 'n'\r\nmacros = '''\r\n\\def\\f{x}\r\n'''\r\n"
    author.write(text.encode(), "cards/rectoverso.toml")
    assert author.content(CARD).verso == r"\(x\)"
