// The learner's own model, in a worker that does one job at a time. A job outlives its screen.
import { startPython } from "../host/python-worker.js";
import { keep, recall } from "../host/storage.js";

const IDLE_MILLISECONDS = 180_000; // after which its memory is given back
const FAULTS_OF_THE_DEVICE = ["no_memory", "failed", "unsupported"];
let loaded = null; // {ready, ended, end, starting, worker, isReady}
let idle;

// A phone ends a tab that takes too much memory, and reloads it without a "pagehide".
const died = Boolean(recall("model-in-memory"));
const noteInMemory = (is) => keep("model-in-memory", is || null);
const isBusy = () => Boolean(loaded && (runner.events || !loaded.isReady));
addEventListener("pagehide", () => noteInMemory(false));
// One that is out of sight is often ended for other reasons.
document.addEventListener("visibilitychange", () => noteInMemory(!document.hidden && isBusy()));

// It sends "event" for each of a job's events, and "settled" once the model has come or gone.
export const runner = Object.assign(new EventTarget(), {
  events: null, // of the running job
  news: died ? { trouble: "died" } : null, // how the last one ended, until a view has said so
  isTrusted: !died, // to start without being asked
  isKept: true, // whether the browser has stored what was downloaded
  isLoaded: () => Boolean(loaded?.isReady),
});
export const announce = (name) => runner.dispatchEvent(new Event(name));

function report(event) {
  runner.isKept = event.isKept ?? runner.isKept;
  if (!runner.events) return;
  runner.events.push(event);
  announce("event");
}

// Resolves to what model.js or export/model_host.py answers, or to {trouble}.
function call(worker, name, argument) {
  return new Promise((resolve) => {
    worker.onerror = () => resolve({ trouble: "failed" });
    worker.onmessage = ({ data }) => {
      if (data.event) report(data.event);
      else resolve(data.error ? { trouble: "failed" } : data.result);
    };
    worker.postMessage({ id: 0, name, argument });
  });
}

// It downloads no more than the `agreed` bytes.
export function load(where, agreed = 0) {
  if (loaded) return loaded.ready;
  const mine = (loaded = { starting: new AbortController() });
  async function start() {
    const tell = (phase) =>
      report({ kind: "phase", phase: phase === "offline" ? phase : "python" });
    const started = await startPython(where, "export.model_host", tell, mine.starting.signal);
    if (started.failed) return { trouble: started.failed };
    mine.worker = started.worker;
    return call(mine.worker, "loadModel", { root: where.root, model: where.model, agreed });
  }
  noteInMemory(true);
  mine.ended = new Promise((resolve) => (mine.end = resolve));
  return (mine.ready = Promise.race([mine.ended, start()]).then((outcome) => {
    mine.isReady = !outcome.trouble;
    if (loaded === mine && !runner.events) rest(outcome);
    return outcome;
  }));
}

function rest({ trouble }) {
  noteInMemory(false);
  if (FAULTS_OF_THE_DEVICE.includes(trouble)) runner.isTrusted = false;
  if (trouble) unload();
  else idle = setTimeout(() => (unload(), announce("settled")), IDLE_MILLISECONDS);
}

// This is also how a job is stopped, since a worker that is computing reads no message.
export function unload(why = "stopped") {
  clearTimeout(idle);
  loaded?.end({ trouble: why });
  loaded?.starting.abort();
  loaded?.worker?.terminate();
  loaded = null;
  noteInMemory(false);
}

// Without a request, it only loads the model.
export async function perform(where, request, agreed) {
  clearTimeout(idle);
  runner.events = [];
  report({ kind: "phase", phase: "python" });
  let outcome = await load(where, agreed);
  if (request && !outcome.trouble) {
    noteInMemory(true);
    const answered = call(loaded.worker, "useModel", JSON.stringify(request));
    outcome = await Promise.race([answered, loaded.ended]);
  }
  Object.assign(runner, { events: null, news: outcome });
  runner.isTrusted ||= !outcome.trouble;
  rest(outcome);
  return outcome;
}
