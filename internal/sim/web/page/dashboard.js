// @ts-check
// Keeps the page in step with the simulator. The server draws; this only patches the
// differences in, so that focus, scrolling and opened cards stay as they are.
"use strict";

const REFRESH_MS = 700;
// When a silent simulator is reported, and when the call is given up for a new one.
const SILENCE_MS = 3000;
const TIMEOUT_MS = 30000;
// The attributes that the page sets, and the server does not.
const OWN_ATTRIBUTES = ["open", "hidden"];

const scene = /** @type {HTMLElement} */ (document.getElementById("scene"));
const notice = /** @type {HTMLElement} */ (document.getElementById("status"));
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const only = /** @type {HTMLSelectElement} */ (document.getElementById("only"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const paused = /** @type {HTMLInputElement} */ (document.getElementById("paused"));
const switches = [...document.querySelectorAll(".switch")].map((element) => {
  const [toggle, rate] = element.querySelectorAll("input");
  return { name: element.getAttribute("data-fault") ?? "", toggle, rate };
});

// Counts the starts and ends of the user's changes, so that an older answer undoes none.
let edits = 0;
// Counts the refreshes, so that an older answer replaces no newer one.
let refreshes = 0;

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
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.includes(name)) shown.removeAttribute(name);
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
  for (const list of root.querySelectorAll("main, .cards, .area, .drawing")) {
    [...list.childNodes].filter((child) => child instanceof Text).forEach((text) => text.remove());
  }
}

// An object that moves to another area gets a new card, which takes over from the old.
/** @param {() => void} redraw */
function keepingCards(redraw) {
  const opened = [...scene.querySelectorAll("details[open]")];
  const focused = document.activeElement?.closest("details");
  redraw();
  /** @param {Element} old */
  const successor = (old) =>
    old.isConnected ? null : scene.querySelector(`details[data-key="${CSS.escape(keyOf(old))}"]`);
  for (const old of opened) successor(old)?.setAttribute("open", "");
  if (focused) successor(focused)?.querySelector("summary")?.focus({ preventScroll: true });
}

// An area whose heading matches shows whole, and any other only the cards that match.
function filterCards() {
  const wanted = filter.value.trim().toLowerCase();
  /** @param {Element | null} element */
  const matches = (element) => element?.textContent?.toLowerCase().includes(wanted);
  /** @param {Element} area @param {boolean} whole */
  const show = (area, whole) => {
    whole ||= Boolean(matches(area.querySelector("h3")));
    for (const card of area.querySelectorAll(":scope > .cards > .card")) {
      card.toggleAttribute("hidden", !whole && !matches(card));
    }
    for (const inner of area.querySelectorAll(":scope > .area")) show(inner, whole);
    area.toggleAttribute("hidden", !whole && !area.querySelector(".card:not([hidden]), .area:not([hidden])"));
  };
  for (const area of scene.querySelectorAll(".drawing > .area")) show(area, false);
}

/** @param {string} path @param {RequestInit} [options] */
async function call(path, options) {
  const answer = await fetch(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!answer.ok) throw new Error((await answer.json()).error);
  return answer;
}

async function refresh() {
  const [editsBefore, number] = [edits, ++refreshes];
  const [html, faults] = await Promise.all([
    call(`/scene?${new URLSearchParams({ find: filter.value, only: only.value })}`).then((answer) => answer.text()),
    call("/_settle/faults").then((answer) => answer.json()),
  ]);
  if (number !== refreshes) return;
  const fresh = new DOMParser().parseFromString(html, "text/html").body;
  dropSpacing(fresh);
  keepingCards(() => {
    for (const part of fresh.children) patch(document.getElementById(part.id) ?? part, part);
  });
  filterCards();
  if (edits !== editsBefore || edits % 2 === 1) return;
  for (const { name, toggle, rate } of switches) {
    toggle.checked = faults[name] > 0;
    if (toggle.checked && document.activeElement !== rate) rate.value = String(+(faults[name] * 100).toFixed(4));
  }
}

/** @param {string} text @param {boolean} stale */
function say(text, stale) {
  if (notice.textContent !== text) notice.textContent = text;
  document.body.classList.toggle("stale", stale);
}

async function refreshAndTell() {
  const silent = () => say("the simulator does not answer; this is its last picture", true);
  const silence = setTimeout(silent, SILENCE_MS);
  try {
    await refresh();
    say(paused.checked ? "paused" : "live", false);
  } catch (error) {
    if (error instanceof DOMException && error.name === "TimeoutError") silent();
    else say("the simulator has stopped; this is its last picture", true);
  }
  clearTimeout(silence);
}

async function keepFresh() {
  if (paused.checked) say("paused", false);
  else if (!document.hidden) await refreshAndTell();
  setTimeout(keepFresh, REFRESH_MS);
}

// Typing asks for one search at a time, since each goes through the whole trace.
let searching = false;
async function search() {
  filterCards();
  if (searching) return;
  searching = true;
  for (let asked; asked !== `${only.value} ${filter.value}`; ) {
    asked = `${only.value} ${filter.value}`;
    await refreshAndTell();
  }
  searching = false;
}

// The recipe gets selected too, as only a page on loopback may write to the clipboard.
/** @param {Event} event */
async function copyRecipe({ target }) {
  const commands = target instanceof HTMLButtonElement && target.nextElementSibling;
  if (!commands) return;
  getSelection()?.selectAllChildren(commands);
  await navigator.clipboard?.writeText(`${commands.textContent}\n`);
}

async function sendFaults() {
  if (!switches.every(({ rate }) => rate.reportValidity())) return;
  const rates = switches.map(({ name, toggle, rate }) => [name, toggle.checked ? Number(rate.value) / 100 : 0]);
  edits++;
  try {
    await call("/_settle/faults", { method: "PUT", body: JSON.stringify(Object.fromEntries(rates)) });
    problem.textContent = "";
  } catch (error) {
    problem.textContent = `Not set: ${error}`;
  }
  edits++;
}

let sending = Promise.resolve();
document.getElementById("faults")?.addEventListener("change", () => (sending = sending.then(sendFaults)));
filter.addEventListener("input", search);
only.addEventListener("change", search);
scene.addEventListener("click", copyRecipe);
dropSpacing(document.body);
keepFresh();
