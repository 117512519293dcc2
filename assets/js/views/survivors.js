// Tap the draft tokens that survive, then lock the answer.
import { button, el, setAvailable } from "../lib/dom.js";
import { wordRow } from "../lib/tokens.js";

export default function ({ root, data, t, state, send }) {
  const locked = data.given !== null;
  const taps = locked ? [...data.given] : (state.taps ??= data.drafted.map(() => "0"));
  if (locked) state.taps = null;

  const guesses = data.drafted.map((word, index) => {
    const toggle = () => {
      taps[index] = taps[index] === "1" ? "0" : "1";
      guess.setAttribute("aria-pressed", taps[index] === "1");
    };
    const guess = button(word, toggle, "option", {
      "aria-pressed": taps[index] === "1",
      "aria-label": t("ask.survivors.token", { word, wanted: data.wanted[index] }),
      translate: "no",
    });
    setAvailable(guess, !locked);
    return guess;
  });
  const wanted = data.wanted.map((word) => el("span.wanted", { translate: "no" }, word));
  const grid = el(
    "div.survivors",
    { style: `--columns:${guesses.length}` },
    el("p.label", {}, t("ask.survivors.drafted")),
    guesses,
    el("p.label", {}, t("ask.survivors.wanted")),
    wanted,
  );
  if (data.prompt) root.append(el("h2.question", {}, data.prompt));
  root.append(grid);
  if (!locked) {
    root.append(button(t("ask.lock"), () => send({ given: taps.join("") }), "button.primary"));
    return;
  }
  root.append(el("div.rows.large", { role: "list" }, wordRow(t, 1, data.row)));
  if (!data.final) root.append(button(t("ask.again"), () => send({ again: true }), "quiet"));
}
