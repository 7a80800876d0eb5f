// Shortcuts and tabs.

import { correct, dropQuestion, redo, undo } from "./conversation.js";
import { stop } from "./devices.js";
import { $, reporting } from "./dom.js";
import { catchTyping, takesText } from "./focus.js";
import { cancelTalking, startTalking, stopTalking } from "./microphone.js";
import { measure, selectNeighbour } from "./objects.js";
import { isReviewing, name, step } from "./review.js";
import { store, update } from "./store.js";

function selection() {
  if (store.selected === null) throw new Error("Select an object first.");
  return store.selected;
}

// These change something, so they need Alt: no text that is typed can set them off.
const WITH_ALT = {
  c: () => (isReviewing() ? name("target", selection()) : correct({ target: { object: selection() } })),
  l: () => isReviewing() && name("landmark", selection()),
  n: () => step(1),
  p: () => step(-1),
  r: redo,
  t: startTalking,
  u: undo,
  w: () => measure(),
};

// These only move about.
const ON_PICTURE = {
  "/": () => $("text").focus(),
  "[": () => selectNeighbour(-1),
  "]": () => selectNeighbour(1),
};
const ON_RECORDED_PICTURE = { ...ON_PICTURE, n: WITH_ALT.n, p: WITH_ALT.p };

/** By the letter and not the key's place, so that Option and AltGr still type accents. */
function shortcutFor({ key = "", target, altKey, ctrlKey, metaKey }) {
  const letter = key.toLowerCase();
  if (metaKey || (ctrlKey && !altKey)) return undefined;
  if (altKey && letter in WITH_ALT) return WITH_ALT[letter];
  if (target !== $("picture")) return undefined;
  return (isReviewing() ? ON_RECORDED_PICTURE : ON_PICTURE)[letter];
}

/** Whatever else Escape does, it stops a robot that is armed or moving. */
function escape({ target }) {
  const robot = store.state?.robot;
  const stopping = (!robot || robot.armed || robot.state === "moving") && stop();
  cancelTalking();
  if (store.tool) update("tool", null);
  else if (takesText(target)) $("picture").focus();
  else if (store.selected !== null) update("selected", null);
  else return Promise.all([stopping, dropQuestion()]);
  return stopping;
}

document.addEventListener("keydown", reporting((event) => {
  if (event.key === "Escape") return escape(event);
  const shortcut = shortcutFor(event);
  if (!shortcut) return catchTyping(event);
  event.preventDefault();
  if (!event.repeat) return shortcut(event);
}));

document.addEventListener("keyup", (event) => event.key?.toLowerCase() === "t" && stopTalking());

const tabs = [...document.querySelectorAll("[role=tab]")];

function openTab(chosen) {
  for (const tab of tabs) {
    Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

tabs.forEach((tab, index) => {
  tab.onfocus = tab.onclick = () => openTab(tab);
  tab.onkeydown = ({ key }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) tabs.at((index + by) % tabs.length).focus();
  };
});
openTab(tabs[0]);
