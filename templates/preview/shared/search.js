// Finding cards by their words, and by their formulas as typed or as shown.
"use strict";

const FORMULA = /\\[(\[](.*?)\\[)\]]/gs;
const COMMAND = /\\(?:(?:begin|end|(?:text)?color)\s*\{[^}]*\}|[a-zA-Z]+|.)/gs;
const FRACTION = /\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}/g;
const WORD = /^[\p{L}\d][\p{L}\d'’.,:;?!/-]+$/u;
const STYLED_LETTER = /[\u2102-\u2134\u{1d400}-\u{1d6a3}]/gu;
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };
const LOOKALIKES = {
  "’": "'", "′": "'", "−": "-", "∣": "|", "∥": "‖", "∗": "*", "⋅": "·",
  "⩽": "≤", "⩾": "≥", "œ": "oe",
};
const LOOKALIKE = new RegExp(`[${Object.keys(LOOKALIKES).join("")}]`, "g");

/** The cards that hold every word and every formula of a query. */
function search(cards, query) {
  return termsOf(query).reduce((found, term) => {
    if (WORD.test(term)) {
      const word = folded(term);
      return found.filter((card) => textsOf(card).typed.includes(word) || isShown(card, word));
    }
    // Folded, ℝ would be the r of any word.
    const letter = asShown(term).normalize("NFKD").match(/^\\?([a-z])$/i)?.[1];
    if (letter && letter !== term) {
      return found.filter((card) => textsOf(card).signs.includes(letter));
    }
    const typed = folded(term);
    const holding = (shown) =>
      found.filter((card) => textsOf(card).dense.includes(typed) || isShown(card, shown));
    const exact = holding(folded(asShown(term)));
    // Where the cards hold a macro only expanded, its name is the best guess at what it shows.
    return exact.length ? exact : holding(folded(asShown(term)).replaceAll("\\", ""));
  }, cards);
}

/** Reads the cards a few at a time, so that the first search of a large project need not. */
async function prepareSearch(cards) {
  for (let start = 0; start < cards.length; start += 100) {
    await new Promise((resume) => setTimeout(resume));
    cards.slice(start, start + 100).forEach(textsOf);
  }
}

/** Blanks part words, but not the symbols of a formula. */
function termsOf(query) {
  const terms = [];
  let isInFormula = false;
  for (const piece of query.match(/[^\s$]+/g) ?? []) {
    const isWord = WORD.test(piece);
    // The blank that ends a command is kept as braces, which neither side of a search shows.
    if (isInFormula && !isWord) terms.push(`${terms.pop()}{}${piece}`);
    else terms.push(piece);
    isInFormula = !isWord;
  }
  return terms;
}

function isShown(card, text) {
  return Boolean(text) && textsOf(card).shown.includes(text);
}

function textsOf(card) {
  if (!card.texts) {
    // The later pairs only repeat the first one's text.
    const { question = "", answer = "" } = card.pairs[0] ?? {};
    const text = `${question} ${answer}`
      .replace(/<(summary|template).*?<\/\1>|<[^>]*>/gs, "")
      .replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) =>
        code ? String.fromCodePoint(code) : (ENTITIES[name] ?? all),
      );
    const typed = folded([text, ...card.tags, card.id, card.file].join(" "));
    const formulas = [];
    const shown = text.replace(FORMULA, (_, tex) => formulas[formulas.push(asShown(tex)) - 1]);
    card.texts = {
      typed,
      dense: `${typed}${folded(card.source ?? "")}`.replace(/[\s$]/g, ""),
      shown: folded(shown),
      signs: [...formulas, ...(text.match(STYLED_LETTER) ?? [])].join("").normalize("NFKD"),
    };
  }
  return card.texts;
}

const symbols = new Map([["\\sqrt", "√"]]);

/** The characters that a formula draws, in the order of its TeX. */
function asShown(tex) {
  const drawn = tex.replace(FRACTION, "{$1/$2}").replace(COMMAND, (command) => {
    if (!symbols.has(command)) symbols.set(command, command.endsWith("}") ? "" : symbolOf(command));
    return symbols.get(command) ?? command;
  });
  return drawn.replace(/[\s{}_^&~\u2061]/g, "");
}

/** Without case, accents or typefaces: ℝ is r, and ² is 2. The stroke of ≠ is no accent. */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u0337]|\{\}/g, "")
    .replace(LOOKALIKE, (character) => LOOKALIKES[character]);
}
