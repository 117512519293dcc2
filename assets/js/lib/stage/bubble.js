// A chat bubble with what has been written. Guessed words are underlined.
import { el } from "../dom.js";

export function bubble(label, testId) {
  const name = el("span.about", { translate: "no" }, label);
  const text = el("span", { translate: "no", "data-testid": testId });
  const end = el("i.caret");
  const focusable = { tabindex: 0, role: "group", "aria-label": label };
  const page = el("div.written", focusable, el("div", {}, text, end));
  const element = el("div.bubble", {}, name, page);
  let shown = "";

  // `fresh` is the index of the round to single out.
  function show(opening, rounds, fresh) {
    const parts = rounds.flatMap(({ kept, added }, index) => {
      const css = index === fresh ? ".fresh" : "";
      const [, space, guessed] = kept.match(/^( ?)(.*)$/s);
      return [space, guessed && el(`span.guessed${css}`, {}, guessed), el(`span${css}`, {}, added)];
    });
    const signature = JSON.stringify([
      opening,
      fresh,
      rounds.map(({ kept, added }) => [kept, added]),
    ]);
    if (signature !== shown) text.replaceChildren(opening, ...parts);
    shown = signature;
  }

  return { element, end, show };
}
