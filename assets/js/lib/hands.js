// The form for a show of hands. It stays open until its numbers are right and stored.
import { el, noticeLine } from "./dom.js";

const UNSAVED_MILLISECONDS = 700;

export function askForHands({ hands, most, slider }, say, save) {
  const [problem, tell] = noticeLine();
  const attributes = { type: "text", inputmode: "numeric", maxlength: 6 };
  const onfocus = ({ target }) => target.select();
  const fields = hands.map(([, n]) => el("input", { ...attributes, onfocus, value: n || "" }));
  const count = ({ value }) => (/^\s*\d*\s*$/.test(value) ? Number(value) : NaN);

  const counted = fields.map(count);
  let sent = false;

  async function store() {
    sent = true;
    const timer = setTimeout(() => tell(say("unsaved"), false), UNSAVED_MILLISECONDS);
    const refusal = await save(fields.map(count));
    clearTimeout(timer);
    tell(refusal);
    if (!refusal) dialog.close();
    else if (!dialog.open) document.body.appendChild(dialog).showModal(); // the numbers are in it
  }

  // Enter, Escape and the clicker all end here.
  function finish(event) {
    const mistyped = fields.find((field) => !(count(field) <= most));
    if (mistyped || event.type === "submit") event.preventDefault();
    // An untouched form must not overwrite a count that is still on its way.
    if (!mistyped && !sent && fields.every((field, i) => count(field) === counted[i])) {
      return dialog.close();
    }
    if (!mistyped) return store();
    tell(say("whole", { most }));
    mistyped.focus();
    mistyped.select();
  }

  const labels = fields.map((field, i) => el("label", {}, el("span", {}, hands[i][0]), field));
  const form = el(
    "form",
    { onsubmit: finish },
    el("h2", {}, say("hands")),
    el("p.aside", {}, say(slider ? "nearest" : "per_answer")),
    el(`div.hands${slider ? ".many" : ""}`, {}, labels),
    problem,
    el("button.button.primary", {}, say("done")),
  );
  const events = { oncancel: finish, onclose: () => dialog.remove() };
  const dialog = el(
    "dialog.dl.definition.by-hand",
    { ...events, "aria-label": say("hands") },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
}
