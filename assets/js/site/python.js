// Starts worker.js, again if need be, and passes calls to it.
const site = window.draftlabSite;
const RETRY_MILLISECONDS = 3000;
const calls = new Map();
let [worker, count, announce] = [null, 0, null];

// `phase` is idle, starting, offline, unsupported or ready. `share` is of the download.
export const python = { phase: "idle", share: 0, ready: whenReady() };

function whenReady() {
  return new Promise((ready) => (announce = ready));
}

// Pyodide does not survive running out of stack or memory.
export class Crash extends Error {}

export function start() {
  if (python.phase !== "idle") return;
  python.phase = "starting";
  launch();
}

function launch() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => python.phase === "ready" || giveUp("gone");
  worker.onmessage = ({ data }) => {
    if ("share" in data) Object.assign(python, { phase: "starting", share: data.share });
    else if (data.failed) giveUp(data.failed);
    else if (data.ready) announce((python.phase = "ready"));
    else if (data.fatal) {
      worker.terminate();
      Object.assign(python, { phase: "idle", ready: whenReady() });
      for (const answer of calls.values()) answer(data);
      calls.clear();
    } else {
      calls.get(data.id)(data);
      calls.delete(data.id);
    }
  };
  const { root, runtime, python: files } = site;
  worker.postMessage({ root, runtime, files, module: "server.site.host" });
}

function giveUp(why) {
  worker.terminate();
  python.phase = why === "unsupported" ? why : "offline";
  if (why === "gone") site.recover();
  if (why === "offline") setTimeout(launch, RETRY_MILLISECONDS);
}

export async function call(name, argument) {
  start();
  await python.ready;
  const id = count++;
  worker.postMessage({ id, name, argument });
  const { result, error, fatal } = await new Promise((resolve) => calls.set(id, resolve));
  if (error) throw new (fatal ? Crash : Error)(error);
  return result;
}
