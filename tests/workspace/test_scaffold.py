import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from support import REPOSITORY

from rectoverso.deckfile.schema import schema
from rectoverso.workspace.scaffold import WORKFLOW


def test_init_build_edit_build_diff(author):
    assert author.run("init").status == 0
    assert author.run("check", "--strict").status == 0
    author.build(None, (), "old.apkg")
    author.edit("Euler's identity", "Euler's formula", "cards/example.yaml")
    assert "1 edited" in author.run("build", "--previous", "old.apkg").out
    assert "+ Euler's formula" in author.run("diff", "old.apkg").out


def test_init_overwrites_nothing_and_adds_no_second_namespace(author):
    author.build("- {recto: q, verso: a}")
    author.write("mine", ".gitignore")
    assert "Left .gitignore as it was" in author.run("init").out
    assert author.read(".gitignore") == "mine"
    assert [path.parent.name for path in author.folder.rglob("*.toml")] == ["cards"]
    assert not Path("cards/example.yaml").exists()


def test_the_example_is_wired_to_a_schema_that_accepts_it(author):
    author.run("init", "new")
    text = author.read("new/cards/example.yaml")
    linked = Path("new/cards", re.search(r"\$schema=(.*)", text)[1])
    assert json.loads(linked.read_text()) == schema()
    shipped = [path.read_bytes() for path in (REPOSITORY / "cards").glob("*.yaml")]
    for document in (each for file in (text, *shipped) for each in yaml.safe_load_all(file)):
        jsonschema.validate(document, schema())


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("- {Front: a, VERSO: 1.10, 'Carte inversée ?': Oui, tags: x}", True),
        ("- {recto: a, steps: [b, {hint: c}], bonus: }", True),
        ("- {recto: a, vreso: b}", False),
        ("- {recto: a, verso: b, inverted: parfois}", False),
        ("- {recto: a, verso: [0, 1]}", False),
        ("- {recto: a, steps: [{setp: b}]}", False),
        ("crads: []", False),
    ],
)
def test_the_schema_agrees_with_the_reader(author, text, is_valid):
    assert jsonschema.Draft7Validator(schema()).is_valid(yaml.safe_load(text)) == is_valid
    assert author.check(text).ok == is_valid


def test_this_repository_uses_the_same_workflow():
    template = (REPOSITORY / "templates/project/workflow.yml").read_text()
    assert (REPOSITORY / WORKFLOW).read_text() == template.replace('VERSO: ""', 'VERSO: "."')


FAKE_GH = """#!/bin/sh
case $2 in
  list) ls "$RELEASES" | tail -n 1 ;;
  download) cp "$RELEASES/$3/decks.apkg" "$7" ;;
  create) release="$RELEASES/$3-$(ls "$RELEASES" | wc -l)"
    mkdir "$release"; cp "$4" "$5" "$7" "$release" ;;
esac
"""


class GitHub:
    """A remote, its releases in a folder, and the workflow's own scripts."""

    def __init__(self, author, folder):
        self.author = author
        self.summary = folder / "summary.md"
        self.releases = folder / "releases"
        self.releases.mkdir()
        (gh := folder / "gh").write_text(FAKE_GH)
        gh.chmod(0o755)
        path = [str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]
        self.environment = os.environ | {
            "PATH": os.pathsep.join(path),
            "CI": "true",
            "RELEASES": str(self.releases),
            "RUNNER_TEMP": str(folder),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_SERVER_URL": "https://example.org",
            "GITHUB_REPOSITORY": "a/b",
        }
        author.run("init")
        self.shell("git init -q --bare ../origin; git init -q; git remote add origin ../origin")
        self.shell("git config user.name test; git config user.email test@example.org")

    def shell(self, script):
        return subprocess.check_output(["bash", "-ec", script], env=self.environment, text=True)

    def run(self, job):
        self.shell('rm -rf build "$RUNNER_TEMP/last.apkg"')
        for step in yaml.safe_load(self.author.read(WORKFLOW))["jobs"][job]["steps"]:
            if "run" in step and not step["run"].startswith(("pip", "rectoverso preview")):
                self.shell(step["run"])

    def push(self):
        self.shell("git add -A; git commit -q --allow-empty -m edit; git push -qu origin HEAD")
        self.run("publish")
        return sorted(self.releases.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow runs on Linux")
def test_the_workflow_publishes_a_correction_and_its_revert(author, learner, tmp_path):
    github = GitHub(author, tmp_path)
    (first,) = github.push()
    assert "id: " in github.shell("git show @{upstream}:cards/example.yaml")
    assert "euler" in github.shell("git show @{upstream}:cards/rectoverso.lock")
    assert (first / "rectoverso.ankiaddon").exists()
    address = "https://example.org/a/b/releases/latest/download/decks.apkg"
    assert address in (first / "notes.md").read_text()
    assert github.push() == [first]

    author.edit("Euler's identity", "Euler's formula", "cards/example.yaml")
    github.run("check")
    assert re.search("0 errors.*Since the last.*1 edited", github.summary.read_text(), re.S)
    second = github.push()[1]
    assert "1 edited, 0 removed, 0 moved" in (second / "notes.md").read_text()

    github.shell("git revert --no-edit HEAD HEAD~")
    learner.receive(second / "decks.apkg", github.push()[2] / "decks.apkg")
    assert learner.search("identity")
    assert not learner.search("formula")
    github.shell("rm -r build; rectoverso build -o build/decks.apkg")
    assert Path("build/decks.apkg").read_bytes() == (github.push()[2] / "decks.apkg").read_bytes()
