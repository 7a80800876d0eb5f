// The objects as buttons, and what the robot makes of the selected one.

import { $, element, number, on, quoted, rebuild, reporting, setText, swatch } from "./dom.js";
import { chooseObject } from "./picture.js";
import { get, objectById, post, store, update, watch, watchState } from "./store.js";

const LOST_MS = 3000; // the tracker waits as long for an object that a hand hides
let lastSeen = 0;

function listObjects() {
  const objects = store.frame?.objects ?? [];
  const ids = objects.map(({ id }) => id).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const focused = document.activeElement.dataset?.object;
  rebuild($("objects"), [ids, store.state?.source.position, store.scene], () =>
    ids.length ? ids.map(button) : [element("span", { className: "quiet" }, "No objects in view")]);
  for (const each of $("objects").querySelectorAll("button")) {
    each.ariaPressed = String(each.dataset.object === store.selected);
    each.querySelector(".swatch")?.replaceWith(swatch(objectById(each.dataset.object).rgb) ?? "");
    if (each.dataset.object === focused) each.focus();
  }
}

function button(id) {
  const made = element("button", { ariaLabel: `Object ${id}` }, swatch(objectById(id).rgb), `#${id}`);
  made.dataset.object = id;
  made.onclick = reporting(() => chooseObject(id));
  return made;
}

export function selectNeighbour(by) {
  const ids = [...$("objects").querySelectorAll("button")].map((each) => each.dataset.object);
  const at = ids.indexOf(store.selected);
  if (ids.length) update("selected", ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length));
}

function measurements(thing) {
  const list = (values) => values?.map(number).join(", ");
  const [hue, saturation, intensity] = thing.hsi ?? [];
  const rows = [
    ["name", thing.label ?? thing.name],
    ["colour", thing.color],
    ["hsi", thing.hsi && `${Math.round(hue)}°, ${saturation.toFixed(2)}, ${intensity.toFixed(2)}`],
    ["area", thing.area && `${Math.round(thing.area)} px`],
    ["box", thing.box && `${number(thing.box[2])} × ${number(thing.box[3])} px`],
    ["centroid", thing.centroid?.map(Math.round).join(", ")],
    ...Object.entries(thing.extra).map(([name, values]) => [name, list(values.slice(0, 8))]),
    ["shape", thing.shape?.map((value) => value?.toFixed(2)).join(" ")],
  ];
  return rows.filter(([, value]) => value).map(([name, value]) =>
    element("div", { className: value.length > 22 ? "wide" : "" },
      element("dt", {}, name), element("dd", {}, value)));
}

async function inspect({ aloud = false } = {}) {
  const id = store.selected;
  if (id === null) return;
  const thing = (await get("descriptions")).objects.find((each) => each.id === id);
  if (!thing || id !== store.selected) return;
  const name = thing.description ? quoted(thing.description) : "I have no words for it yet";
  setText($("description"), `#${id}: ${name}`);
  $("measurements").replaceChildren(...measurements(thing));
  if (aloud && thing.description) speak(thing.description);
}

/** Only a voice on this computer is used: some browsers would send the text away. */
function speak(text) {
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService);
  if (!voices.length) throw new Error("This browser has no voice of its own to read with.");
  const voice = voices.find((each) => each.default) ?? voices[0];
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice }));
}

export async function measure(hold = false) {
  if (store.selected === null) throw new Error("Select an object first.");
  await post("readings", { target: { object: store.selected }, hold });
  await inspect();
}

watch("selected", reporting(async (id) => {
  listObjects();
  lastSeen = performance.now();
  $("inspector-empty").hidden = id !== null;
  $("inspector-full").hidden = id === null;
  setText($("description"), id === null ? "" : `#${id}`);
  $("measurements").replaceChildren();
  // A first click takes the reading. Later ones must not swap it for that of the empty scale.
  const sensor = store.state?.sensor;
  const labels = Object.keys(sensor?.reading ?? {});
  const thing = objectById(id);
  if (thing && !sensor?.held && labels.some((label) => !(label in thing.extra))) {
    await post("readings", { target: { object: id } });
  }
  await inspect({ aloud: $("aloud").checked });
}));

watch("frame", () => {
  listObjects();
  if (store.selected === null || objectById(store.selected)) lastSeen = performance.now();
  else if (performance.now() - lastSeen > LOST_MS) update("selected", null);
});

watch("state", (state) => {
  $("measure").hidden = $("hold").hidden = !state?.sensor;
  $("hold").ariaPressed = String(store.selected !== null && state?.sensor?.held === store.selected);
});

watchState((state) => state.revisions.lexicon, () => inspect().catch(() => {}));

on("measure", "click", () => measure());
on("hold", "click", async () => {
  if ($("hold").ariaPressed !== "true") return measure(true);
  await post("readings", { target: null });
  await inspect();
});
on("aloud", "change", () => inspect({ aloud: $("aloud").checked }));
window.speechSynthesis?.getVoices(); // some browsers load them only once asked
