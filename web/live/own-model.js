// What a view needs in order to use the learner's own model: its download, its job and its troubles.
import { findRuntime } from "../host/runtime.js";
import { missingBytes, removeModel } from "../host/site/model-store.js";
import { button, el, noticeLine } from "../kit/dom.js";
import { jobView } from "./job-view.js";
import { diedLastTime, load, perform, runner, unload } from "./model-runner.js";

// `onChange` is called when `label`, `isHere` or `isAvailable` may have changed. `element` goes
// where a job is to be seen, and `removal` wherever there is room.
export function ownModel({ t, signal, send }, { lanes, onChange }) {
  const say = (key, values) => t(`live.own.${key}`, values);
  const [trouble, tell] = noticeLine();
  const [preparing, working] = [el("div"), el("div")];
  const removal = button("", remove, "quiet", { hidden: "" });
  let [where, missing, job, seen] = [null, null, null, 0];

  function follow() {
    if (!runner.events) {
      job = null;
      working.replaceChildren();
    } else if (!job) {
      [job, seen] = [jobView({ t, signal }, { lanes, inPasses: true, onStop: unload }), 0];
      working.replaceChildren(job.element);
    }
    const events = runner.events ?? [];
    const fresh = events.slice(seen);
    seen = events.length;
    job?.show(fresh);
    const isRacing = lanes && events.some(({ phase }) => phase === "running");
    document.documentElement.toggleAttribute("data-own-run", isRacing);
    if (fresh.some(({ phase, kind }) => phase || kind === "drafter")) {
      working.scrollIntoView({ block: "nearest" });
    }
  }

  async function look() {
    missing = await missingBytes(where);
    const total = where.model.pieces.reduce((sum, size) => sum + size);
    removal.hidden = missing === total;
    removal.textContent = say("remove");
    if (!signal.aborted) onChange();
  }

  async function remove() {
    unload();
    await removeModel(where.root);
    tell(say("removed"), false);
    await look();
  }

  // Resolves as `send` does. Python gets `more` and the model's answer.
  async function run(request, more = {}) {
    tell(null);
    const performed = perform(where, request && { ...request, language: t.language });
    onChange();
    const { problem, trouble, ...answer } = await performed;
    if (problem || trouble) tell(problem ?? say(trouble), trouble !== "stopped");
    else if (!runner.isKept) tell(say("not_kept"), false);
    const refusal = problem || trouble ? null : await send({ ...more, ...answer });
    runner.dispatchEvent(new Event("change")); // only now, so that the old run is not seen again
    runner.dispatchEvent(new Event("over"));
    return refusal;
  }

  runner.addEventListener("change", follow, { signal });
  runner.addEventListener("over", () => where && look(), { signal });
  signal.addEventListener("abort", () => document.documentElement.removeAttribute("data-own-run"));
  follow();
  if (diedLastTime && !runner.events) tell(say("died"));
  findRuntime(preparing, t, signal, "model").then(async (found) => {
    if (signal.aborted) return;
    where = found;
    await look();
    if (!missing && !diedLastTime) load(where); // so that a press is answered at once
  });

  return {
    element: el("div.own-model", {}, preparing, working, trouble),
    removal,
    run,
    isHere: () => missing === 0,
    isAvailable: () => missing !== null && !runner.events,
    // Only a button that states a download starts one.
    label: (usual, withDownload = "download") =>
      missing ? say(withDownload, { megabytes: Math.max(missing / 1e6, 1) }) : usual,
  };
}
