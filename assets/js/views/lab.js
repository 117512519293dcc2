// Choose a drafter and a window, or none, then lock the choice.
import { button, el, setAvailable } from "../lib/dom.js";
import { slider } from "../lib/slider.js";

export default function ({ root, data, t, state, send }) {
  const [off] = data.off;
  const locked = data.given !== null;
  state.window ??= 1;
  if (locked && data.given === off) state.drafter = off;
  else if (locked)
    Object.assign(state, { drafter: data.given[0], window: Number(data.given.slice(1)) });

  const choices = [...data.drafters, data.off];
  const options = choices.map(([name, label]) => button(label, () => pick(name), "option"));
  const size = slider({
    label: t("tokens.window"),
    min: 1,
    max: data.longest_window,
    value: state.window,
    onInput(value) {
      state.window = value;
      pick(state.drafter);
    },
  });
  const given = () => (state.drafter === off ? off : `${state.drafter}${state.window}`);
  const lock = button(t("ask.lock"), () => send({ given: given() }), "button.primary");

  function pick(drafter) {
    state.drafter = drafter;
    options.forEach((option, index) => {
      option.setAttribute("aria-pressed", choices[index][0] === drafter);
      setAvailable(option, !locked);
    });
    size.input.disabled = drafter === off;
    setAvailable(lock, Boolean(drafter));
    dispatchEvent(new CustomEvent("guess", { detail: `${drafter ?? "A"}${state.window}` }));
  }

  pick(state.drafter);
  const group = el("div.options", { role: "group", "aria-label": data.prompt }, options);
  if (locked) root.append(group);
  else
    root.append(el("h2.question", {}, data.prompt), group, el("div.guess", {}, size.element, lock));
}
