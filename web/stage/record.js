// The record of what the stage did: one row of ✓ and ✕ for each round.
import { el } from "../kit/dom.js";
import { chip, isDrafted, rewriteRow, row, wordRow } from "../kit/tokens.js";
import { bigModel, smallModel } from "./characters.js";

export function record(t) {
  const list = el("div", { role: "list" });
  const heads = el(
    "div.row-heads",
    {},
    el("span", {}, t("player.pass")),
    el("div", {}, smallModel(), t("player.guesses")),
    el("div", {}, bigModel(), t("player.own")),
  );
  const named = { role: "group", "aria-label": t("player.rows") };
  const element = el("div.rows.headed", named, heads, list);

  function show(rounds, { passes, drafting }) {
    while (list.childElementCount > rounds.length) list.lastChild.remove();
    rounds.forEach(({ row: tokens }, index) => {
      const old = list.children[index];
      // Rows are changed in place, which is what keeps a dragged slider within one frame.
      if (index < passes && old?.classList.contains("verified")) return rewriteRow(t, old, tokens);
      let drawn = el("div.place"); // so that nothing below moves as the rows arrive
      if (index < passes) {
        drawn = wordRow(t, index + 1, tokens);
        drawn.classList.add("verified");
      } else if (index === passes && drafting) {
        const guesses = tokens.filter(([, fate]) => isDrafted(fate));
        const chips = guesses.map(([word]) => chip(t, word, "pending"));
        drawn = row(t, index + 1, chips, { waiting: true });
      }
      if (old) old.replaceWith(drawn);
      else list.append(drawn);
    });
  }

  return { element, show };
}
