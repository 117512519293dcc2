// The learner's own model, in a worker that does one job at a time. A job outlives its screen.
import { startPython } from "../host/python-worker.js";
import { keep, recall } from "../host/storage.js";

const IDLE_MILLISECONDS = 180_000; // after which its memory is given back
let loaded = null; // {ready, worker, end}
let idle;

// `events` are the running job's, or null. It sends "change" when they do.
export const runner = Object.assign(new EventTarget(), { events: null, isKept: true });

// A phone ends a tab that takes too much memory, and reloads it without a "pagehide".
export const diedLastTime = Boolean(recall("model-in-memory"));
const noteInMemory = (is) => keep("model-in-memory", is || null);
const isBusy = () => Boolean(loaded && (runner.events || !loaded.isReady));
addEventListener("pagehide", () => noteInMemory(false));
// One that is out of sight is often ended for other reasons.
document.addEventListener("visibilitychange", () => noteInMemory(!document.hidden && isBusy()));

function report(event) {
  if (event.isKept === false) runner.isKept = false;
  runner.events?.push(event);
  runner.dispatchEvent(new Event("change"));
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

export function load(where) {
  clearTimeout(idle);
  if (loaded) return loaded.ready;
  const mine = (loaded = {});
  async function start() {
    const tell = (phase) =>
      report({ kind: "phase", phase: phase === "offline" ? phase : "python" });
    const { worker, failed } = await startPython(where, "export.model_host", tell);
    if (failed) return { trouble: failed };
    if (loaded !== mine) return worker.terminate();
    mine.worker = worker;
    return call(worker, "loadModel", { root: where.root, model: where.model });
  }
  noteInMemory(true);
  mine.ended = new Promise((resolve) => (mine.end = resolve));
  return (mine.ready = Promise.race([start(), mine.ended]).then((outcome) => {
    mine.isReady = true;
    if (loaded === mine && !runner.events) rest(outcome);
    return outcome;
  }));
}

function rest({ trouble }) {
  noteInMemory(false);
  if (trouble) unload();
  else idle = setTimeout(unload, IDLE_MILLISECONDS);
}

// This is also how a job is stopped, since a worker that is computing reads no message.
export function unload() {
  loaded?.worker?.terminate();
  loaded?.end({ trouble: "stopped" });
  loaded = null;
  noteInMemory(false);
}

// Without a request, it only loads the model.
export async function perform(where, request) {
  runner.events = [];
  report({ kind: "phase", phase: "python" });
  let outcome = await load(where);
  if (request && !outcome.trouble) {
    noteInMemory(true);
    const answered = call(loaded.worker, "useModel", JSON.stringify(request));
    outcome = await Promise.race([answered, loaded.ended]);
  }
  runner.events = null;
  rest(outcome);
  return outcome;
}
