import json
import re
import shutil
import zipfile

import genanki
import pytest
from anki.collection import (
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)
from anki.import_export_pb2 import IMPORT_ANKI_PACKAGE_UPDATE_CONDITION_ALWAYS as UPDATE_ALWAYS
from support import REPOSITORY, visible

import rectoverso
from rectoverso.importers import import_sources
from rectoverso.importers.anki.html import FieldConverter


def add(learner, type, *fields, deck="Maths::Un", tags=()):
    collection = learner.collection
    note = collection.new_note(collection.models.by_name(type))
    note.fields[: len(fields)], note.tags = fields, list(tags)
    collection.add_note(note, collection.decks.id(deck))
    return note


def export(learner, path, legacy=False):
    options = ExportAnkiPackageOptions(with_media=True, legacy=legacy)
    learner.collection.export_anki_package(out_path=str(path), options=options, limit=None)
    return path


@pytest.mark.parametrize("legacy", [False, True])
def test_a_package_that_anki_exported(author, learner, importing, legacy):
    learner.collection.media.write_data("a b.png", b"png")
    learner.collection.media.write_data("s.mp3", b"mp3")
    notes = [
        add(learner, "Basic", "[$]x[/$]", '<img src="a b.png">[sound:s.mp3]', tags=["t::u"]),
        add(learner, "Basic (and reversed card)", "q", "a"),
        add(learner, "Basic (optional reversed card)", "r", "b", "y"),
        add(learner, "Basic (optional reversed card)", "s", "c"),
        add(learner, "Basic (type in the answer)", "t", "d"),
        add(learner, "Cloze", r"{{c1::\(e^{x^{2} }\)::hint}}", "more", deck="Other"),
    ]
    found = importing(source=export(learner, author.folder / "p.apkg", legacy))
    assert [card.pop("guid") for card in found.cards] == [note.guid for note in notes]
    assert found.cards[0]["verso"] == "![](media/a-b-8f8cbb7d.png)![](media/s-27656ffd.mp3)"
    assert found.cards[1:] == [
        {"recto": "q", "verso": "a", "inverted": True},
        {"recto": "r", "verso": "b", "inverted": True},
        {"recto": "s", "verso": "c"},
        {"recto": "t", "verso": "d"},
        {"cloze": "{{c1::$e^{x^{2} }$::hint}}", "bonus": "more"},
    ]
    assert (found.cards[0]["recto"], found.cards[0]["tags"]) == ("$x$", ["t::u"])
    assert ([deck.name for deck in found.decks], found.problems) == (["Maths::Un", "Other"], [])


def oldest_package(path, fields, templates, values, guid="g", **options):
    cards = [{"name": str(i), "qfmt": q, "afmt": a} for i, (q, a) in enumerate(templates)]
    model = genanki.Model(1, "Own", [{"name": name} for name in fields], cards, **options)
    deck = genanki.Deck(2, "D")
    deck.add_note(genanki.Note(model, values, guid=guid))
    genanki.Package(deck).write_to_file(path)
    return path


def test_templates_say_what_the_fields_are(author, importing):
    templates = [
        (
            "Capital of {{Country}}?<script>x()</script>{{hint:Hint}}",
            "{{FrontSide}}{{City}}{{Size}}",
        ),
        ("{{Size}}", "{{Country}}"),
    ]
    path = author.folder / "p.apkg"
    oldest_package(path, ["Size", "City", "Country", "Hint"], templates, ["2", "Lima", "Peru", "L"])
    found = importing(source=path)
    assert found.cards == [
        {
            "recto": "Capital of Peru?",
            "verso": "Lima",
            "hints": ["L"],
            "guid": "g",
        },
        {"recto": "2", "verso": "Peru"},
    ]
    assert found.problems == []


def test_each_card_of_a_note_is_as_anki_shows_it(author, learner, importing):
    rule = '{{FrontSide}}<hr id="answer">'
    templates = [
        (f"Moment {n} of {{{{Law}}}}?", rule + f"\\(m_{n} = {{{{M{n}}}}}\\)") for n in range(10)
    ]
    names = ["Law", *(f"M{n}" for n in range(10)), "Remark"]
    values = ["U", *(f"1/{n + 1}" for n in range(10)), "Easy."]
    path = oldest_package(author.folder / "p.apkg", names, templates, values)
    found = importing(source=path)
    assert len(found.cards) == len(learner.receive(path).cards) == 10
    assert found.cards[0] == {
        "recto": "Moment 0 of U?",
        "verso": "$m_0 = 1/1$",
        "bonus": "**Remark**\n\nEasy.",
        "guid": "g",
    }
    assert found.cards[9] == {"recto": "Moment 9 of U?", "verso": "$m_9 = 1/10$"}
    assert importing(source=path).report.kept == 10


def test_a_template_gives_its_words_and_macros_but_not_its_controls(author, importing):
    front = (
        r'<div style="display:none">\(\newcommand{\E}{\mathbb{E}}\)</div><div>Deck: {{Deck}}</div>'
        r"\(\E[{{F}}]\)<button>Show</button>"
    )
    back = front + 'It is {{B}}.<a href="https://example.org">About</a>'
    preamble = r"\documentclass{article}\def\abs#1{|#1|}\begin{document}"
    path = author.folder / "p.apkg"
    oldest_package(path, "FB", [(front, back)], ["X", r"[$]\abs x[/$]"], latex_pre=preamble)
    found = importing(source=path)
    assert found.cards == [{"recto": r"$\E[X]$", "verso": r"It is $\abs x$.", "guid": "g"}]


def test_an_optional_section_is_a_bonus_and_spoils_no_reverse(author, importing):
    back = "{{FrontSide}}<hr>%s{{#See}}<p>See also</p>{{See}}{{/See}}"
    templates = [("{{F}}", back % "{{B}}"), ("{{B}}", back % "{{F}}")]
    path = oldest_package(author.folder / "p.apkg", ["F", "B", "See"], templates, ["q", "a", "s"])
    assert importing(source=path).cards == [
        {"recto": "q", "verso": "a", "bonus": "**See**\n\ns", "inverted": True, "guid": "g"}
    ]


def test_macros_in_a_field_go_to_the_deck(author, learner, importing):
    for question, meaning in (("q", "a"), ("r", "a"), ("s", "b")):
        add(learner, "Basic", rf"\( \def\x{{{meaning}}} \)<br>{question}", r"\(\x\)")
    found = importing(source=export(learner, author.folder / "p.apkg"))
    assert [card["recto"] for card in found.cards] == ["q", "r", "$\\def\\x{b}$<br>\ns"]
    assert found.decks[0].macros.value == r"\def\x{a}"


def test_a_cloze_keeps_the_words_of_its_template(author, importing):
    path, side = author.folder / "p.apkg", r"{{Topic}}: \({{cloze:T}}\)"
    oldest_package(path, ["T", "Topic"], [(side, side)], ["a = {{c1::b}}", "Sums"], model_type=1)
    assert importing(source=path).cards == [{"cloze": "Sums: $a = {{c1::b}}$", "guid": "g"}]


@pytest.mark.parametrize(
    "left", ["", "- {id: a, guid: g, recto: Capital of Peru?, verso: Lima, inverted: yes}"]
)
def test_what_the_first_release_made_of_a_note_stands_for_its_reverse(author, importing, left):
    templates = [("Capital of {{F}}?", "{{B}}"), ("Country of {{B}}?", "{{F}}")]
    path = oldest_package(author.folder / "p.apkg", "FB", templates, ["Peru", "Lima"])
    author.write(f"- recto: mine\n  verso: b\n{left}")
    record = {"id": "a", "key": "g", "file": "x/p.apkg", "deck": "D"}
    record |= dict.fromkeys(("digest", "question", "answer"), "")
    author.write(json.dumps([record]), "cards/imported.json")
    for _ in range(2):
        assert importing(source=path).report.new_cards == {}


def test_a_numbered_line_and_a_learners_tags(author, learner, importing):
    add(learner, "Basic", "q", "1) positive<br>2) {{c1: x}}", tags=["marked", "leech", "t"])
    found = importing(source=export(learner, author.folder / "p.apkg"))
    assert found.cards[0]["tags"] == ["t"]
    assert visible(rectoverso.check().notes[0].content.verso) == "1) positive 2) {{c1: x}}"


def test_a_guid_stays_on_one_line(author, importing):
    path = oldest_package(author.folder / "p.apkg", "FB", [("{{F}}", "{{B}}")], ["q", "a"], "x'\n#")
    assert importing(source=path).cards[0]["guid"] == "x' #"


def test_a_package_cannot_write_outside_its_target(author, importing):
    path = author.folder / "p.apkg"
    name = "../../escaped.png"
    oldest_package(path, ["F", "B"], [("{{F}}", "{{B}}")], ["q", f'<img src="{name}">'])
    with zipfile.ZipFile(path) as archive:
        collection = archive.read("collection.anki2")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("collection.anki2", collection)
        archive.writestr("media", json.dumps({"0": name}))
        archive.writestr("0", b"png")
    importing(source=path)
    written = [str(p.relative_to(author.folder)) for p in author.folder.parent.rglob("escaped*")]
    assert written == ["cards/media/escaped-8f8cbb7d.png"]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (r"\( a&lt;b&nbsp;\) and \[x<br>y\]", "$a<b$ and $$x\ny$$"),
        (r"[$$]x[/$$] [latex]Let $a$ be \textbf{odd}[/latex]", "$$x$$ Let $a$ be **odd**"),
        (r"[latex]\begin{displaymath}x\end{displaymath}[/latex]", "$$x$$"),
        (
            r"So:<br>[latex]% draft<br>"
            r"\begin{itemize}\item 5\% % why<br>\item $b$\end{itemize}[/latex]c",
            "So:\n\n- 5%\n- $b$\n\nc",
        ),
        (r"[latex]\frac{1}{2}[/latex] [latex]a \emph{caf\'e}[/latex]", r"$\frac{1}{2}$ a *café*"),
        (r"[latex]{{c1::\textbf{a}::h}} is ${{c2::b}}$[/latex]", "{{c1::**a**::h}} is ${{c2::b}}$"),
        (r"<anki-mathjax>x</anki-mathjax> or $y^2$", "$x$ or $y^2$"),
        (r"\(5\)2", r"\(5\)2"),
        ("5$ * a_b _c_ [x](y) &lt;b&gt;", r"5\$ \* a_b \_c\_ [x\](y) \<b>"),
        ("a<br>- 1<br><br>2. b<br>", "a<br>\n\\- 1\n\n2\\. b"),
        ("<b>a:</b>b <i>c </i><u>d</u> x<sup>2</sup>", "<b>a:</b>b *c* <u>d</u> x<sup>2</sup>"),
        ("<div>a</div><div><br></div><ul><li>b</li></ul>", "a\n\n- b"),
        (r"<code>\(x\) $a_1$</code>", r"`\(x\) $a_1$`"),
        ('<a href="javascript:x()">a</a><script>b()</script>', "a"),
        ("If a<b and c>d, <b>then</b> List<int> 0<x<1", "If a<b and c>d, **then** List<int> 0<x<1"),
        ("a<template data-slot>b</template>", "a"),
        ("<ol start=²><li>a", "1. a"),
        pytest.param("<span>" * 3000 + "deep", "deep", id="deep"),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert FieldConverter(lambda name: name).to_markdown(html) == markdown


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac>", r"\frac{1}{2}"),
        ("<msup><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></msup>", "{a + 1}^{2}"),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>θ</mi><mo>&lt;</mo><mn>1</mn>", r"\sin θ < 1"),
        ("<munderover><mo>∑</mo><mi>k</mi><mi>n</mi></munderover>", r"\sum_{k}^{n}"),
        (
            "<mover><mi>x</mi><mo>¯</mo></mover><mi mathvariant=double-struck>R</mi>",
            r"\overline{x} \mathbb{R}",
        ),
        (
            "<mroot><mi>x</mi><mn>3</mn></mroot><mtext>5% off</mtext>",
            r"\sqrt[{3}]{x} \text{5}\%\text{ off}",
        ),
        (
            "<mfenced><mtable><mtr><mtd><mn>1</mn></mtd>"
            "<mtd><mn>2</mn></mtd></mtr></mtable></mfenced>",
            r"\left( \begin{matrix} 1 & 2 \\ \end{matrix} \right)",
        ),
        (
            '<semantics><mi>y</mi><annotation encoding="TeX">x</annotation></semantics>',
            "x",
        ),
    ],
)
def test_mathml_becomes_tex(importing, mathml, tex):
    html = f'<math>{mathml}</math><span aria-hidden="true">drawn again</span>'
    assert FieldConverter(lambda name: name).to_markdown(html) == f"${tex}$"
    assert importing(f"Q: q\nA: <math>{mathml}</math>\n").cards[0]["verso"] == f"${tex}$"


def test_a_learner_keeps_the_review_history(author, learner, importing, monkeypatch):
    note = add(learner, "Basic (and reversed card)", "Derivative of \\(x^2\\)", "\\(2x\\)")
    for card in note.cards():
        learner.review(card)
    importing(source=export(learner, author.folder / "p.apkg"))
    author.edit("$2x$", "$2 x$, always", "cards/maths-un.yaml")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")  # built before the type is changed
    (package,) = author.build().packages

    # Anki skips a note of another type, but this first import brings it our types.
    collection = learner.receive(package).collection
    assert [note.note_type()["name"] for note in learner.notes] == ["Basic (and reversed card)"]
    new_type = collection.models.by_name("Rectoverso")["id"]
    change = collection.models.change_notetype_info(
        old_notetype_id=note.mid, new_notetype_id=new_type
    )
    change.input.note_ids.append(note.id)
    collection.models.change_notetype_of_notes(change.input)
    always = ImportAnkiPackageOptions(update_notes=UPDATE_ALWAYS)
    collection.import_anki_package(
        ImportAnkiPackageRequest(package_path=str(package), options=always)
    )

    assert [(card.nid, card.reps) for card in learner.cards] == [(note.id, 1)] * 2
    assert "always" in visible(learner.notes[0].cards()[1].question())
    learner.assert_sound()


EVERYTHING = r"""
    deck: A::B
    lang: fr
    description: Une **description**.
    cards:
      - recto: |
          Un *mot*, <b>gras</b>, 3\$ et `a*b`<br>puis $ x^2 $ ![dessin](f.png)

          - $a<b$
          - deux

          | a | b |
          |---|---|
          | $|x|$ | 2 |
        verso: |
          ```python
          x = 1 < 2
          ```

          > Cité, [lien](https://example.org) et \\(.
        inverted: yes
        hints: [un, deux]
        source: Cours
        tags: [t]
      - cloze: |
          $\sqrt{{c1::a}} = {{c2::e^{x^{2}}::un mot}}$ et {{c3::b::indice}}, a::b
      - recto: Réduire $(a+b)^2$.
        hints: [Avant tout.]
        steps:
          - hint: Développer.
            step: $$= a^2 + 2ab + b^2$$
          - hint: Seulement une idée.
          - step: Seulement un pas.
        drill: yes
    """


def assert_round_trip(author):
    first = author.build()
    varied = [note for note in first.notes if "rv-varied" in str(note.content)]
    problems = import_sources(first.packages, "again").diagnostics
    assert [d.code for d in problems] == ["left-out" for note in varied if "/" not in note.id]
    second = author.build(None, "again", "build-again")

    def notes(report):
        return {
            n.guid: (n.id, n.deck, n.content._replace(tags=set(n.content.tags)))
            for n in report.notes
        }

    # Variants and plots come back as the first variant and as pictures.
    made = {n.guid for n in first.notes if re.search("rv-varied|rv-plot", str(n.content))}
    before, after = (
        {guid: note[:2] if guid in made else note for guid, note in notes(report).items()}
        for report in (first, second)
    )
    assert after == before


def test_building_importing_and_building_again_keeps_every_note(author):
    author.write(b"png", "cards/f.png")
    author.write(EVERYTHING)
    assert_round_trip(author)
    assert rectoverso.load("again").decks[0].description.value == "Une **description**."


def test_the_shipped_decks_make_the_round_trip(author):
    shutil.copytree(REPOSITORY / "cards", author.folder / "cards")
    assert_round_trip(author)


def test_one_of_our_notes_whose_verso_was_emptied_in_anki(author, learner, importing):
    author.write("- recto: q\n  verso: a\n  steps: [s]\n  inverted: yes\n", "first/deck.yaml")
    (note,) = learner.receive(*author.build(None, "first").packages).notes
    note["Verso"] = "<div> </div>"
    learner.collection.update_note(note)
    found = importing(source=export(learner, author.folder / "p.apkg"))
    assert found.cards == [{"recto": "q", "steps": [(None, "s")], "guid": note.guid}]


def test_a_project_finds_nothing_new_in_its_own_package(author):
    report = author.build("- recto: $\\R^2$ __is__\n  verso: a\n- cloze: $\\N$ {{c1::b}}\n")
    for _ in range(2):
        imported = import_sources(report.packages)
        assert (imported.new_cards, imported.diagnostics, imported.kept) == ({}, [], 2)


def test_a_project_notices_that_its_package_differs(author):
    report = author.build("- recto: q\n  verso: a\n")
    author.edit("recto: q", "recto: reworded")
    imported = import_sources(report.packages)
    assert (imported.new_cards, imported.changed) == ({}, 1)


def test_the_html_of_a_field_that_a_template_puts_in_latex():
    html = '[latex]Two:<ul><li>$a$</li><li><h3>b</h3></li></ul><img src="x y.png" />[/latex]'
    markdown = FieldConverter(lambda name: "media/x.png").to_markdown(html)
    assert markdown.split() == ["Two:", "$a$", "b<br>", "![](media/x.png)"]


def test_packages_that_share_notes(author, importing):
    author.build("- {id: a, recto: a, verso: b}\n- {id: d, recto: q, steps: [step: s], drill: yes}")
    shutil.copytree("build", "old")
    assert len(importing(source=["old", "build"]).cards) == 2
    author.edit("recto: q", "recto: r")
    author.build()
    shutil.rmtree("cards")
    found = importing(source=["old", "build"])
    assert [card["recto"] for card in found.cards] == ["a", "q", "r"]
