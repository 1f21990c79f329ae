// Making, finding and showing elements.
"use strict";

/** A child that is a string stays text. An empty or false one is left out. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function makeButton(className, action, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", action);
  return button;
}

/** The page's own elements by id, found before a card can bring others of the same id. */
const ui = Object.fromEntries(
  Array.from(document.querySelectorAll("[id]"), (element) => [
    element.id.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    element,
  ]),
);

const lastDrawn = new WeakMap();

/** Fills an element anew only if its data has changed, so that focus and selection survive. */
function redraw(element, data, children) {
  const signature = JSON.stringify(data);
  if (lastDrawn.get(element) === signature) return;
  lastDrawn.set(element, signature);
  element.replaceChildren(...children().filter(Boolean));
}

const CLEARANCE = 12;

/** The part of the window that lies between the bar and whatever is docked at the foot. */
function freeArea() {
  return { top: ui.bar.offsetHeight, bottom: innerHeight - ui.dock.offsetHeight };
}

/** How far an element is from the part of the window that the bar leaves free. */
function distance(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, top - innerHeight, freeArea().top - bottom);
}

/** Scrolls as little as it can to show from `first` to `last`; `first` wins if both do not fit. */
function bringIntoView(first, last = first) {
  const area = freeArea();
  const above = first.getBoundingClientRect().top - area.top - CLEARANCE;
  const below = last.getBoundingClientRect().bottom - area.bottom + CLEARANCE;
  scrollBy(0, Math.min(above, Math.max(0, below)));
}

/** Calls an action for a key, given as `event.key` names it. One that returns false declines. */
function listenToKeys(actionsFor) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTyping = target.matches("select, audio, input:not([type=checkbox])");
    if (target.closest("dialog") || (isTyping && target !== ui.search)) return;
    const actions = actionsFor(target);
    if (Object.hasOwn(actions, key) && actions[key](event) !== false) event.preventDefault();
  });
}
