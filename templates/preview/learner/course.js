// The decks and their cards, as rectoverso/preview/course.py writes them.
"use strict";

class Course {
  #sheets;

  constructor({ sheets, descriptions, packages, addon, drawings: own }) {
    this.#sheets = sheets;
    this.packages = packages;
    this.addon = addon;
    this.decks = deckTree(sheets.flatMap((sheet) => sheet.sizes));
    for (const [name, lang, description] of descriptions) {
      Object.assign(this.decks.get(name), { lang, description });
    }
    const tops = this.decks.get("").children;
    this.title = tops.length === 1 ? tops[0].label : words.flashcards;
    addDrawings(own);
  }

  /** Those that have come. */
  get cards() {
    return this.#sheets.flatMap((sheet) => sheet.cards ?? []);
  }

  has(deck) {
    return this.#sheetsOf(deck).every((sheet) => sheet.cards);
  }

  /** Fetches a deck's cards; all of them for "". */
  load(deck) {
    return Promise.all(this.#sheetsOf(deck).map(loadSheet));
  }

  loadOpening(deck) {
    return Promise.all(this.#sheetsOf(deck).slice(0, 1).map(loadSheet));
  }

  /** One sheet at a time, which leaves the network free for a chapter that is asked for. */
  async loadTheRest() {
    for (const sheet of this.#sheets) await loadSheet(sheet).catch(() => {});
  }

  receive({ rank, cards, drawings: own }) {
    this.#sheets[rank].cards = cards;
    addDrawings(own);
  }

  packageOf(deck) {
    if (this.packages.length === 1) return this.packages[0];
    return this.packages.find(({ decks }) => decks.some((own) => isWithin(own, deck)));
  }

  /** The deck that follows one and its subdecks. */
  after(deck) {
    const [top] = withParents(deck);
    const siblings = (name) => this.decks.get(withParents(name).at(-2)).children;
    const following = (name) => siblings(name)[siblings(name).indexOf(this.decks.get(name)) + 1];
    const below = withParents(deck).filter((name) => name !== top);
    return this.decks.has(deck) ? below.map(following).findLast(Boolean) : undefined;
  }

  #sheetsOf(deck) {
    return this.#sheets.filter(({ sizes }) => !deck || sizes.some(([own]) => isWithin(own, deck)));
  }
}

function addDrawings(addresses) {
  for (const name in addresses) drawings.set(name, addresses[name]);
}

function loadSheet(sheet) {
  return (sheet.loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(make("script"), { src: sheet.address, onload: resolve });
    script.onerror = () => {
      sheet.loading = undefined;
      reject(new Error(sheet.address));
    };
    document.head.append(script);
  }));
}

/** Called by each sheet's script. */
function receiveSheet(sheet) {
  course.receive(sheet);
}
