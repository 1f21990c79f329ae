# Convention : dans la perte ρ(y, a), la vraie valeur précède la prédiction.
# L'étiquette « reconstitué » signale un énoncé absent de la source, rétabli
# d'après ses indications.

deck: Décision bayésienne
lang: fr
description: |
  Prédire au mieux une variable à partir d'une autre : perte, risque et règle
  de Bayes, avec leurs démonstrations, puis des exercices de classification et
  d'ordonnancement.
tags: [bayes, décision]
macros: \input{preambule.sty}
cards:
  - id: risque-regle
    recto: |
      On prédit $Y$ par $g(X)$, et prédire $a$ quand la vraie valeur est $y$
      coûte $\rho(y, a) \ge 0$. Comment définit-on le **risque** de la règle $g$ ?
    verso: |
      C'est sa perte moyenne :
      $$R(g) = \E[\rho(Y, g(X))]$$
    bonus: |
      L'espérance porte sur le couple $(X, Y)$ : le risque est un nombre,
      éventuellement infini, et non une variable aléatoire.
    tags: [définition]

  - id: hypothese-domination
    cloze: |
      Pour construire la loi de $Y$ sachant $X = x$ à partir d'une densité
      jointe, on suppose que
      $$\Prob_{(X,Y)} \ll {{c1::\mu_X \otimes \mu_Y}}$$
      où les mesures de référence sur $\X$ et sur $\Y$ sont
      {{c2::$\sigma$-finies::propriété}}.
    bonus: |
      Le théorème de Radon-Nikodym fournit alors la densité jointe :
      $$f = \frac{d\Prob_{(X,Y)}}{d(\mu_X \otimes \mu_Y)}$$
    tags: [théorème]
    source: Math'φsics, Décision bayésienne

  - id: densite-marginale
    recto: |
      Le couple $(X, Y)$, à valeurs dans $\X \times \Y$, a pour densité $f$ par
      rapport à $\mu_X \otimes \mu_Y$ (mesures $\sigma$-finies). Quelle est la
      densité $Z$ de $X$ par rapport à $\mu_X$ ?
    verso: |
      $$Z(x) = \int_{\Y} f(x, y) \, d\mu_Y(y)$$
    bonus: |
      C'est aussi la constante qui normalise la densité de $Y$ sachant $X = x$.
    tags: [définition]

  - id: densite-conditionnelle
    recto: |
      Le couple $(X, Y)$ a pour densité $f$ par rapport à
      $\mu_X \otimes \mu_Y$, et $Z$ est la densité marginale de $X$. Comment
      définit-on la loi conditionnelle $\Prob_{Y \mid X = x}$ ?
    verso: |
      Par sa densité par rapport à $\mu_Y$ :
      $$f(y \mid X = x) = \frac{f(x, y)}{Z(x)} \, \ind_{Z(x) > 0}$$
    bonus: |
      Là où $Z$ s'annule, on convient que cette densité est nulle. C'est sans
      conséquence : presque sûrement, $X$ évite ces points.
    tags: [définition]
    source: Math'φsics, Décision bayésienne

  - id: regle-de-bayes
    recto: |
      On prédit $Y \in \Y$ à partir de $X \in \X$, et prédire $a$ quand la vraie
      valeur est $y$ coûte $\rho(y, a) \ge 0$. Qu'appelle-t-on une **règle de
      Bayes** ?
    verso: |
      Une fonction mesurable $g_{\Bayes} : \X \to \Y$ qui minimise, en chaque
      $x$, la perte moyenne sachant $X = x$ :
      $$
      \begin{gathered}
      g_{\Bayes}(x) \in \argmin_{a \in \Y} \, r(x, a) \\
      r(x, a) = \int_{\Y} \rho(y, a) \, d\Prob_{Y \mid X = x}(y)
      \end{gathered}
      $$
    hints:
      - Raisonner à observation fixée.
    bonus: |
      Cette intégrale n'est autre que $\E[\rho(Y, a) \mid X = x]$. Le minimum
      peut être atteint en plusieurs points, d'où le signe $\in$.
    tags: [définition]
    source: Math'φsics, Décision bayésienne

  - id: theoreme-decision
    recto: |
      **Théorème de la décision bayésienne.** On suppose
      $\Prob_{(X,Y)} \ll \mu_X \otimes \mu_Y$, où $\mu_X$ et $\mu_Y$ sont
      $\sigma$-finies. Pour une perte $\rho \ge 0$, soit $g_{\Bayes}$ une
      fonction mesurable dont la valeur en chaque $x$ minimise
      $$a \mapsto \E[\rho(Y, a) \mid X = x].$$
      Que peut-on affirmer de son risque ?
    verso: |
      Il est minimal. Pour toute règle mesurable $g : \X \to \Y$,
      $$R(g) \ge R(g_{\Bayes}).$$
    bonus: |
      Ici, $R(g)$ désigne $\E[\rho(Y, g(X))]$. Minimiser sur toutes les fonctions
      revient donc à minimiser point par point.
    verify: oui
    given: |
      R(g) = \E[\rho(Y, g(X))]
      g_{\Bayes}(x) \in \argmin_{a \in \Y} \E[\rho(Y, a) \mid X = x]
    tags: [théorème]
    source: Math'φsics, Décision bayésienne

  - id: risque-de-bayes
    recto: |
      En théorie de la décision, le **risque de Bayes** $R_{\Bayes}$
    verso: |
      Le plus petit risque que puisse atteindre une règle de prédiction
      mesurable, pour une perte et une loi de $(X, Y)$ données.
    inverted: oui
    bonus: |
      Il vaut $R(g_{\Bayes})$, quelle que soit la règle de Bayes choisie.
    tags: [définition]
    source: Math'φsics, Décision bayésienne

  - id: theoreme-reciproque
    recto: |
      Pour une perte $\rho \ge 0$, on suppose qu'il existe une règle de Bayes de
      risque fini. Une règle $g$ de même risque minimise-t-elle forcément
      $\E[\rho(Y, a) \mid X = x]$ en chaque point $x$ ?
    verso: |
      Non, seulement en $\Prob_X$-**presque tout** point : modifier $g$ sur un
      ensemble négligeable ne change pas son risque.
    bonus: |
      L'écart entre les pertes conditionnelles de $g$ et de $g_{\Bayes}$ est une
      fonction positive d'intégrale nulle : il est donc nul presque partout.
    tags: [théorème, piège]
    source: Math'φsics, Décision bayésienne

---
deck: Décision bayésienne::Questions de cours
lang: fr
tags: [bayes, décision]
macros: \input{preambule.sty}
cards:
  - id: domination-denombrable
    recto: |
      Le couple $(X, Y)$ est à valeurs dans $\X \times \Y$, et $\Y$ est
      **dénombrable**. Que devient l'hypothèse de domination
      $\Prob_{(X,Y)} \ll \mu_X \otimes \mu_Y$, avec $\mu_X$ et $\mu_Y$
      $\sigma$-finies ?
    verso: |
      Pour un tel espace $\Y$, la domination est automatique : quelle que soit
      la loi de $(X, Y)$, il existe $\mu_X$ et $\mu_Y$ $\sigma$-finies telles que
      $\Prob_{(X,Y)} \ll \mu_X \otimes \mu_Y$.
    inverted: oui
    bonus: |
      Il suffit de prendre la loi de $X$ pour $\mu_X$ et la mesure de comptage
      pour $\mu_Y$.
    tags: [théorème]
    source: Math'φsics, Décision bayésienne

  - id: preuve-domination
    recto: |
      Le couple $(X, Y)$ est à valeurs dans $\X \times \Y$, où $\Y$ est
      dénombrable et muni de sa mesure de comptage $\mu_Y$. Montrer que
      $$\Prob_{(X,Y)} \ll \Prob_X \otimes \mu_Y.$$
    steps:
      - hint: |
          Écrire un ensemble mesurable $A$ comme une réunion de produits d'une
          partie de $\X$ par un singleton de $\Y$.
        step: |
          $$A = \bigsqcup_{y \in \Y} A_y \times \{y\}$$
          où $A_y$ est l'ensemble, mesurable, des $x$ tels que $(x, y) \in A$.
      - hint: |
          Supposer $A$ négligeable pour $\Prob_X \otimes \mu_Y$ : il s'agit de
          voir qu'il l'est aussi pour $\Prob_{(X,Y)}$.
        step: |
          Chaque singleton étant de masse $1$, l'hypothèse s'écrit
          $$\sum_{y \in \Y} \Prob_X(A_y) = 0.$$
      - hint: |
          Majorer la probabilité de $A$ en oubliant la contrainte sur $Y$.
        step: |
          $$
          \begin{aligned}
          &\Prob_{(X,Y)}(A) \\
          &= \sum_{y \in \Y} \Prob(X \in A_y, Y = y) \\
          &\le \sum_{y \in \Y} \Prob_X(A_y) = 0
          \end{aligned}
          $$
    bonus: |
      La dénombrabilité sert à sommer sur $y$, et elle rend $\mu_Y$
      $\sigma$-finie. Quant à $\Prob_X$, c'est une mesure finie.
    tags: [démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne

  - id: preuve-marginale-positive
    recto: |
      Le couple $(X, Y)$ a pour densité $f$ par rapport à $\mu_X \otimes \mu_Y$
      (mesures $\sigma$-finies), et l'on pose
      $$Z(x) = \int_{\Y} f(x, y) \, d\mu_Y(y).$$
      Montrer que $Z(X) > 0$ presque sûrement.
    steps:
      - id: marginale-complementaire
        hint: |
          Exprimer la probabilité de l'événement contraire par une intégrale.
        step: |
          Soit $N$ l'ensemble des points où $Z$ s'annule. Alors
          $$\Prob(X \in N) = \int_{N \times \Y} f \, d(\mu_X \otimes \mu_Y).$$
      - id: marginale-fubini
        hint: |
          La fonction $f$ est positive : le théorème de Fubini-Tonelli s'applique.
        step: |
          $$= \int_N \int_{\Y} f(x, y) \, d\mu_Y(y) \, d\mu_X(x)$$
      - id: marginale-nulle
        hint: |
          Identifier l'intégrale intérieure. Que vaut-elle sur $N$ ?
        step: |
          $$= \int_N Z(x) \, d\mu_X(x) = 0$$
          Ainsi, $Z(X) > 0$ presque sûrement.
    drill: oui
    tags: [démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne

  - id: preuve-optimalite
    recto: |
      Pour une perte $\rho \ge 0$, on note $R(g) = \E[\rho(Y, g(X))]$ et
      $$r(x, a) = \int_{\Y} \rho(y, a) \, d\Prob_{Y \mid X = x}(y).$$
      Soit $g_{\Bayes}$ une fonction mesurable dont la valeur en chaque $x$
      minimise $r(x, \cdot)$. Montrer que $R(g) \ge R(g_{\Bayes})$ pour toute
      règle mesurable $g$.
    steps:
      - hint: |
          Dans $R(g)$, décomposer la loi jointe en conditionnant par $X$.
        step: |
          On intègre d'abord en $y$ selon $\Prob_{Y \mid X = x}$, puis en $x$ :
          $$
          \begin{aligned}
          R(g) &= \int \rho(y, g(x)) \, d\Prob_{(X,Y)}(x, y) \\
          &= \int_{\X} r(x, g(x)) \, d\Prob_X(x)
          \end{aligned}
          $$
      - hint: |
          Comparer point par point, puisque $g_{\Bayes}(x)$ réalise un minimum.
        step: |
          $$\ge \int_{\X} r(x, g_{\Bayes}(x)) \, d\Prob_X(x)$$
      - hint: Refaire le premier calcul en sens inverse.
        step: |
          $$= R(g_{\Bayes})$$
    verify: oui
    given: |
      g_{\Bayes}(x) \in \argmin_{a \in \Y} r(x, a)
    tags: [démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne

---
deck: Décision bayésienne::Exercices
lang: fr
tags: [bayes, décision]
macros: \input{preambule.sty}
cards:
  - id: esperance-minimum
    recto: |
      Soient $X$ et $Y$ deux variables réelles intégrables, et $X \land Y$ leur
      minimum. À l'aide d'indicatrices, réécrire $\E[X \land Y]$.
    verso: |
      $$
      \begin{aligned}
      &\E[X \land Y] \\
      &= \E[X \ind_{X \le Y} + Y \ind_{Y < X}]
      \end{aligned}
      $$
    hints:
      - Distinguer deux cas, selon la variable qui est la plus petite.
    bonus: |
      Une inégalité est large et l'autre stricte, pour que le cas d'égalité soit
      compté une fois et une seule.
    verify: oui
    given: |
      X \in \R
      Y \in \R
    tags: [formule]
    source: Math'φsics, Décision bayésienne

  - id: perte-zero-un
    recto: |
      En classification, que représente le risque d'une règle $g$ pour la perte
      0-1, $\rho(y, a) = \ind_{y \ne a}$ ?
    verso: |
      Sa probabilité d'erreur :
      $$R(g) = \Prob(Y \ne g(X))$$
    bonus: L'espérance d'une indicatrice est la probabilité de l'événement.
    tags: [classification]

  - id: classifieur-de-bayes
    recto: |
      On prédit $Y \in \{0, 1\}$ avec la perte 0-1, et $p_k(x)$ désigne
      $\Prob(Y = k \mid X = x)$. Donner une règle de Bayes.
    verso: |
      Prédire la classe la plus probable : $g_{\Bayes}$ est l'indicatrice de
      $$C_{\Bayes} = \{x : p_0(x) \le p_1(x)\}.$$
    hints:
      - |
        Sachant $X = x$, quelle est la probabilité de se tromper en prédisant $1$ ?
    bonus: |
      Cela revient à prédire $1$ dès que $p_1(x)$ atteint $1/2$. En cas d'égalité,
      les deux prédictions se valent.
    tags: [classification]

  - id: risque-classification
    recto: |
      On prédit $Y \in \{0, 1\}$ avec la perte 0-1, et $p_k(x)$ désigne
      $\Prob(Y = k \mid X = x)$. Quelle espérance donne le risque de Bayes ?
    verso: |
      $$R_{\Bayes} = \E[p_0(X) \land p_1(X)]$$
      où $\land$ désigne le minimum.
    bonus: |
      La meilleure règle se trompe exactement quand la classe qu'elle a écartée,
      la moins probable, se réalise. Son risque ne dépasse donc jamais $1/2$.
    tags: [classification, formule, reconstitué]
    source: Math'φsics, Décision bayésienne

  - id: preuve-risque-classification
    recto: |
      On prédit $Y \in \{0, 1\}$ avec la perte 0-1, notée $\rho$, et $p_k(x)$
      désigne $\Prob(Y = k \mid X = x)$. La règle de Bayes $g$ est l'indicatrice de
      $$C_{\Bayes} = \{x : p_0(x) \le p_1(x)\}.$$
      Montrer que son risque $R(g)$ est l'espérance du minimum de $p_0(X)$ et
      de $p_1(X)$.
    steps:
      - hint: Prendre pour point de départ l'expression annoncée.
        step: |
          $$\E[p_0(X) \land p_1(X)]$$
      - hint: Écrire le minimum avec deux indicatrices.
        step: |
          $$
          \begin{aligned}
          &= \E\bigl[p_0(X) \ind_{p_0(X) \le p_1(X)} \\
          &\qquad + p_1(X) \ind_{p_0(X) > p_1(X)}\bigr]
          \end{aligned}
          $$
      - hint: |
          Mettre ces indicatrices sous la forme $\ind_{X \in A}$.
        step: |
          $$
          \begin{aligned}
          &= \E\bigl[p_0(X) \ind_{X \in C_{\Bayes}} \\
          &\qquad + p_1(X) \ind_{X \notin C_{\Bayes}}\bigr] \\
          &= \E\bigl[p_{\ind_{X \notin C_{\Bayes}}}(X)\bigr]
          \end{aligned}
          $$
      - hint: |
          Revenir à la définition de $p_k$ : l'indice est la classe que la règle
          ne prédit pas.
        step: |
          $$= \E\bigl[\Prob(Y \ne \ind_{C_{\Bayes}}(X) \mid X)\bigr]$$
      - hint: |
          Faire apparaître une espérance conditionnelle, pour se débarrasser du
          conditionnement.
        step: |
          $$
          \begin{aligned}
          &= \E\bigl[\E[\ind_{Y \ne \ind_{C_{\Bayes}}(X)} \mid X]\bigr] \\
          &= \E\bigl[\ind_{Y \ne \ind_{C_{\Bayes}}(X)}\bigr] \\
          &= \Prob(Y \ne \ind_{C_{\Bayes}}(X))
          \end{aligned}
          $$
      - hint: Retrouver la définition du risque.
        step: |
          $$
          \begin{aligned}
          &= \Prob(Y \ne g(X)) \\
          &= \E[\ind_{Y \ne g(X)}] \\
          &= \E[\rho(Y, g(X))] \\
          &= R(g)
          \end{aligned}
          $$
    verify: oui
    given: |
      p_k(x) = \Prob(Y = k \mid X = x)
      g(x) = \ind_{C_{\Bayes}}(x)
      \rho(y, a) = \ind_{y \ne a}
      R(g) = \E[\rho(Y, g(X))]
    tags: [classification, démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne

  - id: ordonnancement-optimal
    recto: |
      **Ordonnancement** (*ranking*). Les couples $(X, Y)$ et $(X', Y')$ sont
      indépendants et de même loi, avec $Y$ réelle. Une règle $\pi(X, X')$ vaut
      $1$ pour annoncer $Y > Y'$, et $-1$ pour annoncer $Y < Y'$. Son risque est
      $$\Prob\bigl((Y - Y') \, \pi(X, X') < 0\bigr).$$
      Déterminer une règle optimale $\pi_*$ et son risque $R(\pi_*)$ en fonction de
      $$
      \begin{aligned}
      \rho_+(X, X') &= \Prob(Y > Y' \mid X, X'), \\
      \rho_-(X, X') &= \Prob(Y < Y' \mid X, X').
      \end{aligned}
      $$
    steps:
      - hint: |
          Ce risque est la probabilité d'un événement : quelle perte lui
          correspond ?
        step: |
          L'indicatrice de cet événement : annoncer $\sigma \in \{-1, 1\}$ coûte
          $$\ind_{(Y - Y') \sigma < 0}.$$
      - hint: |
          Poser le problème de minimisation qui définit la règle de Bayes.
        step: |
          Il faut choisir $\pi_*(X, X')$ dans
          $$\argmin_{\sigma \in \{-1, 1\}} \, \E\bigl[\ind_{(Y - Y') \sigma < 0} \mid X, X'\bigr].$$
      - hint: |
          Décomposer l'événement en une réunion disjointe d'intersections, puis
          passer aux indicatrices.
        step: |
          $$
          \begin{aligned}
          &\ind_{(Y - Y') \sigma < 0} \\
          &= \ind_{Y > Y'} \ind_{\sigma = -1} + \ind_{Y < Y'} \ind_{\sigma = 1}
          \end{aligned}
          $$
      - hint: |
          Faire apparaître $\rho_+$ et $\rho_-$, puis choisir $\sigma$.
        step: |
          En omettant les arguments $(X, X')$, la quantité à minimiser est
          $$\rho_+ \ind_{\sigma = -1} + \rho_- \ind_{\sigma = 1}.$$
          On peut donc prendre
          $$
          \pi_* = \begin{cases}
          1 & \text{si } \rho_+ \ge \rho_-, \\
          -1 & \text{sinon.}
          \end{cases}
          $$
      - hint: |
          Pour le risque, substituer $\pi_*(X, X')$ à $\sigma$, puis passer à
          l'espérance.
        step: |
          $$
          \begin{aligned}
          &R(\pi_*) \\
          &= \E[\rho_+ \ind_{\rho_+ < \rho_-} + \rho_- \ind_{\rho_+ \ge \rho_-}] \\
          &= \E[\rho_+ \land \rho_-]
          \end{aligned}
          $$
    bonus: |
      C'est le même raisonnement qu'en classification : on annonce l'ordre le
      plus probable. Les ex æquo ne coûtent rien.
    verify: oui
    given: |
      \sigma \in \{-1, 1\}
      \rho_+ = \Prob(Y > Y' \mid X, X')
      \rho_- = \Prob(Y < Y' \mid X, X')
      R(\pi_*) = \Prob((Y - Y') \, \pi_* < 0)
    tags: [ordonnancement, démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne

  - id: ordonnancement-binaire
    recto: |
      **Ordonnancement binaire.** Les couples $(X, Y)$ et $(X', Y')$ sont
      indépendants et de même loi, avec $Y \in \{0, 1\}$. On note $\eta(x)$ la
      probabilité $\Prob(Y = 1 \mid X = x)$. La règle optimale place $X$ devant
      $X'$ lorsque $\rho_+ \ge \rho_-$, où
      $$
      \begin{aligned}
      \rho_+ &= \Prob(Y > Y' \mid X, X'), \\
      \rho_- &= \Prob(Y < Y' \mid X, X').
      \end{aligned}
      $$
      Exprimer $\rho_+$, $\rho_-$, puis cette règle, à l'aide de $\eta$.
    steps:
      - hint: |
          Passer en revue les valeurs possibles de $(Y, Y')$ pour décomposer les
          indicatrices.
        step: |
          Sur les quatre cas, un seul réalise chaque inégalité :
          $$
          \begin{aligned}
          \ind_{Y > Y'} &= \ind_{Y = 1} \ind_{Y' = 0} \\
          \ind_{Y < Y'} &= \ind_{Y = 0} \ind_{Y' = 1}
          \end{aligned}
          $$
      - hint: |
          Par indépendance, l'espérance conditionnelle se factorise : y
          reconnaître $\eta$.
        step: |
          $$
          \begin{aligned}
          \rho_+ &= \E[\ind_{Y = 1} \mid X] \, \E[\ind_{Y' = 0} \mid X'] \\
          &= \eta(X) \, (1 - \eta(X'))
          \end{aligned}
          $$
          De même,
          $$\rho_- = \eta(X') \, (1 - \eta(X)).$$
      - hint: Étudier le signe de la différence.
        step: |
          $$\rho_+ - \rho_- = \eta(X) - \eta(X')$$
          La règle optimale place donc $X$ devant $X'$ lorsque
          $\eta(X) \ge \eta(X')$.
    bonus: |
      Son risque, $\E[\rho_+ \land \rho_-]$, vaut alors
      $$\E[\eta(X) \land \eta(X')] - \Prob(Y = 1)^2.$$
    verify: oui
    given: |
      Y, Y' \in \{0, 1\}
      (X, Y) \perp (X', Y')
      \eta(X) = \Prob(Y = 1 \mid X)
      \eta(X') = \Prob(Y' = 1 \mid X')
    tags: [ordonnancement, démonstration, reconstitué]
    source: Math'φsics, Décision bayésienne
