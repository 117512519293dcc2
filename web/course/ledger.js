// @ts-check
// One average round: the time that it costs, and the words that it gains.
import { el } from "../kit/dom.js";
import { bigModel, smallModel } from "../stage/characters.js";

const ALONE = 0.8; // the share of the width that the big model alone takes for a whole answer

const block = (share, label = "", kind = "") =>
  el(`b${kind}`, { style: `width:${100 * share}%` }, label);

/** @param {View<LedgerView>} view */
export default function ({ root, data, t, signal }) {
  const say = (key, values) => t(`predict.ledger.${key}`, values);
  const bar = (...blocks) => el("div.blocks", { "aria-hidden": "true" }, ...blocks);

  /** @param {LedgerRound} round */
  function time({ window, draft_cost, verify_cost, cost }) {
    const guess = () => block(draft_cost / data.longest, "", ".drafting");
    const guesses = Array.from({ length: draft_cost && window }, guess);
    const blocks = bar(guesses, block(verify_cost / data.longest, "V", ".verifying"));
    return el("div", { role: "img", "aria-label": say("passes", { cost }) }, blocks);
  }

  /** @param {LedgerRound} round */
  function race({ tokens, cost }) {
    const helped = (ALONE * cost) / tokens;
    return el(
      "div.two-lanes",
      {},
      bar(block(ALONE, t("stage.plain"), ".verifying")),
      bar(block(Math.min(helped, 1), helped > 0.3 ? t("stage.speculative") : "")),
      el("span.goal", { style: `left:${(100 * ALONE) / data.goal}%` }, say("goal", data)),
    );
  }

  // Rivals show only their time, and a task with a goal shows a whole answer's as well.
  /** @param {LedgerRound} round */
  function lines(round) {
    const line = (key, picture) =>
      el("div", {}, say(key, { ...round, speedup: round.tokens / round.cost }), picture);
    if (data.titles.length) return [line("takes", time(round))];
    if (data.goal) return [line("takes", time(round)), line("whole", race(round))];
    return [line("takes", time(round)), line("cost"), line("gain")];
  }

  function entry(key, title) {
    const [guesses, figures] = [el("span"), el("div.lines")];
    const turns = [
      el("div", {}, smallModel(), guesses),
      "+",
      el("div", {}, bigModel(), say("pass")),
    ];
    root.append(
      el("div.ledger", {}, title && el("b", {}, title), el("div.turns", {}, turns), figures),
    );
    /** @param {LedgerRound} round */
    function show(round) {
      guesses.textContent = say("guesses", { count: round.window });
      figures.replaceChildren(...lines(round));
    }
    show(data.rounds[key]);
    return show;
  }

  const [show] = data.shown.map((key, index) => entry(key, data.titles[index]));
  /** @param {any} event */
  const follow = ({ detail }) => data.rounds[detail] && show(data.rounds[detail]);
  addEventListener("guess", follow, { signal });
}
