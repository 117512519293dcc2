// A finished run. Its lanes were timed one after the other; the replay starts them together.
import { button, el, prefersStillness } from "../lib/dom.js";
import { LANES, lane, provenanceLine } from "../lib/lanes.js";

export default function ({ root, data, t, state, signal }) {
  const lanes = LANES.map((name) => ({ view: lane(t, name), rounds: data.lanes[name] }));
  const findings = data.findings.map(({ name, headline, detail, tone }) =>
    el(
      `div.finding.${tone}`,
      { "data-testid": `finding-${name}` },
      el("strong", {}, headline),
      detail,
    ),
  );
  const remarks = data.remarks.map((remark) => el("p.remark", {}, remark));
  const outcome = el("div", { role: "status" }, el("div.findings", {}, findings), remarks);
  const replay = button("", () => (state.started === null ? start(performance.now()) : finish()));
  let frame;

  // Returns whether both lanes have finished by then.
  function showAt(elapsed) {
    const finished = lanes.map(({ view, rounds }) => {
      const before = view.rounds;
      while (view.rounds < rounds.length && view.seconds + rounds[view.rounds].seconds <= elapsed) {
        view.add(rounds[view.rounds]);
      }
      const done = view.rounds === rounds.length;
      view.showClock(done ? view.seconds : elapsed);
      view.element.classList.toggle("done", done);
      if (view.rounds > before && elapsed < Infinity) view.follow();
      return done;
    });
    return finished.every(Boolean);
  }

  function start(started) {
    state.started = started;
    for (const { view } of lanes) {
      view.element.style.minHeight = `${view.element.offsetHeight}px`; // nothing below may jump
      view.clear();
    }
    outcome.style.visibility = "hidden";
    replay.textContent = t("race.skip");
    const tick = () => {
      if (showAt((performance.now() - started) / 1000)) finish();
      else frame = requestAnimationFrame(tick);
    };
    tick();
  }

  function finish() {
    cancelAnimationFrame(frame);
    state.started = null;
    showAt(Infinity);
    lanes.forEach(({ view }) => (view.element.style.minHeight = ""));
    outcome.style.visibility = "";
    replay.textContent = t("race.replay");
  }

  const prompt = el("q", { translate: "no", "data-testid": "prompt" }, data.prompt);
  root.classList.toggle("alone", data.autoplay);
  root.append(
    el(
      "div.race-head",
      {},
      el("div", {}, el("p.prompt", {}, prompt), provenanceLine(data.provenance)),
      replay,
    ),
    ...data.cautions.map((caution) => el("p.notice.caution", { role: "status" }, caution)),
    el(
      "div.lanes",
      {},
      lanes.map(({ view }) => view.element),
    ),
    el("p.aside.lane-key", {}, el("span.guessed", {}, t("race.key"))),
    outcome,
  );
  // Redrawn in another language, a race in progress carries on.
  const identity = JSON.stringify(data.lanes);
  const started = state.identity === identity ? state.started : undefined;
  state.identity = identity;
  finish();
  if (started) start(started);
  else if (started === undefined && data.autoplay && !prefersStillness()) start(performance.now());
  signal.addEventListener("abort", () => cancelAnimationFrame(frame));
}
