// What surrounds the list: the deck tree, the filters and the banner of problems.
"use strict";

const MOST_PROBLEMS_LISTED = 100;
const PROBLEM_GROUPS = new Map([
  ["any", "Any problem"],
  ["error", "Errors"],
  ["warning", "Warnings"],
]);

const sizeInAnki = (card) => card.pairs.length;

function showDecks({ cards }, chosen) {
  const counts = tally(cards, (card) => (card.pairs.length ? [card.deck] : []), sizeInAnki);
  redraw(ui.decks, [...counts], () => {
    const root = deckTree(counts).get("");
    return [{ ...root, label: "All decks", children: [] }, ...root.children].map(deckView);
  });
  for (const button of ui.decks.querySelectorAll("button")) {
    button.setAttribute("aria-current", button.value === chosen);
  }
}

function deckView({ name, label, count, children }) {
  const total = make("span", "deck-count", grouped(count));
  const button = makeButton("deck", () => chooseDeck(name), make("span", "", label), total);
  button.value = name;
  return make("li", "", button, children.length && make("ul", "tree", ...children.map(deckView)));
}

function showFilters({ cards }, { tag, problem }) {
  showOptions(ui.tag, tally(cards, tagsOf, sizeInAnki), tag);
  const problems = tally(cards, problemKinds, (card) => sizeInAnki(card) || 1);
  showOptions(ui.problem, problems, problem, PROBLEM_GROUPS);
}

function showBanner({ problems, cards }, goToCard) {
  const errors = problems.filter((problem) => problem.severity === "error");
  const warnings = problems.filter((problem) => problem.severity === "warning");
  const hasErrors = errors.length > 0;
  // It opens for the first error and closes after the last; in between, it is the reader's.
  if (hasErrors !== ui.banner.classList.contains("error")) ui.banner.open = hasErrors;
  ui.banner.className = `banner ${hasErrors ? "error" : "warning"}`;
  ui.banner.hidden = !problems.length;
  const totals = [
    errors.length && counted(errors.length, "error"),
    warnings.length && counted(warnings.length, "warning"),
  ];
  redraw(ui.bannerCount, totals, () => [totals.filter(Boolean).join(", ")]);

  const listed = [...errors, ...warnings].slice(0, MOST_PROBLEMS_LISTED);
  const unlisted = problems.length - listed.length;
  const keys = new Map(cards.flatMap((card) => card.problems.map((own) => [own, card.key])));
  redraw(ui.bannerList, [listed, listed.map((problem) => keys.get(problem)), unlisted], () => [
    ...listed.map((p) => problemView(p, () => goToCard(keys.get(p)))),
    unlisted && make("p", "finding", `And ${unlisted} more, which “rectoverso check” lists.`),
  ]);
}
