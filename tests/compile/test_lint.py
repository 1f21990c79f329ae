import pytest
from support import card

WARNED = {
    "duplicate-question": "- {recto: q, verso: a}\n- {recto: q, verso: b@}",
    "duplicate-answer": "- {recto: p, verso: a, inverted: y}\n- {recto: q, verso: a, inverted: y@}",
    "answer-in-question": "- {recto: Qui est la loi normale, verso: La loi normale.@}",
    "possible-comment": "- recto: q\n  verso: le # de cas\n  @",
    "swallowed-key": "- recto: q\n  verso: |\n    a\n    bonus: b\n  @",
}


@pytest.mark.parametrize(("code", "text"), WARNED.items())
def test_a_warning_and_its_silencing(author, code, text):
    report = author.check(text.replace("@", ""))
    assert [(d.severity, d.code) for d in report.diagnostics] == [("warning", code)]
    allow = f"allow: [{code}]" if text.endswith("@") else f", allow: [{code}]"
    assert author.problems(text.replace("@", allow)) == []


@pytest.mark.parametrize(
    "text",
    [
        "deck: A\ncards: [{recto: q, verso: a}]\n---\ndeck: B\ncards: [{recto: q, verso: a}]",
        "- {recto: p, verso: a, inverted: y}\n- {recto: q, verso: a}",
        "- {recto: Paris ou Lyon, verso: Paris}",
        "- {recto: Une suite non décroissante, verso: Croissante partout}",
        "- {recto: Le contraire de discontinuité forte, verso: continuité forte}",
        card(recto="q", verso="a\nSource : le cours\nQuestion : pourquoi ?"),
        card(recto="q", verso="```yaml\nbonus: b\n```"),
    ],
)
def test_no_warning_without_a_mistake(author, text):
    assert author.problems(text) == []


def test_an_error_cannot_be_allowed(author):
    assert not author.check("- {recto: $a, verso: b, allow: [unclosed-formula]}").ok
