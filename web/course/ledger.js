// @ts-check
// One average round: the time that it costs, and the words that it gains. A word is drawn as long
// as a pass, since that is what it takes the big model alone.
import { el } from "../kit/dom.js";
import { bigModel, smallModel } from "../stage/characters.js";

const GOAL_AT = 0.75; // of the way along the bars of speed
const MOST_LABELLED = 6; // words in a row, beyond which a block is too narrow for its label

const block = (share, label = "", kind = "") =>
  el(`b${kind}`, { style: `width:${100 * share}%` }, label);

/** @param {View<LedgerView>} view */
export default function ({ root, data, t, signal }) {
  const say = (key, values) => t(`predict.ledger.${key}`, values);
  const bar = (...blocks) => el("div.blocks", { "aria-hidden": "true" }, ...blocks);

  /** @param {LedgerRound} round */
  function time({ window, draft_cost, verify_cost }) {
    const guess = () => block(draft_cost / data.longest, "", ".drafting");
    const guesses = Array.from({ length: draft_cost && window }, guess);
    return bar(guesses, block(verify_cost / data.longest, "V", ".verifying"));
  }

  /** @param {LedgerRound} round */
  function words({ tokens }) {
    const parts = Array.from({ length: Math.ceil(tokens) }, (_, n) => Math.min(tokens - n, 1));
    const label = (part) => (part === 1 && data.longest <= MOST_LABELLED ? say("word") : "");
    return bar(parts.map((part) => block(part / data.longest, label(part))));
  }

  /** @param {LedgerRound} round */
  function speeds({ tokens, cost }) {
    const [alone, speedup] = [GOAL_AT / data.goal, tokens / cost];
    return el(
      "div.speeds",
      { role: "img", "aria-label": `${t.number(speedup, "2")}×` },
      bar(block(alone, t("stage.plain"), ".verifying")),
      bar(block(alone * speedup, alone * speedup > 0.35 ? t("stage.speculative") : "")),
      el("span.goal", { style: `left:${100 * GOAL_AT}%` }, say("goal")),
    );
  }

  // Rivals show only their time, and a task with a goal shows the speed in place of the words.
  /** @param {LedgerRound} round */
  function lines(round) {
    const line = (key, picture) => el("div", {}, say(key, round), picture);
    if (data.goal) return [line("takes", time(round)), line("speed", speeds(round))];
    if (data.titles.length) return [line("takes", time(round))];
    return [line("cost", time(round)), line("gain", words(round))];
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
