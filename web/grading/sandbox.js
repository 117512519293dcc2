// One student's Python, in a frame of its own with no origin: see frame/frame.js.
import { unpacked } from "../host/site/files.js";
import { el } from "../kit/dom.js";

const STARTING_SECONDS = 120;
const LONGEST_ANSWER = 8_000_000;
const TICK_MILLISECONDS = 250;
const FILES = {
  loader: "pyodide.js",
  lock: "pyodide-lock.js",
  emscripten: "emscripten.bin",
  interpreter: "interpreter.bin",
  stdlib: "stdlib.bin",
  libraries: "libraries.bin",
  exercise: "exercise.bin",
};

// What every sandbox starts from, since it can fetch nothing itself.
export async function fetchPython({ root, runtime }) {
  async function get([name, file]) {
    const response = await fetch(root + runtime + file);
    if (!response.ok) throw new Error(response.statusText);
    return [name, await (file.endsWith(".bin") ? unpacked(response.body) : response).arrayBuffer()];
  }
  return Object.fromEntries(await Promise.all(Object.entries(FILES).map(get)));
}

// Resolves to {allow, ask, close}, or to null if it cannot start.
export async function startSandbox({ root, runtime }, python, signal) {
  const src = `${root}${runtime}sandbox.html`;
  const frame = el("iframe", { src, sandbox: "allow-scripts", hidden: "" });
  const { port1: port, port2: theirs } = new MessageChannel();
  let [ticksLeft, settle] = [0, null];
  // Ticks are counted, and not the clock's time, so that a laptop that sleeps costs no marks.
  const tick = () => settle && --ticksLeft < 0 && settle({ stopped: "timeout" });
  const timer = setInterval(tick, TICK_MILLISECONDS);
  const allow = (seconds) => (ticksLeft = (1000 * seconds) / TICK_MILLISECONDS);
  port.onmessage = ({ data }) => {
    const isLine = typeof data === "string" && data.length < LONGEST_ANSWER;
    settle?.(isLine ? data : { stopped: "crashed" });
  };

  // Resolves to a line, or to {stopped}.
  function ask(request) {
    port.postMessage(request);
    return new Promise((resolve) => (settle = resolve)).finally(() => (settle = null));
  }

  function close() {
    settle?.({ stopped: "crashed" });
    signal.removeEventListener("abort", close);
    clearInterval(timer);
    port.close();
    frame.remove(); // which ends its worker
  }

  signal.addEventListener("abort", close);
  frame.addEventListener("load", () => frame.contentWindow.postMessage("", "*", [theirs]), {
    once: true,
  });
  document.body.append(frame);
  allow(STARTING_SECONDS);
  if (!signal.aborted && (await ask(python)) === "ready") return { allow, ask, close };
  close();
  return null;
}
