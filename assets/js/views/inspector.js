// A real run's token rows. Selecting a token shows what each model wanted there.
import { el } from "../lib/dom.js";
import { chip, legend, row } from "../lib/tokens.js";

export default function ({ root, data, t, state }) {
  const panel = el("div.inspection", { role: "status" });
  const tokens = data.rows.flat();
  const chips = [];
  const rows = data.rows.map((round, number) => {
    const inRow = round.map(({ label, fate }) => {
      const index = chips.length;
      const element = chip(t, label, fate, "button");
      element.tabIndex = -1;
      element.addEventListener("click", () => select(index));
      chips.push(element);
      return element;
    });
    return row(t, number + 1, inRow);
  });

  function wishes(model, list) {
    const lines = list.map((wish) =>
      el(
        `li${wish.this ? ".this" : ""}`,
        { style: `--share:${wish.probability}` },
        el("span", { translate: "no" }, wish.label),
        el("span", {}, t.number(wish.probability, "%")),
      ),
    );
    const body = lines.length ? el("ol", {}, lines) : el("p.aside", {}, t("inspector.not_asked"));
    return el("div", {}, el("h3", {}, t(`inspector.${model}`)), body);
  }

  function select(index) {
    state.selected = index;
    chips.forEach((element, at) => {
      element.tabIndex = at === index ? 0 : -1; // one stop for Tab; the arrows do the rest
      element.setAttribute("aria-pressed", at === index);
    });
    const { label, fate, id, draft, target } = tokens[index];
    const byChance = data.sampled && fate !== "discarded" && fate !== "bonus";
    panel.replaceChildren(
      el("p", {}, chip(t, label, fate), " ", t(`inspector.${byChance ? "sampled_" : ""}${fate}`)),
      el("div.wishes", {}, wishes("drafter", draft), wishes("target", target)),
      el("p.aside", {}, t("inspector.id", { id })),
    );
  }

  function onkeydown(event) {
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!chips[state.selected + move]) return;
    event.preventDefault();
    select(state.selected + move);
    chips[state.selected].focus();
  }

  const list = el("div.rows", { role: "list", onkeydown }, rows);
  root.append(legend(t), el("div.inspector", {}, list, panel));
  const identity = tokens.map(({ id }) => id).join();
  const firstMiss = Math.max(tokens.findIndex(({ fate }) => fate === "rejected"), 0);
  select(state.identity === identity ? state.selected : firstMiss);
  state.identity = identity;
}
