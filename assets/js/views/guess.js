// Drag to a guess, then lock it.
import { button, el } from "../lib/dom.js";
import { slider } from "../lib/slider.js";

export default function ({ root, data, t, state, send }) {
  const locked = data.given !== null;
  const guess = slider({
    label: data.prompt,
    min: data.low,
    max: data.low + data.labels.length - 1,
    value: data.given ?? state.value ?? data.start,
    format: (value) => data.labels[value - data.low],
    onInput: (value) => dispatchEvent(new CustomEvent("guess", { detail: (state.value = value) })),
  });
  guess.input.disabled = locked;
  if (locked) state.value = null; // asked again, it starts afresh
  const act = locked
    ? button(t("ask.again"), () => send({ again: true }), "quiet")
    : button(t("ask.lock"), () => send({ given: guess.input.value }), "button.primary");
  root.append(
    el(`div.guess${locked ? ".locked" : ""}${data.tiles ? ".tiles" : ""}`, {}, guess.element, act),
  );

  const href = data.preload && new URL(data.preload, document.baseURI).href;
  if (href && !document.querySelector(`link[href="${href}"]`)) {
    document.head.append(el("link", { rel: "modulepreload", crossorigin: "", href }));
  }
}
