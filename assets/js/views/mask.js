// The same five positions, written and checked. A row is a position: what it may read, which is
// the causal mask, and the token that it yields. Written, it must wait for the row above.
import { button, el } from "../lib/dom.js";

export default function ({ root, data, t, state }) {
  const size = data.words.length - 1;
  state.passes = data.at ?? state.passes ?? (data.finished ? size : 0);
  const panels = el("div.side-by-side");
  const caption = el("p.caption", { role: "status" });
  const press = button("", advance, "button.primary");

  function panel(name, known, done, passes) {
    const rows = Array.from({ length: size }, (_, row) => {
      const cells = data.words.slice(0, size).map((word, column) => {
        if (column > row) return el("span.masked");
        return column < known ? el("span.read", {}, word) : el("span.unknown", {}, "?");
      });
      const result = el(
        `span.yields${row < done ? ".done" : ""}`,
        {},
        row < done && data.words[row + 1],
      );
      const fresh =
        !data.finished &&
        row < done &&
        (name === "writing" ? row === done - 1 : state.passes === 1);
      return el(`div.position${fresh ? ".fresh" : ""}`, {}, cells, result);
    });
    const count = t("tokens.passes", { count: passes });
    const description = t(`why.mask.${name}_described`, { done, size });
    return el(
      "div",
      {},
      el("h2.small", {}, `${t(`why.mask.${name}`)}: ${count}`),
      el(
        "div.mask",
        { role: "img", "aria-label": description, translate: "no", style: `--size:${size}` },
        rows,
      ),
    );
  }

  function advance() {
    state.passes = (state.passes + 1) % (size + 1);
    draw();
  }

  function draw() {
    const { passes } = state;
    panels.replaceChildren(
      panel("writing", passes + 1, passes, passes),
      panel("checking", size, passes ? size : 0, Math.min(passes, 1)),
    );
    press.textContent = t(`why.mask.${passes === size ? "restart" : "pass"}`);
    const moment =
      passes === 0 ? "before" : passes === 1 ? "first" : passes < size ? "during" : "after";
    caption.textContent = t(`why.mask.${moment}`, { size });
  }

  draw();
  if (!data.finished) root.append(el("div.toolbar", {}, data.at === null && press, caption));
  root.append(panels, el("p.aside", {}, t("why.mask.key")));
}
