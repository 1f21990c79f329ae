import os
import shutil

import pytest

import rectoverso

CARD = "- {id: a, recto: q, verso: r}\n"


def test_the_first_build_makes_a_namespace_of_its_own(author):
    guids = set()
    for folder in ("one", "two"):
        author.write(CARD, f"{folder}/deck.yaml")
        report = author.build(None, folder, f"out-{folder}")
        assert report.new_config == author.folder / folder / "rectoverso.toml"
        guids.add(report.notes[0].guid)
    assert len(guids) == 2


def test_a_guid_outlasts_text_file_and_deck(author):
    author.write('namespace = "n"', "rectoverso.toml")
    (before,) = author.build(CARD).notes
    (author.folder / "cards/deck.yaml").unlink()
    author.write("deck: Other\ncards: [{id: a, recto: x, verso: y}]", "cards/sub/new.yml")
    assert [note.guid for note in author.build().notes] == [before.guid]


def test_an_imported_guid_is_kept(author):
    assert author.build("- {guid: 'x$y', recto: q, verso: r}").notes[0].guid == "x$y"


def test_packages_are_named_after_decks_or_after_the_part(author):
    author.write("deck: A::x\ncards: [{recto: a, verso: r}]", "cards/one/a.yaml")
    author.write("deck: B\ncards: [{recto: b, verso: r}]", "cards/b.yaml")
    author.write("nav: [index.md]", "cards/.site.yml")

    def names(*arguments):
        return [str(path) for path in author.build(None, *arguments).packages]

    assert names("cards/one") == ["build/one.apkg"]
    assert names("cards/b.yaml") == ["build/b.apkg"]
    assert sorted(names()) == ["build/A.apkg", "build/B.apkg"]
    assert names((), "all.apkg") == ["all.apkg"]
    assert [path.parent.name for path in author.folder.rglob("*.toml")] == ["cards"]


def test_other_yaml_beside_the_decks_is_no_part_of_the_project(author):
    author.write('namespace = "n"', "rectoverso.toml")
    author.write("nav: [index.md]", "mkdocs.yml")
    assert [path.name for path in author.build(CARD).packages] == ["deck.apkg"]


@pytest.mark.parametrize("more", ["", ", id: why"])
def test_a_faq_is_no_deck_but_a_card_that_moves_beside_it_is(author, more):
    author.write('namespace = "n"', "rectoverso.toml")
    author.build(CARD + "- {id: b, question: p, answer: r}")
    author.write(f"- {{question: Why?, answer: Because.{more}}}", "docs/faq.yml")
    assert not author.build().left_out
    moved = author.write("- {id: b, question: p, answer: r}", "docs/moved.yml")
    report = author.build(CARD)
    assert (report.left_out, report.changes.removed) == ((moved,), [])


@pytest.mark.parametrize("start", ["init", "fix", "check"])
def test_a_new_projects_first_build_warns_of_nothing(author, start):
    author.write("- {recto: q, verso: r}")
    said = author.run(start).out + author.run("build").out
    assert not any(word in said for word in ("tags", "twice", "learners"))


@pytest.mark.parametrize("settings", [b'lang = "fr"', b'\xef\xbb\xbflang = "fr"\r\n', b""])
def test_settings_written_by_hand_get_their_namespace(author, settings):
    config = author.write(settings, "cards/rectoverso.toml")
    (first,) = author.build(CARD).notes
    assert config.read_bytes().startswith(settings)
    assert author.build().notes == [first]


@pytest.mark.parametrize("command", [rectoverso.build, rectoverso.fix])
@pytest.mark.parametrize("question", ["What is a prior?", "$x$"])
@pytest.mark.parametrize("is_lock_lost", [False, True])
def test_a_lost_namespace_is_not_replaced(author, command, question, is_lock_lost):
    author.build(f"- recto: {question}\n  verso: r\n")
    line = author.read("cards/rectoverso.toml").splitlines()[-1]
    shutil.rmtree("build")
    for name in ("toml", "lock")[: 1 + is_lock_lost]:
        (author.folder / f"cards/rectoverso.{name}").unlink()
    before = set(author.folder.rglob("*"))
    (problem,) = command().diagnostics
    assert (problem.code, set(author.folder.rglob("*"))) == ("namespace-changed", before)
    assert "twice" in problem.message if is_lock_lost else line in problem.hint


def test_ids_of_the_authors_choosing_draw_a_remark_instead(author):
    author.write(CARD)
    assert "every note twice" in author.run("build").out


def test_a_deck_saved_while_a_package_is_written_stays_as_saved(author, monkeypatch):
    author.write("- {recto: q, verso: r}")
    monkeypatch.setattr(os, "fsync", lambda _: author.write("- {recto: q, verso: saved}"))
    assert [problem.code for problem in rectoverso.build().diagnostics] == ["unwritable-file"]
    assert [path.name for path in author.folder.rglob("*.*")] == ["deck.yaml"]
    assert author.read() == "- {recto: q, verso: saved}"


def test_of_two_first_builds_at_once_one_fails_cleanly(author):
    author.write(CARD)
    others = []

    def overtake(*_):
        if not others:
            others.append(rectoverso.build((), "theirs"))

    (problem,) = rectoverso.build(progress=overtake).diagnostics
    assert (problem.code, others[0].ok) == ("unwritable-file", True)
    assert author.build().notes == others[0].notes


def test_ids_are_unique_across_the_project_even_when_one_file_is_built(author):
    author.write("- {recto: q, verso: r, id: q}", "cards/other.yaml")
    author.write("- {recto: q, verso: s}")
    assert [note.id for note in author.build(None, "cards/deck.yaml").notes] == ["q-2"]
    author.edit("q-2", "q")
    (problem,) = rectoverso.build("cards/deck.yaml").diagnostics
    assert problem.code == "duplicate-id"
    assert {problem.span.file, problem.related.file} == {"cards/deck.yaml", "cards/other.yaml"}
    assert "delete the id of the new card" in problem.hint


def test_on_any_error_nothing_is_written(author):
    author.write(text := "- {recto: a, verso: b}\n- {recto: $c, verso: d}\n")
    assert not rectoverso.build().ok
    assert [path.name for path in author.folder.rglob("*")] == ["cards", "deck.yaml"]
    assert author.read() == text


def test_ci_locks_the_sources(author, monkeypatch):
    author.write(text := "- {recto: a, verso: b}\n")
    monkeypatch.setenv("CI", "true")
    run = author.run("build")
    assert (run.status, author.read()) == (1, text)
    assert "rectoverso fix" in run.err
    assert [author.run(command).status for command in ("check", "fix", "build")] == [0, 0, 0]


def test_warnings_keep_their_place_once_ids_are_written(author):
    (problem,) = author.build("- recto: a\n  verso: b\n- recto: c\n  verso: $5% x$\n").diagnostics
    assert "5% x" in author.read().splitlines()[problem.span.line - 1]


def test_a_project_inside_another_is_refused(author):
    author.write('namespace = "n"', "cards/inner/rectoverso.toml")
    assert [code for code, _, _ in author.problems(CARD)] == ["two-projects"]


@pytest.mark.parametrize("content", ["namespace = ", "other = 1", 'namespace = ""'])
def test_a_broken_config_is_not_replaced(author, content):
    author.write(content, "cards/rectoverso.toml")
    author.write(CARD)
    assert [problem.code for problem in rectoverso.build().diagnostics] == ["bad-config"]


@pytest.mark.parametrize(
    "name", ["a b#%.yaml", "-x.yml", "e\u0301.yaml", os.fsdecode(b"\xe9.yaml")]
)
def test_odd_file_names(author, learner, name):
    author.write(CARD, f"cards/{name}")
    assert author.run("build").status == 0
    assert len(learner.receive(*(author.folder / "build").iterdir()).cards) == 1


@pytest.mark.parametrize(
    "text",
    [
        "- {recto: q, verso: '![](../secret.png)'}",
        "- {recto: q, verso: '![](OUTSIDE/secret.png)'}",
        "- {recto: q, verso: '![](link.png)'}",
        "- {recto: q, verso: '![](.up/secret.png)'}",
        "macros: \\input{../secret.tex}\ncards: [{recto: q, verso: r}]",
        "macros: \\input{.up/secret}\ncards: [{recto: q, verso: r}]",
    ],
)
def test_nothing_outside_the_project_is_reached(author, text):
    for name in ("secret.png", "secret.tex"):
        author.write("secret", name)
    author.write(text.replace("OUTSIDE", str(author.folder)))
    (author.folder / "cards/link.png").symlink_to("../secret.png")
    (author.folder / "cards/.up").symlink_to("..")
    assert [problem.code for problem in rectoverso.check().diagnostics] == ["outside-project"]


def test_a_link_disguises_neither_a_deck_nor_a_kind_of_file(author):
    author.write("token: secret", "secret.yaml")
    author.write("token", "cards/.git/config")
    (author.folder / "cards/linked.yaml").symlink_to("../secret.yaml")
    (author.folder / "cards/f.png").symlink_to(".git/config")
    problems = author.problems("- {recto: q, verso: '![](f.png)'}")
    assert [code for code, _, _ in problems] == ["missing-media", "outside-project"]


def test_a_project_can_be_moved(author):
    author.write(b"picture", "cards/f.png")
    (before,) = author.build("- {id: a, recto: q, verso: '![](f.png)'}").notes
    shutil.move("cards", "elsewhere")
    assert author.build(None, "elsewhere").notes[0][:5] == before[:5]


def test_a_guid_is_never_used_twice(author):
    (note,) = author.build(CARD).notes
    problems = author.problems(f"{CARD}- {{id: b, guid: {note.guid}, recto: p, verso: r}}")
    assert problems == [("duplicate-id", 2, 8)]


def test_a_linked_folder_is_followed_inside_the_project_and_refused_outside(author):
    author.write("- {recto: p, verso: r}", "shared/b.yaml")
    author.write(CARD)
    (author.folder / "cards/x").symlink_to("../shared")
    (author.folder / "cards/loop").symlink_to(".")
    assert [problem.code for problem in rectoverso.check().diagnostics] == ["outside-project"]
    author.write('namespace = "n"', "rectoverso.toml")
    report = author.build()
    assert (len(report.notes), report.left_out) == (2, ())


def test_a_partial_build_names_what_it_leaves_out(author):
    author.write(CARD)
    author.write("- {recto: p, verso: r}", "cards/draft.yaml")
    assert "without cards/draft.yaml" in author.run("build", "cards/deck.yaml").out


def test_an_impossible_output_is_a_diagnostic(author):
    author.write(CARD)
    assert not rectoverso.build((), "x" * 300).ok
    assert not rectoverso.build(previous="x" * 300).ok
