"""All that the add-on says, in English and in French. It is always shown as plain text."""

# A phrase that counts has its singular and its plural, parted by "|".
PHRASES = {
    # The outcome
    "changed": ("“{title}” has been updated.", "« {title} » a été mis à jour."),
    "unchanged": ("“{title}” is already up to date.", "« {title} » est déjà à jour."),
    "older": (
        "This package of “{title}” is older than the one you have. Nothing was changed.",
        "Ce paquet de « {title} » est plus ancien que le vôtre. Rien n’a été modifié.",
    ),
    "added": ("{n} note added|{n} notes added", "{n} note ajoutée|{n} notes ajoutées"),
    "updated": ("{n} note changed|{n} notes changed", "{n} note modifiée|{n} notes modifiées"),
    "cards_added": (
        "{n} card added to a note that you had|{n} cards added to notes that you had",
        "{n} carte ajoutée à une note existante|{n} cartes ajoutées à des notes existantes",
    ),
    "moved": ("{n} card moved|{n} cards moved", "{n} carte déplacée|{n} cartes déplacées"),
    "suspended": (
        "{n} card removed by the author, now suspended|"
        "{n} cards removed by the author, now suspended",
        "{n} carte retirée par l’auteur, désormais suspendue|"
        "{n} cartes retirées par l’auteur, désormais suspendues",
    ),
    "woken": (
        "{n} card restored by the author|{n} cards restored by the author",
        "{n} carte rétablie par l’auteur|{n} cartes rétablies par l’auteur",
    ),
    "media": (
        "{n} missing picture or sound restored|{n} missing pictures or sounds restored",
        "{n} image ou son manquant rétabli|{n} images ou sons manquants rétablis",
    ),
    "look": ("The cards have a newer look", "La présentation des cartes a changé"),
    "described": ("A deck’s description has changed", "La description d’un paquet a changé"),
    "kept": (
        "{n} note keeps your own text|{n} notes keep your own text",
        "{n} note garde votre texte|{n} notes gardent votre texte",
    ),
    "replaced": (
        "{n} text of yours gave way to the author’s correction|"
        "{n} texts of yours gave way to the author’s corrections",
        "{n} de vos textes a fait place à la correction de l’auteur|"
        "{n} de vos textes ont fait place aux corrections de l’auteur",
    ),
    "retyped": (
        "{n} note was left alone, since it has another note type here|"
        "{n} notes were left alone, since they have another note type here",
        "{n} note est restée telle quelle : elle a ici un autre type de note|"
        "{n} notes sont restées telles quelles : elles ont ici un autre type de note",
    ),
    "foreign": (
        "{n} note was left alone, since it came from another project|"
        "{n} notes were left alone, since they came from another project",
        "{n} note est restée telle quelle : elle vient d’un autre projet|"
        "{n} notes sont restées telles quelles : elles viennent d’un autre projet",
    ),
    "replaced_list": (
        "Your texts that were replaced (a backup has them too):",
        "Vos textes remplacés (une sauvegarde les contient aussi) :",
    ),
    "kept_list": ("Notes that keep your text:", "Notes qui gardent votre texte :"),
    "retyped_list": (
        "To update these, give them a Rectoverso type with Browse → Notes → Change Note Type:",
        "Pour les mettre à jour, donnez-leur un type Rectoverso par Parcourir → Notes → "
        "Modifier le type de la note :",
    ),
    "foreign_list": (
        "To let this project take these over, open its package with File → Import:",
        "Pour que ce projet les reprenne, ouvrez son paquet par Fichier → Importer :",
    ),
    "undo_hint": (
        "Your reviews and your tags are kept. Edit → Undo takes this update back.",
        "Vos révisions et vos étiquettes sont conservées. Édition → Annuler défait cette mise à "
        "jour.",
    ),
    "undo_name": ("Rectoverso Update", "Mise à jour Rectoverso"),
    "adopt": ("Update those too", "Les mettre à jour aussi"),
    # Refusals
    "nothing_changed": ("Nothing was changed.", "Rien n’a été modifié."),
    "not_a_package": (
        "This is not a package made by Rectoverso. Its name should end in .apkg.",
        "Ce n’est pas un paquet fait par Rectoverso. Son nom doit finir par .apkg.",
    ),
    "damaged": (
        "This package is damaged. Get it again, or tell its author.",
        "Ce paquet est abîmé. Téléchargez-le à nouveau, ou prévenez son auteur.",
    ),
    "too_large": (
        "This package is larger than the add-on accepts.",
        "Ce paquet dépasse la taille que le greffon accepte.",
    ),
    "too_new": (
        "This needs a newer Rectoverso add-on. It is offered beside the package.",
        "Il faut une version plus récente du greffon Rectoverso. Elle est proposée à côté du "
        "paquet.",
    ),
    "unreadable": ("This file cannot be read: {reason}.", "Ce fichier est illisible : {reason}."),
    "type_changed": (
        "Fields or card types were added to the note type “{name}”, removed or reordered, so Anki "
        "cannot update its notes. Put them back in Tools → Manage Note Types, then try again. "
        "For remarks of your own, write in the field Bonus.",
        "Des champs ou des types de carte du type de note « {name} » ont été ajoutés, retirés ou "
        "déplacés : Anki ne peut plus mettre ses notes à jour. Rétablissez-les dans Outils → "
        "Gérer les types de note, puis réessayez. Pour vos remarques, écrivez dans le champ "
        "Bonus.",
    ),
    "failed": ("The update failed: {reason}", "La mise à jour a échoué : {reason}"),
    "bad_address": (
        "Give an address that starts with https://, or the whole path of a file or a folder.",
        "Donnez une adresse qui commence par https://, ou le chemin complet d’un fichier ou d’un "
        "dossier.",
    ),
    "no_such_path": ("There is nothing at this path.", "Il n’y a rien à ce chemin."),
    "unreachable": (
        "This address cannot be reached: {reason}.",
        "Cette adresse est injoignable : {reason}.",
    ),
    "gone": (
        "There is no package at this address (HTTP {status}). Ask the author for the new one.",
        "Il n’y a pas de paquet à cette adresse (HTTP {status}). Demandez la nouvelle à l’auteur.",
    ),
    "insecure": (
        "This address leads to one that is not https, which is never followed.",
        "Cette adresse renvoie vers une autre qui n’est pas en https, et qui n’est pas suivie.",
    ),
    "other_project": (
        "This address now holds another project. If you trust it, stop following it, then follow "
        "it again.",
        "Cette adresse contient maintenant un autre projet. Si vous lui faites confiance, cessez "
        "de la suivre, puis suivez-la de nouveau.",
    ),
    # The menu and its dialogs
    "open": ("Open a package…", "Ouvrir un paquet…"),
    "follow": ("Follow a deck…", "Suivre un paquet…"),
    "check": ("Check for updates", "Chercher les mises à jour"),
    "follow_help": (
        "Paste the address of a package, or the path of a file or a folder. Each new release will "
        "arrive when Anki starts.",
        "Collez l’adresse d’un paquet, ou le chemin d’un fichier ou d’un dossier. Chaque nouvelle "
        "version arrivera au démarrage d’Anki.",
    ),
    "follow_button": ("Follow", "Suivre"),
    "followed": ("Decks that you follow:", "Paquets que vous suivez :"),
    "unfollow": ("Stop following", "Ne plus suivre"),
    "fetching": ("Fetching the package…", "Téléchargement du paquet…"),
    "close": ("Close", "Fermer"),
}


class Words:
    def __init__(self, language: str = "en") -> None:
        self._is_french = language.startswith("fr")

    def __call__(self, key: str, **values: object) -> str:
        return self._phrase(key).format(**values)

    def count(self, key: str, number: int) -> str:
        forms = self._phrase(key).split("|")
        written = f"{number:,}".replace(",", "\u202f" if self._is_french else ",")
        return forms[0 if number == 1 else -1].format(n=written)

    def _phrase(self, key: str) -> str:
        phrase = PHRASES[key][self._is_french]
        # French keeps these marks on the line of their word.
        return phrase.replace("« ", "«\xa0").replace(" »", "\xa0»").replace(" :", "\xa0:")


class Refusal(Exception):
    """A reason to change nothing, which the learner can act on."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(Words()(key, **values))
        self.key, self.values = key, values


def explain(failure: BaseException, words: Words) -> str:
    if isinstance(failure, Refusal):
        return words(failure.key, **failure.values)
    return words("failed", reason=str(failure)[:500] or type(failure).__name__)
