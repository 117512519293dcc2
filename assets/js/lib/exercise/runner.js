// Runs a learner's code in a worker of its own, which can be ended without harm to the page.
export const LIMIT_SECONDS = 20;
let current = null;

function launch({ root, runtime, python: files }) {
  const worker = new Worker(new URL("../../site/worker.js", import.meta.url), { type: "module" });
  const self = { worker, onShare() {}, onAnswer() {} };
  // Resolves to null, or to why Python did not start.
  self.started = new Promise((resolve) => {
    worker.onerror = () => resolve("offline");
    worker.onmessage = ({ data }) => {
      if ("share" in data) self.onShare(data.share);
      else if (data.ready || data.failed) resolve(data.failed ?? null);
      else self.onAnswer(data);
    };
  });
  worker.postMessage({ root, runtime, files, module: "lesson.exercises.attempt" });
  return self;
}

export const warmUp = (where) => (current ??= launch(where));

// Resolves to the result of lesson/exercises/attempt.py, or to {trouble}. `tell` hears of progress.
export async function attempt(where, request, tell, signal) {
  const python = warmUp(where);
  const stopped = new Promise((resolve) =>
    signal.addEventListener("abort", () => resolve({ trouble: "stopped" })),
  );
  python.onShare = (share) => tell("starting", share);
  tell("starting", 0);
  const failed = await Promise.race([python.started, stopped]);
  python.onShare = () => {};
  if (failed?.trouble) return failed; // Python goes on starting, for the next time
  let [result, timer] = [{ trouble: failed === "unsupported" ? failed : "offline" }, null];
  if (!failed) {
    tell("running");
    const answered = new Promise((resolve) => {
      timer = setTimeout(resolve, 1000 * LIMIT_SECONDS, { trouble: "timeout" });
      python.onAnswer = (data) =>
        resolve(data.error ? { trouble: "crashed" } : JSON.parse(data.result));
    });
    python.worker.postMessage({ id: 0, name: "attempt", argument: JSON.stringify(request) });
    result = await Promise.race([answered, stopped]);
    clearTimeout(timer);
  }
  if (result.trouble) {
    python.worker.terminate();
    current = null;
  }
  return result;
}
