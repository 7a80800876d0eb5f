// What the parts of the page share, and how they talk to the session.

import { pause } from "./dom.js";

const SETTLING_MS = 500; // the longest that an utterance waits for an earlier change: it may be "stop"

export const store = {
  state: null, // GET /api/state
  frame: null, // the picture on show, with its objects
  selected: null, // an object's id
  marks: new Map(), // object id -> {label, style}: how an answer shows in the picture
  arrows: [], // {from, to, label, style}: where an answer sends its objects, in pixels
  tool: null, // what the next clicks in the picture do: {name, hint, onObject | onPoint | onRectangle}
  points: [], // pixels clicked for the calibration
  scene: 0, // grows whenever this page steps to another scene
};

const watchers = {};

export function watch(key, watcher) {
  (watchers[key] ??= []).push(watcher);
}

export function update(key, value) {
  const before = store[key];
  store[key] = value;
  for (const watcher of watchers[key] ?? []) watcher(value, before);
}

/** Call `watcher` whenever one part of the session's state changes, and after a restart. */
export function watchState(pick, watcher) {
  let last;
  watch("state", (state) => {
    const now = JSON.stringify(state && [state.instance, pick(state)]);
    if (state && now !== last) watcher(pick(state));
    last = now;
  });
}

/** Take up a tool, or put it down if it is the one in hand. */
export function toggleTool(tool) {
  update("tool", store.tool?.name === tool.name ? null : tool);
}

export const objectById = (id) => store.frame?.objects.find((each) => each.id === id);

async function call(route, options) {
  let reply;
  try {
    reply = await fetch(`api/${route}`, options);
  } catch {
    throw new Error("The session does not answer.");
  }
  if (reply.status === 204) return null;
  if (reply.ok) return reply.json();
  const refusal = await reply.json().catch(() => null);
  throw new Error(refusal?.error ?? "The session failed at this; its terminal says why.");
}

export const get = call;

let asked = 0;
let shown = 0;

export async function refreshState() {
  const turn = ++asked;
  const state = await call("state", { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (turn < shown) return; // a later reply has overtaken this one
  shown = turn;
  update("state", state);
}

let lastChange = null;

export function post(route, body = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const reply = call(route, { method: "POST", body: sent, priority: "high" });
  lastChange = reply.then(refreshState, refreshState);
  return reply;
}

/** Wait until the state shows what this page last changed. */
export const settled = () => Promise.race([lastChange, pause(SETTLING_MS)]);

/** A getter whose reply is null if it has been called again meanwhile. */
export function newestOnly() {
  let turns = 0;
  return async (route) => {
    const turn = ++turns;
    const reply = await get(route);
    return turn === turns ? reply : null;
  };
}

// A session that has started again numbers its objects anew.
let instance;
watch("state", (state) => {
  if (!state) return;
  if (instance !== undefined && instance !== state.instance) update("selected", null);
  instance = state.instance;
});
