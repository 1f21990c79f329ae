# A deck of format 1, beside the package that was built from it. Neither may ever change.
deck: deck
lang: fr
description: Toutes les clés.
tags: [un]
macros: \newcommand{\E}{\mathbb{E}}
cards:
  - id: simple
    recto: $\E[X]$
    verso: L'espérance
    bonus: Un bonus
    hints: [Un indice]
    inverted: oui
    source: Cours
    allow: [duplicate-question]
  - id: trous
    cloze: "{{c1::a}} et $x = {{c2::1::un nombre}}$"
  - id: calcul
    recto: Réduire $\sqrt{x^2} + x$.
    steps:
      - {id: racine, hint: La racine., step: $= x + x$}
      - {id: somme, step: $= 2x$}
    drill: oui
    verify: oui
    given: x > 0
  - {id: importée, guid: "a$b", recto: q, verso: r}
