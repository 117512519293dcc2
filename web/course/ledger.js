// @ts-check
// One average round: what it costs, and what it writes beside what the big model would alone.
import { el } from "../kit/dom.js";
import { bigModel, smallModel } from "../stage/characters.js";

/** @param {View<LedgerView>} view */
export default function ({ root, data, t, signal }) {
  const say = (key, values) => t(`predict.ledger.${key}`, values);
  const isOne = data.shown.length === 1;

  function entry(name) {
    const [owl, cards, time] = [
      bigModel(),
      el("div.chances", { "aria-hidden": "true" }),
      el("div.spent"),
    ];
    const lane = (kind) => ({ bar: el(`i.is-${kind}`), figure: el("span.unseen") });
    const lanes = { alone: lane("alone"), helped: lane("helped") };
    const goal = data.goal && el("span.goal", { "data-label": say("goal") });
    const row = (kind, extra) => [
      el("span", {}, say(kind), lanes[kind].figure),
      el("div", { "aria-hidden": "true" }, lanes[kind].bar, extra),
    ];
    owl.dataset.mood = "looking";
    const element = el(
      "div.ledger",
      {},
      el("div.picture", {}, name && el("b.name", {}, name), smallModel(), isOne && owl, cards),
      el("div.timed", {}, say("takes"), time),
      isOne &&
        el("div.two-bars", {}, el("b", {}, say("written")), row("alone"), row("helped", goal)),
    );

    /** @param {LedgerRound} round */
    function show({ chances, tokens, window, draft_cost, verify_cost, cost }) {
      const card = (kind, chance) =>
        el(`div.${kind}`, { style: `--chance:${chance}` }, kind === "own" && "+");
      cards.replaceChildren(...chances.map((each) => card("kept", each)), card("own", 1));
      owl.style.setProperty("--span", `${Math.min(100, 22 * (window + 1))}%`);
      const length = (share) => ({ style: `width:${(100 * share) / data.longest}%` });
      const slices = Array.from({ length: draft_cost && window }, () =>
        el("i", length(draft_cost)),
      );
      time.replaceChildren(...slices, el("b", length(verify_cost), "V"));
      // Alone, each pass writes one word, so a round's cost is also a number of words.
      // With a goal, the scale follows the round, so that the line stays where it is.
      const scale = data.goal ? 1.4 * data.goal * cost : data.most_words;
      const share = (words) => `${(100 * words) / scale}%`;
      for (const [kind, words] of Object.entries({ alone: cost, helped: tokens })) {
        lanes[kind].bar.style.width = share(words);
        lanes[kind].figure.textContent = `: ${say("words", { words })}`;
      }
      if (goal) goal.style.left = share(data.goal * cost);
    }
    return { element, show };
  }

  const entries = data.shown.map((key, index) => {
    const made = entry(data.names[index]);
    made.show(data.rounds[key]);
    return made;
  });
  root.append(...entries.map(({ element }) => element), el("p.aside", {}, data.note || say("key")));
  /** @param {any} event */
  const follow = ({ detail }) => data.rounds[detail] && entries[0].show(data.rounds[detail]);
  addEventListener("guess", follow, { signal });
}
