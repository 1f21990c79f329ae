import ast
import re

import pytest
import yaml
from support import REPOSITORY

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (REPOSITORY / "README.md", *(REPOSITORY / "docs").glob("*.md"))
}
EXAMPLES = [
    pytest.param(example, id=f"{path.name}-{number}")
    for path, text in sorted(PAGES.items())
    if path.name != "README.md"
    for number, example in enumerate(re.findall(r"^````?yaml\n(.*?)^```", text, re.M | re.S))
]
DIAGNOSTICS = PAGES[REPOSITORY / "docs" / "diagnostics.md"]
MAKES_A_DIAGNOSTIC = (
    r"_?(error|warn(ing)?|fail|problem|risk|TextDiagnostic|(Input|Tex)Error|reporting)"
)


def test_the_readme_shows_what_its_wrong_card_draws(author):
    card, shown = re.findall(r"^```\w*\n(.*?)^```", PAGES[REPOSITORY / "README.md"], re.M | re.S)[
        :2
    ]
    author.write(card, "cards/calculus.yaml")
    assert shown in author.run("check").err


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_builds_without_a_warning(author, example):
    report = author.build(example)
    assert report.notes
    assert report.diagnostics == []


@pytest.mark.parametrize(
    ("code", "line"), re.findall(r"^\| `([a-z-]+)`[^|]*\| `(\w+:[^`]*)` \|", DIAGNOSTICS, re.M)
)
def test_each_example_of_a_diagnostic_draws_it(author, code, line):
    key = line.partition(":")[0]
    rest = {"recto": "q", "verso": "a"} if key != "cloze" else {}
    if code != "duplicate-key":
        rest.pop(key, None)
    text = "".join(f"  {name}: {value}\n" for name, value in rest.items())
    assert code in [found for found, _, _ in author.problems(f"-\n{text}  {line}\n")]


def test_every_code_is_documented():
    codes = {
        argument.value
        for path in (REPOSITORY / "src").rglob("*.py")
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call)
        and re.fullmatch(MAKES_A_DIAGNOSTIC, ast.unparse(call.func).rpartition(".")[2])
        for argument in call.args[:1]
        if isinstance(argument, ast.Constant) and re.fullmatch(r"[a-z0-9-]+", str(argument.value))
    }
    assert len(codes) > 40
    assert [code for code in codes if f"`{code}`" not in "".join(PAGES.values())] == []


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S)
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            page = (path.parent / target).resolve() if target else path
            assert page.exists(), (path, target)
            headings = re.findall("^#+ (.*)", PAGES.get(page, ""), re.M)
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert not anchor or anchor in anchors, (path, anchor)


def test_the_pre_commit_hooks_run(author):
    author.write("- recto: a : b\n  verso: c\n")
    for hook in yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes()):
        assert author.run(*hook["entry"].split()[1:]).status == 0
