// A question with a few answers. One tap commits.
import { button, el, setAvailable } from "../lib/dom.js";

export default function ({ root, data, t, send }) {
  const options = data.options.map(([key, label]) => {
    const chosen = key === data.given;
    const option = button(label, () => send({ given: key }), "option", { "aria-pressed": chosen });
    setAvailable(option, data.given === null);
    const right = key === data.right;
    if (right || (chosen && data.right)) {
      option.classList.add(right ? "right" : "wrong");
      option.append(el("span.unseen", {}, ` (${t(right ? "ask.right" : "ask.wrong")})`));
    }
    return option;
  });
  const long = data.options.some(([, label]) => label.length > 42);
  root.append(
    el("h2.question", {}, data.prompt),
    el(`div.options${long ? ".long" : ""}`, { role: "group", "aria-label": data.prompt }, options),
  );
  if (data.given !== null && !data.final) {
    root.append(button(t("ask.again"), () => send({ again: true }), "quiet"));
  }
}
