// What the words taught last are believed to be about, and which object would settle that best.

import { $, element, notify, quoted, rebuild, reporting } from "./dom.js";
import { newestOnly, post, store, update, watch, watchState } from "./store.js";

const getNewest = newestOnly();

export function forgetButton(word) {
  const forget = async () => {
    await post("lexicon/forget", { word });
    notify(`Forgot ${quoted(word)}. Undo brings it back.`);
  };
  return element("button", {
    type: "button", className: "small", ariaLabel: `Forget ${quoted(word)}`, onclick: reporting(forget),
  }, "Forget");
}

function askButton(word, id) {
  const select = () => {
    update("selected", id);
    $("text").focus();
  };
  return element("button", {
    type: "button", className: "small", title: "Selects the object, so that you can teach about it", onclick: select,
  }, `Does ${quoted(word)} fit #${id}?`);
}

const line = ({ word, says, ask_about }) => element("li", { className: "row spread" },
  element("span", { className: "grow" }, element("b", {}, word), `: ${says}`),
  ask_about !== null && askButton(word, ask_about));

async function refresh() {
  // With no picture there is nothing to ask about, and the page says so elsewhere.
  const reply = await getNewest("beliefs").catch(() => null);
  if (!reply) return;
  $("beliefs").hidden = !reply.words.length;
  const shown = reply.words.map(({ word, says, ask_about }) => ({ word, says, ask_about }));
  rebuild($("beliefs"), shown, (words) => words.map(line));
}

watchState((state) => state.revisions.lexicon, refresh);

let table;
watch("frame", (frame) => {
  const now = JSON.stringify([store.scene, frame?.objects.map(({ id }) => id)]);
  if (now !== table && !$("beliefs").hidden) refresh();
  table = now;
});
