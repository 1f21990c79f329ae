// The reader's choices, and what the page does when they or the decks change.
"use strict";

const NO_FILTER = { search: "", deck: "", tag: "", problem: "" };
const DEFAULTS = { ...NO_FILTER, width: "", night: "", verdicts: "on", follow: "off", card: "" };
const isLive = Boolean(SETTINGS.run);
const systemNight = matchMedia("(prefers-color-scheme: dark)");
const roomForSidebar = matchMedia("(min-width: 1000px)");

/** Kept in the address, so that a reload or a link comes back to the same view. */
const choices = { ...DEFAULTS };
const catalogue = new Catalogue();
const listing = new Listing(onSettled);
let addressTimer;

function choose(changes) {
  Object.assign(choices, changes);
  // In a narrow window the open sidebar would hide the deck that was chosen.
  if ("deck" in changes) ui.sidebar.open = roomForSidebar.matches;
  listing.keepingPlace(showChoices);
  if (Object.keys(changes).some((name) => name in NO_FILTER)) {
    listing.replace(catalogue.matching(choices));
    showPanels();
  }
}

function isNight() {
  return choices.night ? choices.night === "on" : systemNight.matches;
}

function showChoices() {
  document.documentElement.classList.toggle("nightMode", isNight());
  ui.night.setAttribute("aria-pressed", isNight());
  ui.entries.dataset.width = ui.width.value = choices.width;
  ui.entries.dataset.verdicts = choices.verdicts;
  ui.verdicts.checked = choices.verdicts === "on";
  ui.follow.checked = choices.follow === "on";
  if (ui.search.value !== choices.search) ui.search.value = choices.search;
}

function isFiltered() {
  return Object.keys(NO_FILTER).some((name) => choices[name]);
}

function showPanels() {
  const size = (cards) => cards.reduce((sum, card) => sum + card.pairs.length, 0);
  const part = isFiltered() ? `${grouped(size(listing.cards))} of ` : "";
  const count = part + counted(size(catalogue.cards), "card");
  redraw(ui.count, count, () => [count]);
  ui.clear.hidden = !isFiltered();
  document.title = `${choices.deck && `${choices.deck} · `}Rectoverso`;
  showDecks(catalogue, choices.deck);
  showFilters(catalogue, choices);
  showBanner(catalogue, (key) => reveal(key).element.focus({ preventScroll: true }));
}

/** Goes to a card, even one that the filters hide. */
function reveal(key) {
  if (!listing.cards.some((card) => card.key === key)) choose(NO_FILTER);
  return listing.goTo(key);
}

function onNews(news) {
  const isSave = catalogue.isWhole;
  const edited = catalogue.receive(news);
  if (!isSave && !listing.cards.length) return showCards();
  listing.update(catalogue.matching(choices));
  showPanels();
  if (!isSave) return;
  const isInView = listing.inView.some((entry) => edited.includes(entry.card));
  if (choices.follow === "on" && edited.length && !isInView) reveal(edited[0].key);
  for (const card of edited) listing.entryOf(card)?.flash();
}

function onSettled() {
  if (isLive && catalogue.isWhole && choices.verdicts === "on") fetchVerdicts(listing);
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 300);
}

function writeAddress() {
  const key = listing.inView[0]?.card.key;
  choices.card = key && key !== listing.cards[0].key ? key : "";
  const made = Object.entries(choices).filter(([name, value]) => value !== DEFAULTS[name]);
  history.replaceState(null, "", made.length ? `#${new URLSearchParams(made)}` : location.pathname);
}

function readAddress() {
  const written = new URLSearchParams(location.hash.slice(1));
  for (const name in DEFAULTS) choices[name] = written.get(name) ?? DEFAULTS[name];
  showChoices();
  if (catalogue.isWhole) showCards();
  else if (!isFiltered() && !choices.card) listing.replace(catalogue.cards);
}

function showCards() {
  listing.replace(catalogue.matching(choices), choices.card);
  showPanels();
}

const onOrOff = (isOn) => (isOn ? "on" : "off");
const toggleNight = () => choose({ night: onOrOff(!isNight()) });
const KEYS = new Map([
  ["/", () => ui.search.select()],
  ["j", () => listing.step(1)],
  ["k", () => listing.step(-1)],
  ["h", () => listing.current?.openNextHint()],
  ["n", toggleNight],
]);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === ui.search) {
    if (event.key === "Enter") listing.step(0);
  } else if (KEYS.has(event.key) && !event.target.matches("select")) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
}

function listen() {
  for (const name of ["search", "tag", "problem", "width"]) {
    ui[name].addEventListener("input", () => choose({ [name]: ui[name].value }));
  }
  for (const name of ["verdicts", "follow"]) {
    ui[name].addEventListener("input", () => choose({ [name]: onOrOff(ui[name].checked) }));
  }
  ui.night.addEventListener("click", toggleNight);
  ui.clear.addEventListener("click", () => choose(NO_FILTER));
  systemNight.addEventListener("change", showChoices);
  roomForSidebar.addEventListener("change", () => (ui.sidebar.open = roomForSidebar.matches));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
}

MathJax.startup.promise.then(() => {
  history.scrollRestoration = "manual";
  ui.sidebar.open = roomForSidebar.matches;
  ui.followSwitch.hidden = !isLive;
  showDownloads(SETTINGS.packages ?? []);
  catalogue.receive(FIRST_NEWS);
  readAddress();
  listen();
  // The first screen, with its fonts, goes before the rest of the cards.
  if (isLive) document.fonts.ready.then(() => followSaves(catalogue, onNews));
});
