// Tap the draft tokens that survive, then lock the answer.
import { button, el, setAvailable } from "../kit/dom.js";
import { againButton, guessButton, sentGuess } from "./guessing.js";
import { chip, isDrafted, SYMBOLS } from "../kit/tokens.js";
import { bigModel, smallModel } from "../stage/characters.js";

export default function (view) {
  const { root, data, t, state } = view;
  const locked = data.given !== null;
  const given = data.given ?? sentGuess(view);
  const taps = given ? [...given] : (state.taps ??= data.drafted.map(() => "0"));
  if (locked) state.taps = null;

  const guesses = data.drafted.map((word, index) => {
    const toggle = () => {
      taps[index] = taps[index] === "1" ? "0" : "1";
      guess.setAttribute("aria-pressed", taps[index] === "1");
    };
    const guess = button(word, toggle, "option", {
      "aria-pressed": taps[index] === "1",
      "aria-label": t("ask.survivors.token", { word, wanted: data.wanted[index] }),
      translate: "no",
    });
    return guess;
  });
  const hold = (held) => guesses.forEach((guess) => setAvailable(guess, !held));
  hold(locked);
  const wanted = data.wanted.map((word) => el("span.wanted", { translate: "no" }, word));
  const owl = bigModel();
  owl.dataset.mood = "looking";
  const grid = el(
    "div.survivors",
    { style: `--columns:${guesses.length}` },
    owl,
    el("p.label", {}, t("ask.survivors.wanted")),
    wanted,
    el("div.label", {}, smallModel(), t("ask.survivors.drafted")),
    guesses,
  );
  if (data.prompt) root.append(el("h2.question", {}, data.prompt));
  root.append(grid);
  if (!locked) {
    root.append(guessButton(view, { guess: () => taps.join(""), hold }));
    return;
  }
  const judged = data.row.filter(([, fate]) => isDrafted(fate));
  const verdicts = judged.map(([word, fate]) => {
    const said = t(`ask.survivors.${fate}`);
    const attributes = {
      "data-mark": SYMBOLS[fate],
      role: "img",
      "aria-label": `${word}: ${said}`,
    };
    return el(`span.token.${fate}`, attributes, said);
  });
  grid.append(...verdicts);
  const miss = judged.findIndex(([, fate]) => fate === "rejected");
  wanted[miss].replaceWith(chip(t, data.wanted[miss], "correction"));
  if (!data.final) root.append(againButton(view));
}
