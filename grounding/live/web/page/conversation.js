// Asking, teaching, correcting and undoing.

import { showAnswer, showGuide, verdict, wordsOf } from "./answer.js";
import { $, element, notify, on, quoted, reporting, setText } from "./dom.js";
import { get, post, store, update, watch, watchState } from "./store.js";

let exchanges = [];
let passed = null; // the last utterance before the scene changed: its objects are gone
let dropped = null; // the utterance whose question the user has waved away
let sending = false;

const isCurrent = (exchange) => exchange !== undefined && exchange.id !== passed;

/** The request that the next words will narrow, if any. */
function openRequest() {
  const last = exchanges.at(-1);
  const isOpen = isCurrent(last) && last.kind === "request" && last.status === "ambiguous";
  return isOpen && !last.target && last.id !== dropped ? last : null;
}

/** All of an utterance but its words. */
export function circumstances(kind) {
  if (kind === "request") return { kind, reply_to: openRequest()?.id };
  return { kind, target: store.selected === null ? null : { object: store.selected } };
}

async function say(kind) {
  const text = $("text").value;
  if (!text.trim()) return $("text").focus();
  if (sending) return; // a second Enter must not move a robot twice
  sending = true;
  try {
    await post("utterances", { text, ...circumstances(kind) });
  } finally {
    sending = false;
  }
  if ($("text").value === text) $("text").value = "";
  if (kind === "statement") update("selected", null);
}

export async function correct(object) {
  const last = exchanges.at(-1);
  if (!isCurrent(last)) throw new Error("There is no answer about this scene to correct.");
  await post("corrections", { utterance: last.id, target: { object } });
}

export async function undo() {
  dropQuestion(); // it may rest on the lesson that goes
  notify(`Undone: ${quoted((await post("undo")).text)}`);
}

export function dropQuestion() {
  dropped = exchanges.at(-1)?.id;
  showQuestion();
}

function showQuestion() {
  const open = openRequest();
  $("question").hidden = !open;
  setText($("question-text"), open ? (open.question ?? "Which one?") : "");
  $("text").placeholder = open ? "the left one" : "the small red one";
}

function summary(exchange) {
  const { kind, lesson, target } = exchange;
  const taught = { learned: "taught", undone: "undone", kept: "kept" }[lesson] ?? "not taught";
  if (kind === "statement") return target ? `${taught}: #${target}` : taught;
  return verdict(exchange)[1] + (target ? `, meant #${target}` : "");
}

function show() {
  const last = exchanges.at(-1);
  const reviewing = store.state?.source.kind === "recording" && !isCurrent(last);
  if (last && !reviewing) {
    const narrows = exchanges.find(({ id }) => id === last.reply_to);
    showAnswer(last, { correct: isCurrent(last) && correct, marked: isCurrent(last), narrows });
  } else if (!reviewing) showGuide();
  showQuestion();
  const earlier = exchanges.slice(0, reviewing ? undefined : -1).reverse();
  $("history").replaceChildren(...earlier.map((each) =>
    element("li", {}, element("span", {}, wordsOf(each)), element("span", { className: "quiet" }, summary(each)))));
}

function showTeachingHint() {
  const id = store.selected;
  setText($("teach-label"), id === null ? "Teach" : `Teach #${id}`);
  setText($("teach-hint"), id === null
    ? "To teach, click an object first."
    : `Say something true of #${id}.`);
}

let fetched = 0;
watchState((state) => state.revisions.conversation, reporting(async () => {
  const turn = ++fetched;
  const reply = await get("conversation");
  if (turn !== fetched) return;
  exchanges = reply.exchanges;
  if (!exchanges.length) passed = dropped = null; // a new session may use the same ids
  show();
}));

watchState((state) => state.robot?.last, show);
watchState((state) => state.undo, (text) => {
  $("undo").disabled = text === null;
  $("undo").title = text === null ? "" : `Take back ${quoted(text)}`;
});
watchState((state) => state.source.kind, (kind) => ($("suggest").hidden = kind !== "simulator"));
watch("selected", showTeachingHint);
watch("scene", () => {
  passed = exchanges.at(-1)?.id;
  show();
});

on("composer", "submit", () => say("request"));
on("teach", "click", () => say("statement"));
on("undo", "click", undo);
on("drop-question", "click", () => {
  dropQuestion();
  $("text").focus();
});
on("text", "keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey || event.isComposing) return;
  event.preventDefault();
  return say("statement");
});
// Whoever clicks an object types next, and those letters must not be taken for shortcuts.
on("table", "click", ({ pointerType, target }) => {
  const isPointing = pointerType === "mouse" && !target.closest("input, audio, #measurements");
  if (isPointing && !store.tool && $("review").hidden) $("text").focus({ preventScroll: true });
});
on("suggest", "click", async () => {
  const { text, object } = await get("suggestion");
  $("text").value = text;
  update("selected", object);
  $("teach").focus();
});

showTeachingHint();
