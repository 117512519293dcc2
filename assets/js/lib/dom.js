// Building elements. Strings only ever become text nodes, so no prompt or token can be markup.

// el("p.note.big", {role: "status"}, "text", child). Attributes named on… are listeners.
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
export function button(label, action, classes = "button", attributes = {}) {
  const onclick = (event) => {
    if (event.currentTarget.getAttribute("aria-disabled") !== "true") action(event);
  };
  return el(`button.${classes}`, { type: "button", onclick, ...attributes }, label);
}

export function setAvailable(element, available) {
  element.setAttribute("aria-disabled", String(!available));
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
