// What a view needs in order to use the learner's own model: its download, its job and its troubles.
import { findRuntime } from "../host/runtime.js";
import { missingBytes, removeModel } from "../host/site/model-store.js";
import { button, el, noticeLine } from "../kit/dom.js";
import { jobView } from "./job-view.js";
import { announce, load, perform, runner, unload } from "./model-runner.js";

// `onChange` is called when `label`, `isHere` or `isAvailable` may have changed. `element` goes
// where a job is to be seen, and `removal` wherever there is room.
export function ownModel({ t, signal, send }, { lanes, onChange }) {
  const say = (key, values) => t(`live.own.${key}`, values);
  const [trouble, tell] = noticeLine();
  const [preparing, working] = [el("div"), el("div")];
  const removal = button(say("remove"), remove, "quiet", { hidden: "" });
  let [where, missing, job, seen] = [null, null, null, 0];

  function follow() {
    if (!runner.events) {
      job = null;
      working.replaceChildren();
    } else if (!job) {
      [job, seen] = [jobView({ t, signal }, { lanes, inPasses: true, onStop: () => unload() }), 0];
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
    const toFetch = await missingBytes(where);
    removal.hidden = toFetch === where.model.pieces.reduce((sum, size) => sum + size);
    missing = runner.isLoaded() ? 0 : toFetch;
    if (!signal.aborted) onChange();
  }

  async function remove() {
    unload("abandoned");
    await removeModel(where.root);
    tell(say("removed"), false);
    await look();
  }

  // Whichever view is on the screen does this, since the one that began the job may have gone.
  function tellNews() {
    const { problem, trouble } = runner.news ?? {};
    if (problem) tell(problem);
    else if (trouble && trouble !== "abandoned") {
      const isResumable = runner.isKept && ["stopped", "offline"].includes(trouble) && missing;
      tell(`${say(trouble)} ${isResumable ? say("resumable") : ""}`, trouble !== "stopped");
    } else if (runner.news && !runner.isKept) tell(say("not_kept"), false);
    runner.news = null;
  }

  // Resolves as `send` does. Python gets `more` and the model's answer.
  async function run(request, more = {}) {
    tell(null);
    const performed = perform(where, request && { ...request, language: t.language }, missing);
    onChange();
    const { problem, trouble, ...answer } = await performed;
    const refusal = problem || trouble ? null : await send({ ...more, ...answer });
    announce("settled"); // only now, so that the old run is not seen again
    return refusal;
  }

  async function settle() {
    follow();
    if (where) await look();
    if (!signal.aborted) tellNews();
  }

  runner.addEventListener("event", follow, { signal });
  runner.addEventListener("settled", settle, { signal });
  signal.addEventListener("abort", () => document.documentElement.removeAttribute("data-own-run"));
  follow();
  findRuntime(preparing, t, signal, "model").then(async (found) => {
    if (signal.aborted) return;
    where = found;
    await settle();
    if (!missing && runner.isTrusted) load(where); // so that a press is answered at once
  });

  return {
    element: el("div.own-model", {}, preparing, working, trouble),
    removal,
    run,
    isHere: () => missing === 0,
    mayStartUnasked: () => missing === 0 && runner.isTrusted && !runner.events,
    isAvailable: () => missing !== null && !runner.events,
    // Only a button that states a download starts one.
    label: (usual, withDownload = "download") =>
      missing ? say(withDownload, { megabytes: Math.max(missing / 1e6, 1) }) : usual,
  };
}
