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
    this.card = card;
    const { id, file, line, tags, stale, problems } = card;
    this.element.dataset.id = id;
    this.element.classList.toggle("stale", Boolean(stale));
    redraw(this.#header, [id, file, line, tags, stale], () => [
      make("h2", "entry-id", id),
      stale && make("span", "stale-note", "as it was before the error"),
      ...tags.map((tag) => makeButton("tag", () => choose({ tag }), tag)),
      make("span", "place", `${file}:${line}`),
    ]);
    redraw(this.#problems, problems, () => problems.map((problem) => problemView(problem)));
    for (const extra of this.pairs.splice(card.pairs.length)) extra.element.remove();
    card.pairs.forEach((sides, index) => {
      if (!this.pairs[index]) this.#body.append((this.pairs[index] = new Pair(this)).element);
      this.pairs[index].show(sides);
    });
    this.showVerdicts();
  }

  showVerdicts() {
    const { verdicts } = this.card;
    this.#verdicts.hidden = !verdicts.length;
    redraw(this.#verdicts, verdicts, () => verdictViews(verdicts));
    markFormulas(this.pairs[0].formulas, verdicts);
  }

  openNextHint() {
    const closed = this.#body.querySelector("details:not([open])");
    if (closed) closed.open = true;
  }

  flash() {
    const glow = { outline: "3px solid var(--accent)" };
    this.element.animate([glow, { outline: "3px solid transparent" }], 1500);
  }
}

/** The question and the answer of one of Anki's cards. It stays empty until it is drawn. */
class Pair {
  element = make("div", "pair");
  formulas = [];
  isDrawn = false;
  #sides;

  constructor(entry) {
    this.entry = entry;
  }

  show(sides) {
    this.isDrawn &&= JSON.stringify(sides) === JSON.stringify(this.#sides);
    this.#sides = sides;
  }

  draw() {
    const { label, ordinal, question, answer } = this.#sides;
    const opened = this.element.querySelectorAll("details[open]").length;
    const screens = [screenOf(question, ordinal), screenOf(answer, ordinal)];
    this.element.replaceChildren(
      make("div", "side question", make("h3", "side-label", `${label} · question`), screens[0]),
      make("div", "side answer", make("h3", "side-label", "Answer"), screens[1]),
    );
    this.element.querySelectorAll("details").forEach((hint, index) => (hint.open = index < opened));
    this.isDrawn = true;
    // The answer repeats the question, whose formulas need no second mark. Hints are not repeated.
    this.formulas = typeset(screens).filter(({ element }) => element.closest(".answer, details"));
    if (this === this.entry.pairs[0]) this.entry.showVerdicts();
  }
}

/** A box that stands for Anki's window, around one that stands for its `<body>`. */
function screenOf(html, ordinal) {
  // The only HTML that the page takes as such: the compiler has made it, and escaped all text.
  const parsed = Object.assign(make("template"), { innerHTML: html }).content;
  for (const medium of parsed.querySelectorAll("[src^='rv-']")) {
    const name = medium.getAttribute("src");
    medium.setAttribute("src", SETTINGS.drawings?.[name] ?? `preview/media/${name}`);
  }
  for (const link of parsed.querySelectorAll("a")) link.target = "_blank";
  return make("div", "screen", make("div", `card card${ordinal + 1}`, parsed));
}
