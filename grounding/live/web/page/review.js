// Going from scene to scene and, in a recording, mending what was said.

import { showAnswer, showGuide } from "./answer.js";
import { $, notify, on, reporting, setText } from "./dom.js";
import { get, post, store, toggleTool, update, watchState } from "./store.js";

let shown = null; // the step of the recording that the form holds

export const isReviewing = () => store.state?.source.kind === "recording";

export async function step(by) {
  if ($("stepper").hidden) return;
  await saveText();
  await post("step", { by });
  if (!isReviewing()) leaveScene();
}

function leaveScene() {
  update("selected", null);
  update("scene", store.scene + 1);
}

function naming(role, id, stored) {
  if (!stored) return `no ${role}`;
  return id === null ? `the ${role} is on no object` : `${role} #${id}`;
}

function show(now) {
  const { utterance: said, answer, target, landmark, position, steps, scene } = now;
  if (shown?.position !== position || shown.utterance?.text !== said?.text) {
    $("review-text").value = said?.text ?? "";
  }
  shown = now;
  Object.assign($("step-number"), { value: position + 1, max: steps });
  setText($("step-count"), String(steps));
  setText($("review-about"), [`scene ${scene}`, said?.speaker, said?.condition].filter(Boolean).join(" · "));
  setText($("review-named"), !said ? "" :
    `${naming("target", target, said.target)}, ${naming("landmark", landmark, said.landmark)}`);
  $("review-text").placeholder = said ? "Type what is said." : "Nothing was said of this scene. Type to add it.";
  $("review-sound").hidden = !said?.audio;
  if (said?.audio) $("review-sound").src = `api/review/sound?position=${position}`;
  for (const id of ["review-target", "review-landmark", "review-clear"]) $(id).disabled = !said;
  if (answer) showAnswer({ ...answer, text: said.text, target, landmark });
  else showGuide({ target, landmark });
}

async function edit(changes) {
  show(await post("review", { position: shown.position, ...changes }));
}

/** Also before anything else is done, so that typing is never lost. */
async function saveText() {
  const text = $("review-text").value;
  if (!shown || !text.trim() || text === shown.utterance?.text) return;
  await edit({ text });
  notify("The text is saved.");
}

export async function name(role, object) {
  await saveText();
  await edit({ [role]: { object } });
}

watchState((state) => state.source.kind, (kind) => {
  $("stepper").hidden = !["simulator", "images", "recording"].includes(kind);
  $("position").hidden = $("review").hidden = kind !== "recording";
  $("previous").hidden = kind === "simulator";
  setText($("next"), kind === "simulator" ? "New scene" : "Next ›");
});

watchState(({ source }) => [source.position, source.steps], reporting(async () => {
  if (!isReviewing()) return;
  leaveScene();
  const now = await get("review");
  if (now.position === store.state?.source.position) show(now);
}));

for (const role of ["target", "landmark"]) {
  // The tool lasts, so that one can go through a whole recording with N and a click.
  const tool = { name: role, hint: `Click the ${role}.`, lasts: true, onObject: (id) => name(role, id) };
  Object.assign($(`review-${role}`), { ariaPressed: "false" }).dataset.tool = role;
  on(`review-${role}`, "click", () => toggleTool(tool));
}

on("review", "submit", saveText);
on("review-clear", "click", () => edit({ target: null, landmark: null }));
on("previous", "click", () => step(-1));
on("next", "click", () => step(1));
on("step-number", "change", () => step((Math.round($("step-number").value) || 1) - 1 - shown.position));
