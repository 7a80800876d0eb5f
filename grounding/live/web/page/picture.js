// The live picture, and pointing in it with a mouse, a finger or the keyboard.

import { $, number, on, pause, setText } from "./dom.js";
import { Pen, bounds } from "./drawing.js";
import { get, store, update, watch } from "./store.js";

const MOST_HEIGHT = "66vh"; // leaves room for what is under a tall picture
const KEY_STEP = 1 / 40; // of the picture's width
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const canvas = $("picture");
let image = null;
let pen = null;
let corner = null; // where a rectangle was begun
let pointer = null; // in the frame's pixels
let byKeyboard = false;

function draw() {
  const { frame, marks, arrows, selected, points } = store;
  if (!frame || !canvas.clientWidth) return;
  pen = new Pen(canvas, frame.size);
  pen.background(image, frame.objects);
  const area = corner ? spanned(corner, pointer) : frame.workspace;
  if (area) pen.workspace(area);
  const markedLast = frame.objects.toSorted((a, b) => marks.has(a.id) - marks.has(b.id));
  for (const { id, outline } of markedLast) {
    if (id === selected) pen.brackets(outline);
    pen.object(outline, marks.get(id)?.style);
  }
  for (const arrow of arrows) pen.arrow(arrow);
  for (const { id, outline, extra } of markedLast.toReversed()) {
    const mark = marks.get(id);
    const reading = Object.entries(extra).slice(0, 1).map(([name, [value]]) => `${name} ${number(value)}`);
    const parts = [`#${id}`, mark?.label, image && !pen.isNarrow && reading[0]].filter(Boolean);
    const wordings = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join(" · "));
    pen.label(outline, wordings, mark?.style, { isOptional: !mark && id !== selected });
  }
  for (const arrow of arrows) pen.arrowLabel(arrow);
  points.forEach((point, index) => pen.cross(point, `point ${index + 1}`));
  if (byKeyboard && document.activeElement === canvas) pen.cross(pointer, pointer.join(", "));
}

/** Each frame is asked for when the last is drawn, so a slow link drops frames and never lags. */
export async function followPicture() {
  let shownFrom; // the session's instance: after a restart, the same index is another picture
  for (;;) {
    try {
      const instance = store.state?.instance;
      const frame = await get(`frame?after=${(instance === shownFrom ? store.frame?.index : null) ?? -1}`);
      if (frame) {
        await show(frame);
        shownFrom = instance;
      }
      await new Promise(requestAnimationFrame); // which also rests while the tab is hidden
    } catch {
      await pause(1000);
    }
  }
}

async function show(frame) {
  const bytes = frame.jpeg && Uint8Array.from(atob(frame.jpeg), (letter) => letter.charCodeAt(0));
  const decoded = bytes && (await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })));
  image?.close();
  image = decoded;
  const [width, height] = frame.size;
  canvas.style.aspectRatio = `${width} / ${height}`;
  canvas.style.maxWidth = `calc(${MOST_HEIGHT} * ${width / height})`;
  $("no-picture").hidden = true;
  update("frame", frame);
}

const inFrame = (point) =>
  point.map((value, axis) => Math.round(Math.max(0, Math.min(value, store.frame.size[axis]))));

function pointOf(event) {
  const { left, top, width } = canvas.getBoundingClientRect();
  const scale = store.frame.size[0] / width;
  return inFrame([(event.clientX - left) * scale, (event.clientY - top) * scale]);
}

const spanned = (from, to) => bounds([from, to]);

function objectAt(point) {
  const extent = ({ outline }) => bounds(outline)[2] * bounds(outline)[3];
  const under = store.frame.objects.filter(({ outline }) => pen.holds(outline, point));
  return under.sort((a, b) => extent(a) - extent(b))[0]?.id ?? null;
}

/** A click that names a place: on one of the objects, unless that is among `moved`, or on the table. */
export function placeAt(point, moved) {
  const object = objectAt(point);
  return object === null || moved.includes(object) ? { point } : { object };
}

/** Hand an object to the tool that is waiting for one, or else select it. */
export async function chooseObject(id) {
  const { tool } = store;
  if (!tool?.onObject) return update("selected", id === store.selected ? null : id);
  if (id === null) return;
  if (!tool.lasts) update("tool", null);
  await tool.onObject(id);
}

async function click() {
  const { tool } = store;
  if (tool?.onPoint) return tool.onPoint(pointer);
  if (!tool?.onRectangle) return chooseObject(objectAt(pointer));
  corner ??= pointer;
  const area = spanned(corner, pointer);
  if (area[2] < 8 || area[3] < 8) return; // so far only a first corner
  update("tool", null);
  await tool.onRectangle(area);
}

on("picture", "pointerdown", (event) => {
  if (!pen || event.button !== 0 || !store.tool?.onRectangle) return;
  pointer = pointOf(event);
  corner ??= pointer;
  canvas.setPointerCapture(event.pointerId);
});

on("picture", "pointermove", (event) => {
  if (!corner) return;
  pointer = pointOf(event);
  draw();
});

on("picture", "pointerup", (event) => {
  if (!pen || event.button !== 0) return;
  [pointer, byKeyboard] = [pointOf(event), false];
  return click();
});

on("picture", "keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (!pen || !(arrow || event.key === "Enter")) return;
  event.preventDefault();
  pointer ??= inFrame(store.frame.size.map((side) => side / 2));
  byKeyboard = true;
  if (!arrow) return click();
  const step = event.shiftKey ? 1 : store.frame.size[0] * KEY_STEP;
  pointer = inFrame(pointer.map((value, axis) => value + step * arrow[axis]));
  draw();
});

watch("tool", (tool) => {
  corner = null;
  canvas.classList.toggle("tool", Boolean(tool));
  $("tool-hint").hidden = !tool;
  setText($("tool-hint"), tool ? `${tool.hint} Esc ends this.` : "");
  for (const button of document.querySelectorAll("[data-tool]")) {
    button.ariaPressed = String(button.dataset.tool === tool?.name);
  }
});

for (const key of ["frame", "selected", "marks", "arrows", "points", "tool"]) watch(key, draw);
canvas.addEventListener("blur", draw);
new ResizeObserver(draw).observe(canvas);
