// The weights' trip from memory: one for a pass, however many words it holds. Times are measured.
import { button, el, prefersStillness } from "../kit/dom.js";
import { slider } from "../kit/slider.js";
import { bigModel } from "../stage/characters.js";
import { bookshelf, carts } from "./library.js";
import { provenanceLine } from "../kit/tokens.js";

const TRIP_MILLISECONDS = 2200;

export default function ({ root, data, t, state, signal }) {
  const say = (key, values) => t(`why.trip.${key}`, values);
  const big = bigModel();
  const places = data.words.map((word) =>
    el("div.slot", {}, el("div.beam"), el("div.card", {}, word)),
  );
  const machine = el(
    "div.machine",
    { role: "img", "aria-label": say("picture"), translate: "no" },
    bookshelf(),
    carts(),
    el("div.scene", {}, big, el("div.slots", {}, places)),
    ["memory", "carts", "chip"].map((name) => el("span.label", {}, say(name))),
  );
  const bars = el("div.trip-bars", { role: "status" });
  const most = data.words.length;
  let timer;

  function showPhase(phase) {
    machine.dataset.phase = phase;
    big.dataset.mood = phase === "judged" ? "looking" : phase;
  }

  function show(count) {
    state.count = count;
    places.forEach((place, index) => place.classList.toggle("empty", index >= count));
    big.style.setProperty("--span", `${(100 * count) / most}%`);
    if (add) add.textContent = say(count < most ? "add" : "restart");
    if (data.times) drawBars(count);
    clearTimeout(timer);
    showPhase("");
    void machine.offsetWidth; // so that the animation starts again
    showPhase(prefersStillness() ? "judged" : "fetching");
    timer = setTimeout(() => showPhase("judged"), TRIP_MILLISECONDS);
  }

  function drawBars(count) {
    const block = (kind, length, label) =>
      el(`span.${kind}`, { style: `width:${(100 * length) / most}%` }, label);
    const trip = () => block("fetch", 1, say("trip"));
    const bar = (name, time, blocks) => [
      el(
        "p",
        {},
        say(name, { count }),
        data.figures && el("strong", {}, ` ${t.number(time, "1")}×`),
      ),
      el("div", { "aria-hidden": "true" }, blocks),
    ];
    const time = data.times[count - 1];
    bars.replaceChildren(
      ...bar("together", time, [
        trip(),
        block("work", time - 1),
        count > 1 && el("small", {}, say("extra")),
      ]),
      ...bar("apart", count, Array.from({ length: count }, trip)),
    );
  }

  const add =
    data.times &&
    !data.figures &&
    button("", () => show((state.count % most) + 1), "button.primary");
  const size = slider({ label: say("words"), min: 1, max: most, value: data.count, onInput: show });
  machine.style.setProperty("--places", most);
  machine.style.setProperty("--fetch", `${TRIP_MILLISECONDS}ms`);
  root.append(el("div.stage", {}, el("div.board.trip", {}, machine), data.times && bars));
  if (data.times) {
    root.append(el("div.stage-controls", {}, add || size.element, provenanceLine(data.provenance)));
  }
  signal.addEventListener("abort", () => clearTimeout(timer));
  show(data.count);
}
