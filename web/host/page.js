// @ts-check
// Draws a screen's parts, for both hosts. What has not changed is not moved or redrawn, so focus,
// open menus and running animations last.
import { el, fold } from "../kit/dom.js";
import { drawChart, removeChart } from "./chart.js";
import { mounted } from "./mount.js";

/** @typedef {HtmlPart | ViewPart | ChartPart | GroupPart} Part */
/** @typedef {{element: Element, show(part: any): void, remove?(): void}} Slot */

// A host sets data-state to "waiting" or "drawn".
export const page = el("main.lesson");
let scripts;
/** @type {Map<string, Slot>} */
const topSlots = new Map();
const foldStates = {}; // by key, since a fold may leave the page for a while

/** @type {(parts: Part[]) => ViewPart[]} */
export const viewsIn = (parts) =>
  parts.flatMap((part) => {
    if (part.kind === "group") return viewsIn(part.parts);
    return part.kind === "view" ? [part] : [];
  });

/** @type {(parts: Part[], modules: Map<string, any>) => void} `modules` has each view's script. */
export function draw(parts, modules) {
  scripts = modules;
  if (!page.isConnected) document.body.prepend(page);
  fill(page, topSlots, parts);
}

/** @type {(parent: HTMLElement, slots: Map<string, Slot>, parts: Part[]) => void} */
function fill(parent, slots, parts) {
  const names = parts.map((part, index) => `${part.kind} ${"key" in part ? part.key : index}`);
  for (const [name, slot] of slots) {
    if (names.includes(name)) continue;
    slot.remove?.();
    slot.element.remove();
    slots.delete(name);
  }
  names.forEach((name, index) => {
    if (!slots.has(name)) slots.set(name, SLOTS[parts[index].kind](parts[index]));
    const [{ element }, there] = [slots.get(name), parent.children[index]];
    if (element !== there) parent.insertBefore(element, there);
  });
  names.forEach((name, index) => {
    try {
      slots.get(name).show(parts[index]);
    } catch (error) {
      reportError(error); // one broken view must not take the way on with it
    }
  });
}

/** @type {Record<Part["kind"], (first: any) => Slot>} */
const SLOTS = {
  html() {
    let shown;
    return {
      element: el("div"),
      /** @param {HtmlPart} part */
      show({ markup }) {
        if (markup === shown) return;
        shown = markup;
        // Python has escaped all that it did not write itself: see ui/kit/prose.py.
        const fresh = document.createRange().createContextualFragment(markup).firstElementChild;
        if (this.element.querySelector(".site details[open]")) {
          fresh.querySelector(".site details")?.setAttribute("open", "");
        }
        this.element.replaceWith((this.element = fresh));
      },
    };
  },

  view() {
    const { root, show, remove } = mounted();
    return { element: root, show: (part) => show(part, scripts.get(part.script).default), remove };
  },

  chart() {
    const element = el("div.chart", { role: "figure" }, el("div"));
    return {
      element,
      show: (part) => drawChart(element, part),
      remove: () => removeChart(element),
    };
  },

  /** @param {GroupPart} first */
  group(first) {
    const [inner, slots] = [el("div"), new Map()];
    const element = first.fold ? fold(first.fold, (foldStates[first.key] ??= {}), inner) : inner;
    if (first.fold) element.firstChild.className = "dl";
    /** @param {GroupPart} part */
    function show(part) {
      inner.className = `group ${part.key}`;
      if (part.fold) element.firstChild.textContent = part.fold;
      fill(inner, slots, part.parts);
    }
    return { element, show, remove: () => fill(inner, slots, []) };
  },
};
