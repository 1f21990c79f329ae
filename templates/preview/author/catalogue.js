// The project's cards and problems, as rectoverso/preview/catalogue.py sends them.
"use strict";

class Catalogue {
  revision = 0;
  cards = [];
  problems = [];
  #sheets = new Map();

  /** The server starts by sending only the first cards. */
  get isWhole() {
    return this.revision > 0;
  }

  /** Takes in what has changed, and returns the cards that are new or look different. */
  receive({ revision, order, sheets, problems }) {
    const before = new Map(this.cards.map((card) => [card.key, card]));
    const arrived = Object.entries(sheets).flatMap(([key, sheet]) => linkCards(key, sheet));
    this.revision = revision;
    this.#sheets = new Map(order.map((key) => [key, sheets[key] ?? this.#sheets.get(key)]));
    const all = [...this.#sheets.values()];
    this.cards = [...problems.map(standIn), ...all.flatMap((sheet) => sheet.cards)];
    this.problems = [...problems, ...all.flatMap((sheet) => sheet.problems)];
    giveKeys(this.cards);
    return arrived.filter((card) => {
      const earlier = before.get(card.key);
      const looksTheSame = earlier && JSON.stringify(earlier.pairs) === JSON.stringify(card.pairs);
      // Until the server has looked at the card again, this keeps its verdicts from blinking.
      if (looksTheSame && !card.verdicts.length) card.verdicts = earlier.verdicts;
      return !looksTheSame;
    });
  }

  matching(choices) {
    const { problem } = choices;
    const cards = this.cards.filter((card) => !problem || problemKinds(card).includes(problem));
    return matching(cards, choices);
  }
}

function linkCards(sheetKey, { file, cards, problems }) {
  cards.forEach((card, index) => {
    Object.assign(card, { file, address: `${sheetKey}/${index}`, problems: [] });
  });
  for (const problem of problems) cards[problem.card]?.problems.push(problem);
  for (const problem of problems.filter(({ card }) => card === null)) {
    const before = cards.findLastIndex((card) => card.line <= problem.line);
    const deck = (cards[before] ?? cards[0])?.deck ?? "";
    cards.splice(before + 1, 0, { ...standIn(problem), deck });
  }
  return cards;
}

/** A problem that no card carries, as with a card too faulty to be made, has a box of its own. */
function standIn(problem) {
  const { place, line } = problem;
  return { id: place, line, deck: "", tags: [], pairs: [], verdicts: [], problems: [problem] };
}

/** A key is the card's id, made unique: a card that was just pasted repeats one. */
function giveKeys(cards) {
  const uses = new Map();
  for (const card of cards) {
    const earlier = uses.get(card.id) ?? 0;
    uses.set(card.id, earlier + 1);
    card.key = earlier ? `${card.id} (${earlier + 1})` : card.id;
  }
}

function problemKinds({ problems }) {
  return problems.length ? [...new Set(problems.flatMap((p) => ["any", p.severity, p.code]))] : [];
}
