from argparse import Namespace
from pathlib import Path

from rectoverso import api
from rectoverso.cli import addon, build
from rectoverso.cli.printing import progress, say, show_diagnostics
from rectoverso.core.diagnostic import error
from rectoverso.driver.building import OUTPUT
from rectoverso.workspace import desktop, files


def run(arguments: Namespace) -> int:
    with progress() as advance:
        report = api.build(arguments.paths, OUTPUT, progress=advance)
    build.show(report, OUTPUT)
    if not report.ok:
        return 1

    folder = desktop.data_folder()
    if not desktop.has_addon(folder):
        _offer_addon(folder)
        return 1
    answer = desktop.hand_over(folder, report.packages, _say_now)
    say(f"In Anki ({answer.profile}): {answer.text}")
    return 0 if answer.ok else 1


def _offer_addon(folder: Path) -> None:
    place = files.span_of(folder)
    if desktop.has_anki(folder):
        message = "Anki's Rectoverso add-on is missing or switched off, so nothing was imported"
        problem = error("no-addon", message, place, "without it, an import can erase your tags")
    else:
        hint = "install Anki and open it once; if its data is elsewhere, set ANKI_BASE"
        problem = error("no-anki", "Anki was not found, so nothing was imported", place, hint)
    show_diagnostics([problem])
    addon.write(OUTPUT)


def _say_now(text: str) -> None:
    print(text, flush=True)
