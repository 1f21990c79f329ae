// The list of cards: a page of them at a time, typeset as they come into view.
//
// An entry has an `element`, a `card`, its `pairs` and `show(card)`. A place says which entry, and
// which of its pairs, meets the top of the window, and where.
"use strict";

const PAGE_SIZE = 50;

class Listing {
  cards = [];
  #start = 0;
  #entries = new Map();
  #timer;
  #width = innerWidth;
  #lastPlace;
  #makeEntry;
  #onSettled;

  /** `onSettled` is called whenever all that is in view has been drawn. */
  constructor(makeEntry, onSettled) {
    this.#makeEntry = makeEntry;
    this.#onSettled = onSettled;
    addEventListener("scroll", () => this.#onMove());
    addEventListener("resize", () => this.#onMove());
    // The browser looks for the next thing to focus only among what has its content.
    addEventListener("keydown", ({ key }) => {
      if (key === "Tab") this.keepingPlace(() => this.#pairs.forEach((pair) => pair.fill()));
    });
    ui.entries.addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible:not(.entry)")) this.#reach(target);
    });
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
    return inView.find(holdsFocus) ?? inView[0];
  }

  /** None at the top of the page. */
  get place() {
    const [entry] = this.inView;
    if (!entry || (!scrollY && !this.#start)) return undefined;
    const box = ({ element }) => element.getBoundingClientRect();
    const edge = freeArea().top;
    const pair = entry.pairs.findLastIndex((each) => box(each).top <= edge);
    const { top, height } = box(entry.pairs[pair] ?? entry);
    return { card: entry.card.key, pair, top: top - edge, height };
  }

  /** Shows other cards, from a place or else from their beginning. */
  replace(cards, place) {
    this.cards = cards;
    this.#layOut(0);
    if (this.goTo(place)) return;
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

  /** Returns the place's entry if it is in the list. A `card` alone means the top of that card. */
  goTo({ card, pair = -1, top = CLEARANCE, height } = {}) {
    const index = this.cards.findIndex(({ key }) => key === card);
    if (index < 0) return undefined;
    if (!this.#entries.has(card)) this.#layOut(index - (index % PAGE_SIZE));
    const entry = this.#entries.get(card);
    const part = entry.pairs[pair];
    part?.draw();
    const align = () => {
      const box = (part ?? entry).element.getBoundingClientRect();
      scrollBy(0, box.top - freeArea().top - (part ? (top * box.height) / height : top));
    };
    align();
    this.#draw();
    // Near the end of the page, there may be room to scroll only now that the cards are drawn.
    align();
    return entry;
  }

  /** Moves the focus by one card; the first move only takes it to the card in view. */
  step(direction) {
    const current = this.current ?? this.#entries.values().next().value;
    if (current) this.#focus(this.cards.indexOf(current.card) + (holdsFocus(current) && direction));
  }

  /** Gives the focus to the card being read, and moves nothing. */
  takeFocus() {
    (this.current?.element ?? ui.main).focus({ preventScroll: true });
  }

  /** Of the pair that holds the focus or, failing that, of the first in view that has hints. */
  openNextHint() {
    const focused = this.inView.find(holdsFocus);
    const visible = (focused?.pairs ?? this.#pairs).filter(({ element }) => !distance(element));
    const pair =
      focused?.pairs.find(holdsFocus) ??
      visible.find(({ element }) => element.querySelector("details"));
    pair?.draw();
    // With the focus there, the next press stays on this pair however far the page has moved.
    if (pair) openNextHint(pair.element)?.focus({ preventScroll: true });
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

  get #pairs() {
    return [...this.#entries.values()].flatMap((entry) => entry.pairs);
  }

  #onMove() {
    // A new width has already moved everything, so the place is the one noted before it.
    if (innerWidth === this.#width) this.#lastPlace = this.place;
    else this.goTo(this.#lastPlace);
    this.#width = innerWidth;
    this.#drawSoon();
  }

  #reach(target) {
    bringIntoView(target);
    this.#draw();
    bringIntoView(target);
  }

  #focus(index) {
    this.goTo({ card: this.cards[index]?.key })?.element.focus({ preventScroll: true });
  }

  #layOut(start) {
    const page = this.cards.slice(start, start + PAGE_SIZE);
    const earlier = this.#entries;
    this.#start = start;
    this.#entries = new Map(page.map(({ key }) => [key, earlier.get(key) ?? this.#makeEntry()]));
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
    this.#lastPlace = this.place;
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
    const pair = this.#pairs.find(({ isDrawn, element }) => !isDrawn && distance(element) <= reach);
    if (pair) this.keepingPlace(() => pair.draw());
    return Boolean(pair);
  }
}

function holdsFocus({ element }) {
  return element.contains(document.activeElement);
}

/** The keys that both pages give to their list, or to the search box if that is the `target`. */
function listingKeys(listing, target) {
  if (target === ui.search) {
    return { Enter: () => listing.step(0), Escape: () => listing.takeFocus() };
  }
  return {
    "/": () => ui.search.select(),
    j: () => listing.step(1),
    k: () => listing.step(-1),
    h: () => listing.openNextHint(),
    n: () => ui.night.click(),
  };
}
