// MathJax, set up as Anki sets it up. It reads this object when it loads, then replaces it.
"use strict";

const mathjaxReady = new Promise((resolve) => {
  window.MathJax = {
    tex: {
      displayMath: [["\\[", "\\]"]],
      processEscapes: false,
      processEnvironments: false,
      processRefs: false,
      packages: { "[+]": ["noerrors", "mathtools"], "[-]": ["textmacros"] },
    },
    startup: { pageReady: resolve },
    // The menu's commands would load parts of MathJax that the page does not carry.
    options: { enableMenu: false },
  };
});

function typeset(elements) {
  // A card is drawn many times over, and a `\label` may be defined only once.
  MathJax.texReset();
  try {
    MathJax.typeset(elements);
  } catch (failure) {
    // A `\require` has asked for a part of MathJax that is not here. The card keeps its TeX.
    if (!failure.retry) throw failure;
    failure.retry.catch(() => {});
  }
  // MathJax would keep every formula that it has drawn, and go through them all each time.
  MathJax.typesetClear();
}

/** What a command draws alone: "θ" for `\theta`, nothing for `\frac`, null if it is unknown. */
function symbolOf(command) {
  try {
    const drawn = parsed(MathJax.tex2mml(command));
    const text = drawn.querySelector("merror") ? "" : drawn.textContent.trim();
    return text === command ? null : text;
  } catch {
    return "";
  }
}
