// Plain decoding by hand: every press is one pass, and yields one token.
import { button, el } from "../lib/dom.js";
import { provenanceLine } from "../lib/lanes.js";
import { counter } from "../lib/tokens.js";

export default function ({ root, data, t, state }) {
  const total = data.pieces.length;
  const passes = counter(t, "plain", "plain-passes");
  const sentence = el("div.sentence", { translate: "no" });
  const caption = el("p.caption", { role: "status" });
  const press = button("", advance, "button.primary");
  state.written = Math.min(data.at ?? state.written ?? 0, total);

  function advance() {
    state.written = (state.written + 1) % (total + 1);
    draw();
    sentence.children[state.written - 1]?.classList.add("fresh");
  }

  function draw() {
    const { written } = state;
    // Unwritten tokens hold their places unseen, so that the button stays under the finger.
    const pieces = data.pieces.map((piece, index) => {
      const kind = index < written ? "shown" : index === written ? "next" : "later";
      const joined = index > 0 && /^\S/.test(piece) ? ".joined" : "";
      const text = el("span", {}, piece.trim() || "↵");
      return el(`span.piece.${kind}${joined}`, {}, text, el("small", {}, `V${index + 1}`));
    });
    sentence.replaceChildren(...pieces);
    passes.set(written);
    press.textContent = t(`home.tokens.${written === total ? "restart" : "pass"}`);
    const moment = written === 0 ? "before" : written === total ? "after" : "during";
    caption.textContent = t(`home.tokens.${moment}`, { count: written, next: written + 1 });
  }

  draw();
  root.append(
    el(
      "p.prompt",
      {},
      el("span", {}, t("tokens.prompt")),
      el("q", { translate: "no" }, data.prompt),
    ),
    sentence,
    el("div.toolbar", {}, data.at === null && press, caption),
    passes.element,
    provenanceLine(data.provenance),
  );
}
