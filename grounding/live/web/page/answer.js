// An answer: the referents, the steps, the probabilities and the reasons.

import { $, bar, element, percent, quoted, reporting, setText, swatch } from "./dom.js";
import { mark, meantIds, standingIds } from "./marks.js";
import { placeAt } from "./picture.js";
import { objectById, store, toggleTool, update, watch } from "./store.js";

const SHOWN_CANDIDATES = 5;
const LESSONS = {
  learned: ["good", "✓ Taught"],
  unusable: ["wary", "⚠ Not taught: define a word by known qualities, with no “or” or landmark"],
  frozen: ["wary", "Noted, but the lexicon is frozen"],
  missed: ["wary", "⚠ Not taught: no words, or no object there"],
  noted: ["good", "✓ Noted: do nothing"],
  kept: ["good", "✓ Kept"],
  undone: ["", "↶ Undone"],
};
const UNSTORED = ["wary", "⚠ Learned for this session, and not stored"];

/** While a recording is being mended, its edits are saved and lessons are not. */
function lessonOutcome(lesson) {
  const isUnstored = store.state?.source.kind === "recording" && !store.state.recording;
  return lesson === "learned" && isUnstored ? UNSTORED : LESSONS[lesson];
}

export const numbered = (ids) => ids.map((id) => `#${id}`).join(", ");

export function verdict({ status, referents, unfitting = [], reason }) {
  if (status === "ok") return ["good", `✓ ${referents.length > 1 ? "Objects" : "Object"} ${numbered(referents)}`];
  if (status === "ambiguous") return ["wary", "? Not sure which"];
  return ["bad", reason && !unfitting.length ? "✕ No action" : "✕ Nothing fits"];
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

function stepList(steps) {
  const rounded = (point) => `(${point.map(Math.round).join(", ")})`;
  const place = ({ point, object, mm }) =>
    object !== null ? [" on ", objectName(object)] : ` at ${mm ? `${rounded(mm)} mm` : rounded(point)}`;
  const verbs = { pick: "Pick ", put: "Put ", point: "Point at " };
  return element("ol", { id: "steps", className: "guide", ariaLabel: "Steps" },
    steps.map(({ action, object, destination }) =>
      element("li", {}, verbs[action], objectName(object), destination && place(destination))));
}

function rankingTable(answer, correct) {
  const named = [...answer.referents, ...meantIds(answer)];
  const shown = answer.ranking.filter(({ id }, place) => place < SHOWN_CANDIDATES || named.includes(id));
  const rows = shown.map(({ id, probability }) => {
    const meant = element("button", { className: "small", ariaLabel: `I meant object ${id}` }, "This one");
    // By a double click's second half, another row's button may lie under the pointer.
    meant.onclick = reporting(({ detail }) => detail < 2 && correct({ target: { object: id } }));
    return element("tr", {},
      heading("row", objectName(id)),
      cell(bar(probability)),
      cell(percent(probability)),
      cell(meantIds(answer).includes(id) ? element("b", {}, "✓ meant") : correct && meant));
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

export const toggled = (ids, id) => (ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);

let picked = []; // the objects as the clicks so far leave them, which the session may not have yet
let lastClick = Promise.resolve();

function correctionButtons(answer, correct) {
  if (store.tool?.name !== "correct-several") picked = standingIds(answer);
  const tools = [
    ["Correct in the picture", {
      name: "correct",
      hint: "Click the object that you meant.",
      onObject: (object) => correct({ target: { object } }),
    }],
    ["Several objects", {
      name: "correct-several",
      hint: "Click objects to add them or take them away.",
      lasts: true,
      onObject: (id) => {
        picked = toggled(picked, id);
        const targets = picked.map((object) => ({ object }));
        return (lastClick = lastClick.catch(() => {}).then(() => correct({ targets })));
      },
    }],
    ["Destination", {
      name: "correct-destination",
      hint: "Click where it should go.",
      onPoint: (point) => {
        update("tool", null);
        return correct({ destination: placeAt(point, picked) });
      },
    }],
  ];
  return tools.map(([label, tool]) => {
    const made = element("button", { className: "small", onclick: () => toggleTool(tool) }, label);
    Object.assign(made, { ariaPressed: String(store.tool?.name === tool.name) }).dataset.tool = tool.name;
    return made;
  });
}

/** `correct` is called with the keys of a correction. Without it, the answer cannot be corrected. */
export function showAnswer(answer, { correct = null, narrows = null } = {}) {
  const { kind, unknown = [], unfitting = [], evidence = [], steps = [], reason, lesson, action } = answer;
  const isStatement = kind === "statement";
  const outcome = [!isStatement && verdict(answer), lessonOutcome(lesson)].filter(Boolean);
  const listed = (words) => words.map(quoted).join(", ");
  const parts = [
    element("div", { className: "row spread" },
      element("h2", {}, wordsOf(answer)), element("span", { className: "row" }, outcome.map(badge))),
    answer.stale && element("p", { className: "wary badge" }, "⚠ Answered from an old picture"),
    (isStatement || (lesson && answer.target)) && lesson !== "undone" && element("p", { id: "taught" },
      answer.target ? ["Said of ", objectName(answer.target), "."] : "Said of no object in particular."),
    !isStatement && reason && reason !== answer.question && element("p", { id: "reason" }, reason),
    !isStatement && (steps.length > 1 || steps.some((step) => step.action !== "pick")) && stepList(steps),
    narrows && remark(`This narrows ${wordsOf(narrows)}.`),
    unknown.length > 0 && remark(`${isStatement ? "New to me" : "I do not know"}: ${listed(unknown)}.`),
    unfitting.length > 0 && !isStatement && !reason && remark(`Nothing here fits ${listed(unfitting)}.`),
    lesson === "kept" && remark("The sound is in the recording, for “grounding learn” to find words in."),
    answer.text && answer.ranking.length > 0
      && [isStatement && element("h3", {}, "Before this lesson"), rankingTable(answer, correct)],
    evidence.length > 0 && [element("h3", {}, "Why"), answer.reading && remark(answer.reading), evidenceTable(answer)],
    action && robotReport(action),
    correct && element("div", { className: "row" }, correctionButtons(answer, correct)),
    answer.latency_ms !== undefined && remark(`Answered in ${Math.round(answer.latency_ms)} ms`),
  ];
  const hadFocus = $("answer").contains(document.activeElement);
  $("answer").replaceChildren(...parts.flat().filter(Boolean));
  if (hadFocus) $("text").focus({ preventScroll: true });
  setText($("announcer"), [wordsOf(answer), ...outcome.map(([, text]) => text), answer.question ?? reason].join(" "));
  mark(answer);
}

export function showGuide(marks = {}) {
  const step = (title, text) => element("li", {}, element("b", {}, title), " ", text);
  $("answer").replaceChildren(
    element("h2", {}, "Talk about what is on the table"),
    element("ol", { className: "guide" },
      step("Ask", "for an object: “the blue one”, “the red one left of the green one”."),
      step("Instruct", "the robot: “put the red one on the blue one”."),
      step("Teach", "a word of your own: click an object, say something true of it, and do that in a few scenes."),
      step("Correct", "a wrong choice with a click. Undo takes a lesson back, and Redo restores it.")));
  mark(marks);
}
