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

    const complain = (text) => Object.assign(problem, { hidden: !text, textContent: text ?? "" });
    let mistyped = "";

    function save() {
      const counts = fields.map(({ value }) => (/^\s*\d*\s*$/.test(value) ? Number(value) : NaN));
      mistyped = counts.every((count) => count <= data.most) ? "" : say("whole", data);
      if (mistyped) return complain(mistyped);
      counts.forEach((count, index) => (data.hands[index][1] = count));
      const body = { round: data.round, counts };
      saving = saving.then(async () => {
        const answer = await request("class/hands", "POST", body);
        complain(mistyped || (answer ? answer.error : say("unsaved")));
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
  const takeBack = button(say("take_back"), () => send({ take_back: true }), "button", {
    hidden: "",
  });
  root.append(el("p", {}, number, " ", unit), button(say("open"), ask, "quiet"), takeBack);
  let misses = 0; // a single one may be this tab's own next slide
  watchCount(signal, ({ shown, answered }) => {
    misses = shown?.[0] === data.round && shown[1] === data.is_open ? 0 : misses + 1;
    takeBack.hidden = misses < 2;
    if (misses) return;
    number.textContent = answered;
    unit.textContent = say("votes", { count: answered });
  });
}
