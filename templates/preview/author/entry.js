// One card of a deck file on the page: where it is written, Anki's cards of it, its findings.
"use strict";

class Entry {
  pairs = [];
  #header = make("header", "entry-header");
  #problems = make("div", "problems");
  #body = make("div", "pairs");
  #verdicts = make("details", "verdicts");
  element = make("article", "entry", this.#header, this.#problems, this.#body, this.#verdicts);

  constructor() {
    this.element.tabIndex = -1;
  }

  /** Shows a card, or a later version of it. What has not changed is left as the reader has it. */
  show(card) {
    if (card === this.card) return;
    const earlier = this.card;
    this.card = card;
    card.draw ??= earlier?.draw;
    const { id, file, line, tags, stale, isHeldBack, problems } = card;
    this.element.dataset.id = id;
    this.element.classList.toggle("stale", Boolean(stale));
    this.#header.hidden = !file;
    redraw(this.#header, [id, file, line, tags, stale, isHeldBack, isVaried(card)], () => [
      make("h2", "entry-id", id),
      stale && make("span", "stale-note", "as it was before the error"),
      isHeldBack && make("span", "held-back", "held back"),
      ...tags.map((tag) => makeButton("tag", () => filterFrom(this.card, { tag }), tag)),
      isVaried(card) && makeButton("link", () => this.#drawAgain(), words.anotherDraw),
      file && make("span", "place", `${file}:${line}`),
    ]);
    redraw(this.#problems, problems, () => problems.map((problem) => problemView(problem)));
    for (const extra of this.pairs.splice(card.pairs.length)) extra.element.remove();
    card.pairs.forEach((sides, index) => {
      if (!this.pairs[index]) this.#addPair(index);
      const isSame = JSON.stringify(sides) === JSON.stringify(earlier?.pairs[index]);
      if (!isSame) this.pairs[index].expire();
    });
    this.showVerdicts();
  }

  showVerdicts() {
    const { verdicts } = this.card;
    this.#verdicts.hidden = !verdicts.length;
    redraw(this.#verdicts, verdicts, () => verdictViews(verdicts));
    // The verdicts are those of the first draw.
    if (this.pairs[0]?.isDrawn && !this.card.draw) markFormulas(this.pairs[0].element, verdicts);
  }

  flash() {
    const glow = { outline: "3px solid var(--accent)" };
    this.element.animate([glow, { outline: "3px solid transparent" }], 1500);
  }

  #drawAgain() {
    this.card.draw = (this.card.draw ?? 0) + 1;
    for (const pair of this.pairs) pair.expire();
    listing.update(listing.cards);
  }

  #addPair(index) {
    const content = () => {
      const pair = this.card.pairs[index];
      const side = (name, label) => {
        const screen = screenOf(pair, name, this.card.draw);
        return make("div", `side ${name}`, make("h3", "side-label", label), screen);
      };
      return [side("question", `${pair.label} · question`), side("answer", "Answer")];
    };
    this.pairs[index] = new Pair(content, () => index || this.showVerdicts());
    this.#body.append(this.pairs[index].element);
  }
}
