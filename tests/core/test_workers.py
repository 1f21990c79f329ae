import math
import multiprocessing
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from rectoverso.core import workers
from rectoverso.core.diagnostic import InputError, Span


@pytest.fixture(autouse=True, params=["fork", "spawn"])
def method(request, monkeypatch):
    if request.param not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {request.param}")
    workers.stop()
    monkeypatch.setattr(workers, "start_method", lambda: request.param)
    yield request.param
    workers.stop()


def test_one_other_process_answers_call_after_call():
    assert workers.run(os.getpid) == workers.run(os.getpid, seconds=5) != os.getpid()


def test_a_worker_follows_the_working_folder(tmp_path, monkeypatch):
    workers.run(os.getpid)
    monkeypatch.chdir(tmp_path)
    assert workers.run(Path.cwd) == Path.cwd()


def test_an_exception_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        workers.run(int, "x")
    sent = InputError("limit", "too long", Span("a.yaml", 3), "cut it")
    assert workers.run(max, [sent]).diagnostic == sent.diagnostic


def test_work_in_c_is_stopped_and_the_next_call_is_answered():
    with pytest.raises(TimeoutError):
        workers.run(re.fullmatch, "(a*)*b", "a" * 80, seconds=0.05)
    assert workers.run(math.factorial, 5, seconds=5) == 120


@pytest.mark.skipif(sys.platform == "win32", reason="Windows counts the time on the clock")
def test_waiting_for_the_processor_does_not_count():
    assert workers.run(time.sleep, 0.2, seconds=0.1) is None


def test_a_lost_worker_is_not_taken_for_a_timeout():
    with pytest.raises(workers.WorkerLost, match="status 9"):
        workers.run(os._exit, 9, seconds=5)


def test_every_item_gets_its_own_result():
    items = list(range(30))
    results = dict(workers.run_each(math.factorial, items, 2))
    assert results == {n: math.factorial(n) for n in items}
    assert not multiprocessing.active_children()


def test_chores_are_done_meanwhile_and_leave_no_thread():
    done, threads = [], threading.active_count()
    assert dict(workers.run_each(abs, [-1], 1, lambda: done.append(os.getpid()))) == {-1: 1}
    assert (done, threading.active_count()) == ([os.getpid()], threads)
    with pytest.raises(ZeroDivisionError):
        list(workers.run_each(abs, [-1], 1, lambda: 1 / 0))


def test_a_worker_has_workers_of_its_own():
    assert workers.run(workers.run, os.getppid) == workers.run(os.getpid)


def script(folder, method, body):
    header = "import os\nfrom rectoverso.core import workers\n"
    path = folder / "scripts" / "script.py"
    path.parent.mkdir()
    path.write_text(f"{header}workers.start_method = lambda: {method!r}\n{body}\n")
    # Workers inherit the output, so this returns only once the last of them has ended.
    return subprocess.run(
        [sys.executable, path], cwd=folder, capture_output=True, text=True, timeout=60
    )


def test_a_script_needs_no_guard_and_no_file_among_the_decks_is_run(tmp_path, method):
    (tmp_path / "multiprocessing.py").write_text("print('imported')")
    done = script(tmp_path, method, "print('once', workers.run(abs, -2))")
    assert (done.stdout, done.stderr) == ("once 2\n", "")


def test_workers_end_with_a_parent_that_is_killed(tmp_path, method):
    done = script(tmp_path, method, "workers.run(workers.run, abs, -2)\nos._exit(7)")
    assert (done.returncode, done.stderr) == (7, "")
