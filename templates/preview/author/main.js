// The author's page: what it does when their choices or the decks change.
"use strict";

const NO_FILTER = { search: "", deck: "", tag: "", problem: "" };
const roomForSidebar = matchMedia("(min-width: 1000px)");

const catalogue = new Catalogue();
const listing = new Listing(() => new Entry(), onSettled);
const address = new Address({
  steps: NO_FILTER,
  settings: { width: "", verdicts: "on", follow: "off" },
  showSettings,
  showCards,
  place: () => (catalogue.isWhole ? listing.place : awaitedPlace),
});
const { choices } = address;
const printer = new Printer({
  choices,
  cards: () => printable(listing.cards),
  isWhole: () => catalogue.isWhole,
});
/** Where to go once all the cards have come. */
let awaitedPlace;

function showSettings() {
  const { place } = listing;
  const { dataset } = ui.entries;
  if (dataset.width === choices.width && dataset.verdicts === choices.verdicts) return;
  Object.assign(dataset, { width: choices.width, verdicts: choices.verdicts });
  if (!listing.goTo(place)) listing.update(listing.cards);
}

function showCards(place) {
  awaitedPlace = place;
  if (catalogue.isWhole) {
    listing.replace(catalogue.matching(choices), place);
    showPanels();
  } else {
    listing.replace(isFiltered() || place ? [] : catalogue.cards);
  }
}

/** Paper goes to learners, so cards that are held back are printed only on their own. */
function printable(cards) {
  const made = cards.filter((card) => card.pairs.length);
  const released = made.filter((card) => !card.isHeldBack);
  return released.length ? released : made;
}

function isFiltered() {
  return Object.keys(NO_FILTER).some((name) => choices[name]);
}

function showPanels() {
  const size = (cards) => cards.reduce((sum, card) => sum + sizeInAnki(card), 0);
  const whole = words.cards(size(catalogue.cards));
  const count = isFiltered() ? words.outOf(grouped(size(listing.cards)), whole) : whole;
  redraw(ui.count, count, () => [count]);
  ui.clear.hidden = !isFiltered();
  const { deck, tag, problem } = choices;
  ui.scope.textContent = [asPath(deck), tag, PROBLEM_GROUPS.get(problem) ?? problem]
    .filter(Boolean)
    .join(" · ");
  document.title = `${deck && `${deck} · `}Rectoverso`;
  showDecks(catalogue, deck);
  showFilters(catalogue, choices);
  showBanner(catalogue, (key) => {
    const entry = reveal(key);
    entry.element.focus({ preventScroll: true });
    entry.flash();
  });
}

function chooseDeck(deck) {
  closeSidebar();
  address.choose({ deck });
}

/** Changes the filters around a card, which stays on show with the focus. */
function filterFrom(card, filters) {
  address.choose(filters, card && { card: card.key });
  listing.takeFocus();
}

/** In a narrow window, where it covers the cards. */
function closeSidebar() {
  if (roomForSidebar.matches || !ui.sidebar.open) return false;
  if (holdsFocus({ element: ui.sidebar })) ui.sidebarSummary.focus();
  ui.sidebar.open = false;
  return true;
}

/** Goes to a card, even one that the filters hide. */
function reveal(key) {
  if (!listing.cards.some((card) => card.key === key)) address.choose(NO_FILTER);
  return listing.goTo({ card: key });
}

function onNews(news) {
  const isSave = catalogue.isWhole;
  const edited = catalogue.receive(news);
  if (!isSave) prepareSearch(catalogue.cards);
  if (!isSave && !listing.cards.length) return showCards(awaitedPlace);
  listing.update(catalogue.matching(choices));
  showPanels();
  if (!isSave) return;
  const isInView = listing.inView.some((entry) => edited.includes(entry.card));
  if (choices.follow === "on" && edited.length && !isInView) reveal(edited[0].key);
  for (const card of edited) listing.entryOf(card)?.flash();
}

function onSettled() {
  if (catalogue.isWhole && choices.verdicts === "on") fetchVerdicts(listing);
  address.remember();
}

/** Called by data.js. */
async function start({ run, news }) {
  await mathjaxReady;
  ui.sidebar.open = roomForSidebar.matches;
  roomForSidebar.addEventListener("change", () => (ui.sidebar.open = roomForSidebar.matches));
  ui.main.addEventListener("focusin", closeSidebar);
  ui.print.addEventListener("click", () => printer.ask());
  ui.clear.addEventListener("click", () => filterFrom(listing.current?.card, NO_FILTER));
  listenToKeys((target) => ({ Escape: closeSidebar, ...listingKeys(listing, target) }));
  catalogue.receive(news);
  address.start();
  // The first screen, with its fonts, goes before the rest of the cards.
  await document.fonts.ready;
  followSaves(run, catalogue, onNews);
  loadFonts();
}
