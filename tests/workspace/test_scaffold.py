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
    mkdir "$release"; cp "$4" "$8" "$release" ;;
esac
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow runs on Linux")
def test_the_workflows_steps_publish_against_the_last_release(author, tmp_path):
    (releases := tmp_path / "releases").mkdir()
    (gh := tmp_path / "gh").write_text(FAKE_GH)
    gh.chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "CI": "true", "RELEASES": str(releases)}

    def shell(script):
        options = {"env": environment | {"RUNNER_TEMP": str(tmp_path)}, "text": True}
        return subprocess.check_output(["bash", "-ec", script], **options)

    def push_and_publish():
        shell("git add -A; git commit -q --allow-empty -m edit; git push -qu origin HEAD")
        shell('rm -rf build "$RUNNER_TEMP/last.apkg"')
        for step in yaml.safe_load(author.read(WORKFLOW))["jobs"]["publish"]["steps"]:
            if "run" in step and not step["run"].startswith("pip"):
                shell(step["run"])
        return sorted(releases.iterdir())

    author.run("init")
    shell("git init -q --bare ../origin; git init -q; git remote add origin ../origin")
    shell("git config user.name test; git config user.email test@example.org")
    assert len(push_and_publish()) == 1
    assert "id: " in shell("git show @{upstream}:cards/example.yaml")
    assert Path("build/site/index.html").exists()
    assert len(push_and_publish()) == 1
    author.edit("Euler's identity", "Euler's formula", "cards/example.yaml")
    assert (
        "1 edited, 0 removed, 0 moved, 3 unchanged"
        in (push_and_publish()[1] / "notes.md").read_text()
    )
