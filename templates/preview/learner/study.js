// Going through the chosen cards, one question at a time. Nothing is graded or scheduled.
"use strict";

const SWIPE_PIXELS = 70;

class Study {
  #questions = [];
  #index = 0;
  #showsAnswer = false;
  #variant = 0;

  constructor() {
    ui.previous.addEventListener("click", () => this.#move(-1));
    ui.skip.addEventListener("click", () => this.#move(1));
    ui.advance.addEventListener("click", () => this.#advance());
    ui.leave.addEventListener("click", () => this.#leave());
    ui.shuffle.addEventListener("input", () => this.#restart(ui.shuffle.checked));
    listenToSwipes(ui.stage, (direction) => this.#move(direction));
  }

  get place() {
    const question = this.#questions[this.#index];
    return question && { card: question.card.key, question: question.rank };
  }

  begin(cards, place) {
    // A card's other questions come after all the first ones, whose answers would give them away.
    const all = cards.flatMap((card) => card.pairs.map((pair, rank) => ({ card, pair, rank })));
    const rounds = [all.filter(({ rank }) => !rank), all.filter(({ rank }) => rank)];
    const seed = Number(choices.shuffle);
    this.#questions = rounds.flatMap((round) => (seed ? shuffled(round, seed) : round));
    const isThere = ({ card, rank }) => card.key === place?.card && rank === (place.question ?? 0);
    ui.shuffle.checked = Boolean(seed);
    this.#goTo(Math.max(0, this.#questions.findIndex(isThere)));
  }

  keys(target) {
    // A button, or a hint that is still closed, keeps its own use of these two keys.
    const advance = ({ repeat }) =>
      !target.matches("button, a, input, :not([open]) > summary") && (repeat || this.#advance());
    const [next, previous] = [1, -1].map((direction) => () => this.#move(direction));
    // The arrows scroll a wide formula that has the focus.
    const arrows = scrollsSideways(target) ? {} : { ArrowRight: next, ArrowLeft: previous };
    return {
      " ": advance,
      Enter: advance,
      ...arrows,
      j: next,
      k: previous,
      h: () => openNextHint(ui.stage),
      s: () => this.#restart(!ui.shuffle.checked),
      n: () => ui.night.click(),
      Escape: () => this.#leave(),
    };
  }

  #advance() {
    if (!this.place) return this.#leave();
    if (this.#showsAnswer) return this.#move(1);
    this.#showsAnswer = true;
    this.#draw();
    bringIntoView(ui.stage.querySelector("hr#answer") ?? ui.stage, ui.stage);
  }

  #move(direction) {
    const index = this.#index + direction;
    if (index >= 0 && index <= this.#questions.length) this.#goTo(index);
  }

  #goTo(index) {
    this.#index = index;
    this.#variant = Math.floor(Math.random() * 1e6);
    this.#showsAnswer = false;
    this.#draw();
    scrollTo(0, 0);
    address.remember();
  }

  #restart(isShuffled) {
    address.choose({ shuffle: isShuffled ? String(Math.ceil(Math.random() * 1e6)) : "" });
    showCards();
  }

  #leave() {
    address.choose({ study: "" });
    ui.main.focus({ preventScroll: true });
  }

  #draw() {
    const total = this.#questions.length;
    const question = this.#questions[this.#index];
    const next = this.#index + 1 < total ? words.next : words.finish;
    ui.stage.replaceChildren(
      question ? learnersScreen(question.pair, this.#showsAnswer, this.#variant) : this.#ending(),
    );
    typeset([ui.stage]);
    ui.advance.textContent = !question ? words.leave : this.#showsAnswer ? next : words.showAnswer;
    ui.previous.disabled = !this.#index;
    ui.skip.disabled = !question;
    ui.studyCount.textContent = question ? words.progress(this.#index + 1, total) : "";
    ui.studyProgress.value = total ? (this.#index + this.#showsAnswer) / total : 1;
    ui.stage.focus({ preventScroll: true });
  }

  #ending() {
    return make(
      "div",
      "ending",
      make("h1", "title", words.finished),
      make("p", "facts", words.seen(this.#questions.length)),
      makeButton("button", () => this.#restart(ui.shuffle.checked), words.again),
      ...nextChapterView(choices.deck),
    );
  }
}

/** The same order for the same seed, so that a reload goes on where it was. */
function shuffled(items, seed) {
  const result = [...items];
  let state = Math.abs(Math.trunc(seed)) % 2147483647;
  for (let last = result.length - 1; last > 0; last--) {
    state = (state * 48271) % 2147483647;
    const other = state % (last + 1) || 0;
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

function scrollsSideways(target) {
  for (let element = target; ui.stage.contains(element); element = element.parentElement) {
    const overflows = element.scrollWidth > element.clientWidth + 1;
    if (overflows && getComputedStyle(element).overflowX === "auto") return true;
  }
  return false;
}

/** Gives 1 for a swipe to the left. One that scrolls a formula or a zoomed page is no swipe. */
function listenToSwipes(element, onSwipe) {
  let from;
  element.addEventListener("touchstart", ({ touches, target }) => {
    const isSwipe = touches.length === 1 && visualViewport.scale <= 1 && !scrollsSideways(target);
    from = isSwipe && { x: touches[0].clientX, y: touches[0].clientY };
  }, { passive: true });
  element.addEventListener("touchend", ({ changedTouches: [to] }) => {
    const [across, down] = from ? [from.x - to.clientX, from.y - to.clientY] : [0, 0];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) onSwipe(Math.sign(across));
  });
}
