// A few rounds in large type, one step at a time.
import { el } from "../lib/dom.js";
import { player } from "../lib/player.js";
import { counter, legend } from "../lib/tokens.js";

export default function ({ root, data, t, state, signal }) {
  const plain = counter(t, "plain", "plain-passes");
  const speculative = counter(t, "speculative", "target-passes");
  const driven = data.at !== null;
  state.cursor = driven ? data.at - 1 : (state.cursor ?? 0);
  const onDraw = ({ passes, words }) => {
    plain.set(words.length);
    speculative.set(passes);
  };
  const { list, caption, buttons, show, moveTo } = player({ t, state, signal, onDraw });
  list.classList.add("large");
  root.append(
    el("div.toolbar", {}, driven ? [] : buttons, caption),
    list,
    legend(t),
    el("div.counters", {}, plain.element, speculative.element),
  );
  show(data.rows);
  if (driven) moveTo(data.at);
}
