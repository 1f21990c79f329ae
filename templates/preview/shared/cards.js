// Cards, as rectoverso/preview/cards.py sends them, and choosing among them.
//
// A `card` is one card of a deck file. Its `pairs` are the cards that Anki makes of it. If its
// numbers vary, its `draw` counts how many times the reader has asked for others.
"use strict";

function matching(cards, { deck, tag, search: query }) {
  const chosen = cards.filter(
    (card) =>
      (!deck || isWithin(card.deck, deck)) && (!tag || card.tags.some((own) => isWithin(own, tag))),
  );
  return search(chosen, query);
}

function isWithin(name, parent) {
  return name === parent || name.startsWith(`${parent}::`);
}

/** `a::b` gives `a` and `a::b`. */
function withParents(name) {
  return name.split("::").map((_, index, parts) => parts.slice(0, index + 1).join("::"));
}

function asPath(name) {
  return name.replaceAll("::", " › ");
}

/** How much goes under each of the names that `namesOf` gives to a card. */
function tally(cards, namesOf, sizeOf = () => 1) {
  const counts = new Map();
  for (const card of cards) {
    for (const name of namesOf(card)) counts.set(name, (counts.get(name) ?? 0) + sizeOf(card));
  }
  return counts;
}

function tagsOf(card) {
  return new Set(card.tags.flatMap(withParents));
}

/** From pairs of a deck's name and its size: every deck by name, with "" for the root. */
function deckTree(sizes) {
  const nodes = new Map([["", { name: "", label: "", count: 0, children: [] }]]);
  for (const [deck, count] of sizes) {
    let parent = nodes.get("");
    parent.count += count;
    for (const name of withParents(deck)) {
      if (!nodes.has(name)) {
        nodes.set(name, { name, label: name.split("::").pop(), count: 0, children: [] });
        parent.children.push(nodes.get(name));
      }
      parent = nodes.get(name);
      parent.count += count;
    }
  }
  return nodes;
}

/** The `groups` come first, under their labels; the other names follow in order. */
function showOptions(select, counts, chosen, groups = new Map()) {
  // The choice stays on show when its last card has gone, to explain the empty list.
  if (chosen && !counts.has(chosen)) counts.set(chosen, 0);
  redraw(select, [...counts], () => {
    const sorted = [...counts.keys()].sort((a, b) => (folded(a) < folded(b) ? -1 : 1));
    const names = [...new Set([...groups.keys(), ...sorted])].filter((name) => counts.has(name));
    const option = (name) => new Option(`${groups.get(name) ?? name} (${counts.get(name)})`, name);
    return [new Option(words.everyTag, ""), ...names.map(option)];
  });
  select.value = chosen;
}
