// Where the keyboard's focus goes, so that whatever is typed lands in a text box.

import { $ } from "./dom.js";
import { store } from "./store.js";

const CONTROLS = "button, a, summary, canvas, [type=checkbox]";
const PRESSED_BY_SPACE = "button, summary, audio, [type=checkbox]";

export const takesText = (node) => node.matches("select, textarea, input:not([type=checkbox])");

/** Called while a key goes down, this sends its letter to the text box. */
export function catchTyping({ key = "", target, ctrlKey, altKey, metaKey }) {
  const isLetter = [...key].length === 1 || key === "Dead" || key === "Process";
  const isCommand = metaKey || (ctrlKey && !altKey); // AltGr comes as Ctrl with Alt
  const isPress = key === " " && target.matches(PRESSED_BY_SPACE);
  if (isLetter && !isCommand && !isPress && !takesText(target)) $("text").focus();
}

// A control that kept the focus after a click would be pressed again by the next space or Enter.
document.addEventListener("click", ({ detail, pointerType, target }) => {
  if (detail === 0 || !target.closest(CONTROLS) || takesText(document.activeElement)) return;
  const isStepping = !$("review").hidden && target.closest("#stepper");
  if (pointerType === "touch") document.activeElement.blur(); // a keyboard would hide the picture
  else $(store.tool || isStepping ? "picture" : "text").focus({ preventScroll: true });
});

// Enter ends the editing of a recorded text: the next key must not be added to it.
$("review").addEventListener("submit", () => {
  if (takesText(document.activeElement) && $("review").contains(document.activeElement)) $("picture").focus();
});
