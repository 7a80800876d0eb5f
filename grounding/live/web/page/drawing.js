// Drawing on the picture. Each mark differs in line and in words, not only in colour.

const STYLES = {
  plain: { width: 1.25, color: "#fff", tag: "#10141ac8", ink: "#fff" },
  chosen: { width: 4, color: "#fff", tag: "#fff", ink: "#10141a" },
  maybe: { width: 3, color: "#ffd766", tag: "#ffd766", ink: "#10141a", dash: [8, 6] },
  meant: { width: 4, color: "#9cc5ff", tag: "#9cc5ff", ink: "#10141a" },
};
const SHADOW = "#10141ab0";
const TAG_GAPS = [3, 9]; // screen pixels from a tag to its object: close, or else clear of its brackets
const NARROW = 480; // screen pixels: a picture under this width gets smaller tags

export function bounds(outline) {
  const [xs, ys] = [0, 1].map((axis) => outline.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

/** Draws in the frame's pixels, with lines and letters that keep their size on the screen. */
export class Pen {
  constructor(canvas, size) {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round((width * size[1]) / size[0]);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.size = size;
    this.taken = []; // the rectangles that a tag should not cover
    this.px = size[0] / canvas.clientWidth;
    this.isNarrow = canvas.clientWidth < NARROW;
    this.tagPx = this.px * (this.isNarrow ? 0.8 : 1);
    this.context = canvas.getContext("2d");
    this.context.setTransform(width / size[0], 0, 0, width / size[0], 0, 0);
    this.context.lineJoin = "round";
    this.context.font = `600 ${12.5 * this.tagPx}px system-ui, sans-serif`;
    this.context.textBaseline = "middle";
  }

  /** A recording may hold objects and no picture; they are then painted on a plain table. */
  background(image, objects) {
    if (image) return this.context.drawImage(image, 0, 0, ...this.size);
    this.fill(rectangle(0, 0, ...this.size), "#c9c9c9");
    for (const { outline, rgb } of objects) {
      this.fill(polygon(outline), rgb ? `rgb(${rgb.join(" ")})` : "#888");
    }
  }

  workspace(area) {
    const outside = rectangle(0, 0, ...this.size);
    outside.rect(...area);
    this.fill(outside, "#10141a80");
    this.stroke(rectangle(...area), { width: 1.5, color: "#fff", dash: [6, 4] });
  }

  object(outline, style = "plain") {
    this.stroke(polygon(outline), STYLES[style]);
    this.taken.push(bounds(outline));
  }

  /** The first of `wordings` that covers nothing. Failing that the last, unless it is optional. */
  label(outline, wordings, style = "plain", { isOptional = false } = {}) {
    const tags = wordings.map((text) => this.placed(text, bounds(outline)));
    const clear = tags.find(({ covered }) => covered === 0);
    if (clear || !isOptional) this.tag(clear ?? tags.at(-1), STYLES[style]);
  }

  brackets(outline) {
    const [x, y, width, height] = bounds(outline);
    const [gap, arm] = [6 * this.px, 11 * this.px];
    const path = new Path2D();
    for (const [cornerX, inX] of [[x - gap, arm], [x + width + gap, -arm]]) {
      for (const [cornerY, inY] of [[y - gap, arm], [y + height + gap, -arm]]) {
        path.moveTo(cornerX + inX, cornerY);
        path.lineTo(cornerX, cornerY);
        path.lineTo(cornerX, cornerY + inY);
      }
    }
    this.stroke(path, { width: 3, color: "#9cc5ff" });
    this.taken.push([x - gap, y - gap, width + 2 * gap, height + 2 * gap]);
  }

  arrow({ from, to, style }) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const barb = (turn) => [Math.cos, Math.sin].map((part, axis) => to[axis] - 15 * this.px * part(angle + turn));
    this.stroke(new Path2D(`M${from}L${to}`), { ...STYLES[style], width: 3 });
    this.stroke(new Path2D(`M${barb(0.45)}L${to}L${barb(-0.45)}`), { ...STYLES[style], width: 3, dash: [] });
    this.taken.push(this.around(to));
  }

  arrowLabel({ to, label, style }) {
    if (label) this.tag(this.placed(label, this.around(to)), STYLES[style]);
  }

  around([x, y]) {
    return [x - 12 * this.px, y - 12 * this.px, 24 * this.px, 24 * this.px];
  }

  cross([x, y], label) {
    const arm = 9 * this.px;
    const path = new Path2D(`M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}`);
    this.stroke(path, { width: 1.5, color: "#fff" });
    this.tag(this.placed(label, [x - arm, y - arm, 2 * arm, 2 * arm]), STYLES.plain);
  }

  /** A tag's place: above the area, unless it would cover less at another of its sides. */
  placed(text, [left, top, across, down]) {
    const [width, height] = [this.context.measureText(text).width + 10 * this.tagPx, 18 * this.tagPx];
    const [centred, level] = [left + (across - width) / 2, top + (down - height) / 2];
    const corners = (gap) => [
      ...[centred, left, left + across - width].flatMap((x) => [[x, top - gap - height], [x, top + down + gap]]),
      [left + across + gap, level], [left - gap - width, level],
    ];
    const tags = TAG_GAPS.flatMap((gap) => corners(gap * this.px)).map(([x, y]) => {
      const place = [within(x, this.size[0] - width), within(y, this.size[1] - height), width, height];
      const share = this.taken.reduce((sum, each) => sum + overlap(place, each), 0) / (width * height);
      // In coarse steps, so that an outline's jitter does not make the tag hop.
      return { text, place, covered: Math.round(10 * share) };
    });
    return tags.toSorted((a, b) => a.covered - b.covered)[0];
  }

  tag({ text, place }, style) {
    const [x, y, width, height] = place;
    this.taken.push(place);
    const path = new Path2D();
    path.roundRect(x, y, width, height, 5 * this.px);
    this.fill(path, style.tag);
    this.context.fillStyle = style.ink;
    this.context.fillText(text, x + 5 * this.tagPx, y + height / 2 + this.tagPx);
  }

  fill(path, color) {
    this.context.fillStyle = color;
    this.context.fill(path, "evenodd");
  }

  /** A dark line under the light one shows on any table. */
  stroke(path, { width, color, dash = [] }) {
    this.context.setLineDash(dash.map((length) => length * this.px));
    for (const [style, lineWidth] of [[SHADOW, width * 1.4 + 1.2], [color, width]]) {
      Object.assign(this.context, { strokeStyle: style, lineWidth: lineWidth * this.px });
      this.context.stroke(path);
    }
  }

  holds(outline, [x, y]) {
    const path = polygon(outline);
    const { a: scale } = this.context.getTransform();
    this.context.setLineDash([]);
    this.context.lineWidth = 12 * this.px; // a near miss counts
    const point = [x * scale, y * scale];
    return this.context.isPointInPath(path, ...point) || this.context.isPointInStroke(path, ...point);
  }
}

const within = (value, most) => Math.max(0, Math.min(value, most));

function overlap(a, b) {
  const shared = (axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]);
  return Math.max(0, shared(0)) * Math.max(0, shared(1));
}

const polygon = (outline) => new Path2D(`M${outline.join("L")}Z`);

function rectangle(...area) {
  const path = new Path2D();
  path.rect(...area);
  return path;
}
