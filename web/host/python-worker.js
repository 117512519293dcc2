// Starts Python in web/host/site/worker.js. A download that breaks or stalls is tried again.
const STALL_SECONDS = { first: 15, longest: 120 };
const RETRY_MILLISECONDS = 3000;

// Resolves to {worker}, or to {failed}, which is "gone" or "unsupported". Until then, `tell` gets
// ("starting", the share that has arrived) or ("offline"). A `signal` ends it, as "stopped".
export async function startPython({ root, runtime, python: files }, module, tell, signal) {
  let stallSeconds = STALL_SECONDS.first;
  while (!signal?.aborted) {
    const worker = new Worker(new URL("./site/worker.js", import.meta.url), { type: "module" });
    const failed = await new Promise((resolve) => {
      // This is for the worker's own script. Once that runs, it watches its downloads itself.
      const silence = setTimeout(resolve, 1000 * stallSeconds, "stalled");
      signal?.addEventListener("abort", () => resolve("stopped"));
      worker.onerror = () => resolve("gone");
      worker.onmessage = ({ data }) => {
        clearTimeout(silence);
        if ("share" in data) tell("starting", data.share);
        else if (data.ready || data.failed) resolve(data.failed);
      };
      worker.postMessage({ root, runtime, files, module, stallSeconds });
    });
    if (!failed) return { worker };
    worker.terminate();
    if (["gone", "unsupported", "stopped"].includes(failed)) return { failed };
    // A proxy that scans a whole file before passing it on is silent for long, and then delivers.
    if (failed === "stalled") stallSeconds = Math.min(2 * stallSeconds, STALL_SECONDS.longest);
    tell("offline");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
  return { failed: "stopped" };
}
