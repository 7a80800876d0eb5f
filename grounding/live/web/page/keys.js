// Shortcuts and tabs.

import { correct, dropQuestion, undo } from "./conversation.js";
import { stop } from "./devices.js";
import { $, reporting } from "./dom.js";
import { cancelTalking, startTalking, stopTalking } from "./microphone.js";
import { measure, selectNeighbour } from "./objects.js";
import { isReviewing, name, step } from "./review.js";
import { store, update } from "./store.js";

function selection() {
  if (store.selected === null) throw new Error("Select an object first, with [ and ].");
  return store.selected;
}

const SHORTCUTS = {
  "/": () => $("text").focus(),
  "[": () => selectNeighbour(-1),
  "]": () => selectNeighbour(1),
  c: () => (isReviewing() ? name("target", selection()) : correct(selection())),
  l: () => isReviewing() && name("landmark", selection()),
  n: () => step(1),
  p: () => step(-1),
  t: startTalking,
  u: undo,
  w: () => measure(),
};

const isTyping = (node) => node.matches("select, input:not([type=checkbox])");

/** Whatever else Escape does, it stops a robot that is armed or moving. */
function escape({ target }) {
  const robot = store.state?.robot;
  const stopping = (!robot || robot.armed || robot.state === "moving") && stop();
  cancelTalking();
  if (store.tool) update("tool", null);
  else if (isTyping(target)) $("picture").focus();
  else if (store.selected !== null) update("selected", null);
  else dropQuestion();
  return stopping;
}

document.addEventListener("keydown", reporting((event) => {
  if (event.key === "Escape") return escape(event);
  const shortcut = SHORTCUTS[event.key?.toLowerCase()];
  // Brackets need AltGr or Option on many keyboards, so only letters yield to the browser.
  const isBrowsers = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /[a-z]/i.test(event.key));
  if (!shortcut || isBrowsers || isTyping(event.target)) return;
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
