// A job in progress, drawn from its events: see ui/live/job.py.
import { button, el, setAvailable } from "../kit/dom.js";
import { stage } from "../stage/stage.js";

// Without `lanes` it is only a line. `inPasses` leaves out the clocks.
export function jobView({ t, signal }, { lanes, inPasses = false, onStop }) {
  // Only stills: on a small machine, an animation would slow the run that is being timed.
  const stageFor = (drafter) =>
    stage({ t, state: {}, signal }, { lanes: "race", seconds: !inPasses, inPasses, drafter });
  let live = stageFor();
  let run;
  const clear = () => live.show((run = { plain: [], rounds: [], growing: true }));
  const status = el("p.caption", { role: "status" }, t("live.job.checking"));
  const bar = el("progress", { "aria-label": t("live.job.progress"), hidden: "" });
  const both = el("div", { hidden: "" }, live.element);
  const stop = button(t("live.job.stop"), () => {
    onStop();
    setAvailable(stop, false);
    status.textContent = t("live.job.stopping");
  });
  let later = null; // in a series of runs, the one now going

  function say(key, values) {
    const text = t(`live.job.${key}`, values);
    const stopping = stop.getAttribute("aria-disabled") === "true";
    if (!stopping && status.textContent !== text) status.textContent = text;
  }

  const handlers = {
    phase({ phase }) {
      say(phase);
      bar.hidden = true;
      both.hidden = phase !== "running" || !lanes;
    },
    download({ done, total }) {
      const [key, unit] = total < 1e9 ? ["downloading_small", 1e6] : ["downloading", 1e9];
      say(key, { done: done / unit, total: total / unit });
      Object.assign(bar, { hidden: false, max: total, value: done });
    },
    round(round) {
      if (later?.window) say("window", later);
      else if (later) say("drafter", { name: t(`drafters.${later.drafter}.name`) });
      else say(inPasses ? "racing_here" : "racing");
      run[round.lane === "plain" ? "plain" : "rounds"].push(round);
    },
    drafter({ name }) {
      live = stageFor(name && t(`drafters.${name}.name`));
      both.replaceChildren(live.element);
      clear();
    },
    next(event) {
      later = event;
    },
  };

  function show(events) {
    events.forEach((each) => handlers[each.kind](each));
    live.show({ ...run, plain: [...run.plain], rounds: [...run.rounds] });
  }

  clear();
  const badge = el("span.badge.live", {}, t("live.job.live"));
  const toolbar = el("div.toolbar", {}, stop, badge, status);
  return { element: el("div.job", {}, toolbar, bar, both), show, clear };
}
