# Every kind of card that the first release built. Neither this folder nor ../build may change.
deck: Cours::Textes
lang: fr
description: Un **cours**, avec $x^2$.
tags: [cours, Chapitre::un]
cards:
  - {id: simple, recto: Question ?, verso: Réponse.}
  - id: complète
    recto: L'espérance « de X » & < > "
    verso: |
      Une ligne
      et sa suite.

      Un paragraphe,<br>une coupure.
    bonus: Un *bonus*, **gras**, ~~barré~~, `code $x$`.
    hints: [Un indice, 'Un autre, avec $x$']
    inverted: oui
    tags: deux mots
    source: '[Le cours](https://example.org/a?b=1&c=2), p. 3'
  - id: blocs
    recto: |
      # Titre

      1. un
      2. deux
         - $$a^2$$

      > Citation, avec $x_1$

      ---
    verso: |
      | $x$ | droite |
      |---|--:|
      | $\lvert x \rvert$ | 2 |
  - id: code
    recto: |
      ```python
      def f(x):
          return {"a": x < 1}  # $x$
      ```
    verso: |
      ```
      \(brut\) [sound:a.mp3] {{c1::x}}
      ```
    allow: [stray-cloze]
  - id: html
    recto: H<sub>2</sub>O, <kbd>Ctrl</kbd>, <mark>x</mark>, <u>y</u>, <script>z</script>
    verso: 2*3*4, E[X](1-p), 5 $, \$x, [sound:a.mp3], [[type:a]], 𝔼
  - {id: signe, recto: '- 1', verso: '> 0', bonus: '12.'}
  - id: médias
    recto: '![Une droite](media/droite.svg) ![](media/point.png)'
    verso: '![](media/la.wav)'
  - {id: importée, guid: 'a$b{c}', recto: Venue d'Anki, verso: '010'}
  - {id: corrigée, recto: Capitale ?, verso: Paris}
  - {id: déplacée, recto: Où ?, verso: Ici}
---
deck: Cours::Formules
lang: fr
macros: |
  \input{preambule.sty}
  \newcommand{\X}{\mathcal{X}}
cards:
  - id: délimiteurs
    recto: |
      $a < b$, \(c > d\), $ e^2 $, $$f$$ puis \[g\]
    verso: |
      \begin{align*}
        u &\to v \\
        w &\mapsto z
      \end{align*}
  - id: macros
    recto: $\E[X] + \norm{x} + \norm[1]{y} + \abs{z} + \abs*{\half}$
    verso: $\argmin_{x \in \X} \bm{x}$, $\R^n$, $\mathds{1}$, $\llbracket 1, n \rrbracket$
    bonus: $\newcommand{\v}{\vec v} \v$ puis $\v$
  - id: réparées
    recto: $\text{95\% d'\'et\'e, niveau \alpha}$
    verso: |
      $$a \\ b$$ $$c \tag{1} \label{c}$$ voir $\eqref{c}$
  - id: paquets
    recto: $\ce{2H2 + O2 -> 2H2O}$, $\cancel{x}$, $\braket{a|b}$
    verso: $\color{blue} x$, $\textcolor{red}{y}$, $\bbox[lightyellow]{z}$
  - id: matrice
    recto: $\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$
    verso: $\cfrac{1}{1 + \cfrac{1}{x}}$, $\begin{cases} 1 & \text{si } x > 0 \\ 0 \end{cases}$
  - id: dérivation
    recto: Simplifier $(a+b)^2 - (a-b)^2$.
    hints: [Développer.]
    steps:
      - {id: carrés, hint: Les deux carrés., step: '$$= a^2 + 2ab + b^2 - (a^2 - 2ab + b^2)$$'}
      - {id: idée, hint: Regrouper.}
      - {id: fin, step: '$$= 4ab$$'}
    verso: $4ab$
    source: Cours
    drill: oui
    verify: oui
  - id: étapes
    recto: Réduire $\sqrt{x^2} + x$.
    steps: [$= x + x$, $= 2x$]
    given: x > 0
---
deck: Clozes
cards:
  - id: words
    cloze: '{{c1::One}}, {{c2::two::a number}}, {{c1::**one** again}} and {{c7::`a::b`}}'
    bonus: Braces $x^{y^{2}}$ and a::b
    hints: [A hint, Another]
    source: A book
  - id: nested
    cloze: '{{c1::outer {{c2::inner::hint}} end}}'
  - id: around
    cloze: 'The kernel is {{c1::$e^{-t^{2}}$}}, or {{c2::$$\frac{1}{1+t^{2}}$$::a fraction}}.'
  - id: inside
    cloze: |
      $\cos^2 t + \sin^2 t = {{c1::1}}$, $\sqrt{{c2::a + b}}$, $x^{{c3::n}}$,
      $\frac{ {{c4::\frac{a}{b} }} }{2}$ and $y \to {{c5::z::a letter}}$
  - id: rows
    cloze: |
      $$\begin{aligned} a &\to {{c1::b}} \\ c &\to \text{ {{c2::some words}} } \end{aligned}$$
  - id: in-blocks
    cloze: |
      - {{c1::an item}}
      - {{c2::![](media/point.png)}}

      ```python
      print({{c3::"a"}})
      ```
  - id: english-drill
    recto: Count.
    steps: [{id: one, hint: First., step: One.}, {id: two, step: Two.}]
    drill: yes
