// What surrounds the list: the deck tree, the filters, the downloads and the banner of problems.
"use strict";

const MOST_PROBLEMS_LISTED = 100;
const PROBLEM_GROUPS = new Map([
  ["any", "Any problem"],
  ["error", "Errors"],
  ["warning", "Warnings"],
]);

function showDecks(catalogue, chosen) {
  const counts = catalogue.tally((card) => [card.deck]);
  redraw(ui.decks, [...counts], () => {
    const root = { label: "All decks", deck: "", count: 0, children: new Map() };
    for (const [name, count] of counts) {
      let node = root;
      root.count += count;
      for (const label of name.split("::")) {
        const deck = node === root ? label : `${node.deck}::${label}`;
        if (!node.children.has(label)) {
          node.children.set(label, { label, deck, count: 0, children: new Map() });
        }
        node = node.children.get(label);
        node.count += count;
      }
    }
    return [{ ...root, children: new Map() }, ...root.children.values()].map(deckView);
  });
  for (const button of ui.decks.querySelectorAll("button")) {
    button.setAttribute("aria-current", button.value === chosen);
  }
}

function deckView({ label, deck, count, children }) {
  const total = make("span", "deck-count", grouped(count));
  const button = makeButton("deck", () => choose({ deck }), make("span", "", label), total);
  button.value = deck;
  const branches = [...children.values()].map(deckView);
  return make("li", "", button, branches.length && make("ul", "tree", ...branches));
}

function showFilters(catalogue, { tag, problem }) {
  const withParents = (name) => name.split("::").map((_, i, all) => all.slice(0, i + 1).join("::"));
  const tags = catalogue.tally((card) => new Set(card.tags.flatMap(withParents)));
  showOptions(ui.tag, tags, tag, new Map());
  showOptions(ui.problem, catalogue.tally(problemKinds), problem, PROBLEM_GROUPS);
}

/** The `groups` come first, under their labels; the other names follow in order. */
function showOptions(select, counts, chosen, groups) {
  // The choice stays on show when its last card has gone, to explain the empty list.
  if (chosen && !counts.has(chosen)) counts.set(chosen, 0);
  redraw(select, [...counts], () => {
    const sorted = [...counts.keys()].sort(new Intl.Collator().compare);
    const names = [...new Set([...groups.keys(), ...sorted])].filter((name) => counts.has(name));
    const option = (name) => new Option(`${groups.get(name) ?? name} (${counts.get(name)})`, name);
    return [new Option("All cards", ""), ...names.map(option)];
  });
  select.value = chosen;
}

function showDownloads(packages) {
  for (const name of packages) {
    const link = make("a", "download", `Download ${name}`);
    link.href = encodeURIComponent(name);
    link.download = name;
    ui.downloads.append(link);
  }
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
    ...listed.map((p) => problemView(p, keys.has(p) && (() => goToCard(keys.get(p))))),
    unlisted && make("p", "finding", `And ${unlisted} more, which “rectoverso check” lists.`),
  ]);
}
