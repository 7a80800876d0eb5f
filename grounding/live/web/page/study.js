// Speakers, conditions, freezing, resets and privacy.

import { $, counted, element, notify, on, quoted, rebuild, reporting, setText } from "./dom.js";
import { get, post, store, update, watchState } from "./store.js";

const resetEffect = (frozen) =>
  `Reset clears the conversation and its colour habits, and ${frozen
    ? "keeps the frozen lexicon."
    : "drops what was taught. To keep that, freeze the lexicon first."}`;

async function listSpeakers() {
  const { speakers } = await get("speakers");
  rebuild($("speakers"), speakers, () => speakers.map((name) => element("option", { value: name }, name)));
  $("forget-form").hidden = !speakers.length;
  $("no-speakers").hidden = speakers.length > 0 || !$("not-recording").hidden;
}

for (const key of ["speaker", "condition"]) {
  watchState((state) => state[key], (name) => ($(key).value = name ?? ""));
  on(key, "change", () =>
    post("study", { [key]: $(key).value }).catch((error) => {
      $(key).value = store.state?.[key] ?? "";
      throw error;
    }));
}

for (const key of ["frozen", "blank"]) {
  on(key, "change", () =>
    post("study", { [key]: $(key).checked }).catch((error) => {
      $(key).checked = !$(key).checked;
      throw error;
    }));
}

watchState((state) => state.frozen, (frozen) => {
  $("frozen").checked = frozen;
  setText($("reset-effect"), resetEffect(frozen));
});

watchState((state) => [state.recording?.blank, state.source.kind], ([blank, kind]) => {
  const isRecording = blank !== undefined;
  $("blank").checked = blank;
  $("blank").parentElement.hidden = !isRecording;
  $("not-recording").hidden = isRecording || kind === "recording";
});

watchState((state) => [state.revisions.conversation, state.source.steps], reporting(listSpeakers));

on("reset", "click", async () => {
  const { frozen, lessons } = store.state;
  if (!frozen && lessons && !confirm(`Drop ${counted(lessons, "lesson")}? This cannot be undone.`)) return;
  await post("reset");
  update("selected", null);
  notify("Ready for the next participant.");
  $("speaker").select();
});

on("forget-form", "submit", async () => {
  const speaker = $("speakers").value;
  if (!confirm(`Delete the words, sound and frames of ${quoted(speaker)} for good?`)) return;
  const { utterances, scenes, stays } = await post("forget", { speaker });
  notify(`Removed ${counted(utterances, "utterance")} and ${counted(scenes, "scene")}.`);
  $("stays").hidden = !stays.length;
  $("stays").replaceChildren(
    element("b", {}, `What stays of ${quoted(speaker)}`), ...stays.map((text) => element("p", {}, text)));
  await listSpeakers();
});
