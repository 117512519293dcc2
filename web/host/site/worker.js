// Runs a Python module in Pyodide, away from the page's own thread: export/host.py for a site's
// pages, and in workers of their own a learner's code, their model or an instructor's grading.
import { unpacked } from "./files.js";
import { Trouble, loadModel } from "./model.js";

const PIECE_BYTES = 250_000;
const download = fetch.bind(self);
let host, tab, model, grading;
let quietSeconds = 0; // since anything was downloaded

class Unavailable extends Error {}

// Resolves to each file's content, in the order given. The first three are enough to start Python,
// so they get the whole connection, and the rest arrive while it starts.
function fetchAll({ root, files }) {
  const total = Object.values(files).reduce((sum, size) => sum + size);
  let [received, told] = [0, -1];
  function count(piece, onward) {
    quietSeconds = 0;
    const share = Math.min(Math.floor((100 * (received += piece.length)) / total), 100) / 100;
    if (told !== (told = share)) postMessage({ share });
    onward.enqueue(piece);
  }
  async function get(path) {
    // The service worker's cache, so that it need not fetch them a second time.
    const cache = await self.caches?.open(`${root}${path.split("/")[0]}/`).catch(() => null);
    const kept = await cache?.match(root + path);
    try {
      const response = kept ?? (await download(root + path));
      if (!response.ok) throw new Unavailable(response.status < 500 ? "gone" : "offline");
      const copy = kept ? null : response.clone();
      const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
      const content = await unpacked(counted).arrayBuffer();
      if (copy) cache?.put(root + path, copy).catch(() => {});
      return content;
    } catch (error) {
      await cache?.delete(root + path);
      throw error instanceof Unavailable ? error : new Unavailable("offline");
    }
  }
  const paths = Object.keys(files);
  const first = paths.slice(0, 3).map(get);
  const rest = paths.slice(3).map((path) => Promise.all(first).then(() => get(path)));
  rest.forEach((each) => each.catch(() => {})); // they fail again where they are awaited
  return [...first, ...rest];
}

const asModule = (source) =>
  import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));

// A connection can go silent and never fail. Ticks are counted, and not the clock's time, so that
// the seconds in which this thread is busy starting Python are not taken for a stall.
function watch(downloads, stallSeconds) {
  postMessage({ watching: true });
  const tick = () => ++quietSeconds === stallSeconds && postMessage({ failed: "stalled" });
  const timer = setInterval(tick, 1000);
  Promise.allSettled(downloads).then(() => clearInterval(timer));
}

async function start({ root, runtime, files, module, stallSeconds }) {
  const script = (name) =>
    import(root + runtime + name).catch((error) => {
      throw error instanceof TypeError ? new Unavailable("offline") : error;
    });
  const downloads = [script("pyodide.js"), script("pyodide-lock.js"), ...fetchAll({ root, files })];
  watch(downloads, stallSeconds);
  const [loader, locked, emscripten, interpreter, stdlib, libraries, lesson] = downloads;
  const [wasm, zip, { loadPyodide }, { default: createPyodideModule }, lock] = await Promise.all([
    interpreter,
    stdlib,
    loader,
    emscripten.then(asModule),
    locked,
  ]);
  // Pyodide would wait for ever.
  if (!WebAssembly.validate(wasm)) throw new Error("This browser cannot run Pyodide");
  // It takes these two only as addresses, and it has no business fetching anything else.
  const here = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": zip };
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(here[String(url).split("/").pop()], { headers });
  const pyodide = await loadPyodide({
    indexURL: root + runtime,
    packageBaseUrl: root + runtime,
    lockFileContents: lock.default,
    createPyodideModule,
    env: { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" },
  });
  // Into the working directory, which is on the path.
  for (const archive of [libraries, lesson]) pyodide.unpackArchive(await archive, "zip");
  host = pyodide.pyimport(module);
}

const CALLS = {
  respond: (request) => (tab ??= host.SiteTab()).respond(request),
  attempt: (request) => host.respond(request),

  grade: ([method, ...given]) => (grading ??= host.Grading())[method](...given),

  async loadModel(where) {
    try {
      const { memory, described } = await loadModel(where, (event) => postMessage({ event }));
      model = host.OwnModel(memory, described);
      return {};
    } catch (error) {
      if (error instanceof Trouble) return { trouble: error.message };
      throw error;
    }
  },
  useModel: (request) =>
    JSON.parse(model.respond(request, (event) => postMessage({ event: JSON.parse(event) }))),

  // In pieces, so that the page is still answered and a large log is never in memory whole.
  async readLog(blob) {
    const reading = host.LogReading();
    for (let at = 0; at < blob.size; at += PIECE_BYTES) {
      if (!reading.feed(await blob.slice(at, at + PIECE_BYTES).arrayBuffer())) break;
    }
    return reading.finish();
  },
};

self.onmessage = async ({ data }) => {
  const { id, name, argument } = data;
  try {
    if (!name) await start(data);
    postMessage(name ? { id, result: await CALLS[name](argument) } : { ready: true });
  } catch (error) {
    if (!(error instanceof Unavailable)) console.error(error);
    const failed = error instanceof Unavailable ? error.message : "unsupported";
    postMessage(name ? { id, error: String(error), fatal: error.pyodide_fatal_error } : { failed });
  }
};
