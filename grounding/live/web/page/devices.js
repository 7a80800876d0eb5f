// The state of the camera, sensor, robot and recording; faults; and the robot's buttons.

import { $, counted, element, number, on, rebuild, setText } from "./dom.js";
import { post, store, watch } from "./store.js";

const WELL = ["ok", "ready", "moving"];
const PASSING = ["connecting", "ended", "stopped", "waiting"];
const SIGNS = { "": "✓", wary: "○", bad: "⚠" };
const SOURCES = { images: "Images", recording: "Reviewing", simulator: "Simulator", video: "Video", stream: "Stream", uploads: "Uploads" };

const toneOf = ({ state }) => (WELL.includes(state) ? "" : PASSING.includes(state) ? "wary" : "bad");

function chip(name, device, whenWell) {
  const tone = toneOf(device);
  return { name, tone, title: device.message, text: `${SIGNS[tone]} ${name}: ${tone ? device.state : whenWell}` };
}

function chips({ source, sensor, robot, recording, speaker, frozen }) {
  const rate = source.kind === "recording" ? source.name
    : source.kind === "uploads" ? "showing the last"
    : source.kind === "images" ? source.settings.image
    : `${Math.round(source.perceived_fps)} fps`;
  const behind = source.perceived_fps < 0.8 * source.fps ? ` of ${Math.round(source.fps)}` : "";
  const values = Object.entries(sensor?.reading ?? {}).slice(0, 3)
    .map(([label, [value]]) => `${label} ${number(value)}`).join(", ");
  return [
    chip(SOURCES[source.kind] ?? "Camera", source, rate + behind),
    source.looking && { tone: "wary", text: "… Looking at the table" },
    sensor && chip("Sensor", sensor, values),
    robot && (robot.armed
      ? { tone: "wary", title: robot.message, text: `▲ Robot: ARMED, ${robot.state}` }
      : chip("Robot", robot, `${robot.state}, dry run`)),
    robot && (robot.position === "known"
      ? { text: "✓ Position known" }
      : { tone: "bad", title: robot.position_note, text: "⚠ Position lost" }),
    speaker && { text: `Speaker: ${speaker}` },
    frozen && { text: "Lexicon frozen" },
    recording?.problem ? { tone: "bad", text: "⚠ Cannot record" }
      : recording ? { title: recording.path, text: `● Recording: ${counted(recording.utterances, "utterance")}` }
      : { text: source.kind === "recording" ? "Edits are saved; lessons are not" : "○ Not recording" },
  ].filter(Boolean);
}

function lostReadings(ids) {
  const names = ids.length > 5 ? counted(ids.length, "object") : ids.map((id) => `#${id}`).join(", ");
  return `⚠ The readings of ${names} are gone, after more than three seconds out of sight. `
    + "Click an object to measure it again.";
}

function faults({ source, sensor, robot, recording, setup }) {
  const devices = [[SOURCES[source.kind] ?? "Camera", source], ["Sensor", sensor], ["Robot", robot]];
  return [
    ...devices.filter(([, device]) => device && toneOf(device) === "bad")
      .map(([name, device]) => `${name}: ${device.message}`),
    robot?.position_note && robot.state !== "connecting" && `Robot: ${robot.position_note}`,
    robot?.warning && `Robot: ${robot.warning}`,
    source.problem && `Nothing can be perceived: ${source.problem}`,
    recording?.problem && `Recording: ${recording.problem}`,
    recording?.blank && !setup.workspace && "Frames are to be blanked: drag a workspace under Set-up.",
  ].filter(Boolean);
}

const GONE = "The session does not answer. This page goes on as soon as it is back.";

// Each button has one meaning and keeps its place, so that a second click cannot undo the first.
$("arm").before(
  element("button", { id: "home", hidden: true }, "Home"),
  element("button", { id: "confirm-origin" }, "Confirm origin"));
$("arm").after(element("button", { id: "disarm" }, "Disarm"));

$("inspector").before(element("p", { id: "lost-readings", className: "card wary", role: "status", hidden: true }));

watch("state", (state) => {
  rebuild($("devices"), state ? chips(state) : [], (all) =>
    all.map(({ tone = "", title = "", text }) => element("li", { className: tone, title }, text)));
  rebuild($("faults"), state ? faults(state) : [GONE], (all) =>
    all.map((text) => element("p", { className: "bad" }, `⚠ ${text}`)));
  $("old-picture").hidden = !store.frame || state?.source.state === "ok";
  if (!state) return; // Stop stays, in case it gets through
  const { robot, sensor } = state;
  $("lost-readings").hidden = !sensor?.lost.length;
  setText($("lost-readings"), sensor?.lost.length ? lostReadings(sensor.lost) : "");
  $("robot-controls").hidden = !robot;
  $("recover").hidden = !robot?.can_recover;
  $("home").hidden = !robot?.homes;
  // Not disabled: pressing it then says why the robot cannot be armed.
  $("arm").ariaDisabled = String(!robot?.can_arm);
  $("disarm").ariaDisabled = String(!robot?.armed);
});

export async function stop() {
  if (!$("robot-controls").hidden) await post("stop");
}

on("stop", "click", stop);
for (const command of ["arm", "disarm", "recover"]) on(command, "click", () => post("robot", { command }));
on("home", "click", () =>
  confirm("The machine will move to its homing switches. Is its way clear?")
  && post("robot", { command: "home" }));
on("confirm-origin", "click", () =>
  confirm("Does the tool stand at its origin, in X, Y and Z? Every move will be measured from there.")
  && post("robot", { command: "confirm_origin" }));
