// The sliders. Each move picks a frame that is already here, so nothing waits for the server.
import { button, el, fold, footnote, setText } from "../kit/dom.js";
import { runsOf } from "../stage/frames.js";
import { go, rememberInUrl, withQuery } from "../kit/location.js";
import { record } from "../stage/record.js";
import { slider } from "../kit/slider.js";
import { controlRow, simulatedBadge, stage } from "../stage/stage.js";

// How a window compares with the best one, over a long text.
function standing({ expected, byWindow }, window, closeEnough) {
  const best = Math.max(...byWindow);
  if (best <= 1) return "hopeless";
  if (expected >= closeEnough * best) return "best";
  return window > byWindow.indexOf(best) ? "long" : "short";
}

function settingsInUrl() {
  const query = new URLSearchParams(location.search);
  return ["acceptance", "window", "cost", "verify", "seed"].map((name) => query.get(name)).join();
}

export default function ({ root, data, t, state, signal }) {
  const setting = { ...data.setting };
  const openedWith = settingsInUrl();
  const speedup = el("strong", { "data-testid": "speedup" });
  const verdict = el("span");
  const expected = el("span.expected", { "data-testid": "expected-speedup" });
  const advice = el("p", { "data-testid": "advice" });
  const result = el("div.result", {}, speedup, verdict);
  const [rows, runAt] = [record(t), runsOf(data)];
  const plainText = el("span", { translate: "no", "data-testid": "plain-text" });
  const remember = rememberInUrl(signal);
  let run = null;

  if (state.seed !== data.seed) Object.assign(state, { seed: data.seed, cursor: null });
  function onBeat(beat) {
    // The rows keep their room during a replay, or on a phone its buttons would move.
    const { style } = rows.element;
    if (state.cursor === null) style.minHeight = "";
    else style.minHeight ||= `${rows.element.offsetHeight}px`;
    if (!data.projected) rows.show(run.rounds, beat);
    const words = run.rounds.slice(0, beat.passes).map(({ kept, added }) => kept + added);
    const alone = run.plain.slice(0, words.join("").split(" ").length - 1);
    const text = alone.map(({ added }) => added).join("");
    setText(plainText, text);
  }
  const played = stage({ t, state, signal }, { prompt: data.story.prompt, onBeat });

  // Neighbouring rates often make the same run, which need not be drawn again.
  function draw(onlyIfChanged = false) {
    const before = run;
    run = runAt(setting);
    expected.textContent = t(`simulator.view.${data.projected ? "long_text" : "expected"}`, {
      speedup: run.expected,
    });
    expected.classList.toggle("typical", Math.abs(run.speedup / run.expected - 1) <= data.typical);
    const isUntouched = !state.hasDragged && controls.every(isUsual);
    const said = isUntouched ? "untouched" : standing(run, setting.window, data.close_speedup);
    setText(advice, t(`simulator.view.window.${said}`));
    if (onlyIfChanged && run.rounds === before.rounds) return;
    const shown = Number(run.speedup.toFixed(2));
    const outcome = shown > 1 ? "faster" : shown < 1 ? "slower" : "even";
    result.className = `result ${outcome}`;
    speedup.textContent = `${t.number(run.speedup, "2")}×`;
    verdict.textContent = t(`simulator.view.${outcome}`);
    played.show(run);
  }

  function query(seed) {
    const { acceptance, window, draft_cost: cost, verify_cost: verify } = setting;
    return { acceptance, window, cost, verify, seed };
  }

  function control(name, label, options) {
    const onInput = (value) => {
      setting[name] = value;
      state.hasDragged = true;
      const wasWhole = state.cursor === null;
      if (!wasWhole) played.pause();
      state.cursor = null;
      draw(wasWhole);
      remember(query(data.seed));
    };
    const made = slider({ label: t(`tokens.${label}`), value: setting[name], onInput, ...options });
    return { name, ...made };
  }

  // A link may carry costs beyond the usual range, such as those measured on a GPU.
  const cost = (name, min, max) => ({
    min: Math.min(min, setting[name]),
    max: Math.max(max, Math.ceil(setting[name])),
    step: 0.01,
    format: (value) => t.number(value, "2"),
  });
  const guesses = (count) => t("simulator.view.guesses", { count });
  const rate = (value) => t("simulator.view.rate", { rate: value });
  const controls = [
    control("window", "window", { min: 1, max: data.frames.rounds[0].length, format: guesses }),
    control("acceptance", "acceptance", { min: 0, max: 1, step: 0.01, format: rate }),
    control("draft_cost", "draft_cost", cost("draft_cost", 0, 1)),
    control("verify_cost", "verify_cost", cost("verify_cost", 1, 5)),
  ];

  const isUsual = ({ name }) => setting[name] === data.usual[name];

  function onNavigation() {
    if (settingsInUrl() !== openedWith) return;
    // The server will send what it sent before, which draws nothing anew.
    Object.assign(setting, data.setting);
    controls.forEach(({ name, set }) => set(setting[name]));
    draw();
  }
  addEventListener("popstate", onNavigation, { signal });

  const reseed = () => go(withQuery(query(data.next_seed)), { replace: true });
  const { toggle, back, step } = played.controls;
  const another = button(t("simulator.view.another"), reseed);
  const sliders = controls.map(({ element }) => element);
  state.costs ??= { open: false };
  // Unusual costs, such as a link's, must be in sight.
  state.costs.open ||= !controls.slice(2).every(isUsual);
  const costs = fold(
    t("simulator.view.costs"),
    state.costs,
    el("div.sliders.compact", {}, sliders.slice(2)),
    !data.projected && footnote(t("simulator.view.costs_are")),
  );
  costs.classList.add("costs");
  const clock = el("div.stage", {}, played.ribbons);
  const lesson = data.projected ? another : el("div.advice", {}, advice, another);
  const watching = el(
    "div.watching",
    {},
    played.element,
    controlRow(toggle, back, step, played.caption),
  );
  root.append(
    el("div.sliders", {}, sliders.slice(0, 2)),
    el("div.scoreboard", {}, clock, result, lesson, costs, simulatedBadge(t)),
  );
  if (data.projected) {
    played.bubble.remove();
    result.append(expected);
    root.append(watching);
  } else {
    const alone = footnote(el("strong", {}, `${t("stage.plain")}: `), plainText);
    const answers = el("div.answers", {}, played.bubble, alone);
    const notes = el("p.small-print", {}, t("simulator.view.discarded"), " ", expected);
    const replay = fold(t("simulator.view.replay"), (state.replay ??= {}), watching, answers);
    root.append(el("div.record", {}, rows.element, notes), replay);
  }
  draw();
}
