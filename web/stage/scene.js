// @ts-check
// One round: the small model's cards, and the big model's wings and beams over them, in the columns that
// lesson/runs/meaning.py laid out.
import { el } from "../kit/dom.js";
import { SYMBOLS } from "../kit/tokens.js";
import { bigModel, smallModel } from "./characters.js";

// Letters of room beside a word: with its mark in front, and with its mark above it.
const [ROOMY, TIGHT] = [4.2, 1.3];
const SLOT_EM = 9.2; // at the widest
const LETTER_EM = 0.52;
const COMFORTABLE_PIXELS = 12;
const SMALLEST_PIXELS = 9.5; // below that, a card shows only its mark

export function scene(t, drafterName) {
  const big = bigModel(t("stage.big"));
  const small = smallModel(drafterName ?? t("stage.small"));
  const slots = el("div.slots", { translate: "no" });
  const element = el("div.scene", { "aria-hidden": "true" }, big, small, slots);
  let [pixels, em, letters, shown] = [0, 16, 1, ""];

  function fit() {
    const sizeWith = (room) => pixels / ((letters + room * slots.childElementCount) * LETTER_EM);
    const room = sizeWith(ROOMY) < COMFORTABLE_PIXELS ? TIGHT : ROOMY;
    const size = Math.min((room === TIGHT ? 0.75 : 1.15) * em, sizeWith(room));
    const tiny = size < SMALLEST_PIXELS;
    slots.className = `slots ${tiny ? "tiny" : room === TIGHT ? "tight" : ""}`;
    slots.style.cssText = `--size:${tiny ? 0.8 * em : size}px;--room:${room}`;
  }

  // `phase` is "drafted", "fetching" or "judged". With `milliseconds`, it is played.
  /** @param {StagedRound} round */
  function show(round, label, phase, milliseconds = 0) {
    big.querySelector(".pass-number").textContent = label;
    const { row = [], columns = [null], turns = [], own_at: ownAt } = round ?? {};
    const signature = JSON.stringify([row, columns, ownAt, phase, milliseconds]);
    if (signature === shown && !milliseconds) return;
    shown = signature;
    const judged = phase === "judged";
    const filled = columns.map((place, index) => {
      const [word = "", fate] = row[place] ?? [];
      const own = index === ownAt && row.at(-1);
      const written = own ? own[0] : fate === "accepted" ? word : "";
      const width = Math.min(Math.max(word.length, written.length, fate ? 2 : 0), 14);
      return { word, fate, width, own, written, turn: turns[place] ?? 0 };
    });
    letters = filled.reduce((sum, { width }) => sum + width, 0);
    let before = 0;
    const drawn = filled.map(({ word, fate, width, own, written, turn }) => {
      const from = (before += width) - width / 2;
      const style = `--letters:${width};--turn:${turn};--from:${(100 * from) / letters}`;
      const lit = own ? `.own.${own[1]}` : fate === "accepted" ? ".agrees" : ".unused";
      const beam = el(`div.beam${lit}`, {}, judged && written && el("span", {}, written));
      const state = judged ? fate : "pending";
      const mark = { "data-mark": judged ? SYMBOLS[fate] : null };
      const card = fate && el(`div.card.${state}`, mark, el("span", {}, word));
      return el(card ? "div.slot" : "div.slot.branch-end", { style }, beam, card);
    });
    const tosses = new Set(turns).size;
    slots.replaceChildren(...drawn);
    fit();
    element.dataset.phase = phase;
    element.classList.toggle("playing", milliseconds > 0);
    element.style.cssText = `--fetch:${milliseconds}ms;--tosses:${tosses};
      --toss:${milliseconds / (tosses + 1)}ms;--beat:${milliseconds}ms`;
    big.style.setProperty("--span", `min(100%, ${SLOT_EM * drawn.length}em)`);
    small.classList.toggle("tossing", phase === "drafted" && milliseconds > 0);
    small.classList.toggle("flinching", judged && row.at(-1)?.[1] === "correction" && tosses > 0);
    big.dataset.mood = { fetching: "fetching", judged: "looking" }[phase] ?? "";
  }

  // Copies of the kept words fly to `target`.
  function deliver(target, milliseconds) {
    const [to, origin] = [target.getBoundingClientRect(), slots.getBoundingClientRect()];
    for (const word of slots.querySelectorAll(".card.accepted span, .beam.own span")) {
      const from = word.getBoundingClientRect();
      const style = `left:${from.left - origin.left}px;top:${from.top - origin.top}px`;
      const copy = slots.appendChild(el("span.flying", { style }, word.textContent));
      const there = `translate(${to.left - from.left}px, ${to.top - from.top}px) scale(0.8)`;
      const frames = { transform: ["none", there], opacity: [1, 1, 0] };
      const timing = {
        duration: 0.45 * milliseconds,
        delay: 0.3 * milliseconds,
        easing: "ease-in",
      };
      copy.animate(frames, timing);
    }
  }

  function resize() {
    [pixels, em] = [slots.clientWidth, parseFloat(getComputedStyle(element).fontSize)];
    fit();
  }

  return { element, show, deliver, resize };
}
