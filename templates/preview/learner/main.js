// The learner's page: which of its three views it shows, and with which cards.
"use strict";

const NO_STEP = { deck: "", tag: "", search: "", study: "" };
const DEFAULT_SETTINGS = { answers: "off", shuffle: "" };

let course;
const study = new Study();
const listing = new Listing(() => new Flashcard(), () => address.remember());
const address = new Address({
  steps: NO_STEP,
  settings: DEFAULT_SETTINGS,
  showSettings: () => listing.update(listing.cards),
  showCards,
  place: () => awaited?.place ?? PLACES[view]?.(),
});
const { choices } = address;
const printer = new Printer({
  choices,
  cards: () => matching(course.cards, choices),
  isWhole,
  load: () => Promise.allSettled([course.load(choices.deck), mathjaxReady]),
});
const PLACES = { home: () => ({ scrollY }), list: () => listing.place, study: () => study.place };
let view;
/** What is to be shown once its cards have come. */
let awaited;

function showCards(place) {
  const { deck, tag, search: query } = choices;
  const name = deck.split("::").pop();
  document.title = [...new Set([name, course.title])].filter(Boolean).join(" · ");
  ui.search.placeholder = name ? `${words.search} · ${name}` : words.search;
  awaited = undefined;
  if (!deck && !tag && !query && !choices.study) {
    showView("home");
    redraw(ui.home, "", homeView);
    return scrollTo(0, place?.scrollY ?? 0);
  }
  if (!isWhole()) return showCardsOnceLoaded(place);
  const cards = matching(course.cards, choices);
  if (!choices.study || !cards.length) return showChapter(cards, place);
  showView("study");
  ui.studyDeck.textContent = name || course.title;
  return study.begin(cards, place);
}

/** Whether all that the chosen deck needs has come. */
function isWhole() {
  return course.has(choices.deck) && Boolean(MathJax.typeset);
}

async function showCardsOnceLoaded(place) {
  const { deck, tag, search: query } = choices;
  const request = (awaited = { place });
  showChapter([]);
  ui.count.textContent = words.loading;
  try {
    await Promise.all([course.loadOpening(deck), mathjaxReady]);
    // A long chapter opens on its first cards, while the others are on their way.
    if (awaited === request && !(place || tag || query || choices.study)) {
      showChapter(matching(course.cards, choices));
      await document.fonts.ready;
    }
    await course.load(deck);
  } catch {
    if (awaited === request) ui.count.textContent = words.unloaded;
    return;
  }
  if (awaited === request) showCards(place ?? listing.place);
}

function showView(name) {
  if (name !== "list") listing.replace([]);
  view = document.documentElement.dataset.view = name;
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.includes(name);
  }
}

function showChapter(cards, place) {
  const { deck, tag, search: query } = choices;
  showView("list");
  redraw(ui.chapter, [deck, tag, query], () => chapterView(deck, Boolean(query)));
  redraw(ui.onward, deck, () => nextChapterView(deck));
  const whole = words.cards(course.decks.get(deck)?.count ?? 0);
  ui.count.textContent = tag || query ? words.outOf(grouped(cards.length), whole) : whole;
  ui.clear.hidden = !tag && !query;
  // A tag that every card has sets none apart.
  const all = matching(course.cards, { ...NO_STEP, deck });
  const tags = new Map([...tally(all, tagsOf)].filter(([, size]) => size < all.length));
  showOptions(ui.tag, tags, tag);
  ui.tag.hidden = !tags.size;
  listing.replace(cards, place);
}

function clearFilters() {
  const card = listing.current?.card.key;
  address.choose({ tag: "", search: "" }, card && { card });
  listing.takeFocus();
}

function keysFor(target) {
  if (view === "study") return study.keys(target);
  const flip = () => target === listing.current?.element && listing.current.flip();
  const own = target === ui.search ? {} : { " ": flip, Enter: flip };
  return { ...listingKeys(listing, target), ...own };
}

/** Called by data.js. */
async function start(data) {
  course = new Course(data);
  const home = linkTo("brand", {}, ...ui.brand.children);
  ui.brand.replaceWith(Object.assign(home, { title: words.home }));
  ui.clear.addEventListener("click", clearFilters);
  listenToKeys(keysFor);
  address.start();
  await mathjaxReady;
  await course.loadOpening(choices.deck).catch(() => {});
  await document.fonts.ready;
  loadFonts();
  await course.loadTheRest();
  prepareSearch(course.cards);
}
