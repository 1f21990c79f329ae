"""What a card's French or English words say about its formulas. They only ever excuse."""

import re
from functools import cache
from typing import Literal

Topic = Literal[
    "condition",
    "alternative",
    "otherwise",
    "to prove",
    "equation",
    "mistake",
    "other arithmetic",
    "numerals",
    "not numbers",
    "restriction",
    "operation",
    "approximation",
    "rounding",
    "units",
    "rewriting",
    "story",
    "named number",
    "infinity",
    "continuity",
    "chance",
]

# A word does not start after a backslash: \operatorname says nothing about operators.
_START = r"(?<![\w\\])"

_PATTERNS: dict[Topic, str] = {
    # These three describe the words just before a formula.
    "condition": rf"""(?: {_START}
        (?: si | if | ssi | iff | pour | for | lorsque | quand | when | whenever | où | where | avec
        | with | soit | soient | let | pose | posons | posant | set | setting | supposons | suppose
        | supposant | assume | assuming | sachant | given | dès | provided | condition | cas | case
        | such | tel(?:le)?s? | vérifi\w+ | satisf\w+ | until | hypothèse | hypothesis )
        (?: \s+ (?: que | that ) )? | [∀⇔] ) [\s:(]* $""",
    "alternative": r"^ \W* (?: ou | or ) \W* $",
    "to prove": rf"""{_START}
        (?: (?:dé)?montre[rz] | prouve[rz] | établi(?:r|ssez) | vérifie[rz] | prove | show
        | verify ) \s+ (?: que | that | l'égalité | l'identité | the\ identity ) [\s:]* $""",
    "otherwise": rf"{_START} (?: sinon | otherwise | ailleurs | elsewhere )",
    "equation": rf"""{_START}
        (?: résou | résol | solv | solution | (?:in)?[ée]quation | racines?\b(?!\ carr|\ cub)
        | (?<!square\ )(?<!cube\ )roots?\b | zéros | zeros | inconnue | unknown | intersect
        | points?\ (?:fixe|critique) | (?:fixed|critical)\ point | caractéris | characteri[sz]
        | conditions?\b | contrainte | constraint | relation\ de\ récurrence | recurrence
        | quel(?:le)?s?\ valeurs? | (?:what|which)\ values? | s'annule | vanish | courbe | curve
        | lieu\b | locus | quand\ a-t-on | when\ (?:is|does|do|are)\b
        | (?:trouver|find)\s+\w\s | d[ée]fini(?:t\b|tion|ss|r\b) | defin(?:e|ing) | antécédent
        | preimage | cas\ d'égalité | equality\ (?:case|hold) | case\ of\ equality | [ée]quilibr
        | indiff[ée]ren | break-even | optim | maximi[sz] | minimi[sz] | vraisemblance
        | likelihood\ est | maximum\ lik | golden | doré | nombre\ d'or | lemniscat | cardio[iï]d
        | m[ée]dian | valeurs?\ propres? | eigenvalue | normalis | coni[cq] | ellipse
        | parabol[ae]\b | hyperbol[ae]\b )""",
    "story": rf"""{_START}
        (?: mêmes?\b | same\b | communs?\b | in\ common | [ée]quidist | bisector | médiatrice
        | passant | passe\ par | through | tradui | probl[èe]m | meet | rencontr
        | \d+\ [^\W\d] )""",
    "rewriting": rf"""{_START}
        (?: développ | expand | simplif | factori[sz] | factor\b | rédui[rs] | distribu(?:er|te)\b
        | identit )""",
    "mistake": rf"""{_START}
        (?: faux | fausse | erreurs?\b(?!\ quadr|[- ]type|\ standard) | erroné | incorrect | piège
        | absurd | contradiction | false\b(?!\ pos|\ neg) | wrong | mistake | fallacy | pitfall
        | (?<!squared\ )(?<!standard\ )error(?!\ func) | contre-exemple | counterexample | jamais
        | never | n'a\ pas | not\ true | pas\ vrai | ne\ pas\ (?:écrire|confondre) | not\ hold
        | don't | misconception | freshman | flaw | paradox | sophism | naï[fv] | naive
        | attention | beware | careful | tempt | tentant | croire | faudrait | would\b | lequel
        | laquelle | which\ (?:is|one|of)\b | correcte?\b | non?\s*[:.,!]
        | (?:a-t-on|est-il\ vrai|is\ it\ true)\b )""",
    "other arithmetic": rf"""{_START}
        (?: mod\b | modul[oa] | congru | bool | xor
        | (?:caractéristique|characteristic)\ \d | corps\ fini | finite\ field | tropical
        | quaternion | reste\b | remainder | euclidienne | euclidean\ div | division\ entière
        | integer\ division | degrés\b | degrees | (?<!pascal's\ )triangle\b(?!\ ineq|\ de\ pascal)
        | horloge | clock | ordinal | cardinal | logi(?:c|que)\b | idempot | nilpot
        | frobenius | GF\s*[({{] | galois | \w-adi(?:c|que) | dual\ number | nombres?\ dua(?:l|ux)
        | overflow | dépassement | floating | flottant | symbole\ de\ (?:legendre|jacobi)
        | (?:legendre|jacobi)\ symbol | ramanujan\ sum | sommation\ d[e'] | r[ée]gulari[sz]ation
        | ces[àa]ro\ sum | dernier\ chiffre | chiffre\ des\ unités | (?:last|units?)\ digit
        | cipher | chiffrement | césar | de\ la\ semaine | of\ the\ week | farey | médiante
        | mediant | loi\ (?:de\ composition|interne) | (?:new|binary|nouvelle)\ op[ée]ration
        | regular\ expression | expressions?\ régulière )
        | \\[pb]?mod\b | \\mathbb\{{[FH]\}} | \\mathbb\{{Z\}}\s*/
        | \\mathbb\{{Z\}}_\{{?\w | \\oplus""",
    "numerals": rf"{_START} (?: binaire | binary | hexa | octal | base\ \d )",
    "not numbers": rf"""{_START}
        (?: matri[cx] | vecteur | vector | endomorphism | op[ée]rat(?:eur|or) | groupe?s?\b | anneau
        | rings?\b | permutation | quaternion | (?:anti-?)?commut )""",
    "restriction": rf"""{_START}
        (?: positi[fv] | n[ée]gati[fv] | nonneg | non[- ]n[uéez] | entiers?\b | integer
        | natural\ number | pairs?\b | impair | even\b | odd\b | aigu | acute | premier | prime\b
        | assez | enough | sufficiently | entre\b | between | interval | sup[ée]rieur | inf[ée]rieur
        | greater | less\ than | distinct | quadrant | unit[ée]?\b | module\b | modulus | longueur
        | plus\ (?:grand|petit) | (?:larg|small|bigg)er | at\ (?:least|most) | au\ (?:moins|plus)
        | above | below | gauche | à\ droite | diff[ée]rente?s?\b | oppos | (?:si|if|when)\ \w\b
        | lorsque | quand | whenever | certain\ rang | eventually | rayon | radius | côté | sides?\b
        | hauteur | height | distance | polaire | polar | écart[- ]type | deviation
        | decay | croissances\ comparées
        | length | hypoth | récurrence | hérédité | naturels?\b | induct | probabilit )
        | {_START} (?: sur | on | dans | in ) \s+ (?: \\left | [\[\](] | \\mathbb\{{R\}}[_^] )""",
    "operation": rf"""{_START}
        (?: d[ée]riv | differenti | primitiv | antideriv | int[ée]gr | limit | transform
        | conjug | modul | argument | discriminant | oppos | double\ de | absolu | propres?\b
        | image | espérance | expect | variance | degr | coefficient | maxim | minim | norm | next
        | partie | part\b | déterminant | determinant | racine | root | inverse | eigen )""",
    "approximation": rf"""{_START}
        (?: approx | environ | voisinage | near\b | small\b | petits?\b | ordre | order | taylor
        | stirling | asympto | limité | lin[ée]ari[sz] | arrondi | round )""",
    "named number": rf"""{_START} (?: de\ l'unité | of\ unity | nombre\ d'or | golden )
        | \\mathbb\{{[QZ]\}} [(\[]""",
    "rounding": rf"""{_START}
        (?: arrondi | round | nearest | près\b | approch | approx | environ | roughly | estim
        | tronqu | truncat | significa | ordre\ de\ grandeur | order\ of\ magnitude
        | \d+\s+(?:h|min|r)\s+\d )""",
    "units": rf"""[%‰€] | {_START}
        (?: pour\ ?cent | per\ ?cent | conver(?:t|sion) | unit[ée]?s?\b | [kcdm][mgl][²³23]?\b
        | (?:kilo|centi|milli)?(?:m[èe]t(?:re|er)|gram|lit(?:re|er)) | hectare | minute | hours?\b
        | heure | secondes\b | seconds\b | centimes | cents\b | milli[eo] | thousand )""",
    "infinity": rf"{_START} (?: infini | asympto | grands?\b | large\b ) | \\infty",
    "continuity": rf"{_START} (?: continu | densit | atom | presque\ sûr | almost\ sure )",
    "chance": rf"""{_START}
        (?: ind[ée]pend | i\.?i\.?d | (?:un|dé)?corr[ée]l | centr[ée] | centered | réduite
        | sym+[ée]tri | lois?\b | law\b | distribut | bernoulli | binomi | poisson | gaussi | normal
        | uniform | exponenti | disjoint | incompatible | exclusi | partition | inclus | subset
        | martingale | indicat | biais | (?:un)?bias | moyenne | mean\b | mémoire | memory
        | standard | orthogon | noise | bruit | lancer | toss | rolls?\b | tirage | draws?\b )
        | \\subset | \\emptyset | \\varnothing""",
}


@cache
def _pattern(topic: Topic) -> re.Pattern[str]:
    return re.compile(_PATTERNS[topic], re.IGNORECASE | re.VERBOSE)


def speaks_of(topic: Topic, text: str) -> bool:
    return _pattern(topic).search(text.replace("’", "'").replace("*", "")) is not None
