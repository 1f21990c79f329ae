// The list of cards: a page of them at a time, typeset as they come into view.
"use strict";

const PAGE_SIZE = 50;

class Listing {
  cards = [];
  #start = 0;
  #entries = new Map();
  #timer;
  #onSettled;

  /** `onSettled` is called whenever all that is in view has been drawn. */
  constructor(onSettled) {
    this.#onSettled = onSettled;
    addEventListener("scroll", () => this.#drawSoon());
    addEventListener("resize", () => this.#drawSoon());
    ui.earlier.addEventListener("click", () => this.#focus(this.#start - 1));
    ui.later.addEventListener("click", () => this.#focus(this.#start + PAGE_SIZE));
  }

  /** The entries that are at least partly in the window, from the top. */
  get inView() {
    return [...this.#entries.values()].filter((entry) => distance(entry.element) === 0);
  }

  /** The entry that the keyboard acts on: the focused one if it is in view, or the first. */
  get current() {
    const { inView } = this;
    return inView.find(({ element }) => element.contains(document.activeElement)) ?? inView[0];
  }

  /** Shows other cards, from the one with this key or else from their beginning. */
  replace(cards, key) {
    this.cards = cards;
    this.#layOut(0);
    if (this.goTo(key)) return;
    scrollTo(0, 0);
    this.#draw();
  }

  /** Shows the same list after a save, with the card being read where it was. */
  update(cards) {
    const [anchor] = this.inView;
    const top = anchor?.element.getBoundingClientRect().top;
    const position = Math.max(0, [...this.#entries.values()].indexOf(anchor));
    // A card without an id changes its key with its question, but not its rank.
    const found = cards.findIndex((card) => card.key === anchor?.card.key);
    const sameRank = Math.max(0, Math.min(this.#start + position, cards.length - 1));
    const index = found < 0 ? sameRank : found;
    const staysOnFirstPage = this.#start === 0 && index < PAGE_SIZE;
    const isScrolled = scrollY > 0;
    this.cards = cards;
    this.#layOut(staysOnFirstPage ? 0 : Math.max(0, index - position));
    const element = this.#entries.get(cards[index]?.key)?.element;
    if (isScrolled && anchor && element) scrollBy(0, element.getBoundingClientRect().top - top);
    this.#draw();
  }

  /** Brings a card to the top of the window, and returns its entry if it is in the list. */
  goTo(key) {
    const index = this.cards.findIndex((card) => card.key === key);
    if (index < 0) return undefined;
    if (!this.#entries.has(key)) this.#layOut(index - (index % PAGE_SIZE));
    const entry = this.#entries.get(key);
    entry.element.scrollIntoView();
    this.#draw();
    // Near the end of the page, there may be room to scroll only now that the cards are drawn.
    entry.element.scrollIntoView();
    return entry;
  }

  /** Moves the focus by one card; the first move only takes it to the card in view. */
  step(direction) {
    const { current } = this;
    if (!current) return;
    const hasFocus = current.element.contains(document.activeElement);
    this.#focus(this.cards.indexOf(current.card) + (hasFocus ? direction : 0));
  }

  entryOf(card) {
    return this.#entries.get(card.key);
  }

  /** Makes a change that may move things, then scrolls back to what was being read. */
  keepingPlace(change) {
    const visible = this.inView.flatMap((entry) => entry.pairs).filter((p) => !distance(p.element));
    const anchor = (visible.find((pair) => pair.isDrawn) ?? visible[0])?.element;
    const top = anchor?.getBoundingClientRect().top;
    const isScrolled = scrollY > 0;
    change();
    if (anchor && isScrolled) scrollBy(0, anchor.getBoundingClientRect().top - top);
    this.#drawSoon();
  }

  #focus(index) {
    this.goTo(this.cards[index]?.key)?.element.focus({ preventScroll: true });
  }

  #layOut(start) {
    const page = this.cards.slice(start, start + PAGE_SIZE);
    const earlier = this.#entries;
    this.#start = start;
    this.#entries = new Map(page.map(({ key }) => [key, earlier.get(key) ?? new Entry()]));
    for (const [key, entry] of earlier) if (!this.#entries.has(key)) entry.element.remove();
    page.forEach((card, index) => {
      const entry = this.entryOf(card);
      entry.show(card);
      // An element that is moved loses the focus, so those in their place are left alone.
      const occupant = ui.entries.children[index] ?? null;
      if (occupant !== entry.element) ui.entries.insertBefore(entry.element, occupant);
    });
    ui.earlier.hidden = start === 0;
    ui.later.hidden = start + PAGE_SIZE >= this.cards.length;
  }

  /** Draws all that is in the window now, and leaves what is near it for later. */
  #draw() {
    while (this.#drawOneWithin(0));
    this.#onSettled();
  }

  #drawSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#draw();
      this.#drawOneWithin(innerHeight / 2);
    }, 30);
  }

  #drawOneWithin(reach) {
    const pairs = [...this.#entries.values()].flatMap((entry) => entry.pairs);
    const pair = pairs.find(({ isDrawn, element }) => !isDrawn && distance(element) <= reach);
    if (pair) this.keepingPlace(() => pair.draw());
    return Boolean(pair);
  }
}

/** How far an element is from the part of the window that the bar leaves free. */
function distance(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, top - innerHeight, ui.bar.offsetHeight - bottom);
}
