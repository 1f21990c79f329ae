// The reader's choices and place, kept in the address so that a reload, a link or Back finds them.
"use strict";

const systemNight = matchMedia("(prefers-color-scheme: dark)");
const onOrOff = (isOn) => (isOn ? "on" : "off");

/** Calls a method of the tab's storage, which a browser may be set to refuse. */
function stored(method, value) {
  try {
    return sessionStorage[method](`rectoverso ${location.pathname}`, value);
  } catch {
    return undefined;
  }
}

class Address {
  choices;
  #defaults;
  #page;
  #timer;

  /**
   * A page has `steps`, the choices that Back undoes, and `settings`, which it leaves alone, each
   * with its default. It can `showSettings()`, `showCards(place)` and tell its `place()`.
   */
  constructor(page) {
    this.#page = page;
    this.#defaults = { ...page.steps, ...page.settings, night: "" };
    this.choices = { ...this.#defaults };
  }

  start() {
    history.scrollRestoration = "manual";
    addEventListener("popstate", ({ state }) => this.#read(state ? this.#page.steps : undefined));
    // By now it is too late to change the address that a reload will open.
    addEventListener("pagehide", () => stored("setItem", JSON.stringify(this.#entry)));
    systemNight.addEventListener("change", () => this.#showSettings());
    ui.night.addEventListener("click", () => this.choose({ night: onOrOff(!this.#isNight) }));
    for (const control of document.querySelectorAll("[data-choice]")) {
      control.addEventListener("input", () => {
        const value = control.type === "checkbox" ? onOrOff(control.checked) : control.value;
        this.choose({ [control.id]: value });
      });
    }
    if (performance.getEntriesByType("navigation")[0]?.type === "reload" && stored("getItem")) {
      history.replaceState(...JSON.parse(stored("getItem")));
    }
    this.#read();
  }

  choose(changes, place) {
    const steps = Object.keys(changes).filter(
      (name) => name in this.#page.steps && changes[name] !== this.choices[name],
    );
    // A search is one step, however many letters it takes.
    const isNewStep = steps.some((name) => name !== "search" || !this.choices.search);
    if (isNewStep) this.#write();
    Object.assign(this.choices, changes);
    if (isNewStep) history.pushState({ place }, "", this.link({}));
    this.#showSettings();
    if (steps.length) this.#page.showCards(place);
    this.remember();
  }

  /** The address of the page once some choices have been changed. */
  link(changes) {
    const made = Object.entries({ ...this.choices, ...changes }).filter(
      ([name, value]) => value !== (this.#defaults[name] ?? ""),
    );
    return made.length ? `#${new URLSearchParams(made)}` : location.pathname;
  }

  /** Notes the place soon: browsers limit how often the address may change. */
  remember() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), 300);
  }

  #write() {
    clearTimeout(this.#timer);
    history.replaceState(...this.#entry);
  }

  /** As `history.replaceState` takes it. */
  get #entry() {
    const place = this.#page.place();
    return [{ place }, "", this.link({ card: place?.card ?? "" })];
  }

  #read(names = this.#defaults) {
    clearTimeout(this.#timer);
    const written = new URLSearchParams(location.hash.slice(1));
    for (const name in names) this.choices[name] = written.get(name) ?? this.#defaults[name];
    const card = written.get("card");
    this.#showSettings();
    this.#page.showCards(history.state ? history.state.place : card ? { card } : undefined);
  }

  get #isNight() {
    return this.choices.night ? this.choices.night === "on" : systemNight.matches;
  }

  #showSettings() {
    document.documentElement.classList.toggle("nightMode", this.#isNight);
    ui.night.setAttribute("aria-pressed", this.#isNight);
    for (const control of document.querySelectorAll("[data-choice]")) {
      const value = this.choices[control.id];
      if (control.type === "checkbox") control.checked = value === "on";
      else if (control.value !== value) control.value = value;
    }
    this.#page.showSettings();
  }
}
