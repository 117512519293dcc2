// Building elements. Strings only ever become text nodes, so no prompt or token can be markup.

// el("p.note.big", {role: "status"}, "text", child). Attributes named on… are listeners.
/** @returns {any} */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Unavailable buttons are marked, not disabled, because a disabled one drops the keyboard's focus.
// An action that returns a promise, as `send` does, shows as under way until that settles.
export function button(label, action, classes = "button", attributes = {}) {
  const onclick = ({ currentTarget: self }) => {
    if (self.matches("[aria-disabled=true], [aria-busy]")) return;
    const result = action();
    if (result instanceof Promise) showUnderWay(self, result);
  };
  return el(`button.${classes}`, { type: "button", onclick, ...attributes }, label);
}

export async function showUnderWay(control, outcome) {
  control.setAttribute("aria-busy", "true");
  const refusal = await outcome;
  control.removeAttribute("aria-busy");
  if (refusal) showRefusal(refusal);
}

// For a few seconds, on the line of web/host/shell.js.
export const showRefusal = (detail) => dispatchEvent(new CustomEvent("refused", { detail }));

// Writing the same text again would lay the page out again, and repeat it to a screen reader.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setAvailable(element, available) {
  element.setAttribute("aria-disabled", String(!available));
}

// A line for what went wrong, or for what has happened. `say(null)` hides it.
export function noticeLine() {
  const element = el("p", { hidden: "" });
  function say(text, isProblem = true) {
    Object.assign(element, { hidden: !text, className: isProblem ? "notice problem" : "notice" });
    element.setAttribute("role", isProblem ? "alert" : "status");
    setText(element, text ?? "");
  }
  return [element, say];
}

// A part that a phone keeps folded until it is asked for. `state.open` remembers the choice.
export function fold(label, state, ...children) {
  const made = el("details.fold", {}, el("summary", {}, label), ...children);
  made.open = state.open ?? matchMedia("(min-width: 761px)").matches;
  made.firstChild.addEventListener("click", () => (state.open = !made.open));
  return made;
}

export const isFigure = () => document.documentElement.hasAttribute("data-figure");

// An embedded figure does without these.
export const footnote = (...words) => (isFigure() ? "" : el("p.aside", {}, ...words));

export function prefersStillness() {
  const isForPaper = document.querySelector(".group.printed") !== null;
  return isForPaper || matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// Calls `save` whenever what is being typed could be lost. A phone ends a hidden tab without notice.
export function whenLeaving(save, signal) {
  for (const type of ["pagehide", "popstate"]) addEventListener(type, save, { signal });
  document.addEventListener("visibilitychange", save, { signal });
  signal.addEventListener("abort", save);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
