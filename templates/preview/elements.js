// Making and finding elements.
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

/** With commas. `toLocaleString` would hold up the first screen while it loads its tables. */
function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

const lastDrawn = new WeakMap();

/** Fills an element anew only if its data has changed, so that focus and selection survive. */
function redraw(element, data, children) {
  const signature = JSON.stringify(data);
  if (lastDrawn.get(element) === signature) return;
  lastDrawn.set(element, signature);
  element.replaceChildren(...children().filter(Boolean));
}
