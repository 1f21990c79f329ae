// What introduces the cards: the home page, and the head of a chapter.
"use strict";

const ANKI = "https://apps.ankiweb.net/";

function homeView() {
  const tops = course.decks.get("").children;
  const isAlone = tops.length === 1;
  const shared = !isAlone && course.packages.length === 1 && course.packages[0];
  return [
    !isAlone && make("header", "intro", make("h1", "title", course.title), downloadLink(shared)),
    ...tops.map((deck) =>
      make(
        "section",
        "panel",
        make(isAlone ? "h1" : "h2", "title", deck.label),
        make("p", "facts", factsOf(deck)),
        descriptionOf(deck),
        make(
          "div",
          "actions",
          linkTo("button primary", { deck: deck.name, study: "on" }, words.study),
          linkTo("button", { deck: deck.name }, words.browse),
          !shared && downloadLink(course.packageOf(deck.name)),
        ),
        chaptersOf(deck),
      ),
    ),
    course.packages.length && ankiView(),
  ];
}

/** While a search is on, only what says where it looks. */
function chapterView(name, isSearch) {
  const deck = course.decks.get(name);
  const parents = ["", ...withParents(name).slice(0, -1)].map((parent) =>
    linkTo("crumb", { deck: parent }, parent.split("::").pop() || words.home),
  );
  const filters = { deck: name, tag: choices.tag, search: choices.search };
  return [
    make("nav", "crumbs", ...parents),
    make("h1", "title", name.split("::").pop() || words.allCards),
    deck && !isSearch && descriptionOf(deck),
    make(
      "div",
      "actions",
      linkTo("button primary", { ...filters, study: "on" }, words.study),
      makeButton("button", () => printer.ask(), words.print),
      downloadLink(course.packageOf(name)),
    ),
    name && deck && !isSearch && chaptersOf(deck),
  ];
}

function nextChapterView(name) {
  const next = course.after(name);
  const label = next && [make("span", "facts", words.nextChapter), make("b", "", next.label)];
  return [next && linkTo("next-chapter", { deck: next.name }, ...label)];
}

function factsOf({ count, children }) {
  return words.cards(count) + (children.length ? ` · ${words.chapters(children.length)}` : "");
}

function descriptionOf({ description, lang }) {
  if (!description) return undefined;
  // Within a card, to look like one's text.
  const text = Object.assign(make("div", "rv", parsed(description)), { lang });
  if (/\\[(\[]/.test(description)) mathjaxReady.then(() => typeset([text]));
  return make("div", "card description", text);
}

function chaptersOf({ children }) {
  if (!children.length) return undefined;
  const rows = children.map((deck) => {
    const count = make("span", "facts", words.cards(deck.count));
    const link = linkTo("chapter", { deck: deck.name }, make("span", "", deck.label), count);
    return make("li", "", link, descriptionOf(deck), chaptersOf(deck));
  });
  const list = make("ul", "chapters", ...rows);
  list.setAttribute("aria-label", words.inThisDeck);
  return list;
}

/** A real link, which can be copied or opened in another tab. */
function linkTo(className, steps, ...children) {
  const link = make("a", className, ...children);
  const changes = { ...NO_STEP, ...steps };
  link.href = address.link({ ...changes, ...DEFAULT_SETTINGS, night: "" });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.choose(changes);
    if (!changes.study) ui.main.focus({ preventScroll: true });
  });
  return link;
}

function fileLink(className, name, ...children) {
  const link = make("a", className, ...children);
  return Object.assign(link, { href: encodeURIComponent(name), download: name });
}

function downloadLink(offered) {
  if (!offered) return undefined;
  const { name, size } = offered;
  const isLarge = size >= 1e6;
  const amount = `${Math.ceil(size / (isLarge ? 1e6 : 1e3))}\xa0${words.bytes[Number(isLarge)]}`;
  return fileLink("button download", name, words.download, make("span", "facts", amount));
}

function ankiView() {
  const steps = (...items) => make("ol", "steps", ...items.map((each) => make("li", "", ...each)));
  const anki = Object.assign(make("a", "link", new URL(ANKI).host), { href: ANKI });
  // The add-on follows a deck only over https, or on the disk.
  const canFollow = location.protocol !== "http:";
  return make(
    "section",
    "panel guide",
    make("h2", "title", words.withAnki),
    make("p", "facts", words.whyAnki),
    steps([words.installAnki, " ", anki], [words.openPackage], [words.reopenPackage]),
    make("h3", "subtitle", words.withAddon),
    make("p", "facts", words.whyAddon),
    steps(
      [fileLink("link", course.addon, words.addon), words.installAddon],
      canFollow ? [words.follow, ...course.packages.map(addressView)] : [words.openAsAlways],
    ),
  );
}

function addressView({ name }) {
  const { href, protocol, host, pathname } = new URL(encodeURIComponent(name), location.href);
  const path = decodeURIComponent((host && `//${host}`) + pathname).replace(/^\/(?=\w:)/, "");
  const text = make("code", "address-text", protocol === "file:" ? path : href);
  const copy = async () => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = words.copied;
    setTimeout(() => (button.textContent = words.copy), 2000);
  };
  // Where the browser refuses, the address is at least selected.
  const button = makeButton("button", () => copy().catch(() => {}), words.copy);
  return make("div", "address", text, button);
}
