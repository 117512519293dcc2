// One sampled token, a sentence at a time.
import { button, el, setAvailable } from "../lib/dom.js";
import { go, withQuery } from "../lib/location.js";
import { chip } from "../lib/tokens.js";

export default function ({ root, data, t, state }) {
  if (state.draw !== data.next_seed) Object.assign(state, { draw: data.next_seed, shown: 1 });
  const lines = el("ol.story", { "aria-live": "polite" });
  const picture = el("div");
  const step = button(t("sampling.draw.step"), () => show(state.shown + 1), "button.primary");
  const another = () => go(withQuery({ seed: data.next_seed }), { replace: true });

  function show(count) {
    state.shown = count;
    const finished = count === data.lines.length;
    lines.append(
      ...data.lines.slice(lines.childElementCount, count).map((line) => el("li", {}, line)),
    );
    setAvailable(step, !finished);
    const zone = (name, share) =>
      el(`span.${name}`, { style: `width:${share * 100}%` }, share > 0.12 && t(`tokens.${name}`));
    const coin = count > 2 && el("b", { style: `left:${data.coin * 100}%` });
    const test = el(
      "div.coin-test",
      { "aria-hidden": "true" },
      zone("accepted", data.chance),
      zone("rejected", 1 - data.chance),
      coin,
    );
    const fates = count > 2 ? data.row.slice(0, finished ? 2 : 1) : [[data.row[0][0], "pending"]];
    test.style.visibility = count > 1 ? "" : "hidden";
    const chips = el(
      "div.rows.large",
      {},
      el(
        "div.chips",
        {},
        fates.map(([word, fate]) => chip(t, word, fate)),
      ),
    );
    picture.replaceChildren(chips, test);
  }

  show(state.shown);
  root.append(
    el("div.toolbar", {}, step, button(t("sampling.draw.another"), another)),
    picture,
    lines,
  );
}
