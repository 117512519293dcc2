// Erasing progress takes two presses.
import { button, el } from "../lib/dom.js";

export default function ({ root, t, send }) {
  const said = el("p", { role: "status" });
  const erase = button(t("progress.reset.erase"), () => ask(true));
  const confirm = button(t("progress.reset.confirm"), async () => {
    cancel.hidden = true; // too late for that
    const problem = await send({});
    ask(false);
    said.textContent = problem ?? t("progress.reset.done");
  });
  const cancel = button(t("progress.reset.cancel"), () => ask(false), "button.primary");

  function ask(asking) {
    erase.hidden = asking;
    confirm.hidden = cancel.hidden = !asking;
    said.textContent = asking ? t("progress.reset.sure") : "";
    (asking ? cancel : erase).focus();
  }

  confirm.hidden = cancel.hidden = true;
  root.append(el("div.actions", {}, erase, cancel, confirm, said));
}
