"""Anki's real window, in a process of its own, with a private profile and no update checks.

    with AnkiWindow(tmp_path / "anki") as anki:
        anki.receive(package)
        anki.run("mw.moveToState('review')")
        anki.wait("mw.reviewer.card")
        anki.js("document.body.innerText")

Code given to `run` and `wait` runs in the window's thread, with `mw` and `aqt` at hand.
"""

import ast
import importlib.util
import json
import os
import queue
import subprocess
import sys
import textwrap
import threading
import time
import traceback
from pathlib import Path

import pytest

PROFILE = "Learner"
_PATIENCE = 90

needs_window = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ("aqt", "PyQt6"))),
    reason='Anki\'s window is not installed: pip install -e ".[window]"',
)


class AnkiWindow:
    """Entering it again restarts Anki on the same profile."""

    def __init__(self, base, lang="en_US", **environment):
        self.base, self.lang = Path(base), lang
        self.log = self.base / "window.log"
        self.environment = {
            "QT_QPA_PLATFORM": "offscreen",
            "QTWEBENGINE_CHROMIUM_FLAGS": "--no-sandbox --disable-gpu",
            "ANKI_SINGLE_INSTANCE_KEY": f"rectoverso-test-{os.getpid()}-{id(self)}",
            "ANKI_BASE": str(self.base),
            **environment,
        }

    def __enter__(self):
        self.base.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, self.lang],
                env=os.environ | self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self._answers = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self.wait("mw.col is not None and mw.state == 'deckBrowser' and not mw.progress.busy()")
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *_):
        with self._process:
            self._process.stdin.close()
            try:
                self._process.wait(20)
            finally:
                self._process.kill()

    def run(self, code):
        """Run statements, and return the last one's value if it is an expression, through JSON."""
        print(json.dumps(textwrap.dedent(code)), file=self._process.stdin, flush=True)
        value, failure = self._answers.get(timeout=_PATIENCE)
        assert not failure, f"{failure}\n{self.log.read_text()[-3000:]}"
        return value

    def wait(self, code):
        """Run `code` until its value is true."""
        deadline = time.monotonic() + _PATIENCE
        while not (value := self.run(code)):
            assert time.monotonic() < deadline, f"{code}\n{self.log.read_text()[-3000:]}"
            time.sleep(0.05)
        return value

    def js(self, script):
        """The value of a script in the main page, where cards are reviewed."""
        self.run(f"_got = []; mw.web.evalWithCallback({script!r}, _got.append)")
        return self.wait("_got")[0]

    def receive(self, package):
        """Anki's own import, with no dialog and no add-on."""
        self.run(f"""
            from anki.collection import ImportAnkiPackageRequest as Request
            mw.col.import_anki_package(Request(package_path={str(package)!r}))
            mw.reset()
        """)

    def _listen(self):
        answers = self._answers
        for line in self._process.stdout:
            answers.put(json.loads(line))
        answers.put((None, "Anki has quit"))


def _serve(lang):
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    import anki.lang
    import aqt.main
    from aqt.profiles import ProfileManager

    anki.lang.set_lang(lang)
    profiles = ProfileManager(ProfileManager.get_created_base_folder(None))
    profiles.setupMeta()
    profiles.create(PROFILE)
    profiles.load(PROFILE)
    profiles.meta.update(defaultLang=lang, firstRun=False)
    profiles.set_update_check(False)
    profiles.save()
    profiles.db.close()

    # Older versions have no setting for this.
    aqt.main.AnkiQt.maybe_check_for_addon_updates = lambda *_: None
    app = aqt._run(["anki", "-p", PROFILE], exec=False)
    names = {"aqt": aqt, "mw": aqt.mw}

    def run(code):
        try:
            body = ast.parse(code).body
            last = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
            exec(compile(ast.Module(body, []), "<test>", "exec"), names)
            answer = json.dumps([eval(ast.unparse(last), names), None], default=repr)
        except Exception:
            answer = json.dumps([None, traceback.format_exc()])
        print(answer, file=answers, flush=True)

    def listen():
        for line in sys.stdin:
            aqt.mw.taskman.run_on_main(lambda line=line: run(json.loads(line)))
        aqt.mw.taskman.run_on_main(aqt.mw.unloadProfileAndExit)

    threading.Thread(target=listen, daemon=True).start()
    app.exec()


if __name__ == "__main__":
    _serve(sys.argv[1])
