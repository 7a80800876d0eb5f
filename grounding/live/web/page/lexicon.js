// The words that have been heard, their evidence, and a picture of each field.

import { forgetButton } from "./beliefs.js";
import { $, bar, counted, element, notify, on, quoted, reporting, setText } from "./dom.js";
import { newestOnly, post, store, watchState } from "./store.js";

const ALPHA = 0.05;
const SHOWN_WORDS = 60;

let lexicon = { words: [], known: [], found: [] };
const rows = new Map();
const inView = new Set();
let isDrawing = false;

/** 0 for no evidence, a half at the threshold of significance, and 1 at its square. */
const evidenceShare = (q) => Math.min(1, Math.log(q) / Math.log(ALPHA) / 2);

function strongest({ q, group, field }) {
  const meant = field ?? group;
  if (meant in q) return [meant, q[meant]];
  return Object.entries(q).sort((a, b) => a[1] - b[1])[0] ?? [null, 1];
}

function rowFor(word) {
  if (!rows.has(word)) {
    const row = element("li", {},
      element("div", { className: "row spread" }, element("b", {}, word), element("span")),
      bar(0),
      element("div", { className: "row spread" }, element("span", { className: "quiet grow" }), forgetButton(word)),
      element("img", { alt: `The field of ${word}`, hidden: true }));
    row.dataset.word = word;
    rows.set(word, row);
    viewport.observe(row);
  }
  return rows.get(word);
}

/** Where a word stands. Lower ranks are listed first: new meanings, and last the likes of "the". */
function standing(entry) {
  const { group, field, known, explained_by } = entry;
  const [likeliest, q] = strongest(entry);
  if (field && field === group) return { rank: known === field ? 2 : 0, tone: "badge good", text: `✓ ${field}` };
  if (field && field === known && !entry.provisional) return { rank: 3, tone: "badge", text: `known: ${field}` };
  if (field) return { rank: 1, tone: "badge wary", text: `provisional: ${field}` };
  if (explained_by) return { rank: 5, text: `only goes with ${quoted(explained_by)}` };
  if (q <= ALPHA) return { rank: 5, text: "no meaning of its own" };
  return { rank: 4, text: q < 0.5 ? `perhaps ${likeliest}` : "not grounded" };
}

/** `revision` is that of the lexicon whose field is to be shown, or null for no picture. */
function titled(word, { tone = "quiet", text }, revision) {
  const row = rowFor(word);
  const label = row.firstChild.lastChild;
  label.className = tone;
  setText(label, text);
  row.wanted = revision === null ? null : `${store.state?.instance}-${revision}`;
  if (revision === null) row.lastChild.hidden = true;
  return row;
}

function heardRow(entry) {
  const row = titled(entry.word, standing(entry), entry.field ? lexicon.revision : null);
  const [, meter, details] = row.children;
  const [, q] = strongest(entry);
  row.classList.toggle("grounded", Boolean(entry.field) && entry.field === entry.group);
  meter.hidden = details.hidden = false;
  meter.firstChild.style.width = `${100 * evidenceShare(q)}%`;
  const isTested = Object.keys(entry.q).length > 0;
  const shownQ = q < 0.001 ? "q < 0.001" : `q = ${q.toPrecision(2)}`;
  const facts = [entry.provisional && entry.says, `heard ${counted(entry.count, "time")}`, isTested && shownQ];
  setText(details.firstChild, facts.filter(Boolean).join(" · "));
  return row;
}

function knownRow({ word, field }) {
  const row = field ? titled(word, { tone: "badge", text: field }, "start") : titled(word, { text: "known" }, null);
  row.children[1].hidden = row.children[2].hidden = true;
  return row;
}

function show(sought) {
  const order = (a, b) =>
    standing(a).rank - standing(b).rank || strongest(a)[1] - strongest(b)[1] || b.count - a.count;
  const matching = (entries) => entries.filter(({ word }) => word.includes(sought));
  const heard = matching(lexicon.words).sort(order);
  const listed = new Set([...heard, ...matching(lexicon.known)].map(({ word }) => word));
  const builtIn = (lexicon.found ?? []).filter(({ word }) => !listed.has(word));
  const known = [...matching(lexicon.known), ...builtIn];
  $("words").replaceChildren(...heard.slice(0, SHOWN_WORDS).map(heardRow));
  $("known-words").replaceChildren(...known.map(knownRow));
  setText($("unlisted-words"), heard.length > SHOWN_WORDS
    ? `And ${heard.length - SHOWN_WORDS} more: type in Find a word to see them.`
    : sought && !heard.length && !known.length ? `No word has ${quoted(sought)} in it.` : "");
  $("known").hidden = !known.length;
  $("known").open ||= sought !== "";
  setText($("known-count"), `${counted(known.length, "word")} known from the start`);
  for (const [word, row] of rows) {
    if (row.isConnected) continue;
    viewport.unobserve(row);
    inView.delete(row);
    rows.delete(word);
  }
  $("no-words").hidden = lexicon.words.length > 0 || sought !== "";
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

const getNewest = newestOnly();

async function refresh() {
  const sought = $("word-filter").value.trim().toLowerCase();
  const reply = await getNewest(`lexicon?${new URLSearchParams({ find: sought, wait: false })}`);
  if (!reply) return;
  lexicon = reply;
  show(sought);
}

watchState((state) => state.revisions.lexicon, reporting(refresh));

watchState(({ lessons, learning, frozen }) => ({ lessons, learning, frozen }), (now) => {
  const doing = now.frozen ? " · frozen" : now.learning ? " · testing…" : "";
  setText($("lessons"), counted(now.lessons, "lesson") + doing);
});

on("word-filter", "input", refresh);
on("save-lexicon", "click", async () => notify(`Saved as ${(await post("save", { what: "lexicon" })).path}`));
