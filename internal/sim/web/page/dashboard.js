// @ts-check
// Keeps the page in step with the simulator. The server draws; this only patches the
// differences in, so that focus, scrolling and opened cards stay as they are.
"use strict";

const REFRESH_MS = 700;

const scene = /** @type {HTMLElement} */ (document.getElementById("scene"));
const notice = /** @type {HTMLElement} */ (document.getElementById("status"));
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const paused = /** @type {HTMLInputElement} */ (document.getElementById("paused"));
const switches = [...document.querySelectorAll(".switch")].map((element) => {
  const [toggle, rate] = element.querySelectorAll("input");
  return { name: element.getAttribute("data-fault") ?? "", toggle, rate };
});

// Counts the starts and ends of the user's changes, so that an older answer undoes none.
let edits = 0;

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null) ?? node.nodeName;

/** @param {Node} shown @param {Node} fresh */
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  patchChildren(shown, fresh);
}

/** @param {Element} shown @param {Element} fresh */
function patchChildren(shown, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of shown.childNodes) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child))?.push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.shift();
    if (kept) patch(kept, child);
    return kept ?? child;
  });
  for (const left of spare.values()) left.forEach((child) => child.remove());
  // Moving an element takes its focus away, so what is in order stays where it is.
  let next = shown.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else shown.insertBefore(child, next);
  }
}

/** @param {Element} root */
function dropSpacing(root) {
  for (const list of [root, ...root.querySelectorAll(".cards, .area, .drawing")]) {
    [...list.childNodes].filter((child) => child instanceof Text).forEach((text) => text.remove());
  }
}

function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const card of scene.querySelectorAll(".card")) {
    card.toggleAttribute("hidden", !card.textContent?.toLowerCase().includes(wanted));
  }
}

/** @param {string} path @param {RequestInit} [options] */
async function call(path, options) {
  const answer = await fetch(path, options);
  if (!answer.ok) throw new Error((await answer.json()).error);
  return answer;
}

async function refresh() {
  const editsBefore = edits;
  const [html, faults] = await Promise.all([
    call("/scene").then((answer) => answer.text()),
    call("/_settle/faults").then((answer) => answer.json()),
  ]);
  const fresh = new DOMParser().parseFromString(html, "text/html").body;
  dropSpacing(fresh);
  patchChildren(scene, fresh);
  applyFilter();
  if (edits !== editsBefore || edits % 2 === 1) return;
  for (const { name, toggle, rate } of switches) {
    toggle.checked = faults[name] > 0;
    if (toggle.checked && document.activeElement !== rate) rate.value = String(+(faults[name] * 100).toFixed(4));
  }
}

/** @param {string} text */
function say(text) {
  if (notice.textContent !== text) notice.textContent = text;
}

async function keepFresh() {
  try {
    if (!paused.checked && !document.hidden) await refresh();
    say(paused.checked ? "paused" : "live");
  } catch {
    say("the simulator has stopped; this is its last picture");
  }
  setTimeout(keepFresh, REFRESH_MS);
}

async function sendFaults() {
  if (!switches.every(({ rate }) => rate.reportValidity())) return;
  const rates = switches.map(({ name, toggle, rate }) => [name, toggle.checked ? Number(rate.value) / 100 : 0]);
  edits++;
  try {
    await call("/_settle/faults", { method: "PUT", body: JSON.stringify(Object.fromEntries(rates)) });
  } catch (error) {
    say(`faults not set: ${error}`);
  }
  edits++;
}

let sending = Promise.resolve();
document.getElementById("faults")?.addEventListener("change", () => (sending = sending.then(sendFaults)));
filter.addEventListener("input", applyFilter);
dropSpacing(scene);
keepFresh();
