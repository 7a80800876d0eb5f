// Push to talk. The browser's own recording is turned into a WAV file, which the session can read.

import { circumstances } from "./conversation.js";
import { $, notify, on, reporting, setText } from "./dom.js";
import { post, store, update, watchState } from "./store.js";

const RATE = 16000; // Hz, as the session uses
const LONGEST_MS = 59000; // it takes a minute at most
const SHORTEST_MS = 250; // less is a click, not a press
const NO_HEARING = "To talk, start the session with --transcribe, with a --lexicon that was learned "
  + "from sound, or with --record to keep the sound for learning.";

let release = null; // ends the recording that is under way

function wav(samples) {
  const header = new DataView(new ArrayBuffer(44));
  const bytes = 2 * samples.length;
  for (const [at, tag] of [[0, "RIFF"], [8, "WAVEfmt "], [36, "data"]]) {
    new Uint8Array(header.buffer).set(new TextEncoder().encode(tag), at);
  }
  for (const [at, value] of [[4, 36 + bytes], [16, 16], [24, RATE], [28, 2 * RATE], [40, bytes]]) {
    header.setUint32(at, value, true);
  }
  for (const [at, value] of [[20, 1], [22, 1], [32, 2], [34, 16]]) header.setUint16(at, value, true);
  const pcm = Int16Array.from(samples, (sample) => 32767 * Math.max(-1, Math.min(sample, 1)));
  return new Blob([header, pcm], { type: "audio/wav" });
}

/** An audio interface has the microphone on any one of its inputs, and silence on the others. */
function loudestChannel(sound) {
  const channels = Array.from({ length: sound.numberOfChannels }, (_, i) => sound.getChannelData(i));
  const energies = channels.map((samples) => samples.reduce((sum, each) => sum + each * each, 0));
  return channels[energies.indexOf(Math.max(...energies))];
}

/** The microphone is open only while the button is down. Gives null if that was too brief. */
async function record(released) {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers allow a microphone only on localhost or https. Use an SSH tunnel.");
  }
  // Processing meant for calls would make the sound unlike that which words were learned from.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  audio.channelCount = { ideal: 2 };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(`The microphone cannot be used: ${error.message}`);
  });
  try {
    const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128000 });
    const recorded = new Promise((done) => (recorder.ondataavailable = ({ data }) => done(data)));
    recorder.start();
    const began = performance.now();
    const limit = setTimeout(stopTalking, LONGEST_MS);
    setText($("talk-button"), "● Listening…");
    await released;
    clearTimeout(limit);
    recorder.stop();
    if (performance.now() - began < SHORTEST_MS) return null;
    const encoded = await (await recorded).arrayBuffer();
    const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(encoded);
    return wav(loudestChannel(sound));
  } finally {
    stream.getTracks().forEach((track) => track.stop());
  }
}

export const startTalking = reporting(async (event) => {
  if ($("talk-button").ariaPressed === "true") return;
  if (!store.state?.hearing) throw new Error(NO_HEARING);
  const kind = event.shiftKey || store.state.hearing === "kept" ? "statement" : "request";
  let isCancelled = false;
  const released = new Promise((done) => (release = (cancel) => done((isCancelled ||= cancel))));
  $("talk-button").ariaPressed = "true";
  try {
    const sound = await record(released);
    if (isCancelled) return;
    if (!sound) return notify("Keep the button down while you talk.", "wary");
    setText($("talk-button"), "Hearing…");
    await post(`speech?${new URLSearchParams({ with: JSON.stringify(circumstances(kind)) })}`, sound);
    if (kind === "statement") update("selected", null);
  } finally {
    release = null;
    $("talk-button").ariaPressed = "false";
    setText($("talk-button"), "Hold to talk");
  }
});

export const stopTalking = () => release?.(false);
export const cancelTalking = () => release?.(true);

const isPress = (event) => event.key === " " || event.key === "Enter";

on("talk-button", "pointerdown", (event) => {
  $("talk-button").setPointerCapture(event.pointerId);
  return startTalking(event);
});
on("talk-button", "pointerup", stopTalking);
on("talk-button", "pointercancel", cancelTalking);
on("talk-button", "keydown", (event) => isPress(event) && !event.repeat && startTalking(event));
on("talk-button", "keyup", (event) => isPress(event) && stopTalking());
window.addEventListener("blur", cancelTalking); // the key's release would go elsewhere

watchState((state) => state.hearing, (hearing) => {
  $("talk-button").ariaDisabled = String(!hearing);
  $("talk-button").title = hearing ? "With Shift, what you say is taught." : NO_HEARING;
});
