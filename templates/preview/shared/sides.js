// The sides of Anki's cards, as elements.
"use strict";

/** The address of each picture that is not a file of its own, by its name. */
const drawings = new Map();

/** The only HTML that the page takes as such: the compiler has made it, and escaped all text. */
function parsed(html, draw = 0) {
  const { content } = Object.assign(make("template"), { innerHTML: html });
  for (const { dataset, content: variants } of content.querySelectorAll("template[data-slot]")) {
    const variant = variants.children[draw % variants.children.length];
    for (const slot of content.querySelectorAll(`.rv-varied[data-slot="${dataset.slot}"]`)) {
      slot.replaceChildren(variant.cloneNode(true));
    }
  }
  for (const medium of content.querySelectorAll("[src^='rv-']")) {
    const name = medium.getAttribute("src");
    medium.setAttribute("src", drawings.get(name) ?? `preview/media/${name}`);
  }
  for (const link of content.querySelectorAll("a")) link.target = "_blank";
  return content;
}

function isVaried({ pairs }) {
  return pairs.some(({ answer }) => answer.includes("<template"));
}

/** What stands for Anki's `<body>`. Two sides of the same `draw` show the same numbers. */
function bodyOf(pair, side, draw) {
  return make("div", `card card${pair.ordinal + 1}`, parsed(pair[side], draw));
}

/** What stands for Anki's window. */
function screenOf(pair, side, draw) {
  return make("div", "screen", bodyOf(pair, side, draw));
}

/** Opens the next hint or step within an element, shows it, and returns its button. */
function openNextHint(element) {
  const closed = element.querySelector("details:not([open])");
  if (!closed) return undefined;
  closed.open = true;
  bringIntoView(closed.firstElementChild, closed);
  return closed.firstElementChild;
}

/** One of Anki's cards in a list. It is given its content, then typeset, only when needed. */
class Pair {
  element = make("div", "pair");
  isDrawn = false;
  #isFilled = false;
  #content;
  #onDrawn;

  constructor(content, onDrawn = () => {}) {
    this.#content = content;
    this.#onDrawn = onDrawn;
  }

  /** Has the content made again when it is next drawn. */
  expire() {
    this.isDrawn = this.#isFilled = false;
  }

  fill() {
    if (this.#isFilled) return;
    this.#isFilled = true;
    const opened = this.element.querySelectorAll("details[open]").length;
    this.element.replaceChildren(...this.#content());
    this.element.querySelectorAll("details").forEach((hint, index) => (hint.open = index < opened));
  }

  draw() {
    if (this.isDrawn) return;
    this.fill();
    this.isDrawn = true;
    typeset([this.element]);
    this.#onDrawn();
  }
}
