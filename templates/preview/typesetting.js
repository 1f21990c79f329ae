// MathJax, set up as Anki sets it up. It reads this object when it loads, then replaces it.
"use strict";

window.MathJax = {
  tex: {
    displayMath: [["\\[", "\\]"]],
    processEscapes: false,
    processEnvironments: false,
    processRefs: false,
    packages: { "[+]": ["noerrors", "mathtools"], "[-]": ["textmacros"] },
  },
  startup: { typeset: false },
  // The menu's commands would load parts of MathJax that the page does not carry.
  options: { enableMenu: false },
};

/** Typesets the formulas in some elements, and returns the TeX and the element of each. */
function typeset(elements) {
  try {
    MathJax.typeset(elements);
  } catch (failure) {
    // A `\require` has asked for a part of MathJax that is not here. The card keeps its TeX.
    if (!failure.retry) throw failure;
    failure.retry.catch(() => {});
  }
  const formulas = [...MathJax.startup.document.math]
    .filter((item) => item.typesetRoot)
    .map((item) => ({ tex: item.math, element: item.typesetRoot }));
  // MathJax would keep every formula that it has drawn, and go through them all each time.
  MathJax.typesetClear();
  return formulas;
}
