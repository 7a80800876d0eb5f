// The state of the camera, sensor, robot and recording; faults; and the robot's buttons.

import { $, counted, element, number, on, rebuild, setText } from "./dom.js";
import { post, store, watch } from "./store.js";

const WELL = ["ok", "ready", "moving"];
const PASSING = ["connecting", "ended", "stopped"];
const SIGNS = { "": "✓", wary: "○", bad: "⚠" };
const SOURCES = { images: "Images", recording: "Recording", simulator: "Simulator", video: "Video", stream: "Stream" };

const toneOf = ({ state }) => (WELL.includes(state) ? "" : PASSING.includes(state) ? "wary" : "bad");

function chip(name, device, whenWell) {
  const tone = toneOf(device);
  return { name, tone, title: device.message, text: `${SIGNS[tone]} ${name}: ${tone ? device.state : whenWell}` };
}

function chips({ source, sensor, robot, recording, speaker, frozen }) {
  const rate = source.kind === "recording" ? source.name
    : source.kind === "images" ? source.settings.image
    : `${Math.round(source.perceived_fps)} fps`;
  const behind = source.perceived_fps < 0.8 * source.fps ? ` of ${Math.round(source.fps)}` : "";
  const values = Object.entries(sensor?.reading ?? {}).slice(0, 3)
    .map(([label, [value]]) => `${label} ${number(value)}`).join(", ");
  return [
    chip(SOURCES[source.kind] ?? "Camera", source, rate + behind),
    sensor && chip("Sensor", sensor, values),
    robot && (robot.armed
      ? { tone: "wary", title: robot.message, text: `▲ Robot: ARMED, ${robot.state}` }
      : chip("Robot", robot, `${robot.state}, dry run`)),
    speaker && { text: `Speaker: ${speaker}` },
    frozen && { text: "Lexicon frozen" },
    recording?.problem ? { tone: "bad", text: "⚠ Cannot record" }
      : recording ? { title: recording.path, text: `● Recording: ${counted(recording.utterances, "utterance")}` }
      : source.kind !== "recording" && { text: "○ Not recording" },
  ].filter(Boolean);
}

function faults({ source, sensor, robot, recording, setup }) {
  const devices = [[SOURCES[source.kind] ?? "Camera", source], ["Sensor", sensor], ["Robot", robot]];
  return [
    ...devices.filter(([, device]) => device && toneOf(device) === "bad")
      .map(([name, device]) => `${name}: ${device.message}`),
    source.problem && `Nothing can be perceived: ${source.problem}`,
    recording?.problem && `Recording: ${recording.problem}`,
    recording?.blank && !setup.workspace && "Frames are to be blanked: drag a workspace under Set-up.",
  ].filter(Boolean);
}

const GONE = "The session does not answer. This page goes on as soon as it is back.";

watch("state", (state) => {
  rebuild($("devices"), state ? chips(state) : [], (all) =>
    all.map(({ tone = "", title = "", text }) => element("li", { className: tone, title }, text)));
  rebuild($("faults"), state ? faults(state) : [GONE], (all) =>
    all.map((text) => element("p", { className: "bad" }, `⚠ ${text}`)));
  $("old-picture").hidden = !store.frame || state?.source.state === "ok";
  if (!state) return; // Stop stays, in case it gets through
  const { robot } = state;
  $("robot-controls").hidden = !robot;
  $("recover").hidden = !robot?.can_recover;
  setText($("arm"), robot?.armed ? "Disarm" : "Arm");
  // Not disabled: pressing it then says why the robot cannot be armed.
  $("arm").ariaDisabled = String(!robot?.armed && !robot?.can_arm);
});

export async function stop() {
  if (!$("robot-controls").hidden) await post("stop");
}

on("stop", "click", stop);
on("arm", "click", () => post("robot", { command: $("arm").textContent.toLowerCase() }));
on("recover", "click", () => post("robot", { command: "recover" }));
