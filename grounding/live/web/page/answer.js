// An answer: the referent, the probabilities and the reasons.

import { $, bar, element, percent, quoted, reporting, setText, swatch } from "./dom.js";
import { objectById, store, toggleTool, update, watch } from "./store.js";

const SHOWN_CANDIDATES = 5;
// A question names the best two objects, and others down to 0.15 of the best one's probability.
const FEWEST_RIVALS = 2;
const RIVAL_SHARE = 0.149; // a little less, since probabilities come rounded
const LESSONS = {
  learned: ["good", "✓ Taught"],
  frozen: ["wary", "Noted, but the lexicon is frozen"],
  missed: ["wary", "⚠ Not taught: no words, or no object there"],
  kept: ["good", "✓ Kept"],
  undone: ["", "↶ Undone"],
};
const UNSTORED = ["wary", "⚠ Learned for this session, and not stored"];

/** While a recording is being mended, its edits are saved and lessons are not. */
function lessonOutcome(lesson) {
  const isUnstored = store.state?.source.kind === "recording" && !store.state.recording;
  return lesson === "learned" && isUnstored ? UNSTORED : LESSONS[lesson];
}

export function verdict({ status, ranking }) {
  if (status === "ok") return ["good", `✓ Object #${ranking[0].id}`];
  return status === "ambiguous" ? ["wary", "? Not sure which"] : ["bad", "✕ Nothing fits"];
}

export const wordsOf = ({ text, lesson }) =>
  text ? quoted(text) : lesson === "kept" ? "(sound)" : "(no words were made out)";

const badge = ([tone, text]) => element("span", { className: `badge ${tone}` }, text);
const remark = (text) => element("p", { className: "quiet" }, text);
const cell = (...content) => element("td", {}, ...content);
const heading = (scope, ...content) => element("th", { scope }, ...content);
const table = (className, ariaLabel, ...parts) =>
  element("div", { className: "scrolls" }, element("table", { className, ariaLabel }, ...parts));

/** An object's id after its colour, which follows the picture: that may come later than the answer. */
function objectName(id) {
  const made = element("span", {}, swatch(objectById(id)?.rgb), `#${id}`);
  made.dataset.names = id;
  return made;
}

watch("frame", () => {
  for (const each of $("answer").querySelectorAll("[data-names]")) {
    each.querySelector(".swatch")?.remove();
    const rgb = objectById(each.dataset.names)?.rgb;
    if (rgb) each.prepend(swatch(rgb));
  }
});

function marksOf({ status, ranking, target, landmark, kind }) {
  const marks = new Map();
  for (const { id, probability } of kind === "statement" ? [] : ranking) {
    const isRival = marks.size < FEWEST_RIVALS || probability >= RIVAL_SHARE * ranking[0].probability;
    if (status === "ok" && !marks.size) {
      marks.set(id, { label: `✓ ${percent(probability)}`, style: "chosen" });
    } else if (status === "ambiguous" && isRival) {
      marks.set(id, { label: `? ${percent(probability)}`, style: "maybe" });
    }
  }
  if (landmark) marks.set(landmark, { label: "landmark", style: "meant" });
  if (target) {
    const label = [marks.get(target)?.label, kind ? "meant" : "target"].filter(Boolean).join(" · ");
    marks.set(target, { label, style: "meant" });
  }
  return marks;
}

function rankingTable(answer, correct) {
  const shown = answer.ranking.filter(({ id }, place) => place < SHOWN_CANDIDATES || id === answer.target);
  const rows = shown.map(({ id, probability }) => {
    const meant = element("button", { className: "small", ariaLabel: `I meant object ${id}` }, "This one");
    // By a double click's second half, another row's button may lie under the pointer.
    meant.onclick = reporting(({ detail }) => detail < 2 && correct(id));
    return element("tr", {},
      heading("row", objectName(id)),
      cell(bar(probability)),
      cell(percent(probability)),
      cell(answer.target === id ? element("b", {}, "✓ meant") : correct && meant));
  });
  const rest = 1 - answer.ranking.reduce((sum, each) => sum + each.probability, 0);
  if (rest >= 0.005) {
    rows.push(element("tr", { className: "quiet" },
      heading("row", "none"), cell(bar(rest)), cell(percent(rest)), cell()));
  }
  return table("ranking", "Probabilities", element("tbody", {}, rows));
}

function evidenceTable({ evidence, ranking }) {
  const ids = ranking.slice(0, SHOWN_CANDIDATES - 1).map(({ id }) => id);
  const head = ["word", "sensor group", ...ids.map((id) => `#${id}`)];
  const rows = evidence.map(({ word, group, role, scores }) =>
    element("tr", {},
      heading("row", word),
      cell(group ?? "–", role !== "target" && role !== group && element("span", { className: "quiet" }, ` ${role}`)),
      ids.map((id) => cell(scores[id]?.toFixed(2) ?? "–"))));
  return table("evidence", "How well each word fits each object",
    element("thead", {}, element("tr", {}, head.map((name) => heading("col", name)))),
    element("tbody", {}, rows));
}

function robotReport(action) {
  const last = store.state?.robot?.last;
  const { reason, lines } = last?.id === action.id ? last : action;
  return [
    element("h3", {}, "Robot"),
    element("div", { id: "action" }, reason, lines.length > 0 && element("pre", {}, lines.join("\n"))),
  ];
}

function correctionButton(correct) {
  const tool = { name: "correct", hint: "Click the object that you meant.", onObject: correct };
  const made = element("button", { className: "small", onclick: () => toggleTool(tool) }, "Correct in the picture");
  made.dataset.tool = tool.name;
  return made;
}

/** `correct` is called with an object's id. Without it, the answer cannot be corrected. */
export function showAnswer(answer, { correct = null, narrows = null } = {}) {
  const { kind, unknown = [], unfitting = [], evidence = [], lesson, action } = answer;
  const isStatement = kind === "statement";
  const outcome = [!isStatement && verdict(answer), lessonOutcome(lesson)].filter(Boolean);
  const listed = (words) => words.map(quoted).join(", ");
  const parts = [
    element("div", { className: "row spread" },
      element("h2", {}, wordsOf(answer)), element("span", { className: "row" }, outcome.map(badge))),
    answer.stale && element("p", { className: "wary badge" }, "⚠ Answered from an old picture"),
    (isStatement || (lesson && answer.target)) && lesson !== "undone" && element("p", { id: "taught" },
      answer.target ? ["Said of ", objectName(answer.target), "."] : "Said of no object in particular."),
    narrows && remark(`This narrows ${wordsOf(narrows)}.`),
    unknown.length > 0 && remark(`${isStatement ? "New to me" : "I do not know"}: ${listed(unknown)}.`),
    unfitting.length > 0 && !isStatement && remark(`Nothing here fits ${listed(unfitting)}.`),
    lesson === "kept" && remark("The sound is in the recording, for “grounding learn” to find words in."),
    answer.text && answer.ranking.length > 0
      && [isStatement && element("h3", {}, "Before this lesson"), rankingTable(answer, correct)],
    evidence.length > 0 && [element("h3", {}, "Why"), answer.reading && remark(answer.reading), evidenceTable(answer)],
    action && robotReport(action),
    answer.latency_ms !== undefined && element("div", { className: "row spread" },
      remark(`Answered in ${Math.round(answer.latency_ms)} ms`), correct && correctionButton(correct)),
  ];
  const hadFocus = $("answer").contains(document.activeElement);
  $("answer").replaceChildren(...parts.flat().filter(Boolean));
  if (hadFocus) $("text").focus({ preventScroll: true });
  setText($("announcer"), [wordsOf(answer), ...outcome.map(([, text]) => text), answer.question].join(" "));
  update("marks", marksOf(answer));
}

export function showGuide(marks = {}) {
  const step = (title, text) => element("li", {}, element("b", {}, title), " ", text);
  $("answer").replaceChildren(
    element("h2", {}, "Talk about what is on the table"),
    element("ol", { className: "guide" },
      step("Ask", "for an object: “the blue one”, “the red one left of the green one”."),
      step("Teach", "a word of your own: click an object, say something true of it, and do that in a few scenes."),
      step("Correct", "a wrong choice with a click. Undo takes a lesson back, and Redo restores it.")));
  update("marks", marksOf({ ranking: [], ...marks }));
}
