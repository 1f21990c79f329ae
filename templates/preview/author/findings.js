// What the compiler says of a card: its problems, and sympy's verdicts on its formulas.
"use strict";

/** From the worst: a formula that states several relations is marked by its worst verdict. */
const OUTCOMES = ["refuted", "unchecked", "consistent", "proved"];
/** Any other outcome names what a relation is, if not a claim: a definition, for example. */
const isClaim = ({ outcome }) => OUTCOMES.includes(outcome);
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
  const { length: others } = verdicts.filter((verdict) => !isClaim(verdict));
  const rest = others && make("span", "total", `${others} not claimed`);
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
  return [make("summary", "verdicts-summary", ...totals, rest), ...rows];
}

/** Puts a sign beside each typeset formula that was checked, and a counterexample in full. */
function markFormulas(pair, verdicts) {
  for (const mark of pair.querySelectorAll(".mark")) mark.remove();
  for (const [passage, copies] of passagesOf(pair).entries()) {
    for (const copy of copies) {
      // If a text shows fewer formulas than it has, as with one in a picture's description, none
      // is marked rather than the wrong one.
      copy.querySelectorAll("mjx-container").forEach((formula, rank, { length }) => {
        const isOwn = ({ position }) => String(position) === String([passage, rank, length]);
        markFormula(formula, verdicts.filter(isOwn));
      });
    }
  }
}

/** The card's texts in reading order. A step is shown on both sides, and marked on both. */
function passagesOf(pair) {
  const texts = (selector) => [...pair.querySelectorAll(selector)];
  const revealed = texts(".question :is(.rv-hint, .rv-step)");
  const derived = texts(".answer :is(.rv-hint, .rv-step)");
  const hints = revealed.length - derived.length;
  return [
    texts(".answer .rv-question"),
    ...revealed.map((text, index) => (index < hints ? [text] : [text, derived[index - hints]])),
    ...texts(".answer :is(.rv-answer, .rv-bonus)").map((text) => [text]),
  ];
}

function markFormula(formula, verdicts) {
  formula.title = verdicts.map(({ outcome, detail }) => `${outcome}: ${detail}`).join("\n");
  if (verdicts.filter(isClaim).every(({ outcome }) => outcome === "unchecked")) return;
  const worst = OUTCOMES.map((o) => verdicts.find(({ outcome }) => outcome === o)).find(Boolean);
  const mark = make("span", `mark ${worst.outcome}`, worst.outcome === "refuted" && worst.detail);
  mark.title = formula.title;
  formula.after(mark);
}
