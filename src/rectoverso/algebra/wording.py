"""What a card's French or English words say about its formulas. They only ever excuse."""

import re
from functools import cache

_PATTERNS = {
    "condition": r"(?:\b(?:si|if|ssi|iff|pour|for|lorsque|quand|when|whenever|où|where|avec|with"
    r"|soit|soient|let|pose|posons|posant|set|setting|supposons|suppose|supposant|assume|assuming"
    r"|sachant|given|dès|provided|condition|cas|case|such|tel(?:le)?s?|vérifi\w+|satisf\w+|until)"
    r"(?:\s+(?:que|that|tou[ts]|toutes?|all|any|every|each|on a|réels?|entiers?|real|integer))*"
    r"|[∀⇔])[\s:(,]*$",
    "alternative": r"^\W*(?:ou|or)\W*$",
    "to prove": r"\b(?:montre[rz]|démontre[rz]|prouve[rz]|établi(?:r|ssez)|vérifie[rz]|prove|show"
    r"|verify)\s+(?:que|that|l'égalité|l'identité|the identity)[\s:]*$",
    "equation": r"\b(?:résou|résol|solv|solution|(?:in)?[ée]quation|racines?\b(?! carr| cub)"
    r"|(?<!square )(?<!cube )roots?\b|zéros|zeros|inconnue|unknown|points? (?:fixe|critique)"
    r"|(?:fixed|critical) point|intersect|caractéris|characteri[sz]|condition|contrainte"
    r"|constraint|récurrence\b(?= d| s| v)|recurrence|quel(?:le)?s? valeurs?|(?:what|which) values?"
    r"|s'annule|vanish|courbe|curve|lieu\b|locus|quand\b.*\?|when (?:is|does|do|are)\b)",
    "false": r"\b(?:faux|fausses?|erreurs?|erroné|incorrect|piège|absurd|contradiction|false|wrong"
    r"|mistake|error|fallacy|pitfall|contre-exemple|counterexample|jamais|never|n'a pas|not true"
    r"|pas vrai|ne pas (?:écrire|confondre)|(?:does|do) not hold|don't|misconception)",
    "other arithmetic": r"\b(?:mod\b|modul[oa]|congru|binaire|binary|hexa|octal|base \d|bool|xor"
    r"|caractéristique \d|characteristic \d|corps fini|finite field|tropical|quaternion|reste\b"
    r"|remainder|euclid(?:ean|ienne)|division entière|integer division|degrés\b|degrees|triangle"
    r"|horloge|clock|ordina|cardina|logi(?:c|que)\b|idempot|nilpot)"
    r"|\\[pb]?mod\b|\\mathbb\{[FH]\}|\\mathbb\{Z\}\s*[/_]|\\oplus|\\equiv",
    "not numbers": r"\b(?:matri[cx]|vecteur|vector|endomorphism|op[ée]rat(?:eur|or)|group|anneau"
    r"|ring\b|permutation|quaternion|commut)",
    "restriction": r"\b(?:positi[fv]|n[ée]gati[fv]|nonneg|non[- ]n[uéez]|entiers?\b|integer|naturel"
    r"|natural (?:number|n\b)|pairs?\b|impair|even\b|odd\b|aigu|acute|premier|prime\b|assez|enough"
    r"|sufficiently|entre\b|between|intervalle|interval|sur\s*$|on\s*$|sup[ée]rieur|inf[ée]rieur"
    r"|greater|less than|distinct|quadrant|unit[ée]?\b|module\b|modulus|longueur|length)",
    "operation": r"\b(?:d[ée]riv|differenti|primitiv|antideriv|int[ée]gr|limit|transform|inverse"
    r"|conjug|modul|discriminant|oppos|double|carré de|square of|somme|sum\b|valeur|value|image"
    r"|espérance|expect|variance|degr|coefficient|maxim|minim|norm|suivant|next)",
    "approximation": r"\b(?:approx|environ|voisinage|near\b|small\b|petits?\b|ordre|order|taylor"
    r"|limité|linéaris|lineari[sz]|arrondi|round)",
    "continuity": r"\b(?:continu|densit|sans atome|atomless|presque sûr|almost sure)",
    "chance": r"\b(?:ind[ée]pend|i\.?i\.?d|corr[ée]l|centr[ée]|cent(?:er|re)ed|réduite|standard"
    r"|sym+[ée]tri|loi\b|law\b|distribut|bernoulli|binomi|poisson|gaussi|normal|uniform|exponenti"
    r"|disjoint|incompatible|exclusi|partition|inclus|subset|martingale|indicat"
    r"|biais|bias|moyenne|mean\b|mémoire|memory)",
}


@cache
def _pattern(topic: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[topic], re.IGNORECASE)


def speaks_of(topic: str, text: str) -> bool:
    return _pattern(topic).search(text.replace("’", "'").replace("*", "")) is not None
