"""The few words that cards and deck descriptions add to an author's own."""

from typing import NamedTuple


class Words(NamedTuple):
    hint: str
    step: str
    next_step: str
    housekeeping: str
    preface: str
    removed: str
    moved: str


_WORDS = {
    "en": Words(
        "Hint",
        "Step",
        "Next step?",
        "After an update: removed and moved cards",
        "With the Rectoverso add-on, there is nothing to do. A triple click selects a search.",
        "These cards have left the deck. Paste this search into Browse, then delete what it finds.",
        "These cards now belong in “{deck}”. Paste this search into Browse, then use Change Deck.",
    ),
    "fr": Words(
        "Indice",
        "Étape",
        "Étape suivante\xa0?",
        "Après une mise à jour\xa0: cartes retirées et déplacées",
        "Avec le greffon Rectoverso, il n’y a rien à faire. Un triple clic sélectionne une "
        "recherche.",
        "Ces cartes ont quitté le paquet. Collez cette recherche dans Parcourir, puis supprimez "
        "ce qu’elle trouve.",
        "Ces cartes vont désormais dans «\xa0{deck}\xa0». Collez cette recherche dans Parcourir, "
        "puis changez-les de paquet.",
    ),
}


def words(lang: str) -> Words:
    return _WORDS.get(lang.partition("-")[0], _WORDS["en"])
