// The project's cards and problems, as rectoverso/preview/catalogue.py sends them.
//
// A `card` is one card of a deck file. Its `pairs` are the cards that Anki makes of it.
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
    this.cards = all.flatMap((sheet) => sheet.cards);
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

  matching({ deck, tag, problem, search }) {
    const words = folded(search).split(/\s+/).filter(Boolean);
    return this.cards.filter(
      (card) =>
        (!deck || isWithin(card.deck, deck)) &&
        (!tag || card.tags.some((own) => isWithin(own, tag))) &&
        (!problem || problemKinds(card).includes(problem)) &&
        words.every((word) => searchText(card).includes(word)),
    );
  }

  /** How many of Anki's cards go under each of the names that `namesOf` gives to a card. */
  tally(namesOf) {
    const counts = new Map();
    for (const card of this.cards) {
      for (const name of namesOf(card)) {
        counts.set(name, (counts.get(name) ?? 0) + card.pairs.length);
      }
    }
    return counts;
  }
}

function linkCards(sheetKey, { file, cards, problems }) {
  cards.forEach((card, index) => {
    Object.assign(card, { file, address: `${sheetKey}/${index}`, problems: [] });
  });
  for (const problem of problems) cards[problem.card]?.problems.push(problem);
  return cards;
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

function isWithin(name, parent) {
  return name === parent || name.startsWith(`${parent}::`);
}

function problemKinds({ problems }) {
  return problems.length ? [...new Set(problems.flatMap((p) => ["any", p.severity, p.code]))] : [];
}

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };

function searchText(card) {
  if (card.searchText === undefined) {
    // The later pairs only repeat the first one's text.
    const { question, answer } = card.pairs[0];
    const text = `${question} ${answer}`
      .replace(/<summary>.*?<\/summary>|<[^>]*>/g, "")
      .replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) =>
        code ? String.fromCodePoint(code) : (ENTITIES[name] ?? all),
      );
    card.searchText = folded([text, card.id, card.file, ...card.tags].join(" "));
  }
  return card.searchText;
}

/** A search ignores letter case, accents and the shape of an apostrophe. */
function folded(text) {
  return text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").replaceAll("’", "'");
}
