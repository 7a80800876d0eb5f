// Building the page. Everything that came from a user or a device goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

/** Screen readers announce every change, so an unchanged text is left alone. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Rebuild a node's children only when the data behind them is new, so that focus survives. */
export function rebuild(node, data, build) {
  const key = JSON.stringify(data);
  if (node.builtFrom === key) return;
  node.builtFrom = key;
  node.replaceChildren(...build(data).filter(Boolean));
}

export function swatch(rgb) {
  if (!rgb) return null;
  const made = element("span", { className: "swatch" });
  made.style.background = `rgb(${rgb.map(Math.round).join(" ")})`;
  return made;
}

export function bar(share) {
  const made = element("span", { className: "bar", ariaHidden: "true" }, element("span"));
  made.firstChild.style.width = `${100 * share}%`;
  return made;
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const number = (value) => (value === null ? "–" : String(Number(value.toPrecision(4))));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const quoted = (text) => `“${text}”`;
export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

const NOTICE_MS = 6000;
let noticeTimer;

export function notify(text, tone = "good") {
  $("notice").className = tone;
  $("notice").textContent = `${tone === "good" ? "✓" : "⚠"} ${text[0].toUpperCase()}${text.slice(1)}`;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => $("notice").replaceChildren(), NOTICE_MS + 40 * text.length);
}

/** An event handler whose failure is shown to the user. */
export const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  try {
    await action(event);
  } catch (error) {
    notify(error.message, "bad");
  }
};

export const on = (id, type, action) => $(id).addEventListener(type, reporting(action));
