// What the compiler says of a card: its problems, and sympy's verdicts on its formulas.
"use strict";

/** From the worst: a formula that states several relations is marked by its worst verdict. */
const OUTCOMES = ["refuted", "unchecked", "consistent", "proved"];
const EXCERPT_REACH = 48;

function problemView(problem, goToCard) {
  const { severity, code, message, hint, place, excerpt } = problem;
  return make(
    "div",
    `finding ${severity}`,
    make("span", "finding-kind", `${severity}[${code}]`),
    make("span", "finding-text", ...withCode(message)),
    goToCard ? makeButton("link place", goToCard, place) : make("span", "place", place),
    excerpt && excerptView(excerpt),
    hint && make("span", "finding-hint", ...withCode(hint)),
  );
}

/** Messages quote what is typed between backticks. */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? make("code", "quoted", part) : part));
}

function excerptView([before, marked, after]) {
  const lead = [...before.trimStart()];
  const shown = (lead.length > EXCERPT_REACH ? "…" : "") + lead.slice(-EXCERPT_REACH).join("");
  return make("code", "excerpt", shown, make("mark", "excerpt-mark", marked), after);
}

/** What goes in the `<details>` below a card. */
function verdictViews(verdicts) {
  const totals = [...OUTCOMES].reverse().map((outcome) => {
    const { length } = verdicts.filter((verdict) => verdict.outcome === outcome);
    return length && make("span", `total ${outcome}`, `${length} ${outcome}`);
  });
  const rows = verdicts.map(({ outcome, detail, place, excerpt }) =>
    make(
      "div",
      `finding ${outcome}`,
      make("span", "finding-kind", outcome),
      make("span", "finding-text", detail),
      make("span", "place", place),
      excerpt && excerptView(excerpt),
    ),
  );
  return [make("summary", "verdicts-summary", ...totals), ...rows];
}

/** Puts a sign beside each typeset formula that was checked, and a counterexample in full. */
function markFormulas(formulas, verdicts) {
  const onAnswer = formulas.filter(({ element }) => element.closest(".answer"));
  for (const formula of formulas) {
    const isSame = (tex) => bare(tex) === bare(formula.tex);
    const own = verdicts.filter((verdict) => isSame(verdict.formula));
    const outcomes = new Set(own.map((verdict) => verdict.outcome));
    // A verdict finds its formula by the TeX. When two read the same and fare differently, as
    // `= 1` may in a derivation, only the list below the card can tell them apart.
    const isAmbiguous = outcomes.size > 1 && onAnswer.filter(({ tex }) => isSame(tex)).length > 1;
    const details = isAmbiguous ? [] : own.map(({ outcome, detail }) => `${outcome}: ${detail}`);
    formula.element.title = details.join("\n");
    formula.mark?.remove();
    if (isAmbiguous || own.every((verdict) => verdict.outcome === "unchecked")) continue;
    const worst = OUTCOMES.map((o) => own.find((verdict) => verdict.outcome === o)).find(Boolean);
    const counterexample = worst.outcome === "refuted" && worst.detail;
    formula.mark = make("span", `mark ${worst.outcome}`, counterexample);
    formula.mark.title = formula.element.title;
    formula.element.after(formula.mark);
  }
}

/** A formula without the braces and blanks that a cloze adds to it. */
function bare(tex) {
  return tex.replace(/[\s{}]/g, "");
}
