// Asking, teaching, correcting, undoing and redoing.

import { numbered, showAnswer, showGuide, verdict, wordsOf } from "./answer.js";
import { $, element, notify, on, quoted, reporting, setText } from "./dom.js";
import { meantIds } from "./marks.js";
import { get, newestOnly, post, settled, store, update, watch, watchState } from "./store.js";

let exchanges = [];
let standing = { current: null, question: null }; // exchanges' ids, kept while the session is away
let sending = false;
let unanswered = null; // the utterance last sent, until its answer comes

const exchangeById = (id) => exchanges.find((each) => each.id === id);

/** All of an utterance but its words. */
export function circumstances(kind) {
  if (kind === "request") return { kind, reply_to: standing.question ?? undefined };
  return { kind, target: store.selected === null ? null : { object: store.selected } };
}

/** Sent again after a lost answer, an utterance keeps its key, and so is stored and acted on once. */
function keyFor(text, kind) {
  const words = JSON.stringify([text, kind, store.selected]);
  if (unanswered?.words !== words) unanswered = { words, key: crypto.getRandomValues(new Uint32Array(3)).join("-") };
  return unanswered.key;
}

async function say(kind) {
  const text = $("text").value;
  if (!text.trim()) return $("text").focus();
  if (sending) return; // a second Enter must not move a robot twice
  sending = true;
  try {
    await settled();
    await post("utterances", { text, key: keyFor(text, kind), ...circumstances(kind) });
    unanswered = null;
  } finally {
    sending = false;
  }
  if ($("text").value === text) $("text").value = "";
  if (kind === "statement") update("selected", null);
}

export async function correct(meant) {
  if (!standing.current) throw new Error("There is no answer about this scene to correct.");
  await post("corrections", { utterance: standing.current, ...meant });
}

async function changeLessons(route, done) {
  const { text } = await post(route);
  await dropQuestion(); // it may rest on the lesson that came or went
  notify(`${done}: ${quoted(text)}`);
}

export const undo = () => changeLessons("undo", "Undone");
export const redo = () => changeLessons("redo", "Redone");
export const dropQuestion = () => standing.question && post("dismiss");

function showQuestion() {
  const open = exchangeById(standing.question);
  $("question").hidden = !open;
  setText($("question-text"), open ? (open.question ?? "Which one?") : "");
  $("text").placeholder = open ? "the left one" : "the small red one";
}

function summary(exchange) {
  const { kind, lesson, target } = exchange;
  const taught = { learned: "taught", undone: "undone", kept: "kept" }[lesson] ?? "not taught";
  if (kind === "statement") return target ? `${taught}: #${target}` : taught;
  return verdict(exchange)[1] + (meantIds(exchange).length ? `, meant ${numbered(meantIds(exchange))}` : "");
}

function show() {
  const current = exchangeById(standing.current);
  if (current) showAnswer(current, { correct, narrows: exchangeById(current.reply_to) });
  else if ($("review").hidden) showGuide(); // a recording's step fills the card itself
  showQuestion();
  const earlier = exchanges.filter((each) => each !== current).reverse();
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

const getNewest = newestOnly();
watchState((state) => [state.revisions.conversation, state.current, state.question],
  reporting(async ([, current, question]) => {
    standing = { current, question };
    const reply = await getNewest("conversation");
    if (!reply) return;
    exchanges = reply.exchanges;
    show();
  }));

watchState((state) => state.robot?.last, show);
// A tool that corrects one answer must not go on to the next.
watchState((state) => state.current, () => store.tool?.name.startsWith("correct-") && update("tool", null));

for (const [id, action, verb] of [["undo", undo, "Take back"], ["redo", redo, "Bring back"]]) {
  on(id, "click", action);
  watchState((state) => state[id], (text) => {
    $(id).disabled = text === null;
    $(id).title = text === null ? "" : `${verb} ${quoted(text)}`;
  });
}

watchState((state) => state.source.kind, (kind) => ($("suggest").hidden = kind !== "simulator"));
watch("selected", showTeachingHint);

on("composer", "submit", () => say("request"));
on("teach", "click", () => say("statement"));
on("drop-question", "click", dropQuestion);
on("text", "keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey || event.isComposing) return;
  event.preventDefault();
  return say("statement");
});
on("suggest", "click", async () => {
  const { text, object } = await get("suggestion");
  $("text").value = text;
  update("selected", object);
});

showTeachingHint();
