// The workspace, the empty table, and the map from pixels to millimetres.

import { $, element, notify, on, reporting, setText } from "./dom.js";
import { post, refreshState, store, toggleTool, update, watch, watchState } from "./store.js";

const FEWEST_POINTS = 4;

const change = (changes) => post("setup", changes);

function offerTool(id, tool) {
  Object.assign($(id), { ariaPressed: "false" }).dataset.tool = tool.name;
  on(id, "click", () => {
    toggleTool(tool);
    if (store.tool) $("picture").focus();
  });
}

function pointRow({ pixel, mm }) {
  const field = (axis, value) => element("input", {
    type: "number", step: "any", required: true, value: value ?? "",
    placeholder: `${axis} mm`, ariaLabel: `${axis} in millimetres`,
  });
  const remove = element("button", { type: "button", className: "small", ariaLabel: "Remove this point" }, "✕");
  const row = element("li", { pixel }, element("span"), field("x", mm[0]), field("y", mm[1]), remove);
  remove.onclick = reporting(() => {
    row.remove();
    $("add-points").focus();
    return sendPoints();
  });
  return row;
}

const formPoints = () => [...$("points").children].map((row) => ({
  pixel: row.pixel,
  mm: [...row.querySelectorAll("input")].map((field) => (field.value === "" ? null : field.valueAsNumber)),
}));

function numberPoints() {
  const rows = [...$("points").children];
  rows.forEach((row, index) => setText(row.firstChild, `point ${index + 1}`));
  $("calibrate").disabled = rows.length < FEWEST_POINTS;
  update("points", rows.map((row) => row.pixel));
}

let sent = Promise.resolve();
let unsent = 0; // changes to the form that the session's state does not show yet

/** The session keeps the form, so that a reload loses nothing. Changes go one at a time, in order. */
function sendPoints() {
  numberPoints();
  unsent += 1;
  sent = sent.catch(() => {})
    .then(() => post("calibration/points", { points: formPoints() }))
    .then(refreshState)
    .finally(() => (unsent -= 1));
  return sent;
}

function addPoint(pixel) {
  $("points").append(pointRow({ pixel, mm: [null, null] }));
  return sendPoints();
}

watch("state", (state) => {
  const points = state?.calibration.points;
  const isTyping = document.activeElement.matches("#points input");
  if (!points || unsent || isTyping || JSON.stringify(points) === JSON.stringify(formPoints())) return;
  $("points").replaceChildren(...points.map(pointRow));
  numberPoints();
});

function calibrationState({ table_transform, table_error_mm: error }) {
  if (!table_transform) return "For a robot: click four or more points, and type where each lies on the table.";
  if (error === null) return "✓ Calibrated. Four points always fit, so add more to learn the error.";
  return error > store.state.calibration.tolerance_mm
    ? `⚠ The calibration is ${error.toFixed(1)} mm off, which is too much for a robot to act on.`
    : `✓ Calibrated, with an error of ${error.toFixed(1)} mm.`;
}

const warning = element("p", { id: "calibration-warning", className: "bad", role: "alert", hidden: true });
Object.assign(warning.style, { padding: "0.5em", borderRadius: "0.5em" });
$("calibration").after(warning);

/** It stays in view while the point is being mended. */
function warn(text) {
  warning.hidden = !text;
  setText(warning, text ? `⚠ ${text[0].toUpperCase()}${text.slice(1)}` : "");
  if (text) warning.scrollIntoView({ block: "nearest" });
}

watchState((state) => state.setup, (setup) => {
  const { workspace, empty_table } = setup;
  $("workspace").value = workspace?.join(", ") ?? "";
  $("whole-picture").disabled = !workspace;
  $("drop-table").disabled = !empty_table;
  setText($("empty-table-state"), empty_table
    ? "✓ Captured. Capture it again if the camera or the light changes."
    : "Clear the table and capture it. That helps on patterned or coloured tables.");
  setText($("calibration-state"), calibrationState(setup));
});

offerTool("drag-workspace", {
  name: "workspace",
  hint: "Drag a rectangle, or click two of its corners.",
  onRectangle: (workspace) => change({ workspace }),
});
offerTool("add-points", { name: "points", hint: "Click points whose place you know.", onPoint: addPoint });

on("whole-picture", "click", () => change({ workspace: null }));
on("workspace-form", "submit", () => {
  const workspace = $("workspace").value.trim().split(/[\s,]+/).map(Number);
  if (workspace.length !== 4 || workspace.some(Number.isNaN)) {
    throw new Error("A workspace is four numbers: x, y, width, height.");
  }
  return change({ workspace });
});
on("capture-table", "click", () => change({ empty_table: true }));
on("drop-table", "click", () => change({ empty_table: false }));
on("points", "input", sendPoints);
on("calibration", "submit", async () => {
  await sent.catch(() => {});
  const millimetres = formPoints().map(({ mm }) => mm);
  const fit = await post("calibration", { pixels: store.points, millimetres })
    .catch((refusal) => ({ warning: refusal.message }));
  update("tool", null);
  warn(fit.warning);
  if (!fit.warning) notify(fit.summary);
});
on("save-setup", "click", async () => notify(`Saved as ${(await post("save", { what: "setup" })).path}`));
on("clear-setup", "click", () =>
  confirm("Clear the workspace, the empty table and the calibration?") && change({ clear: true }));
