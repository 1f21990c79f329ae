// The chosen cards on paper: a revision sheet, or questions followed by their answers.
"use strict";

/** The browser's own Print command cannot wait, so it freezes the page while cards are typeset. */
const MOST_CARDS_AT_ONCE = 1000;
const CARDS_IN_A_BATCH = 20;
/** Rather than shrink a formula further than this, its card takes both columns. */
const LEAST_SCALE = 0.75;
/** Letter paper's, in CSS pixels. A card that is taller must be split, and may start anywhere. */
const COLUMN_HEIGHT = 950;

class Printer {
  #paper = make("div", "paper");
  /** Out of sight but laid out, which MathJax needs to size its formulas. */
  #bench = make("div", "paper bench");
  #dialog = make("dialog", "dialog");
  #progress = make("progress", "dialog-progress");
  #bonus = Object.assign(make("input"), { type: "checkbox", checked: true });
  #layout = "sheet";
  #isPrepared = false;
  #page;

  /** A page gives its `choices` and their `cards()`, says if it `isWhole()`, and may `load()`. */
  constructor(page) {
    this.#page = page;
    document.body.append(this.#paper, this.#bench, this.#dialog);
    let wasNight = false;
    addEventListener("beforeprint", () => {
      wasNight ||= document.documentElement.classList.contains("nightMode");
      document.documentElement.classList.remove("nightMode");
      if (this.#isPrepared) return;
      if (page.isWhole() && page.cards().length <= MOST_CARDS_AT_ONCE) Array.from(this.#compose());
      else this.#paper.replaceChildren(words.useButton);
    });
    addEventListener("afterprint", () => {
      document.documentElement.classList.toggle("nightMode", wasNight);
      wasNight = this.#isPrepared = false;
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "p" || event.shiftKey || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.ask();
    });
  }

  async ask() {
    await this.#page.load?.();
    if (!this.#page.isWhole()) return;
    const option = (layout, name, about) =>
      makeButton("dialog-option", () => this.#print(layout), make("b", "", name), about);
    this.#progress.hidden = true;
    this.#dialog.setAttribute("aria-label", words.print);
    this.#dialog.replaceChildren(
      make("h2", "dialog-title", `${words.print} · ${words.cards(this.#page.cards().length)}`),
      option("sheet", words.sheet, words.aboutSheet),
      option("quiz", words.quiz, words.aboutQuiz),
      make(
        "div",
        "dialog-foot",
        make("label", "switch", this.#bonus, words.withBonus),
        makeButton("button", () => this.#dialog.close(), words.cancel),
      ),
      this.#progress,
    );
    this.#dialog.showModal();
  }

  async #print(layout) {
    if (!this.#progress.hidden) return;
    this.#layout = layout;
    this.#progress.hidden = this.#isPrepared = false;
    await loadFonts();
    for (const done of this.#compose()) {
      this.#progress.value = done;
      await new Promise((resume) => setTimeout(resume));
      if (!this.#dialog.open) return;
    }
    const pictures = [...this.#paper.querySelectorAll("img")];
    await Promise.allSettled(pictures.map((picture) => picture.decode()));
    this.#dialog.close();
    this.#isPrepared = true;
    print();
  }

  /** Fills the paper, and yields the share that is done after each batch of cards. */
  *#compose() {
    const [cards, { tag, search: query }] = [this.#page.cards(), this.#page.choices];
    const own = wordsIn(cards[0]?.lang ?? "en");
    const deck = commonDeck(cards);
    const title = asPath(deck) || own.flashcards;
    const scope = [tag, query && own.quoted(query)];
    const parts =
      this.#layout === "quiz"
        ? [[own.questions, questionOnly], [own.answers, answerOnly]]
        : [[own.sheet, questionAndAnswer]];
    this.#paper.replaceChildren();
    for (const [index, [name, sideOf]] of parts.entries()) {
      const note = [name, ...scope, own.cards(cards.length)].filter(Boolean).join(" · ");
      const columns = make("div", "paper-columns");
      const heading = make("header", "paper-header", make("h1", "paper-title", title), note);
      this.#paper.append(make("section", "paper-part", heading, columns));
      for (let start = 0; start < cards.length; start += CARDS_IN_A_BATCH) {
        const items = cards.slice(start, start + CARDS_IN_A_BATCH).map((card, offset) => {
          const isFirst = card.deck !== (cards[start + offset - 1]?.deck ?? deck);
          const chapter = asPath(card.deck.slice(deck && deck.length + 2)) || title;
          const body = sideOf(card);
          if (!this.#bonus.checked) body.querySelector(".rv-bonus")?.remove();
          if (parts.length > 1) body.dataset.number = start + offset + 1;
          return make("div", "paper-item", isFirst && make("h2", "paper-chapter", chapter), body);
        });
        this.#bench.replaceChildren(...items);
        typeset(items);
        fit(items);
        columns.append(...items);
        yield (index + (start + items.length) / cards.length) / parts.length;
      }
    }
  }
}

function questionAndAnswer({ pairs, draw }) {
  return bodyOf(pairs[0], "answer", draw);
}

function questionOnly({ pairs, draw }) {
  const body = bodyOf(pairs[0], "question", draw);
  body.querySelector(".rv-reveal")?.remove();
  return body;
}

/** A cloze has no line between its question and its answer, and keeps its whole text. */
function answerOnly(card) {
  const body = questionAndAnswer(card);
  const line = body.querySelector("hr#answer");
  if (line) body.querySelector(".rv-question").remove();
  line?.remove();
  return body;
}

function commonDeck(cards) {
  const holdsAll = (deck) => cards.every((card) => isWithin(card.deck, deck));
  return withParents(cards[0]?.deck ?? "").findLast(holdsAll) ?? "";
}

/** Paper does not scroll: what is too wide for a column is made smaller, or takes both. */
function fit(items) {
  const needsBoth = (item) => scalesIn(item).some(([, scale]) => scale < LEAST_SCALE);
  for (const item of items.filter(needsBoth)) item.classList.add("paper-wide");
  for (const [element, scale] of items.flatMap(scalesIn)) {
    element.style.fontSize = `${parseFloat(getComputedStyle(element).fontSize) * scale}px`;
  }
  const tall = items.filter((item) => item.offsetHeight > COLUMN_HEIGHT);
  for (const item of tall) item.classList.add("paper-tall");
}

/** Each formula or table that overflows, with the scale at which it would not. */
function scalesIn(item) {
  return Array.from(item.querySelectorAll("mjx-container > mjx-math, table"), (element) => {
    const room = element.parentElement.closest("p, li, div").clientWidth;
    const width = Math.max(element.scrollWidth, element.getBoundingClientRect().width);
    return [element, width > room + 1 ? (room - 2) / width : 1];
  }).filter(([element, scale]) => scale < 1 && !element.parentElement.closest("table"));
}

/** A font is fetched when it is first shown, which for the paper would be too late. */
function loadFonts() {
  return Promise.allSettled(Array.from(document.fonts, (font) => font.load()));
}
