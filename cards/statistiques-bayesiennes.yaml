# Conventions : p désigne une densité ou une fonction de masse, le second
# paramètre d'une loi normale est sa variance, celui d'une loi Gamma son taux.

deck: Statistiques bayésiennes
lang: fr
description: |
  L'inférence bayésienne, du théorème de Bayes au test A/B : lois a priori,
  conjugaison, mise à jour séquentielle, estimation ponctuelle, intervalles de
  crédibilité et facteur de Bayes.
tags: [bayes, fondements]
macros: \input{preambule.sty}
cards:
  - id: probabilite-frequentiste
    recto: |
      La probabilité d'un événement, au sens **fréquentiste**
    verso: |
      La limite de la proportion des essais où l'événement se produit, quand on
      répète indéfiniment la même expérience.
    inverted: oui
    tags: [définition]

  - id: probabilite-bayesienne
    recto: |
      La probabilité d'un événement, au sens **bayésien**
    verso: |
      Le degré de croyance que l'on accorde à l'événement, et que l'on révise à
      chaque information nouvelle.
    inverted: oui
    bonus: Elle garde un sens pour un événement qui ne se répétera jamais.
    tags: [définition]

  - id: statut-parametre
    cloze: |
      En statistique fréquentiste, le paramètre $\theta$ d'un modèle est traité
      comme {{c1::une constante inconnue}} ; en statistique bayésienne, comme
      {{c2::une variable aléatoire, dont la loi traduit notre incertitude}}.

  - id: garantie-frequentiste
    recto: |
      Sur quoi l'approche fréquentiste juge-t-elle un estimateur ou un
      intervalle ?
    verso: |
      Sur son comportement quand on **répète l'expérience**, à paramètre fixé :
      biais, variance, taux de couverture.
    bonus: |
      L'approche bayésienne raisonne au contraire conditionnellement aux seules
      données observées.

  - id: theoreme-de-bayes
    recto: |
      Énoncer le **théorème de Bayes** pour un paramètre $\theta$ et des données
      $\mathbf{y}$.
    verso: |
      $$p(\theta \mid \mathbf{y}) = \frac{p(\mathbf{y} \mid \theta) \, p(\theta)}{p(\mathbf{y})}$$
    hints:
      - Factoriser la densité jointe de deux façons.
    verify: oui
    tags: [théorème]

  - id: bayes-proportionnel
    cloze: |
      À une constante près, la densité a posteriori d'un paramètre $\theta$ au vu
      des données $\mathbf{y}$ est un produit de deux facteurs :
      $$p(\theta \mid \mathbf{y}) \propto {{c1::p(\mathbf{y} \mid \theta)}} \times {{c2::p(\theta)}}$$
    bonus: |
      La vraisemblance, multipliée par la densité a priori. Par exemple, après
      15 succès en 50 essais :

      ```plot
      \theta \in [0 ; 0{,}7]
      a priori : \theta \sim \text{Beta}(2, 8)
      vraisemblance normalisée : \theta \sim \text{Beta}(16, 36)
      a posteriori : \theta \sim \text{Beta}(17, 43)
      ```
    verify: oui
    tags: [formule]

  - id: loi-a-priori
    recto: |
      La **loi a priori** (*prior*) d'un paramètre $\theta$
    verso: |
      La loi qui décrit ce que l'on sait du paramètre **avant** d'avoir vu les
      données.
    inverted: oui
    bonus: |
      On note sa densité $p(\theta)$.
    tags: [définition]

  - id: vraisemblance
    recto: |
      La **vraisemblance** d'un paramètre $\theta$, pour des données $\mathbf{y}$
    verso: |
      La fonction $\theta \mapsto p(\mathbf{y} \mid \theta)$, à données fixées :
      elle mesure l'accord de chaque valeur du paramètre avec les observations.
    inverted: oui
    bonus: |
      Ce n'est pas une densité en $\theta$ : son intégrale n'a aucune raison de
      valoir $1$.
    tags: [définition]

  - id: loi-a-posteriori
    recto: |
      La **loi a posteriori** (*posterior*) d'un paramètre $\theta$
    verso: |
      La loi du paramètre **sachant** les données : elle décrit l'incertitude qui
      demeure après l'observation.
    inverted: oui
    bonus: |
      On note sa densité $p(\theta \mid \mathbf{y})$.
    tags: [définition]

  - id: vraisemblance-marginale
    recto: |
      Comment calcule-t-on la **vraisemblance marginale** $p(\mathbf{y})$
      (*evidence*) d'un modèle bayésien de paramètre continu $\theta$ ?
    verso: |
      En faisant la moyenne de la vraisemblance sous la loi a priori :
      $$p(\mathbf{y}) = \int p(\mathbf{y} \mid \theta) \, p(\theta) \, d\theta$$
    tags: [formule]

  - id: constante-normalisation
    recto: |
      Pourquoi peut-on ignorer le dénominateur $p(\mathbf{y})$ du théorème de
      Bayes quand on cherche la loi a posteriori de $\theta$ ?
    verso: |
      Il ne dépend pas de $\theta$ : c'est une simple constante de normalisation,
      que l'on retrouve en imposant à la densité d'avoir pour intégrale $1$.
    bonus: Il redevient indispensable dès que l'on compare deux modèles.

  - id: a-priori-non-informatif
    recto: |
      Une loi a priori **non informative** (ou diffuse)
    verso: |
      Une loi a priori choisie pour peser le moins possible, afin que la
      conclusion vienne surtout des données.
    inverted: oui
    bonus: |
      Pour une proportion, on prend souvent la loi uniforme ou celle de Jeffreys.
    tags: [définition, a-priori]

  - id: a-priori-informatif
    recto: |
      Une loi a priori **informative**
    verso: |
      Une loi a priori qui intègre un savoir déjà acquis, comme une étude
      antérieure ou un avis d'expert.
    inverted: oui
    tags: [définition, a-priori]

  - id: beta-uniforme
    recto: |
      Quelle loi usuelle retrouve-t-on en prenant $\text{Beta}(1, 1)$ comme loi a
      priori d'une proportion ?
    verso: |
      La loi **uniforme** sur $[0, 1]$.
    bonus: |
      La densité a posteriori est alors proportionnelle à la seule vraisemblance.
    tags: [a-priori]

  - id: a-priori-jeffreys
    recto: |
      Comment définit-on la **loi a priori de Jeffreys** d'un paramètre réel
      $\theta$ ?
    verso: |
      À partir de l'information de Fisher $I(\theta)$ :
      $$p(\theta) \propto \sqrt{I(\theta)}$$
    bonus: |
      Cette construction ne dépend pas du paramétrage. Pour la proportion d'un
      modèle binomial, elle donne $\text{Beta}(1/2, 1/2)$.
    tags: [définition, a-priori]

  - id: choisir-a-priori
    recto: |
      Une étude situe un taux de conversion vers 20 %. Quelle loi
      $\text{Beta}(\alpha, \beta)$ a cette moyenne et pèse autant que
      20 observations ?
    verso: |
      La loi $\text{Beta}(4, 16)$, de moyenne
      $$\frac{4}{4 + 16} = 0{,}2.$$
    hints:
      - |
        Le poids de la loi a priori, en nombre d'observations, est $\alpha + \beta$.
    bonus: |
      La loi $\text{Beta}(2, 8)$ a la même moyenne, mais pèse deux fois moins.
    verify: oui
    tags: [exemple, a-priori]
    source: Cours de statistiques bayésiennes

  - id: recours-mcmc
    recto: |
      À quelle famille de méthodes recourt-on d'ordinaire pour simuler une loi a
      posteriori qui n'a pas de forme explicite ?
    verso: |
      Aux méthodes de **Monte-Carlo par chaînes de Markov** (MCMC).
    bonus: Il leur suffit de connaître la densité à une constante près.

---
deck: Statistiques bayésiennes::Conjugaison
lang: fr
tags: [bayes, conjugaison]
macros: \input{preambule.sty}
cards:
  - id: famille-conjuguee
    recto: |
      Une famille de lois **conjuguée** à une vraisemblance
    verso: |
      Une famille de lois stable par mise à jour bayésienne : si la loi a priori
      lui appartient, la loi a posteriori aussi, quelles que soient les données.
    inverted: oui
    tags: [définition]

  - id: interet-conjugaison
    recto: Quel est l'intérêt pratique d'une loi a priori conjuguée ?
    verso: |
      La loi a posteriori s'obtient **exactement**, sans intégration numérique :
      il suffit de mettre à jour quelques paramètres.

  - id: couples-conjugues
    cloze: |
      Trois couples conjugués classiques :

      | Observations | Paramètre | Loi a priori |
      |---|---|---|
      | binomiales | proportion | {{c1::bêta}} |
      | normales, de variance connue | moyenne | {{c2::normale}} |
      | de Poisson | taux | {{c3::gamma}} |

  # Modèle bêta-binomial

  - id: densite-beta
    recto: |
      À une constante près, quelle est la densité en $\theta \in \left]0, 1\right[$
      de la loi $\text{Beta}(\alpha, \beta)$ ?
    verso: |
      $$p(\theta) \propto \theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$$
    bonus: |
      On la normalise en divisant par
      $$B(\alpha, \beta) = \frac{\Gamma(\alpha) \, \Gamma(\beta)}{\Gamma(\alpha + \beta)}.$$
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \theta \sim \text{Beta}(\alpha, \beta)
    tags: [bêta-binomial, formule]

  - id: moyenne-beta
    recto: |
      Quelle est l'espérance d'une variable $\theta$ de loi
      $\text{Beta}(\alpha, \beta)$ ?
    verso: |
      $$\E[\theta] = \frac{\alpha}{\alpha + \beta}$$
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \theta \sim \text{Beta}(\alpha, \beta)
    tags: [bêta-binomial, formule]

  - id: variance-beta
    recto: |
      Quelle est la variance d'une variable $\theta$ de loi
      $\text{Beta}(\alpha, \beta)$ ?
    verso: |
      $$\Var(\theta) = \frac{\alpha \beta}{(\alpha + \beta)^2 (\alpha + \beta + 1)}$$
    bonus: |
      À moyenne fixée, la loi se resserre quand $\alpha + \beta$ augmente. Pour
      $\text{Beta}(2, 8)$, la variance vaut
      $$\frac{2 \times 8}{10^2 \times 11} \approx 0{,}0145.$$
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \theta \sim \text{Beta}(\alpha, \beta)
    tags: [bêta-binomial, formule]

  - id: beta-binomial
    cloze: |
      On observe $k$ succès dans le modèle
      $$
      \begin{aligned}
      \theta &\sim \text{Beta}(\alpha, \beta), \\
      Y \mid \theta &\sim \text{Binomiale}(n, \theta).
      \end{aligned}
      $$
      La loi a posteriori est
      $$
      \begin{aligned}
      &\theta \mid Y = k \\
      &\sim \text{Beta}({{c1::\alpha + k}}, {{c2::\beta + n - k}}).
      \end{aligned}
      $$
    bonus: Les succès s'ajoutent au premier paramètre, les échecs au second.
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \theta \sim \text{Beta}(\alpha, \beta)
      Y \mid \theta \sim \text{Binomiale}(n, \theta)
    tags: [bêta-binomial, formule]

  - id: preuve-beta-binomial
    recto: |
      Une proportion $\theta$ a pour loi a priori $\text{Beta}(\alpha, \beta)$.
      Sachant $\theta$, le nombre de succès $Y$ suit la loi
      $\text{Binomiale}(n, \theta)$. Établir la loi a posteriori de $\theta$ quand
      on observe $k$ succès.
    steps:
      - id: beta-binomial-vraisemblance
        hint: Écrire la vraisemblance.
        step: |
          $$\Prob(Y = k \mid \theta) = \binom{n}{k} \theta^k (1 - \theta)^{n - k}$$
      - id: beta-binomial-produit
        hint: |
          Multiplier par la densité a priori, en ne gardant que les facteurs qui
          dépendent de $\theta$.
        step: |
          $$
          \begin{aligned}
          &p(\theta \mid Y = k) \\
          &\propto \theta^k (1 - \theta)^{n - k} \, \theta^{\alpha - 1} (1 - \theta)^{\beta - 1} \\
          &\propto \theta^{\alpha + k - 1} (1 - \theta)^{\beta + n - k - 1}
          \end{aligned}
          $$
      - id: beta-binomial-loi
        hint: Reconnaître une densité usuelle à ses exposants.
        step: |
          $$
          \begin{aligned}
          &\theta \mid Y = k \\
          &\sim \text{Beta}(\alpha + k, \beta + n - k)
          \end{aligned}
          $$
    drill: oui
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \theta \sim \text{Beta}(\alpha, \beta)
      Y \mid \theta \sim \text{Binomiale}(n, \theta)
    tags: [bêta-binomial, démonstration]

  - id: exemple-beta-binomial
    recto: |
      Un taux de conversion $\theta$ a pour loi a priori $\text{Beta}(2, 8)$. Sur
      50 visiteurs, le nombre $Y$ d'acheteurs est de 15. Quelle est la loi a
      posteriori ?
    verso: |
      $$\theta \mid Y = 15 \sim \text{Beta}(17, 43)$$
    hints:
      - Compter les succès, puis les échecs.
    bonus: |
      On a ajouté 15 succès et 35 échecs.

      ```plot
      \theta \in [0 ; 0{,}7]
      a priori : \theta \sim \text{Beta}(2, 8)
      vraisemblance normalisée : \theta \sim \text{Beta}(16, 36)
      a posteriori : \theta \sim \text{Beta}(17, 43)
      ```
    verify: oui
    given: |
      \theta \sim \text{Beta}(2, 8)
      Y \mid \theta \sim \text{Binomiale}(50, \theta)
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

  # Modèle normal-normal

  - id: normal-precision
    recto: |
      A priori, $\mu \sim \mathcal{N}(\mu_0, \tau_0^2)$. Sachant $\mu$, on observe
      $n$ variables indépendantes de loi $\mathcal{N}(\mu, \sigma^2)$, où
      $\sigma^2$ est connue. Quelle relation donne la **variance a posteriori**
      $\tau_n^2$ de $\mu$ ?
    verso: |
      $$\frac{1}{\tau_n^2} = \frac{1}{\tau_0^2} + \frac{n}{\sigma^2}$$
    hints:
      - Raisonner sur la précision, c'est-à-dire l'inverse de la variance.
    bonus: |
      Les précisions s'additionnent. Le résultat dépend du nombre d'observations,
      mais pas de leurs valeurs.
    verify: oui
    given: |
      \tau_0 > 0
      \sigma > 0
      \mu \sim \mathcal{N}(\mu_0, \tau_0^2)
      Y_i \mid \mu \sim \mathcal{N}(\mu, \sigma^2)
      \tau_n^2 = \Var(\mu \mid \mathbf{y})
    tags: [normal-normal, formule]

  - id: normal-moyenne
    recto: |
      A priori, $\mu \sim \mathcal{N}(\mu_0, \tau_0^2)$. Sachant $\mu$, on observe
      $n$ variables indépendantes de loi $\mathcal{N}(\mu, \sigma^2)$, où
      $\sigma^2$ est connue ; leur moyenne est $\bar{y}$. La loi a posteriori est
      $$\mu \mid \mathbf{y} \sim \mathcal{N}(\mu_n, \tau_n^2).$$
      Exprimer la **moyenne a posteriori** $\mu_n$ à l'aide de $\tau_n^2$.
    verso: |
      $$\mu_n = \tau_n^2 \left( \frac{\mu_0}{\tau_0^2} + \frac{n \bar{y}}{\sigma^2} \right)$$
    hints:
      - |
        C'est une moyenne pondérée de $\mu_0$ et de $\bar{y}$.
      - Chaque terme est pondéré par sa précision.
    bonus: |
      Quand $n$ grandit, le poids de $\bar{y}$ tend vers $1$ : les données
      finissent par l'emporter.
    given: |
      \tau_0 > 0
      \sigma > 0
      \mu \sim \mathcal{N}(\mu_0, \tau_0^2)
      Y_i \mid \mu \sim \mathcal{N}(\mu, \sigma^2)
      \tau_n^2 = \frac{\tau_0^2 \sigma^2}{\sigma^2 + n \tau_0^2}
    claim: |
      \mu \mid \mathbf{y} \sim \mathcal{N}(\answer, \tau_n^2)
    tags: [normal-normal, formule]

  - id: preuve-normal-normal
    recto: |
      A priori, $\mu \sim \mathcal{N}(\mu_0, \tau_0^2)$. Sachant $\mu$, les
      observations $y_1, \dots, y_n$, de moyenne $\bar{y}$, sont indépendantes et
      de loi $\mathcal{N}(\mu, \sigma^2)$, où $\sigma^2$ est connue. Établir la
      loi a posteriori de $\mu$.
    steps:
      - hint: Multiplier la vraisemblance par la densité a priori.
        step: |
          La densité a posteriori est proportionnelle à $e^{-Q/2}$, où
          $$Q = \frac{(\mu - \mu_0)^2}{\tau_0^2} + \sum_{i=1}^n \frac{(y_i - \mu)^2}{\sigma^2}.$$
      - hint: |
          Développer $Q$ et l'ordonner selon les puissances de $\mu$.
        step: |
          À une constante près, $Q$ vaut $a \mu^2 - 2 b \mu$, avec
          $$
          \begin{aligned}
          a &= \frac{1}{\tau_0^2} + \frac{n}{\sigma^2}, \\
          b &= \frac{\mu_0}{\tau_0^2} + \frac{n \bar{y}}{\sigma^2}.
          \end{aligned}
          $$
      - hint: Mettre ce trinôme sous forme canonique.
        step: |
          $$a \mu^2 - 2 b \mu = a \left( \mu - \frac{b}{a} \right)^2 - \frac{b^2}{a}$$
      - hint: Reconnaître une densité gaussienne, et lire ses deux paramètres.
        step: |
          $$\mu \mid \mathbf{y} \sim \mathcal{N}(\mu_n, \tau_n^2)$$
          de variance $1/a$ et de moyenne $b/a$, c'est-à-dire
          $$
          \begin{aligned}
          \frac{1}{\tau_n^2} &= \frac{1}{\tau_0^2} + \frac{n}{\sigma^2}, \\
          \mu_n &= \tau_n^2 \left( \frac{\mu_0}{\tau_0^2} + \frac{n \bar{y}}{\sigma^2} \right).
          \end{aligned}
          $$
    verify: oui
    given: |
      \tau_0 > 0
      \sigma > 0
      \mu \sim \mathcal{N}(\mu_0, \tau_0^2)
      Y_i \mid \mu \sim \mathcal{N}(\mu, \sigma^2)
      \tau_n^2 = \frac{1}{a}
      \mu_n = \frac{b}{a}
    tags: [normal-normal, démonstration]

  - id: intervalle-a-priori-normal
    recto: |
      La durée moyenne d'un traitement, en jours, a pour loi a priori
      $\mathcal{N}(10, 9)$, de variance $9$. Quel intervalle centré contient 95 %
      de cette loi ?
    verso: |
      Environ $[4{,}1 \,;\, 15{,}9]$ :
      $$
      \begin{aligned}
      10 - 1{,}96 \times \sqrt{9} &\approx 4{,}1 \\
      10 + 1{,}96 \times \sqrt{9} &\approx 15{,}9
      \end{aligned}
      $$
    hints:
      - La demi-largeur vaut 1,96 fois l'écart type.
    verify: oui
    tags: [normal-normal, exemple]
    source: Cours de statistiques bayésiennes

  - id: exemple-normal-normal
    recto: |
      La durée moyenne $\mu$ d'un traitement, en jours, a pour loi a priori
      $\mathcal{N}(10, 9)$. Sachant $\mu$, les durées sont indépendantes et
      normales, de variance $4$. Chez 25 patients, leur moyenne est de 7 jours.
      Calculer la variance et la moyenne a posteriori de $\mu$.
    steps:
      - hint: Additionner les précisions, puis inverser.
        step: |
          La variance vaut
          $$\frac{1}{\frac{1}{9} + \frac{25}{4}} = \frac{36}{229} \approx 0{,}157.$$
      - hint: Pondérer chacune des deux moyennes par sa précision.
        step: |
          La moyenne vaut
          $$\frac{36}{229} \left( \frac{10}{9} + \frac{25 \times 7}{4} \right) \approx 7{,}05.$$
    bonus: La loi a priori, très étalée, pèse moins de 2 % dans cette moyenne.
    verify: oui
    tags: [normal-normal, exemple]

  # Modèle gamma-Poisson

  - id: densite-gamma
    recto: |
      À une constante près, quelle est la densité en $\lambda > 0$ de la loi
      $\text{Gamma}(\alpha, \beta)$, de forme $\alpha$ et de taux $\beta$ ?
    verso: |
      $$p(\lambda) \propto \lambda^{\alpha - 1} e^{-\beta \lambda}$$
    bonus: |
      Certains logiciels, dont SciPy, attendent l'échelle $1/\beta$ au lieu du
      taux.
    tags: [gamma-poisson, formule]
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \lambda \sim \text{Gamma}(\alpha, \beta)

  - id: moyenne-gamma
    recto: |
      Quelle est l'espérance d'une variable $\lambda$ de loi
      $\text{Gamma}(\alpha, \beta)$, de forme $\alpha$ et de taux $\beta$ ?
    verso: |
      $$\E[\lambda] = \frac{\alpha}{\beta}$$
    bonus: |
      Pour $\alpha \ge 1$, le mode est un peu plus petit : $(\alpha - 1)/\beta$.
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \lambda \sim \text{Gamma}(\alpha, \beta)
    tags: [gamma-poisson, formule]

  - id: gamma-poisson
    cloze: |
      A priori, $\lambda$ suit la loi $\text{Gamma}(\alpha, \beta)$, de taux
      $\beta$. Sachant $\lambda$, les comptages $y_1, \dots, y_n$ sont
      indépendants et de loi $\text{Poisson}(\lambda)$. La loi a posteriori est
      $$
      \begin{aligned}
      &\lambda \mid \mathbf{y} \\
      &\sim \text{Gamma}\Bigl({{c1::\alpha + \sum_{i=1}^n y_i}}, {{c2::\beta + n}}\Bigr).
      \end{aligned}
      $$
    bonus: |
      Tout se passe comme si l'on avait déjà compté $\alpha$ événements en $\beta$
      périodes.
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \lambda \sim \text{Gamma}(\alpha, \beta)
      Y_i \mid \lambda \sim \text{Poisson}(\lambda)
    tags: [gamma-poisson, formule]

  - id: preuve-gamma-poisson
    recto: |
      A priori, $\lambda$ suit la loi $\text{Gamma}(\alpha, \beta)$, de taux
      $\beta$. Sachant $\lambda$, les comptages $y_1, \dots, y_n$, de somme $s$,
      sont indépendants et de loi $\text{Poisson}(\lambda)$. Établir la loi a
      posteriori de $\lambda$.
    steps:
      - id: gamma-poisson-vraisemblance
        hint: |
          Écrire la vraisemblance, à un facteur indépendant de $\lambda$ près.
        step: |
          $$
          \begin{aligned}
          p(\mathbf{y} \mid \lambda) &= \prod_{i=1}^n \frac{\lambda^{y_i} e^{-\lambda}}{y_i!} \\
          &\propto \lambda^s e^{-n \lambda}
          \end{aligned}
          $$
      - id: gamma-poisson-produit
        hint: Multiplier par la densité a priori, puis regrouper les facteurs.
        step: |
          $$
          \begin{aligned}
          p(\lambda \mid \mathbf{y}) &\propto \lambda^s e^{-n \lambda} \, \lambda^{\alpha - 1} e^{-\beta \lambda} \\
          &\propto \lambda^{\alpha + s - 1} e^{-(\beta + n) \lambda}
          \end{aligned}
          $$
      - id: gamma-poisson-loi
        hint: Reconnaître une densité usuelle.
        step: |
          $$\lambda \mid \mathbf{y} \sim \text{Gamma}(\alpha + s, \beta + n)$$
    drill: oui
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      \lambda \sim \text{Gamma}(\alpha, \beta)
      Y_i \mid \lambda \sim \text{Poisson}(\lambda)
      s = \sum_{i=1}^n y_i
    tags: [gamma-poisson, démonstration]

  - id: exemple-gamma-poisson
    recto: |
      Le nombre quotidien d'appels suit une loi de Poisson dont le paramètre a
      pour loi a priori $\text{Gamma}(2, 1)$ (forme et taux). On compte 105 appels
      en 30 jours. Quelle est la moyenne a posteriori de ce paramètre ?
    verso: |
      $$\frac{2 + 105}{1 + 30} = \frac{107}{31} \approx 3{,}45$$
    hints:
      - Déterminer d'abord la loi a posteriori.
    bonus: |
      La loi a posteriori est $\text{Gamma}(107, 31)$. Sa moyenne est bien plus
      proche de la moyenne observée (3,5) que de la moyenne a priori (2).
    verify: oui
    tags: [gamma-poisson, exemple]

---
deck: Statistiques bayésiennes::Mise à jour séquentielle
lang: fr
tags: [bayes, séquentiel]
macros: \input{preambule.sty}
cards:
  - id: principe-sequentiel
    recto: |
      En inférence bayésienne, comment tenir compte d'un nouveau lot de données
      sans retraiter les précédents ?
    verso: |
      On prend la loi a posteriori actuelle comme **nouvelle loi a priori**, et
      l'on applique le théorème de Bayes au seul nouveau lot.
    bonus: Les lots sont supposés indépendants sachant le paramètre.

  - id: preuve-sequentiel
    recto: |
      Deux lots de données, $\mathbf{y}_1$ et $\mathbf{y}_2$, sont indépendants
      sachant $\theta$. Montrer que les traiter l'un après l'autre donne la même
      loi a posteriori que les traiter ensemble.
    steps:
      - hint: Appliquer le théorème de Bayes aux deux lots réunis.
        step: |
          $$p(\theta \mid \mathbf{y}_1, \mathbf{y}_2) \propto p(\mathbf{y}_1, \mathbf{y}_2 \mid \theta) \, p(\theta)$$
      - hint: Utiliser l'indépendance conditionnelle.
        step: |
          $$= p(\mathbf{y}_2 \mid \theta) \, p(\mathbf{y}_1 \mid \theta) \, p(\theta)$$
      - hint: Reconnaître la loi a posteriori issue du premier lot.
        step: |
          $$\propto p(\mathbf{y}_2 \mid \theta) \, p(\theta \mid \mathbf{y}_1)$$
          C'est la mise à jour par $\mathbf{y}_2$ de la loi obtenue après
          $\mathbf{y}_1$.
    verify: oui
    given: |
      y_1 \perp y_2 \mid \theta
    tags: [démonstration]

  - id: ordre-des-lots
    recto: |
      Des lots de données sont indépendants sachant le paramètre. La loi a
      posteriori finale dépend-elle de l'ordre dans lequel on les traite ?
    verso: |
      **Non.** Chaque lot multiplie la densité par sa vraisemblance, et l'ordre
      des facteurs ne change pas le produit.

  - id: exemple-sequentiel
    recto: |
      Un taux de conversion $\theta$ a pour loi a priori $\text{Beta}(3, 12)$. On
      observe 2 succès en 10 essais, puis 4 succès en 15 essais. Quelle est la loi
      de $\theta$ après chaque lot ?
    verso: |
      D'abord $\text{Beta}(5, 20)$, puis $\text{Beta}(9, 31)$.
    bonus: |
      En une seule fois, avec le nombre total $Y$ de succès en 25 essais, on
      trouve bien
      $$\theta \mid Y = 6 \sim \text{Beta}(9, 31).$$
    verify: oui
    given: |
      \theta \sim \text{Beta}(3, 12)
      Y \mid \theta \sim \text{Binomiale}(25, \theta)
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

---
deck: Statistiques bayésiennes::Estimation ponctuelle
lang: fr
tags: [bayes, estimation]
macros: \input{preambule.sty}
cards:
  - id: estimateur-map
    recto: |
      L'estimateur du **maximum a posteriori** (MAP) d'un paramètre $\theta$
    verso: |
      L'estimateur qui retient le mode de la loi de $\theta$ sachant les données :
      $$\argmax_{\theta} \, p(\theta \mid \mathbf{y})$$
    inverted: oui
    tags: [définition]

  - id: map-regularisation
    recto: |
      En quel sens le maximum a posteriori est-il un maximum de vraisemblance
      **régularisé** ?
    verso: |
      Il maximise la log-vraisemblance augmentée d'un terme qui pénalise les
      valeurs peu plausibles a priori :
      $$\ln p(\mathbf{y} \mid \theta) + \ln p(\theta)$$
    hints:
      - Passer au logarithme dans le théorème de Bayes.
    bonus: |
      Avec une loi a priori gaussienne centrée, la pénalité est quadratique,
      comme en régression *ridge*.

  - id: map-uniforme
    recto: |
      Que devient l'estimateur du maximum a posteriori quand la loi a priori est
      uniforme sur tout l'espace des paramètres ?
    verso: |
      Il coïncide avec l'estimateur du **maximum de vraisemblance**.

  - id: perte-et-estimateur
    cloze: |
      Pour minimiser la perte moyenne a posteriori, on estime un paramètre réel
      par {{c1::la moyenne}} de sa loi a posteriori si la perte est l'erreur
      quadratique, et par {{c2::la médiane}} si c'est l'erreur absolue.
    bonus: |
      La moyenne a posteriori est parfois notée EAP (*expected a posteriori*).

  - id: preuve-moyenne-quadratique
    recto: |
      La loi a posteriori de $\theta$ a une variance finie. Déterminer le réel $a$
      qui minimise
      $$r(a) = \E[(\theta - a)^2 \mid \mathbf{y}].$$
    steps:
      - hint: |
          Intercaler la moyenne a posteriori $m$, puis développer le carré.
        step: |
          $$
          \begin{aligned}
          (\theta - a)^2 &= (\theta - m)^2 + (m - a)^2 \\
          &\quad + 2 (m - a) (\theta - m)
          \end{aligned}
          $$
      - hint: Prendre l'espérance a posteriori. Que devient le double produit ?
        step: |
          Il disparaît, car $\theta - m$ est centrée sachant $\mathbf{y}$ :
          $$r(a) = \Var(\theta \mid \mathbf{y}) + (m - a)^2$$
      - hint: |
          Un seul des deux termes dépend de $a$.
        step: |
          Le minimum est atteint en la **moyenne a posteriori** $m$, et il vaut
          $\Var(\theta \mid \mathbf{y})$.
    verify: oui
    given: |
      m = \E[\theta \mid \mathbf{y}]
    tags: [démonstration]

  - id: preuve-mediane-absolue
    recto: |
      La loi a posteriori de $\theta$ a une espérance finie et une fonction de
      répartition $F$ continue. Déterminer les réels $a$ qui minimisent
      $$r(a) = \E\bigl[\lvert \theta - a \rvert \bigm| \mathbf{y}\bigr].$$
    steps:
      - hint: |
          Dériver $\lvert \theta - a \rvert$ par rapport à $a$.
        step: |
          La dérivée vaut $1$ si $\theta < a$, et $-1$ si $\theta > a$. Le cas
          d'égalité est de probabilité nulle.
      - hint: Dériver sous l'espérance, par convergence dominée.
        step: |
          $$
          \begin{aligned}
          &r'(a) \\
          &= \Prob(\theta < a \mid \mathbf{y}) - \Prob(\theta > a \mid \mathbf{y}) \\
          &= 2 F(a) - 1
          \end{aligned}
          $$
      - hint: Étudier le signe de cette dérivée.
        step: |
          Elle croît de $-1$ à $1$. La fonction $r$ est donc minimale là où $F$
          vaut $1/2$, c'est-à-dire en toute **médiane a posteriori**.
    verify: oui
    given: |
      F(a) = \Prob(\theta \le a \mid \mathbf{y})
    tags: [démonstration]

  - id: mode-beta
    recto: |
      Une loi a posteriori est $\text{Beta}(\alpha, \beta)$, avec $\alpha > 1$ et
      $\beta > 1$. Quel est le maximum a posteriori ?
    verso: |
      C'est le mode de cette loi :
      $$\frac{\alpha - 1}{\alpha + \beta - 2}$$
    hints:
      - Annuler la dérivée du logarithme de la densité.
    bonus: |
      En $\theta$, la dérivée du logarithme de la densité a le signe de
      $$
      \begin{aligned}
      &(\alpha - 1) (1 - \theta) - (\beta - 1) \theta \\
      &= \alpha - 1 - (\alpha + \beta - 2) \theta.
      \end{aligned}
      $$
    verify: oui
    given: |
      \alpha > 1
      \beta > 1
    tags: [bêta-binomial, formule]

  - id: exemple-map
    recto: |
      Un taux de conversion a pour loi a posteriori $\text{Beta}(17, 43)$.
      Calculer son **maximum a posteriori**.
    verso: |
      $$\frac{17 - 1}{17 + 43 - 2} = \frac{16}{58} \approx 0{,}276$$
    verify: oui
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

  - id: exemple-moyenne
    recto: |
      Un taux de conversion a pour loi a posteriori $\text{Beta}(17, 43)$.
      Calculer sa **moyenne a posteriori**.
    verso: |
      $$\frac{17}{17 + 43} = \frac{17}{60} \approx 0{,}283$$
    bonus: |
      La loi s'étire un peu vers la droite : sa moyenne dépasse sa médiane
      (0,281), qui dépasse son mode (0,276).
    verify: oui
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

  - id: preuve-moyenne-ponderee
    recto: |
      Une proportion a pour loi a priori $\text{Beta}(\alpha, \beta)$, et l'on
      observe $k$ succès en $n$ essais. Écrire sa moyenne a posteriori comme une
      moyenne pondérée de la moyenne a priori et de la fréquence observée.
    steps:
      - hint: Partir de la loi a posteriori.
        step: |
          La loi $\text{Beta}(\alpha + k, \beta + n - k)$ a pour moyenne
          $$\frac{\alpha + k}{\alpha + \beta + n}$$
      - hint: |
          Couper la fraction en deux, puis faire apparaître
          $\alpha / (\alpha + \beta)$ et $k / n$.
        step: |
          $$= w \cdot \frac{\alpha}{\alpha + \beta} + (1 - w) \cdot \frac{k}{n}$$
          où le poids de la loi a priori est
          $$w = \frac{\alpha + \beta}{\alpha + \beta + n}.$$
    bonus: |
      La loi a priori pèse autant que $\alpha + \beta$ observations : son
      influence s'efface quand $n$ grandit.
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      n > 0
    tags: [bêta-binomial, démonstration]

  - id: exemple-retrecissement
    recto: |
      Une proportion a pour loi a priori $\text{Beta}(3, 12)$, et l'on observe
      35 succès en 100 essais. Pourquoi sa moyenne a posteriori est-elle inférieure
      à la fréquence observée ?
    verso: |
      Parce que la loi a priori l'attire vers sa propre moyenne, 0,2 :
      $$\frac{3 + 35}{15 + 100} = \frac{38}{115} \approx 0{,}330$$
    verify: oui
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

---
deck: Statistiques bayésiennes::Intervalles
lang: fr
tags: [bayes, intervalles]
macros: \input{preambule.sty}
cards:
  - id: intervalle-credibilite
    recto: |
      Un **intervalle de crédibilité** à 95 % pour un paramètre $\theta$
    verso: |
      Un intervalle $I$ qui, **sachant les données observées**, contient le
      paramètre avec une probabilité de 95 % :
      $$\Prob(\theta \in I \mid \mathbf{y}) = 0{,}95$$
    inverted: oui
    bonus: On dit aussi « intervalle crédible ».
    tags: [définition]

  - id: intervalle-confiance
    recto: |
      Un **intervalle de confiance** à 95 % pour un paramètre $\theta$
    verso: |
      Un intervalle construit par un procédé qui, **en répétant l'expérience**,
      encadre le paramètre dans 95 % des cas, quelle que soit sa vraie valeur.
    inverted: oui
    bonus: |
      Sur 50 expériences, on s'attend donc à ce que deux ou trois intervalles
      manquent leur cible.
    tags: [définition]

  - id: alea-intervalles
    cloze: |
      Pour un intervalle de confiance, la probabilité de 95 % vient de l'aléa
      {{c1::des données, donc des bornes, à paramètre fixé}}. Pour un intervalle
      de crédibilité, elle vient de l'aléa {{c1::du paramètre, à données fixées}}.

  - id: contresens-confiance
    recto: |
      Une étude donne $[0{,}26 \,;\, 0{,}44]$ comme intervalle de confiance à 95 %
      pour $\theta$. Peut-on en conclure que $\theta$ a 95 % de chances de s'y
      trouver ?
    verso: |
      **Non.** Dans le cadre fréquentiste, $\theta$ est fixe : il est dans cet
      intervalle ou il n'y est pas. Les 95 % qualifient la méthode, et non ce
      résultat particulier.
    bonus: Cette interprétation est celle d'un intervalle de crédibilité.
    tags: [piège]

  - id: intervalle-queues-egales
    recto: |
      Quelles sont les bornes de l'intervalle de crédibilité à 95 % **à queues
      égales** ?
    verso: |
      Les quantiles d'ordre 2,5 % et 97,5 % de la loi a posteriori.
    bonus: |
      Pour $\text{Beta}(38, 77)$, on obtient $[0{,}248 \,;\, 0{,}419]$.

      ```plot
      \theta \sim \text{Beta}(38, 77)
      95 % de la probabilité : 0{,}248 \le \theta \le 0{,}419
      ```
    tags: [définition]
    source: Cours de statistiques bayésiennes

  - id: region-hpd
    recto: |
      Comment construit-on la région de crédibilité **HPD** (*highest posterior
      density*) à 95 % ?
    verso: |
      On garde les valeurs dont la densité a posteriori dépasse un seuil, réglé
      pour qu'elles totalisent 95 % de la probabilité.
    bonus: |
      C'est la plus petite région de ce niveau. Si la densité a plusieurs modes,
      ce n'est pas toujours un intervalle.
    tags: [définition]

  - id: hpd-ou-queues-egales
    recto: |
      Les quantiles a posteriori d'ordre 2,5 % et 97,5 % délimitent-ils
      l'intervalle de plus haute densité (HPD) à 95 % ?
    verso: |
      **Pas en général** : ils délimitent l'intervalle à queues égales. Les deux
      coïncident notamment quand la densité est symétrique et unimodale.
    bonus: |
      Pour $\text{Beta}(38, 77)$, légèrement asymétrique :

      | Intervalle | Bornes |
      |---|---|
      | à queues égales | $[0{,}248 \,;\, 0{,}419]$ |
      | HPD | $[0{,}246 \,;\, 0{,}417]$ |
    tags: [piège]

---
deck: Statistiques bayésiennes::Facteur de Bayes
lang: fr
tags: [bayes, facteur-de-bayes]
macros: \input{preambule.sty}
cards:
  - id: facteur-de-bayes
    recto: |
      Comment définit-on le **facteur de Bayes** $\text{BF}_{12}$ du modèle $M_1$
      contre le modèle $M_2$, pour des données $\mathbf{y}$ ?
    verso: |
      C'est le rapport de leurs vraisemblances marginales :
      $$\text{BF}_{12} = \frac{p(\mathbf{y} \mid M_1)}{p(\mathbf{y} \mid M_2)}$$
    bonus: |
      Au-dessus de $1$, les données favorisent $M_1$. Aucun des deux modèles n'a à
      jouer le rôle d'une hypothèse nulle.
    tags: [définition]

  - id: marginale-modele
    recto: |
      Dans un facteur de Bayes, comment élimine-t-on le paramètre $\theta_j$ du
      modèle $M_j$ pour obtenir $p(\mathbf{y} \mid M_j)$ ?
    verso: |
      On intègre la vraisemblance selon la loi a priori du modèle :
      $$\int p(\mathbf{y} \mid \theta_j, M_j) \, p(\theta_j \mid M_j) \, d\theta_j$$
    bonus: |
      On prend une moyenne, et non un maximum : un modèle qui disperse trop ses
      prédictions est pénalisé.
    tags: [formule]

  - id: cote-a-posteriori
    recto: |
      Comment le facteur de Bayes $\text{BF}_{12}$ relie-t-il les probabilités a
      priori et a posteriori de deux modèles $M_1$ et $M_2$ ?
    verso: |
      Il multiplie leur rapport :
      $$\frac{\Prob(M_1 \mid \mathbf{y})}{\Prob(M_2 \mid \mathbf{y})} = \text{BF}_{12} \times \frac{\Prob(M_1)}{\Prob(M_2)}$$
    hints:
      - Écrire le théorème de Bayes pour chaque modèle, puis faire le quotient.
    verify: oui
    given: |
      \text{BF}_{12} = \frac{p(\mathbf{y} \mid M_1)}{p(\mathbf{y} \mid M_2)}
    tags: [formule]

  - id: echelle-jeffreys
    cloze: |
      **Échelle de Jeffreys** pour le facteur de Bayes :

      | $\text{BF}_{12}$ | Preuve en faveur de $M_1$ |
      |---|---|
      | de 1 à 3 | {{c1::anecdotique}} |
      | de 3 à 10 | {{c2::modérée}} |
      | de 10 à 30 | {{c3::forte}} |
      | de 30 à 100 | {{c4::très forte}} |
      | plus de 100 | {{c5::décisive}} |
    bonus: D'un seuil au suivant, le facteur est à peu près triplé.
    source: Cours de statistiques bayésiennes

  - id: facteur-inferieur-a-un
    recto: |
      Le facteur de Bayes de $M_1$ contre $M_2$ vaut 0,05. Qu'en conclut-on sur
      l'échelle de Jeffreys ?
    verso: |
      C'est une preuve **forte en faveur de** $M_2$, car le facteur inverse vaut
      $$\frac{1}{0{,}05} = 20.$$
    hints:
      - Échanger les rôles des deux modèles.
    verify: oui
    tags: [exemple]

  - id: preuve-marginale-beta-binomial
    recto: |
      Une proportion $\theta$ a pour loi a priori $\text{Beta}(\alpha, \beta)$.
      Sachant $\theta$, le nombre de succès $Y$ suit la loi
      $\text{Binomiale}(n, \theta)$. Calculer la vraisemblance marginale
      $\Prob(Y = k)$ à l'aide de la fonction bêta $B$.
    steps:
      - hint: |
          Intégrer la vraisemblance selon la loi a priori, en sortant les
          constantes.
        step: |
          $$\Prob(Y = k) = \binom{n}{k} \frac{J}{B(\alpha, \beta)}$$
          où $J$ désigne l'intégrale
          $$\int_0^1 \theta^{\alpha + k - 1} (1 - \theta)^{\beta + n - k - 1} \, d\theta$$
      - hint: Reconnaître la constante de normalisation d'une loi bêta.
        step: |
          $$= B(\alpha + k, \beta + n - k)$$
      - hint: Reporter cette valeur.
        step: |
          $$
          \begin{aligned}
          &\Prob(Y = k) \\
          &= \binom{n}{k} \frac{B(\alpha + k, \beta + n - k)}{B(\alpha, \beta)}
          \end{aligned}
          $$
    verify: oui
    given: |
      \alpha > 0
      \beta > 0
      n \in \N
      k \in \N
      k \le n
      \theta \sim \text{Beta}(\alpha, \beta)
      Y \mid \theta \sim \text{Binomiale}(n, \theta)
      J = \int_0^1 t^{\alpha + k - 1} (1 - t)^{\beta + n - k - 1} \, dt
    tags: [bêta-binomial, démonstration]

  - id: exemple-facteur-de-bayes
    recto: |
      On observe 20 succès en 50 essais. La loi a priori de la proportion est
      $\text{Beta}(1, 1)$ dans le modèle $M_1$, et $\text{Beta}(2, 8)$ dans le
      modèle $M_2$. Exprimer $\text{BF}_{12}$ à l'aide de la fonction bêta $B$.
    verso: |
      $$\frac{B(21, 31) / B(1, 1)}{B(22, 38) / B(2, 8)} \approx 1{,}14$$
    hints:
      - |
        Chaque vraisemblance marginale contient un quotient de deux valeurs de $B$.
      - Les coefficients binomiaux se simplifient.
    bonus: |
      L'avantage de $M_1$ est anecdotique : ces données ne départagent pas les
      deux modèles.
    verify: oui
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

---
deck: Statistiques bayésiennes::Test A/B
lang: fr
tags: [bayes, test-ab]
macros: \input{preambule.sty}
cards:
  - id: ab-principe
    recto: |
      Dans un test A/B bayésien, quelle quantité indique si le taux de conversion
      $\theta_B$ de la version B dépasse celui de la version A, $\theta_A$ ?
    verso: |
      La probabilité a posteriori
      $$\Prob(\theta_B > \theta_A \mid \mathbf{y}).$$
    bonus: |
      Contrairement à une p-valeur, elle répond directement à la question que se
      pose celui qui décide.

  - id: ab-loi-a-posteriori
    recto: |
      Dans un test A/B, la version A obtient $Y = 180$ conversions pour
      800 visiteurs. Avec une loi a priori uniforme, quelle est la loi a posteriori
      de son taux $\theta_A$ ?
    verso: |
      $$\theta_A \mid Y = 180 \sim \text{Beta}(181, 621)$$
    hints:
      - |
        La loi uniforme est la loi $\text{Beta}(1, 1)$.
    bonus: |
      Avec 210 conversions pour 800 visiteurs, la version B obtient de même
      $\text{Beta}(211, 591)$.
    verify: oui
    given: |
      \theta_A \sim \text{Beta}(1, 1)
      Y \mid \theta_A \sim \text{Binomiale}(800, \theta_A)
    tags: [bêta-binomial, exemple]
    source: Cours de statistiques bayésiennes

  - id: ab-monte-carlo
    recto: |
      Dans un test A/B, on connaît les lois a posteriori, indépendantes, des taux
      $\theta_A$ et $\theta_B$. Comment estimer
      $\Prob(\theta_B > \theta_A \mid \mathbf{y})$ par simulation ?
    verso: |
      On tire un grand nombre de couples selon ces lois, et l'on calcule la
      **proportion** de ceux où $\theta_B$ dépasse $\theta_A$.
    bonus: |
      ```python
      import numpy as np

      rng = np.random.default_rng()
      a = rng.beta(181, 621, 100_000)
      b = rng.beta(211, 591, 100_000)
      (b > a).mean()  # environ 0,96
      ```

  - id: ab-probabilite
    recto: |
      Dans un test A/B, les taux $\theta_A$ et $\theta_B$ sont indépendants a
      posteriori :

      | Taux | Moyenne | Écart type |
      |---|---|---|
      | $\theta_A$ | 0,2257 | 0,0148 |
      | $\theta_B$ | 0,2631 | 0,0155 |

      Par une approximation normale, estimer la probabilité que B l'emporte sur A.
    steps:
      - hint: |
          Calculer la moyenne de $\theta_B - \theta_A$.
        step: |
          $$0{,}2631 - 0{,}2257 = 0{,}0374$$
      - hint: |
          Calculer son écart type : les variances s'additionnent.
        step: |
          $$\sqrt{0{,}0148^2 + 0{,}0155^2} \approx 0{,}0214$$
      - hint: À combien d'écarts types de zéro se trouve cette moyenne ?
        step: |
          $$\frac{0{,}0374}{0{,}0214} \approx 1{,}75$$
          La table de la loi normale donne alors
          $$\Prob(\theta_B > \theta_A \mid \mathbf{y}) \approx 0{,}96.$$
    bonus: |
      Les lois exactes, $\text{Beta}(181, 621)$ et $\text{Beta}(211, 591)$,
      donnent aussi 0,96, bien que leurs densités se chevauchent.

      ```plot
      A, 180 sur 800 : \theta_A \sim \text{Beta}(181, 621)
      B, 210 sur 800 : \theta_B \sim \text{Beta}(211, 591)
      ```
    verify: oui
    tags: [exemple]
    source: Cours de statistiques bayésiennes

  - id: ab-gain-relatif
    recto: |
      Dans un test A/B de taux de conversion $\theta_A$ et $\theta_B$, comment
      définit-on le **gain relatif** (*lift*) de B sur A ?
    verso: |
      $$\frac{\theta_B - \theta_A}{\theta_A}$$
    bonus: |
      Sa loi a posteriori donne l'ampleur de l'effet. Avec 180 conversions contre
      210, pour 800 visiteurs par version, sa médiane est proche de 17 %.
    tags: [définition]

  - id: ab-intervalle-contient-zero
    recto: |
      Dans un test A/B, la version B l'emporte avec une probabilité a posteriori
      de 96 %. Pourtant, l'intervalle de crédibilité à 95 % de son gain relatif, à
      queues égales, contient zéro. Pourquoi n'est-ce pas contradictoire ?
    verso: |
      L'intervalle ne laisse que **2,5 %** de la probabilité à sa gauche, alors
      que le gain est négatif avec une probabilité de **4 %** : sa borne inférieure
      est donc négative.
    bonus: |
      Avec 180 conversions contre 210, pour 800 visiteurs par version, il va
      d'environ −2 % à +39 %.
    tags: [piège, intervalles]

  - id: p-valeur
    recto: Dans un test A/B fréquentiste, que mesure la p-valeur ?
    verso: |
      La probabilité d'observer un écart au moins aussi grand que celui des
      données, **si les deux taux étaient égaux**.
    bonus: |
      Ce n'est ni la probabilité que les taux soient égaux, ni celle que B soit
      moins bonne que A.
    tags: [définition]

  - id: ab-comparaison
    recto: |
      Sur les mêmes données A/B, le test du $\chi^2$ donne une p-valeur de 0,09,
      non significative au seuil de 5 %, tandis que B l'emporte avec une
      probabilité a posteriori de 0,96. Pourquoi ces résultats sont-ils
      compatibles ?
    verso: |
      Ils répondent à **deux questions différentes**. Le test juge l'écart observé,
      dans un sens ou dans l'autre, en supposant les taux égaux ; le calcul
      bayésien juge l'hypothèse $\theta_B > \theta_A$ au vu des données.
    bonus: |
      Il s'agit de 180 conversions contre 210, pour 800 visiteurs par version, et
      d'un test avec correction de continuité. L'intervalle de confiance à 95 % de
      la différence, $[-0{,}005 \,;\, 0{,}080]$, contient zéro.
    tags: [piège]
    source: Cours de statistiques bayésiennes

---
deck: Statistiques bayésiennes::Exercices
lang: fr
description: Les nombres de ces cartes changent à chaque révision.
tags: [bayes, exercice]
macros: \input{preambule.sty}
cards:
  - id: exercice-depistage
    recto: |
      Une maladie touche $\plug{m}$ % d'une population. Un test est positif chez
      $\plug{s}$ % des malades et chez $\plug{f}$ % des personnes saines. Quelle
      est la probabilité d'être malade quand le test est positif ?
    verso: |
      $$
      \frac{\plug{m \times s}}{\plug{m \times s} + \compute{100 - m} \times \plug{f}}
      \approx \compute[2]{\frac{m s}{m s + (100 - m) f}}
      $$
    hints:
      - Sur 10 000 personnes, compter les vrais positifs, puis les faux.
    verify: oui
    vary: |
      m \in \{1, 2, 4, 5, 10\}
      s \in \{80, 90, 95, 99\}
      f \in \{2, 5, 10\}

  - id: exercice-beta-binomial
    recto: |
      Un taux de conversion $\theta$ a pour loi a priori
      $\text{Beta}(\plug{a}, \plug{b})$. Sur $\plug{n}$ visiteurs, le nombre $Y$
      d'acheteurs est de $\plug{k}$. Quelle est la loi a posteriori ?
    verso: |
      $$\theta \mid Y = \plug{k} \sim \text{Beta}(\compute{a + k}, \compute{b + n - k})$$
    hints:
      - Compter les succès, puis les échecs.
    bonus: |
      ```plot
      \theta \in [0, 1]
      a priori : \theta \sim \text{Beta}(a, b)
      a posteriori : \theta \sim \text{Beta}(a + k, b + n - k)
      ```
    verify: oui
    given: |
      \theta \sim \text{Beta}(a, b)
      Y \mid \theta \sim \text{Binomiale}(n, \theta)
    vary: |
      a, b \in \{2, \dots, 9\}
      n \in \{10, 20, 50\}
      k \in \{2, \dots, n - 2\}
    variants: 12
    tags: [bêta-binomial]

  - id: exercice-moyenne-a-posteriori
    recto: |
      Une proportion a pour loi a priori $\text{Beta}(\plug{a}, \plug{b})$. On
      observe $\plug{k}$ succès en $\plug{n}$ essais. Quelle est sa **moyenne a
      posteriori** ?
    verso: |
      $$\plug{\frac{a + k}{a + b + n}} \approx \compute[3]{\frac{a + k}{a + b + n}}$$
    verify: oui
    vary: |
      a, b \in \{1, \dots, 9\}
      n \in \{10, 20, 50\}
      k \in \{1, \dots, n - 1\}
    tags: [bêta-binomial]

  - id: exercice-map
    recto: |
      Une proportion a pour loi a posteriori $\text{Beta}(\plug{a}, \plug{b})$.
      Calculer son **maximum a posteriori**.
    verso: |
      $$\plug{\frac{a - 1}{a + b - 2}} = \compute{\frac{a - 1}{a + b - 2}}$$
    verify: oui
    vary: |
      a, b \in \{3, \dots, 30\}
      a \ne b
    tags: [bêta-binomial]

  - id: exercice-sequentiel
    cloze: |
      Une proportion a pour loi a priori $\text{Beta}(\plug{a}, \plug{b})$. Après
      $\plug{k}$ succès en 10 essais, sa loi est
      {{c1::$\text{Beta}(\compute{a + k}, \compute{b + 10 - k})$}}. Après $\plug{m}$
      autres succès en 15 autres essais, elle devient
      {{c1::$\text{Beta}(\compute{a + k + m}, \compute{b + 25 - k - m})$}}.
    vary: |
      a, b \in \{1, \dots, 12\}
      k, m \in \{2, \dots, 9\}
    tags: [bêta-binomial]

  - id: exercice-gamma-poisson
    recto: |
      Le nombre quotidien d'appels suit une loi de Poisson dont le paramètre a
      pour loi a priori $\text{Gamma}(\plug{a}, \plug{b})$ (forme et taux). On
      compte $\plug{s}$ appels en $\plug{n}$ jours. Quelle est la moyenne a
      posteriori de ce paramètre ?
    verso: |
      $$\plug{\frac{a + s}{b + n}} \approx \compute[2]{\frac{a + s}{b + n}}$$
    hints:
      - Déterminer d'abord la loi a posteriori.
    bonus: La loi a posteriori est $\text{Gamma}(\compute{a + s}, \compute{b + n})$.
    verify: oui
    vary: |
      a \in \{2, \dots, 6\}
      b \in \{1, 2, 3\}
      n \in \{5, 7, 10, 14, 30\}
      s \in \{2n, \dots, 5n\}
    tags: [gamma-poisson]

  - id: exercice-normal-normal
    recto: |
      La durée moyenne $\mu$ d'un traitement, en jours, a pour loi a priori
      $\mathcal{N}(\plug{m}, \plug{t})$. Sachant $\mu$, les durées sont
      indépendantes et normales, de variance $\plug{s}$. Chez $\plug{n}$ patients,
      leur moyenne est de $\plug{y}$ jours. Calculer la variance et la moyenne a
      posteriori de $\mu$.
    steps:
      - id: variance
        hint: Additionner les précisions, puis inverser.
        step: |
          La variance vaut
          $$\plug{\frac{1}{\frac{1}{t} + \frac{n}{s}}} = \plug{v}.$$
      - id: moyenne
        hint: Pondérer chacune des deux moyennes par sa précision.
        step: |
          La moyenne vaut
          $$
          \plug{v \left( \frac{m}{t} + \frac{n y}{s} \right)}
          \approx \compute[2]{v \left( \frac{m}{t} + \frac{n y}{s} \right)}.
          $$
    drill: oui
    verify: oui
    vary: |
      m, y \in \{6, \dots, 14\}
      m \ne y
      t, s \in \{2, 4, 9\}
      n \in \{5, 10, 25\}
      v = \frac{1}{\frac{1}{t} + \frac{n}{s}}
    tags: [normal-normal]

  - id: exercice-intervalle-normal
    recto: |
      Un paramètre $\mu$ a pour loi a posteriori $\mathcal{N}(\plug{m}, \compute{s^2})$.
      Donner son intervalle de crédibilité à 95 %.
    verso: |
      $$[\compute[2]{m - 1{,}96 s} \,;\, \compute[2]{m + 1{,}96 s}]$$
    hints:
      - Le second paramètre est la variance.
    bonus: |
      La moyenne, à $1{,}96 \times \plug{s}$ près.

      ```plot
      \mu \sim \mathcal{N}(m, s^2)
      95 % : m - 1{,}96 s \le \mu \le m + 1{,}96 s
      ```
    vary: |
      m \in \{10, \dots, 30\}
      s \in \{2, 3, 4, 5\}
    variants: 12

  - id: exercice-cote
    recto: |
      A priori, le modèle $M_2$ est $\plug{r}$ fois plus probable que $M_1$, son
      seul rival. Les données donnent $\text{BF}_{12} = \plug{f}$. Quelle est la
      probabilité a posteriori de $M_1$ ?
    steps:
      - hint: Multiplier la cote a priori par le facteur de Bayes.
        step: |
          $$\plug{\frac{1}{r} \times f} = \plug{c}$$
      - hint: Passer de la cote à la probabilité.
        step: |
          $$\plug{\frac{c}{1 + c}} = \compute{\frac{c}{1 + c}}$$
    verify: oui
    vary: |
      r \in \{2, 3, 4, 9\}
      f \in \{2, 5, 6, 10, 12, 30\}
      c = \frac{f}{r}

  - id: exercice-probabilite-a-posteriori
    recto: |
      Partant d'une loi a priori uniforme, on observe $\plug{n}$ succès en autant
      d'essais. Quelle est la probabilité a posteriori que la proportion $\theta$
      dépasse $\plug{t}$ ?
    verso: |
      $$1 - \plug{t}^{\compute{n + 1}} \approx \compute[3]{\Prob(\theta > t)}$$
    hints:
      - La loi a posteriori est $\text{Beta}(\compute{n + 1}, 1)$.
    verify: oui
    given: \theta \sim \text{Beta}(n + 1, 1)
    vary: |
      n \in \{2, \dots, 6\}
      t \in \{0{,}5 ; 0{,}7 ; 0{,}8 ; 0{,}9\}
    tags: [bêta-binomial]
