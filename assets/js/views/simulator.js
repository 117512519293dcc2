// The sliders. Each move picks a frame that is already here, so nothing waits for the server.
import { button, el } from "../lib/dom.js";
import { plainWords, runAt } from "../lib/frames.js";
import { go, withQuery } from "../lib/location.js";
import { player } from "../lib/player.js";
import { slider } from "../lib/slider.js";
import { counter, legend } from "../lib/tokens.js";

const TOKEN_EM = 5; // room for a token of usual length
const URL_DELAY_MILLISECONDS = 120; // Safari refuses a history entry for every slider move

function settingsInUrl() {
  const query = new URLSearchParams(location.search);
  return ["acceptance", "window", "cost", "verify", "seed"].map((name) => query.get(name)).join();
}

export default function ({ root, data, t, state, signal }) {
  const setting = { ...data.setting };
  const openedWith = settingsInUrl();
  const allWords = plainWords(data.frames, data.story);
  const plain = counter(t, "plain", "plain-passes");
  const speculative = counter(t, "speculative", "target-passes");
  const texts = ["plain", "speculative"].map((lane) =>
    el("span", { translate: "no", "data-testid": `${lane}-text` }),
  );
  const speedup = el("strong", { "data-testid": "speedup" });
  const verdict = el("span");
  const expected = el("span.expected", { "data-testid": "expected-speedup" });
  const result = el("div.result", {}, speedup, verdict, expected);
  const more = el("p.more-rounds");
  let urlTimer;
  let widthInEm = 0;

  if (state.seed !== data.seed) Object.assign(state, { seed: data.seed, cursor: null });
  const rounds = player({
    t,
    state,
    signal,
    onDraw({ passes, words }) {
      plain.set(words.length);
      speculative.set(passes);
      texts[0].textContent = allWords.slice(0, words.length).join(" ");
      texts[1].textContent = words.join(" ");
    },
  });
  rounds.list.tabIndex = 0;

  function draw() {
    const run = runAt(data.frames, data.story, setting);
    const shown = Number(run.speedup.toFixed(2));
    const outcome = shown > 1 ? "faster" : shown < 1 ? "slower" : "even";
    result.className = `result ${outcome}`;
    speedup.textContent = `${t.number(run.speedup, "2")}×`;
    verdict.textContent = t(`simulator.view.${outcome}`);
    expected.textContent = t("simulator.view.expected", { speedup: run.expected });
    // CSS columns would do this alone, but they double the time that a slider move takes.
    const columns = Math.max(1, Math.floor(widthInEm / (TOKEN_EM * (setting.window + 1) + 2)));
    const perColumn = Math.ceil(run.rows.length / columns);
    rounds.list.firstChild.style.gridTemplateRows = `repeat(${perColumn}, auto)`;
    rounds.show(run.rows);
    if (data.projected) showWhatFits();
  }

  // Nothing on a projector scrolls, so the rounds that do not fit are only counted.
  function showWhatFits() {
    const all = [...rounds.list.firstChild.children];
    const hidden = all.filter((row) => row.offsetTop + row.offsetHeight > rounds.list.clientHeight);
    hidden.forEach((row) => row.classList.add("unfitting"));
    const count = hidden.length;
    more.textContent = count ? t("simulator.view.more", { count }) : "";
  }

  function address(seed) {
    const { acceptance, window, draft_cost: cost, verify_cost: verify } = setting;
    return withQuery({ acceptance, window, cost, verify, seed });
  }

  function control(name, label, options) {
    const onInput = (value) => {
      setting[name] = value;
      state.cursor = null;
      draw();
      clearTimeout(urlTimer);
      const write = () => history.replaceState(null, "", address(data.seed));
      urlTimer = setTimeout(write, URL_DELAY_MILLISECONDS);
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
  const percent = (value) => t.number(value, "%");
  const controls = [
    control("window", "window", { min: 1, max: data.frames.rounds[0].length }),
    control("acceptance", "acceptance", { min: 0, max: 1, step: 0.01, format: percent }),
    control("draft_cost", "draft_cost", cost("draft_cost", 0, 1)),
  ];
  state.showsVerifyCost ||= setting.verify_cost !== 1;
  if (state.showsVerifyCost) {
    controls.push(control("verify_cost", "verify_cost", cost("verify_cost", 1, 5)));
  }

  function onNavigation() {
    clearTimeout(urlTimer);
    if (settingsInUrl() !== openedWith) return;
    // The server will send what it sent before, which draws nothing anew.
    Object.assign(setting, data.setting);
    controls.forEach(({ name, set }) => set(setting[name]));
    draw();
  }
  addEventListener("popstate", onNavigation, { signal });
  signal.addEventListener("abort", () => clearTimeout(urlTimer));

  const reseed = () => go(address(data.next_seed), { replace: true });
  const sentence = (lane, text) => el("p", {}, el("span.name", {}, t(`tokens.${lane}`)), text);
  root.append(
    el(
      "div.sliders",
      {},
      controls.map(({ element }) => element),
    ),
    el("div.scoreboard", {}, el("div.counters", {}, plain.element, speculative.element), result),
    el(
      "div.toolbar",
      {},
      rounds.buttons,
      button(t("simulator.view.another"), reseed),
      rounds.caption,
      legend(t),
    ),
    rounds.list,
    data.projected ? more : "",
    el("div.sentences", {}, sentence("plain", texts[0]), sentence("speculative", texts[1])),
    el("p.aside", {}, t("simulator.view.explained")),
  );

  function fit() {
    const width = rounds.list.offsetWidth / parseFloat(getComputedStyle(rounds.list).fontSize);
    if (width === widthInEm && rounds.list.firstChild.firstChild) return;
    widthInEm = width;
    draw();
  }
  const resizes = new ResizeObserver(fit);
  resizes.observe(rounds.list);
  signal.addEventListener("abort", () => resizes.disconnect());
  fit();
}
