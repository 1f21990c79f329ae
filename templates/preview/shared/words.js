// What the pages say, in each language that the cards' own words have.
"use strict";

/** `toLocaleString` would hold up the first screen while it loads its tables. */
function grouped(number, separator = words.thousands) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, separator);
}

const counted = (number, noun) => `${grouped(number, ",")} ${noun}${number === 1 ? "" : "s"}`;
const countedInFrench = (number, noun) =>
  `${grouped(number, "\u202f")}\xa0${noun}${number < 2 ? "" : "s"}`;

const WORDS = {
  en: {
    thousands: ",",
    cards: (number) => counted(number, "card"),
    chapters: (number) => counted(number, "chapter"),
    outOf: (part, whole) => `${part} of ${whole}`,
    quoted: (text) => `“${text}”`,
    bytes: ["kB", "MB"],
    flashcards: "Flashcards",
    home: "Home",
    search: "Search",
    night: "Night mode",
    everyTag: "All cards",
    tag: "Tag",
    clear: "Clear the filters",
    earlier: "↑ Earlier cards",
    later: "Later cards ↓",
    allCards: "All the cards",
    inThisDeck: "Chapters",
    nextChapter: "Next chapter",
    loading: "Loading the cards…",
    unloaded: "The cards could not be loaded. Reload the page.",
    study: "Study",
    browse: "See the cards",
    download: "Download for Anki",
    showAnswer: "Show the answer",
    hideAnswer: "Hide the answer",
    showAnswers: "Show the answers",
    anotherDraw: "Another draw",
    leave: "Back to the cards",
    shuffle: "Shuffle",
    previous: "Previous question",
    skip: "Skip this question",
    next: "Next question",
    finish: "Finish",
    progress: (number, total) => `Question ${number} of ${total}`,
    finished: "Finished!",
    seen: (number) => `That was the last of ${counted(number, "question")}.`,
    again: "Start again",
    studyKeys: "Space: answer, then next · ← →: move · h: hint · s: shuffle · Esc: leave",
    withAnki: "Study with Anki",
    whyAnki: "Anki brings each card back just before you would forget it.",
    installAnki: "Install Anki on your computer or your phone:",
    openPackage: "Download a deck above, and open the file with Anki.",
    reopenPackage: "When the deck is updated, do the same again. Your progress is kept.",
    withAddon: "Get the updates automatically",
    whyAddon: "On a computer, an add-on applies them for you, and keeps your own tags.",
    installAddon:
      ", install it from Anki’s Tools → Add-ons → Install from file, and restart Anki.",
    openAsAlways: "Open each new version of a deck as you did the first.",
    addon: "Download the add-on",
    follow: "Choose Tools → Rectoverso → Follow a deck…, and paste its address:",
    copy: "Copy",
    copied: "Copied",
    print: "Print",
    cancel: "Cancel",
    sheet: "Revision sheet",
    aboutSheet: "Each question with its answer, in two columns.",
    quiz: "Questions, then answers",
    aboutQuiz: "Numbered, with the answers from a new page.",
    withBonus: "Include the bonuses",
    questions: "Questions",
    answers: "Answers",
    useButton: "To print these cards, use the page’s own Print button, or Ctrl+P.",
  },
  fr: {
    thousands: "\u202f",
    cards: (number) => countedInFrench(number, "carte"),
    chapters: (number) => countedInFrench(number, "chapitre"),
    outOf: (part, whole) => `${part} sur ${whole}`,
    quoted: (text) => `«\xa0${text}\xa0»`,
    bytes: ["ko", "Mo"],
    flashcards: "Cartes de révision",
    home: "Accueil",
    search: "Rechercher",
    night: "Mode nuit",
    everyTag: "Toutes les cartes",
    tag: "Étiquette",
    clear: "Effacer les filtres",
    earlier: "↑ Cartes précédentes",
    later: "Cartes suivantes ↓",
    allCards: "Toutes les cartes",
    inThisDeck: "Chapitres",
    nextChapter: "Chapitre suivant",
    loading: "Chargement des cartes…",
    unloaded: "Les cartes n’ont pas pu être chargées. Rechargez la page.",
    study: "Réviser",
    browse: "Voir les cartes",
    download: "Télécharger pour Anki",
    showAnswer: "Voir la réponse",
    hideAnswer: "Masquer la réponse",
    showAnswers: "Voir les réponses",
    anotherDraw: "Autre tirage",
    leave: "Retour aux cartes",
    shuffle: "Mélanger",
    previous: "Question précédente",
    skip: "Passer cette question",
    next: "Question suivante",
    finish: "Terminer",
    progress: (number, total) => `Question ${number} sur ${total}`,
    finished: "Terminé\xa0!",
    seen: (number) => `Vous avez parcouru ${countedInFrench(number, "question")}.`,
    again: "Recommencer",
    studyKeys:
      "Espace\xa0: réponse, puis suivante · ← →\xa0: naviguer · h\xa0: indice · " +
      "s\xa0: mélanger · Échap\xa0: quitter",
    withAnki: "Réviser avec Anki",
    whyAnki: "Anki vous repropose chaque carte juste avant que vous ne l’oubliiez.",
    installAnki: "Installez Anki sur votre ordinateur ou votre téléphone\xa0:",
    openPackage: "Téléchargez un paquet ci-dessus, puis ouvrez le fichier avec Anki.",
    reopenPackage: "À chaque mise à jour, faites de même. Votre progression est conservée.",
    withAddon: "Recevoir les mises à jour automatiquement",
    whyAddon: "Sur ordinateur, un greffon les applique pour vous, et garde vos propres étiquettes.",
    installAddon:
      ", installez-le dans Anki par Outils → Greffons → Installer à partir d’un fichier, " +
      "puis redémarrez Anki.",
    openAsAlways: "Ouvrez chaque nouvelle version d’un paquet comme la première.",
    addon: "Téléchargez le greffon",
    follow:
      "Choisissez Outils → Rectoverso → Suivre un paquet…, et collez son adresse\xa0:",
    copy: "Copier",
    copied: "Copié",
    print: "Imprimer",
    cancel: "Annuler",
    sheet: "Fiche de révision",
    aboutSheet: "Chaque question avec sa réponse, sur deux colonnes.",
    quiz: "Questions, puis réponses",
    aboutQuiz: "Numérotées, avec les réponses sur une nouvelle page.",
    withBonus: "Inclure les bonus",
    questions: "Questions",
    answers: "Réponses",
    useButton: "Pour imprimer ces cartes, utilisez le bouton Imprimer de la page, ou Ctrl+P.",
  },
};

function wordsIn(language) {
  return WORDS[language.split("-")[0]] ?? WORDS.en;
}

const words = wordsIn(document.documentElement.lang);
if (words === WORDS.en) document.documentElement.lang = "en";

for (const element of document.querySelectorAll("[data-text]")) {
  element.append(words[element.dataset.text]);
}
for (const element of document.querySelectorAll("[data-label]")) {
  element.setAttribute("aria-label", (element.title = words[element.dataset.label]));
}
