// One card in a learner's list: its question, until its answer is asked for.
"use strict";

class Flashcard {
  #showsAnswer = false;
  #settings;
  #button = makeButton("flip", () => this.flip());
  #again = makeButton("flip", () => this.#drawAgain(), words.anotherDraw);
  #foot = make("div", "entry-foot", this.#button, this.#again);
  pairs = [new Pair(() => [learnersScreen(this.card.pairs[0], this.#showsAnswer, this.card.draw)])];
  element = make("article", "entry", this.pairs[0].element, this.#foot);

  constructor() {
    this.element.tabIndex = -1;
  }

  show(card) {
    this.card = card;
    this.#again.hidden = !isVaried(card);
    const settings = `${choices.answers} ${choices.deck}`;
    if (settings !== this.#settings) this.#turn(choices.answers === "on");
    this.#settings = settings;
  }

  flip() {
    this.#turn(!this.#showsAnswer);
    this.pairs[0].draw();
    bringIntoView(this.element.querySelector("hr#answer") ?? this.element, this.element);
  }

  #drawAgain() {
    this.card.draw = (this.card.draw ?? 0) + 1;
    this.#turn(choices.answers === "on");
    this.pairs[0].draw();
    bringIntoView(this.element);
  }

  #turn(showsAnswer) {
    this.#showsAnswer = showsAnswer;
    this.#button.textContent = showsAnswer ? words.hideAnswer : words.showAnswer;
    this.#button.setAttribute("aria-expanded", showsAnswer);
    this.pairs[0].expire();
  }
}

/** A side that names its deck only as far as the page's title does not. */
function learnersScreen(pair, showsAnswer, draw) {
  const screen = screenOf(pair, showsAnswer ? "answer" : "question", draw);
  const label = screen.querySelector(".rv-deck");
  label.textContent = asPath(label.textContent.slice(choices.deck && choices.deck.length + 2));
  return screen;
}
