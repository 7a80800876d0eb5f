// How an answer, and what was meant, show in the picture.

import { percent } from "./dom.js";
import { bounds } from "./drawing.js";
import { objectById, update } from "./store.js";

// A question names the best two objects, and others down to 0.15 of the best one's probability.
const FEWEST_RIVALS = 2;
const RIVAL_SHARE = 0.149; // a little less, since probabilities come rounded

/** The objects that were pointed at for this utterance. */
export const meantIds = ({ meant, target }) => meant?.objects ?? (target ? [target] : []);

/** Those that a correction starts from. */
export const standingIds = (answer) =>
  answer.meant || answer.target || answer.status === "none" ? meantIds(answer) : answer.referents ?? [];

function marksOf(answer) {
  const { status, ranking, referents = [], steps = [], landmark, kind } = answer;
  const chosen = new Set([...referents, ...steps.map(({ object }) => object)]);
  const marks = new Map();
  for (const { id, probability } of kind === "statement" ? [] : ranking) {
    const isRival = marks.size < FEWEST_RIVALS || probability >= RIVAL_SHARE * ranking[0].probability;
    if (status === "ok" && chosen.has(id)) {
      marks.set(id, { label: chosen.size > 1 ? "✓" : `✓ ${percent(probability)}`, style: "chosen" });
    } else if (status === "ambiguous" && (isRival || chosen.has(id))) {
      marks.set(id, { label: `? ${percent(probability)}`, style: "maybe" });
    }
  }
  if (landmark) marks.set(landmark, { label: "landmark", style: "meant" });
  for (const id of meantIds(answer)) {
    const label = [marks.get(id)?.label, kind ? "meant" : "target"].filter(Boolean).join(" · ");
    marks.set(id, { label, style: "meant" });
  }
  return marks;
}

function centreOf(id) {
  const outline = objectById(id)?.outline;
  const [x, y, width, height] = outline ? bounds(outline) : [];
  return outline && [x + width / 2, y + height / 2];
}

/** Each starts where its object was when the words were said, or where an earlier step left it. */
function arrowsOf(answer) {
  const { status, ranking, referents = [], steps = [], destination, meant, kind } = answer;
  const places = new Map(ranking.map(({ id, centroid }) => [id, centroid]));
  const arrow = (id, to, label, style) => ({ from: places.get(id) ?? centreOf(id) ?? to, to, label, style });
  const arrows = meant?.destination ? [arrow(meant.objects[0], meant.destination, "meant place", "meant")] : [];
  if (kind === "statement") return arrows;
  if (status === "ambiguous" && destination) arrows.push(arrow(referents[0], destination.point, "here?", "maybe"));
  steps.forEach(({ object, destination: goal }, index) => {
    if (!goal) return;
    arrows.push(arrow(object, goal.point, steps.length > 1 && `step ${index + 1}`, "chosen"));
    places.set(object, goal.point);
  });
  return arrows;
}

/** With no answer, the picture is cleared. */
export function mark(answer = {}) {
  update("marks", marksOf({ ranking: [], ...answer }));
  update("arrows", arrowsOf({ ranking: [], ...answer }));
}
