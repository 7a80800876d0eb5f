// The words that have been heard, their evidence, and a picture of each field.

import { $, bar, counted, element, notify, on, reporting, setText } from "./dom.js";
import { get, post, watchState } from "./store.js";

const ALPHA = 0.05;
const SHOWN_WORDS = 60;

let lexicon = { words: [] };
const rows = new Map();
const inView = new Set();
let isDrawing = false;

/** 0 for no evidence, a half at the threshold of significance, and 1 at its square. */
const evidenceShare = (q) => Math.min(1, Math.log(q) / Math.log(ALPHA) / 2);

function strongest({ q, group }) {
  if (group) return [group, q[group]];
  return Object.entries(q).sort((a, b) => a[1] - b[1])[0] ?? [null, 1];
}

function rowFor(word) {
  if (!rows.has(word)) {
    const row = element("li", {},
      element("div", { className: "row spread" }, element("b", {}, word), element("span")),
      bar(0),
      element("span", { className: "quiet" }),
      element("img", { alt: `The field of ${word}`, hidden: true }));
    row.dataset.word = word;
    rows.set(word, row);
    viewport.observe(row);
  }
  return rows.get(word);
}

function fill(entry) {
  const row = rowFor(entry.word);
  const [title, meter, details, picture] = row.children;
  const [group, q] = strongest(entry);
  row.classList.toggle("grounded", Boolean(entry.group));
  title.lastChild.className = entry.group ? "badge good" : "quiet";
  setText(title.lastChild, entry.group ? `✓ ${group}` : q < 0.5 ? `perhaps ${group}` : "not grounded");
  meter.firstChild.style.width = `${100 * evidenceShare(q)}%`;
  const shownQ = q < 0.001 ? "q < 0.001" : `q = ${q.toPrecision(2)}`;
  setText(details, `heard ${counted(entry.count, "time")} · ${shownQ}`);
  row.wanted = entry.field ? lexicon.revision : null;
  if (!entry.field) picture.hidden = true;
  return row;
}

function show() {
  const sought = $("word-filter").value.trim().toLowerCase();
  const order = (a, b) => !a.group - !b.group || strongest(a)[1] - strongest(b)[1] || b.count - a.count;
  const words = lexicon.words.filter(({ word }) => word.includes(sought)).sort(order).slice(0, SHOWN_WORDS);
  $("words").replaceChildren(...words.map(fill));
  for (const [word, row] of rows) {
    if (row.isConnected) continue;
    viewport.unobserve(row);
    inView.delete(row);
    rows.delete(word);
  }
  $("no-words").hidden = lexicon.words.length > 0;
  $("word-filter").hidden = lexicon.words.length < 12 && !sought;
  drawFields();
}

/** One at a time, and only those in view: the robot's computer has better things to do. */
async function drawFields() {
  if (isDrawing) return;
  isDrawing = true;
  const due = () => [...inView].find((row) => row.wanted !== null && row.wanted !== row.drawn);
  for (let row = due(); row; row = due()) {
    row.drawn = row.wanted;
    const picture = row.lastChild;
    picture.src = `api/field?${new URLSearchParams({ word: row.dataset.word, revision: row.drawn })}`;
    picture.hidden = await picture.decode().then(() => row.wanted === null, () => true);
  }
  isDrawing = false;
}

const viewport = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) inView[isIntersecting ? "add" : "delete"](target);
  drawFields();
});

watchState((state) => state.revisions.lexicon, reporting(async () => {
  lexicon = await get("lexicon");
  show();
}));

watchState(({ lessons, learning, frozen }) => ({ lessons, learning, frozen }), (now) => {
  const doing = now.frozen ? " · frozen" : now.learning ? " · learning…" : "";
  setText($("lessons"), counted(now.lessons, "lesson") + doing);
});

on("word-filter", "input", show);
on("save-lexicon", "click", async () => notify(`Saved as ${(await post("save", { what: "lexicon" })).path}`));
