// The script of the sandbox's frame: see export/sandbox.py. It passes messages between the page and
// a worker, in which one student's Python runs. A worker cannot navigate, and it inherits the frame's
// policy, which allows no connection at all. Neither has an origin, so neither has any storage.
function python() {
  const MOST_PAGES = 2 ** 14; // 1 GB
  const asModule = (bytes) =>
    import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(bytes))}`);
  let respond;

  async function start({ loader, lock, emscripten, interpreter, stdlib, libraries, exercise }) {
    const { grow } = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (pages) {
      if (this.buffer.byteLength / 65_536 + pages > MOST_PAGES) throw new RangeError();
      return grow.call(this, pages);
    };
    const files = { "pyodide.asm.wasm": interpreter, "python_stdlib.zip": stdlib };
    const headers = { "Content-Type": "application/wasm" };
    self.fetch = async (url) => new Response(files[String(url).split("/").pop()], { headers });
    const nowhere = "https://sandbox.invalid/";
    const pyodide = await (
      await asModule(loader)
    ).loadPyodide({
      indexURL: nowhere,
      packageBaseUrl: nowhere,
      lockFileContents: (await asModule(lock)).default,
      createPyodideModule: (await asModule(emscripten)).default,
      env: { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" },
      jsglobals: {},
      stdin: () => null,
      stdout: () => {},
      stderr: () => {},
    });
    for (const archive of [libraries, exercise]) pyodide.unpackArchive(archive, "zip");
    ({ respond } = pyodide.pyimport("lesson.exercises.calling"));
    return "ready";
  }

  self.onmessage = async ({ data }) => {
    try {
      postMessage(respond ? respond(data) : await start(data));
    } catch {
      postMessage(null);
    }
  };
}

addEventListener(
  "message",
  ({ ports: [page] }) => {
    const source = encodeURIComponent(`(${python})()`);
    const worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
    worker.onmessage = ({ data }) => page.postMessage(typeof data === "string" ? data : null);
    worker.onerror = () => page.postMessage(null);
    page.onmessage = ({ data }) => worker.postMessage(data);
  },
  { once: true },
);
