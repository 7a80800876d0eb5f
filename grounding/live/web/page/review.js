// Going from scene to scene and, in a recording, mending what was said.

import { numbered, showAnswer, showGuide, toggled } from "./answer.js";
import { $, element, notify, on, quoted, reporting, setText } from "./dom.js";
import { mark as markPicture } from "./marks.js";
import { placeAt } from "./picture.js";
import { newestOnly, post, store, toggleTool, update, watch, watchState } from "./store.js";

let shown = null; // the step of the recording that the form holds

const input = (id) => element("input", { id, maxLength: 200, size: 12, autocomplete: "off" });
$("review-text").parentElement.before(
  element("p", { id: "review-narrows", className: "quiet", hidden: true }),
  element("p", { id: "review-withdrawn", className: "wary badge", hidden: true },
    "↶ Withdrawn with Undo: nothing is learned from it"));
$("review").append(element("div", { className: "row" },
  element("label", {}, "Speaker ", input("review-speaker")),
  element("label", {}, "Condition ", input("review-condition")),
  element("button", { type: "button", id: "review-delete" }, "Delete utterance")));

setText($("review-save"), "Save");

const FIELDS = ["text", "speaker", "condition"];
const NEED_AN_UTTERANCE = ["target", "targets", "destination", "landmark", "clear", "speaker", "condition", "delete"];
const field = (key) => $(`review-${key}`);

export const isReviewing = () => store.state?.source.kind === "recording";

let lastTurn = Promise.resolve();

/** One change at a time, so that a step never overtakes the edit before it. */
const inTurn = (action) => (lastTurn = lastTurn.catch(() => {}).then(action));

export const step = (by) => inTurn(async () => {
  if ($("stepper").hidden) return;
  await saveFields();
  await post("step", { by });
  if (!isReviewing()) leaveScene();
});

function leaveScene() {
  update("selected", null);
  update("scene", store.scene + 1);
}

function naming(role, id, stored) {
  if (!stored) return `no ${role}`;
  if (id !== null) return `${role} #${id}`;
  const place = stored.point ? ` at (${stored.point.map(Math.round).join(", ")})` : "";
  return `the ${role}${place} is on no object that was perceived`;
}

function show(now) {
  const { utterance: said, narrows = [], position, steps, scene } = now;
  for (const key of FIELDS) {
    if (shown?.position !== position || shown.utterance?.[key] !== said?.[key]) {
      field(key).value = said?.[key] ?? "";
    }
  }
  shown = now;
  Object.assign($("step-number"), { value: position + 1, max: steps });
  setText($("step-count"), String(steps));
  setText($("review-about"), `scene ${scene}`);
  setText($("review-named"), !said ? "" :
    [
      said.targets?.length === 0 ? "nothing should be done"
        : said.targets?.length > 1 ? `targets ${numbered(now.targets)}`
        : naming("target", now.target, said.target ?? said.targets?.[0]),
      naming("landmark", now.landmark, said.landmark),
      now.destination && `destination (${now.destination.map(Math.round).join(", ")})`,
    ].filter(Boolean).join(", "));
  $("review-narrows").hidden = !narrows.length;
  setText($("review-narrows"), `In reply to ${narrows.map((text) => (text ? quoted(text) : "a sound")).join(", then ")}:`);
  $("review-withdrawn").hidden = !said?.withdrawn;
  $("review-text").placeholder = said ? "Type what is said." : "Nothing was said of this scene. Type to add it.";
  $("review-sound").hidden = !said?.audio;
  if (said?.audio) $("review-sound").src = `api/review/sound?position=${position}`;
  for (const key of NEED_AN_UTTERANCE) field(key).disabled = !said;
  mark();
}

/** Ids and swatches mean something only in the picture that the step was worked out for. */
function mark() {
  const { utterance: said, answer, target, landmark, destination, frame } = shown;
  const marked = { target, landmark, meant: { objects: targetIds(), destination } };
  if (frame !== store.frame?.index) markPicture();
  else if (answer) showAnswer({ ...answer, text: said.text, ...marked });
  else showGuide(marked);
}

const targetIds = () => (shown.targets?.length ? shown.targets : shown.target ? [shown.target] : []);

async function edit(changes) {
  show(await post("review", { position: shown.position, ...changes }));
}

/** Also before anything else is done, so that typing is never lost. */
async function saveFields() {
  if (!shown) return;
  const changed = FIELDS.filter((key) => field(key).value.trim() !== (shown.utterance?.[key] ?? "").trim())
    .filter((key) => key !== "text" || field(key).value.trim());
  if (!changed.length) return;
  await edit(Object.fromEntries(changed.map((key) => [key, field(key).value])));
  notify(`Saved the ${changed.join(" and the ")}.`);
}

/** `changes` may be a function, which is called once the edits before it are saved. */
const change = (changes) => inTurn(async () => {
  await saveFields();
  await edit(typeof changes === "function" ? changes() : changes);
});

export const name = (role, object) => change({ [role]: { object } });

/** A click on no outline is stored as it is: it says that perception missed the object. */
function pointerAt(point) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  const under = store.frame.objects.filter(({ outline }) =>
    context.isPointInPath(new Path2D(`M${outline.join("L")}Z`), ...point));
  return under.length === 1 ? { object: under[0].id } : { point };
}

watchState((state) => state.source.kind, (kind) => {
  $("stepper").hidden = !["simulator", "images", "recording"].includes(kind);
  $("position").hidden = $("review").hidden = kind !== "recording";
  $("previous").hidden = kind === "simulator";
  setText($("next"), kind === "simulator" ? "New scene" : "Next ›");
});

// Each step, and each change of set-up, is a new frame whose objects are numbered anew.
const getNewest = newestOnly();
watch("frame", reporting(follow));
watchState((state) => state.source.kind, reporting(follow));

async function follow() {
  if (!isReviewing()) return;
  leaveScene();
  markPicture();
  const now = await getNewest("review");
  if (now) show(now);
}

const pointing = (role) => ({
  hint: `Click the ${role}, even if it has no outline.`,
  onObject: (id) => name(role, id),
  onPoint: (point) => change({ [role]: pointerAt(point) }),
});

const TOOLS = {
  target: pointing("target"),
  landmark: pointing("landmark"),
  targets: {
    hint: "Click objects to add them or take them away. None means that nothing should be done.",
    onObject: (id) => change(() => ({ targets: toggled(targetIds(), id).map((object) => ({ object })) })),
  },
  destination: {
    hint: "Click where it should go.",
    onPoint: (point) => change(() => ({ destination: placeAt(point, targetIds()) })),
  },
};

for (const [role, parts] of Object.entries(TOOLS)) {
  // The tool lasts, so that one can go through a whole recording with N and a click.
  const tool = { name: role, lasts: true, ...parts };
  Object.assign($(`review-${role}`), { ariaPressed: "false" }).dataset.tool = role;
  on(`review-${role}`, "click", () => toggleTool(tool));
}

on("review", "submit", () => inTurn(saveFields));
on("review-clear", "click", () => change({ target: null, targets: null, landmark: null, destination: null }));
on("review-delete", "click", async () => {
  const { position, utterance: { text } } = shown;
  if (!confirm(`Delete ${text ? quoted(text) : "this sound"} from the recording? This cannot be undone.`)) return;
  const now = await inTurn(() => post("review/delete", { position }));
  shown = null; // what was typed into the form went with the utterance
  show(now);
  notify("The utterance is deleted.");
});
on("previous", "click", () => step(-1));
on("next", "click", () => step(1));
on("step-number", "change", () => step((Math.round($("step-number").value) || 1) - 1 - shown.position));
