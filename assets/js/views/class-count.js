// How many have voted, and the form for a show of hands. Each number is saved as it is typed.
import { button, el } from "../lib/dom.js";
import { isPlainKey, isTyping, request, watchCount } from "../lib/requests.js";

export default function ({ root, data, t, send, signal }) {
  const say = (key, values) => t(`teach.count.${key}`, values);
  const number = el("strong", { "data-testid": "votes" }, "0");
  const unit = el("span", {}, say("votes", { count: 0 }));
  let saving = Promise.resolve();

  function ask() {
    if (document.querySelector("dialog[open]")) return;
    const problem = el("p.notice.problem", { role: "alert", hidden: "" });
    const fields = data.hands.map(([, count]) =>
      el("input", { type: "text", inputmode: "numeric", maxlength: 6, value: count || "" }),
    );

    function save() {
      const counts = fields.map(({ value }) => (/^\s*\d*\s*$/.test(value) ? Number(value) : NaN));
      const complain = (text) => Object.assign(problem, { hidden: !text, textContent: text ?? "" });
      if (!counts.every((count) => count <= data.most)) return complain(say("whole", data));
      counts.forEach((count, index) => (data.hands[index][1] = count));
      const body = { round: data.round, counts };
      saving = saving.then(async () => {
        const answer = await request("class/hands", "POST", body);
        complain(answer ? answer.error : say("unsaved"));
      });
    }

    const onclose = () => {
      dialog.remove();
      saving.then(() => signal.aborted || send({})); // a revealed chart is drawn again
    };
    const labels = fields.map((field, i) =>
      el("label", {}, el("span", {}, data.hands[i][0]), field),
    );
    const form = el(
      "form",
      { method: "dialog", oninput: save },
      el("h2", {}, say("hands")),
      el("p.aside", {}, say(data.slider ? "nearest" : "per_answer")),
      el(`div.hands${data.slider ? ".many" : ""}`, {}, labels),
      problem,
      el("button.button.primary", {}, say("done")),
    );
    const dialog = el(
      "dialog.dl.definition.by-hand",
      { onclose, "aria-label": say("hands") },
      form,
    );
    document.body.append(dialog);
    dialog.showModal();
  }

  function onKey(event) {
    if (event.key?.toLowerCase() !== "h" || isTyping(event) || !isPlainKey(event)) return;
    event.preventDefault();
    ask();
  }

  addEventListener("keydown", onKey, { signal });
  if (!data.counting) return;
  root.append(el("p", {}, number, " ", unit), button(say("open"), ask, "quiet"));
  watchCount(signal, ({ answered }) => {
    number.textContent = answered;
    unit.textContent = say("votes", { count: answered });
  });
}
