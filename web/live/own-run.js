// On a slide: runs its prompt on the presenter's own model, at once if that has been downloaded.
import { button, el, setAvailable } from "../kit/dom.js";
import { runner, unload } from "./model-runner.js";
import { ownModel } from "./own-model.js";

export default function (view) {
  const { root, data, t } = view;
  let hasBegun = false;
  const run = button("", begin, "quiet", { "data-testid": "run-live" });
  const model = ownModel(view, { lanes: true, onChange });

  function begin() {
    hasBegun = true;
    return model.run(data.request);
  }

  function onChange() {
    run.textContent = model.label(t("live.form.run"));
    run.hidden = !model.isAvailable();
    setAvailable(run, model.isAvailable());
    if (model.mayStartUnasked() && !hasBegun) run.click();
  }

  // The next slide must not show this one's race.
  view.signal.addEventListener("abort", () => runner.events && unload("abandoned"));
  onChange();
  root.append(model.element, el("p", {}, run));
}
