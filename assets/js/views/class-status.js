// On the first slide: how many phones have joined, and whether the models are warm.
import { button, el, noticeLine } from "../lib/dom.js";
import { watchCount } from "../lib/requests.js";

export default function ({ root, data, t, send, signal }) {
  const phones = el("strong", { "data-testid": "phones" });
  const models = el("span", { "data-testid": "models" });
  const afresh = button(t("teach.status.new_class"), startAfresh, "quiet");
  const [warning, warn] = noticeLine();

  async function startAfresh() {
    const problem = await send({});
    if (problem) warn(problem);
    else afresh.replaceWith(el("span", { role: "status" }, t("teach.status.started")));
  }

  root.append(el("div.actions", {}, phones, models, afresh), warning);
  if (!data.phones) {
    phones.remove();
    models.textContent = t("teach.status.absent");
    return;
  }
  watchCount(signal, (count) => {
    phones.textContent = t("teach.status.phones", { count: count.phones });
    models.textContent = t(`teach.status.${count.models}`);
    warn(count.trouble);
  });
}
