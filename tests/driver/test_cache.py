import os
import sys
from multiprocessing import get_all_start_methods

import pytest
from bench.decks import write_project

import rectoverso
from rectoverso.compile import compiler
from rectoverso.core import workers
from rectoverso.driver import cache, scheduler
from rectoverso.tex import mathjax

DECK = "macros: \\input{p}\ncards:\n- {id: a, recto: '$\\m \\ce{H}$', verso: '![](f.png)'}\n"


@pytest.fixture
def folder(author, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    author.write(r"\def\m{x}", "cards/p.tex")
    author.write(b"one", "cards/f.png")
    author.write(DECK)
    return tmp_path / "cache"


def refuse(*arguments):
    pytest.fail("this work should have come from the cache")


def test_an_unchanged_file_is_not_compiled_again(folder, monkeypatch):
    first = rectoverso.check()
    monkeypatch.setattr(compiler, "compile_file", refuse)
    assert rectoverso.check() == first


def test_an_edit_asks_mathjax_only_what_is_new(author, folder, monkeypatch):
    rectoverso.check()
    monkeypatch.setattr(mathjax, "judge", refuse)
    assert len(author.check(DECK + "- {recto: q, verso: r}").notes) == 2


def test_a_proof_outlasts_edits_of_the_words_around_it(author, folder, monkeypatch):
    text = "- {recto: Développer., verso: $(a+b)^2 = a^2+2ab+b^2$, verify: yes}\n"
    author.check(text)
    author.check(text + "- {recto: q, verso: $2 + 2 = 4$, verify: yes}")
    monkeypatch.setattr("rectoverso.algebra.checker.attempt", refuse)
    (verdict,) = author.check(text.replace("Développer", "Calculer")).verdicts
    assert verdict.outcome == "proved"


@pytest.mark.parametrize(("name", "content"), [("p.tex", r"\def\m{y}"), ("f.png", "two")])
def test_a_change_is_seen_even_at_the_same_size_and_time(author, folder, name, content):
    first, state = rectoverso.check().notes, (author.folder / "cards" / name).stat()
    os.utime(author.write(content, f"cards/{name}"), ns=(state.st_atime_ns, state.st_mtime_ns))
    assert rectoverso.check().notes != first


def test_another_version_of_the_program_starts_afresh(author, folder, monkeypatch):
    store = cache.Cache(author.folder)
    store.store("name", "value")
    assert store.load("name") == "value"
    monkeypatch.setattr(cache, "_program", lambda: b"another")
    assert cache.Cache(author.folder).load("name") is None


def test_plots_do_not_outlast_the_library_that_drew_them(author, folder, monkeypatch):
    monkeypatch.setattr(cache, "_program", cache._program.__wrapped__)  # as in a new process
    cache.Cache(author.folder).store("name", "value")
    author.write("", "upgraded/matplotlib/__init__.py")
    monkeypatch.delitem(sys.modules, "matplotlib", raising=False)
    monkeypatch.syspath_prepend(author.folder / "upgraded")
    assert cache.Cache(author.folder).load("name") is None


@pytest.mark.parametrize(
    "spoil", [lambda d: b"", lambda d: d[:50], lambda d: d.replace(b"ce", b"xx")]
)
def test_a_corrupt_cache_changes_nothing(folder, spoil):
    first = rectoverso.check()
    for entry in filter(os.path.isfile, folder.rglob("*")):
        entry.write_bytes(spoil(entry.read_bytes()))
    assert rectoverso.check() == first


def test_an_unwritable_cache_fails_nothing(folder):
    folder.write_text("a file where the folder should be")
    assert rectoverso.build().ok


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*get_all_start_methods()}))
def test_worker_processes_give_the_same_result(author, tmp_path, monkeypatch, method):
    monkeypatch.setattr(workers, "start_method", lambda: method)
    write_project(author.folder / "cards", cards=120, files=6)
    reports = []
    for threshold in (1, 10**9):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / str(threshold)))
        monkeypatch.setitem(scheduler._EFFORT_A_PROCESS, method, threshold)
        reports.append(rectoverso.check())
    assert reports[0] == reports[1]
    assert len(reports[0].notes) == 120


@pytest.mark.skipif("fork" not in get_all_start_methods(), reason="only a fork starts soon enough")
def test_an_edit_is_compiled_while_the_rest_is_read(author, folder, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: "fork")
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(scheduler, "_MUCH_TO_READ", 0)
    author.write("- {id: b, recto: q, verso: r}", "cards/other.yaml")
    assert rectoverso.build().ok
    author.write("- {id: b, recto: q, verso: s}", "cards/other.yaml")
    changes = rectoverso.build().changes
    assert ([change.id for change in changes.edited], changes.unchanged) == (["b"], 1)
    author.write("- {id: b, recto: q, verso: t}", "cards/other.yaml")
    author.write("damaged", "cards/rectoverso.lock")
    assert [problem.code for problem in rectoverso.build().diagnostics] == ["bad-lock"]
