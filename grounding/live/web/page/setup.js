// The workspace, the empty table, and the map from pixels to millimetres.

import { $, element, notify, on, setText } from "./dom.js";
import { post, store, toggleTool, update, watchState } from "./store.js";

const FEWEST_POINTS = 4;

const change = (changes) => post("setup", changes);

function offerTool(id, tool) {
  Object.assign($(id), { ariaPressed: "false" }).dataset.tool = tool.name;
  on(id, "click", () => {
    toggleTool(tool);
    if (store.tool) $("picture").focus();
  });
}

function addPoint(pixel) {
  const field = (axis) => element("input", {
    type: "number", step: "any", required: true, placeholder: `${axis} mm`, ariaLabel: `${axis} in millimetres`,
  });
  const remove = element("button", { type: "button", className: "small", ariaLabel: "Remove this point" }, "✕");
  const row = element("li", { pixel }, element("span"), field("x"), field("y"), remove);
  remove.onclick = () => {
    row.remove();
    listPoints();
    $("add-points").focus();
  };
  $("points").append(row);
  listPoints();
}

function listPoints() {
  const rows = [...$("points").children];
  rows.forEach((row, index) => setText(row.firstChild, `point ${index + 1}`));
  $("calibrate").disabled = rows.length < FEWEST_POINTS;
  update("points", rows.map((row) => row.pixel));
}

watchState((state) => state.setup, ({ workspace, empty_table, table_transform, table_error_mm }) => {
  $("workspace").value = workspace?.join(", ") ?? "";
  $("whole-picture").disabled = !workspace;
  $("drop-table").disabled = !empty_table;
  setText($("empty-table-state"), empty_table
    ? "✓ Captured. Capture it again if the camera or the light changes."
    : "Clear the table and capture it. That helps on patterned or coloured tables.");
  setText($("calibration-state"), !table_transform
    ? "For a robot: click four or more points, and type where each lies on the table."
    : table_error_mm === null
      ? "✓ Calibrated. Four points always fit, so add more to learn the error."
      : `✓ Calibrated, with an error of ${table_error_mm.toFixed(1)} mm.`);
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
on("calibration", "submit", async () => {
  const millimetres = [...$("points").children].map((row) =>
    [...row.querySelectorAll("input")].map((field) => field.valueAsNumber));
  const { summary } = await post("calibration", { pixels: store.points, millimetres });
  update("tool", null);
  notify(summary);
});
on("save-setup", "click", async () => notify(`Saved as ${(await post("save", { what: "setup" })).path}`));
on("clear-setup", "click", () =>
  confirm("Clear the workspace, the empty table and the calibration?") && change({ clear: true }));
