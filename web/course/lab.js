// Choose a drafter and a window, or none, then lock the choice.
import { button, el, setAvailable } from "../kit/dom.js";
import { guessButton, sentGuess } from "./guessing.js";
import { slider } from "../kit/slider.js";

export default function (view) {
  const { root, data, state } = view;
  const [off] = data.off;
  const locked = data.given !== null;
  state.drafter ??= data.drafters[0][0];
  state.window ??= 1;
  const given = data.given ?? sentGuess(view);
  if (given === off) state.drafter = off;
  else if (given) Object.assign(state, { drafter: given[0], window: Number(given.slice(1)) });

  const choices = [...data.drafters, data.off];
  const options = choices.map(([name, label]) => button(label, () => pick(name), "option"));
  const size = slider({
    label: data.window_label,
    min: 1,
    max: data.longest_window,
    value: state.window,
    onInput(value) {
      state.window = value;
      pick(state.drafter);
    },
  });
  const guess = () => (state.drafter === off ? off : `${state.drafter}${state.window}`);
  const lock = guessButton(view, { guess, hold });

  function hold(held) {
    options.forEach((option) => setAvailable(option, !held));
    size.input.disabled = held || state.drafter === off;
  }

  function pick(drafter) {
    state.drafter = drafter;
    options.forEach((option, index) =>
      option.setAttribute("aria-pressed", choices[index][0] === drafter),
    );
    hold(locked);
    dispatchEvent(new CustomEvent("guess", { detail: `${drafter}${state.window}` }));
  }

  pick(state.drafter);
  const group = el("div.options", { role: "group", "aria-label": data.prompt }, options);
  root.append(group, el("div.guess", {}, size.element, !locked && lock));
}
