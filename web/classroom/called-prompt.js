// A live slide's prompt, which the presenter can type over. deck.js takes it on to the run.
import { el } from "../kit/dom.js";

export default function ({ root, data, t }) {
  const attributes = { rows: 1, maxlength: data.longest, "aria-label": t("teach.live.prompt") };
  const field = el("textarea.big-prompt", { ...attributes, translate: "no" }, data.prompt);
  field.dataset.usual = data.usual;
  const fit = () => field.classList.toggle("long", field.value.length > data.longest / 2);
  fit();
  field.addEventListener("input", fit);
  field.addEventListener("focus", () => field.select());
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  });
  root.append(field, el("p.aside", {}, t("teach.live.type_over")));
}
