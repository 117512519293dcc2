// @ts-check
// The stage. It plays a run, {rounds, plain, opening, outcome, endings}, whose rounds are those of
// lesson/runs/staging.py. A round is two beats, its draft and its pass, so the cursor goes from
// 0 to twice the number of rounds. A race has one more, for its outcome. `state.cursor` is null
// while the whole run is shown at once.
import { button, el, prefersStillness, setAvailable, setText } from "../kit/dom.js";
import { isKept } from "../kit/tokens.js";
import { bubble, roomToRead } from "./bubble.js";
import { duration, finishedBy, ribbons } from "./ribbons.js";
import { scene } from "./scene.js";

/** @typedef {Partial<StagedRace> & {opening?: string, span?: number, growing?: boolean}} StageRun */

const PASS_MILLISECONDS = 750;
const VERDICT_MILLISECONDS = 1500; // the clocks stand still for it
const SLOW_ROUNDS = 3; // a long run is hurried after these

// `lanes`: "race" gives both lanes the same time, and "compare" the same words. "alone" has only
// plain decoding, and "hidden" no clock at all.
/**
 * @param {View<unknown>} view
 * @param {{lanes?: string, drafter?: string, prompt?: string, seconds?: boolean, loops?: boolean,
 *   inPasses?: boolean, mark?: string, onBeat?: Function}} options
 */
export function stage({ t, state, signal }, { lanes = "compare", ...options } = {}) {
  const racing = lanes === "race";
  const picture = scene(t, options.drafter);
  const ours = bubble(options.prompt ?? t("stage.speculative"), "speculative-text");
  const theirs = bubble(t("stage.plain"), "plain-text");
  const both = [
    { name: t(lanes === "alone" ? "stage.time" : "stage.plain"), testId: "plain-passes" },
    { name: t("stage.speculative"), testId: racing ? "speculative-passes" : "target-passes" },
  ];
  const clock = ribbons(
    t,
    lanes === "alone" ? both.slice(0, 1) : both,
    options.mark,
    options.inPasses,
  );
  const bubbles = el("div.bubbles", {}, racing && theirs.element, ours.element);
  const attributes = { role: "group", "aria-label": t("stage.name"), "data-testid": "stage" };
  const board = el("div.board", {}, bubbles, picture.element);
  const element = el(`div.stage.${lanes}`, attributes, board, lanes !== "hidden" && clock.element);
  const caption = el("p.caption", { role: "status" });
  const back = button(t("player.back"), () => byHand(neighbour(-1)));
  const step = button(t("player.step"), () => byHand(neighbour(1)));
  const toggle = button(t("player.play"), () => (playing ? pause() : play()), "button.toggle");
  const scrub = el("input.scrub", { type: "range", "aria-label": t("stage.scrub") });
  scrub.addEventListener("input", () => byHand(scrub.valueAsNumber, false));
  /** @type {StageRun} */
  let run = { rounds: [], plain: [] };
  let [playing, timer, frame, land] = [false, null, null, null];

  const end = () => 2 * run.rounds.length + (racing ? 1 : 0);
  const cursor = () => Math.min(state.cursor ?? end(), end());
  const roundAt = (beat) => run.rounds[Math.min(Math.ceil(beat / 2), run.rounds.length) - 1];
  const isDraft = (beat) => beat % 2 === 1 && beat < 2 * run.rounds.length;

  // A still of a finished run shows one of its rounds as an example, which needs no number.
  function passName(number) {
    const isExample = state.cursor === null && !run.growing;
    return number && !isExample ? t("stage.pass", { number }) : "";
  }

  function captionAt(beat) {
    if (!beat) return t("stage.start");
    if (beat > 2 * run.rounds.length) return t(`stage.outcome.${run.outcome}`);
    const { row, drafting, verdict } = roundAt(beat);
    const sentences = (isDraft(beat) ? drafting : verdict).map(({ key, numbers, words }) => {
      const quoted = Object.entries(words).map(([name, place]) => [name, row[place][0]]);
      return t(key, { ...numbers, ...Object.fromEntries(quoted) });
    });
    return sentences.join(" ");
  }

  function neighbour(by) {
    const beat = (by > 0 && cursor() === end() ? 0 : cursor()) + by;
    return isDraft(beat) && !roundAt(beat).turns.length ? beat + by : beat;
  }

  function timeAt(beat) {
    if (beat > 2 * run.rounds.length) return Math.max(duration(run.plain), duration(run.rounds));
    return duration(run.rounds.slice(0, beat >> 1)) + (isDraft(beat) ? roundAt(beat).draft : 0);
  }

  function showTime(time, passes, settled) {
    const written = run.rounds.slice(0, passes).flatMap(({ row }) => row);
    const sameWords = run.plain.slice(0, written.filter(([, fate]) => isKept(fate)).length);
    const times = lanes === "compare" ? [duration(sameWords), time] : [time, time];
    const hasWinner = ["saved", "lost", "fewer_passes"].includes(run.outcome);
    const compared = racing ? hasWinner && passes === run.rounds.length : settled;
    if (lanes !== "hidden") clock.reveal(times, compared, options.seconds);
    if (racing) write(theirs, "plain", finishedBy(run.plain, time));
  }

  function write(into, lane, passes, fresh) {
    const ending = passes === run[lane].length && run.endings?.[lane];
    into.show(run.opening, run[lane].slice(0, passes), fresh, ending);
  }

  function fitAnswers(beat) {
    if (racing && !run.growing) roomToRead(board, [theirs, ours], beat === end());
  }

  function settle(beat, milliseconds = 0) {
    const whole = state.cursor === null;
    const passes = Math.min(beat >> 1, run.rounds.length);
    const number =
      whole && !run.growing && lanes !== "alone"
        ? telling(run.rounds) + 1
        : Math.min(Math.ceil(beat / 2), run.rounds.length);
    const phase = isDraft(beat) || !beat ? "drafted" : "judged";
    if (run.rounds.length) {
      picture.show(
        run.rounds[number - 1],
        isDraft(beat) ? "" : passName(number),
        phase,
        milliseconds,
      );
    } else picture.show(run.plain.at(-1), passName(run.plain.length), phase); // a live run's first round
    if (milliseconds) picture.deliver(ours.end, milliseconds);
    element.style.setProperty("--arrival", `${0.7 * milliseconds}ms`);
    element.classList.toggle("whole", whole && !run.growing);
    write(ours, "rounds", passes, isDraft(beat) ? -1 : number - 1);
    showTime(timeAt(beat), passes, !isDraft(beat));
    setText(caption, whole ? "" : captionAt(beat));
    fitAnswers(beat);
    Object.assign(scrub, { max: end(), value: beat });
    scrub.setAttribute("aria-valuetext", t("tokens.passes", { count: passes }));
    setAvailable(back, beat > 0);
    options.onBeat?.({ passes, drafting: isDraft(beat), finished: beat === end() });
  }

  function interrupt() {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
    land = null;
  }

  // Goes to a beat. If it is `played`, the clocks sweep up to it, and `then` follows its pause.
  function moveTo(beat, played = false, then = null) {
    interrupt();
    state.cursor = beat;
    const round = roundAt(beat);
    const rounds = run.rounds.length;
    const hurry = beat > 2 * SLOW_ROUNDS && playing ? Math.max(0.2, Math.min(1, 6 / rounds)) : 1;
    const verdict = isDraft(beat) ? 0 : VERDICT_MILLISECONDS * hurry * (round?.row[1] ? 1 : 0.45);
    if (!played || !beat || prefersStillness()) {
      settle(beat);
      timer = then && setTimeout(then, VERDICT_MILLISECONDS);
      return;
    }
    const [from, to] = [timeAt(beat - 1), timeAt(beat)];
    const late = beat > 2 * rounds;
    const passes = (to - from) / (run.plain.at(-1)?.verify ?? 1);
    const length = hurry * Math.min(Math.max(PASS_MILLISECONDS * passes, 650), 2500);
    settle(Math.max(beat - 1, 0));
    if (!late) {
      const phase = isDraft(beat) ? "drafted" : "fetching";
      picture.show(round, isDraft(beat) ? "" : passName(beat / 2), phase, length);
    }
    setText(caption, isDraft(beat) || late ? captionAt(beat) : t("stage.fetching"));
    land = () => settle(beat);
    const started = performance.now();
    (function sweep() {
      const share = Math.min((performance.now() - started) / length, 1);
      if (share < 1) {
        showTime(from + share * (to - from), Math.min((beat - 1) >> 1, rounds), false);
        frame = requestAnimationFrame(sweep);
        return;
      }
      land = null;
      settle(beat, late ? 0 : verdict);
      timer = then && setTimeout(then, late ? 0 : verdict || 250 * hurry);
    })();
  }

  function play() {
    playing = true;
    toggle.textContent = t("player.pause");
    moveTo(neighbour(1), true, () => (cursor() < end() || options.loops ? play() : pause()));
  }

  function pause() {
    land?.();
    interrupt();
    playing = false;
    toggle.textContent = t("player.play");
  }

  function byHand(beat, played = beat > cursor() || cursor() === end()) {
    pause();
    moveTo(beat, played);
  }

  // A still of the big model at work, between a round's two beats.
  function holdPass(index) {
    moveTo(2 * index + 1);
    picture.show(run.rounds[index], passName(index + 1), "fetching");
  }

  // Another run, at the same beat. One that is playing goes on.
  /** @param {StageRun} newRun */
  function show(newRun) {
    interrupt();
    run = newRun;
    if (playing && isDraft(cursor())) state.cursor++; // what has changed shows in the verdicts
    clock.show(lanes === "alone" ? [run.rounds] : [run.plain, run.rounds], run.span);
    settle(cursor());
    if (playing) timer = setTimeout(play, VERDICT_MILLISECONDS / 2);
  }

  function showWhole() {
    pause();
    state.cursor = null;
    settle(end());
  }

  // From the beginning, unless motion is unwelcome.
  function start() {
    if (prefersStillness()) return showWhole();
    state.cursor = 0;
    play();
  }

  const resizes = new ResizeObserver(() => {
    picture.resize();
    if (lanes !== "hidden") clock.resize();
    if (!land)
      showTime(timeAt(cursor()), Math.min(cursor() >> 1, run.rounds.length), !isDraft(cursor()));
    if (!land) fitAnswers(cursor());
  });
  resizes.observe(element);
  resizes.observe(clock.element);
  resizes.observe(picture.element); // it has no width while finished answers take its place
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    interrupt();
  });
  state.cursor ??= null;
  const controls = { toggle, back, step, scrub };
  const parts = { element, caption, controls, ribbons: clock.element, bubble: ours.element };
  return { ...parts, show, showWhole, start, moveTo, holdPass, pause };
}

// The first round that has both a kept guess and a dropped one, if there is one.
function telling(rounds) {
  const has = (row, wanted) => row.some(([, fate]) => fate === wanted);
  const found = rounds.findIndex(({ row }) => has(row, "accepted") && has(row, "rejected"));
  return Math.max(found, 0);
}

// The row under a stage.
export const controlRow = (...parts) => el("div.stage-controls", {}, ...parts);

export const simulatedBadge = (t) => el("span.badge.simulated", {}, t("stage.simulated"));
