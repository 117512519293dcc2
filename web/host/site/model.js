// In the worker: brings the model's pieces into the memory of its kernel. See export/model.py.
import { unpacked } from "./files.js";
import { keepPiece, keptPiece, removeOtherModels } from "./model-store.js";

const download = fetch.bind(self); // before worker.js replaces it
const PIECE_SECONDS = 120;
const PAGE_BYTES = 65_536;
const SPARE_BYTES = 24_000_000; // for matrices that are made at load, and each product's rows
const ROWS_AT_ONCE = 16;

// Its message names a sentence in live.own.
export class Trouble extends Error {}

// Resolves to {memory, described} for models/browser/pair.py. `report` gets a job's events.
export async function loadModel({ root, model, agreed }, report) {
  const memory = allocate(model.bytes + SPARE_BYTES); // first, so that no download is in vain
  const bytes = new Uint8Array(memory.buffer);
  const total = model.pieces.reduce((sum, size) => sum + size);
  let [done, fetched, free, isKept] = [0, 0, 0, true];

  // Puts it at `free`, and resolves to that part of the memory.
  async function piece(number) {
    const address = `${root}${model.folder}${number}.bin`;
    const kept = await (await keptPiece(root, address))?.arrayBuffer().catch(() => null);
    let end = free;
    function put(chunk) {
      bytes.set(chunk, end);
      end += chunk.length;
      release(chunk.buffer);
    }
    if (kept) put(new Uint8Array(kept));
    else {
      if ((fetched += model.pieces[number]) > agreed) throw new Trouble("not_here");
      report({ kind: "download", done, total, isKept });
      await fetchInto(address, put);
      await removeOtherModels({ root, model }); // only now is this one known to be the newest
      isKept &&= await keepPiece(root, address, new Blob([bytes.subarray(free, end)]));
    }
    done += model.pieces[number];
    return bytes.subarray(free, end);
  }

  const kernel = (await piece(0)).slice();
  const { instance } = await WebAssembly.instantiate(kernel, { env: { memory } });
  const described = new TextDecoder().decode(await piece(1));
  for (let number = 2; number < model.pieces.length; number++) {
    const { length } = await piece(number);
    free += length;
  }
  if (free !== model.bytes) throw new Trouble("damaged");
  report({ kind: "phase", phase: "python", isKept });
  return { described, memory: forPython(instance.exports, bytes, free) };
}

function allocate(size) {
  try {
    const pages = Math.ceil(size / PAGE_BYTES);
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch {
    throw new Trouble("no_memory");
  }
}

async function fetchInto(address, put) {
  let response, packed;
  try {
    const signal = AbortSignal.timeout(1000 * PIECE_SECONDS);
    response = await download(address, { cache: "no-store", signal });
    packed = await response.arrayBuffer();
  } catch {
    throw new Trouble("offline");
  }
  if (!response.ok) throw new Trouble(response.status < 500 ? "gone" : "offline");
  try {
    // This fails at the end unless gzip's checksum is right.
    const source = new ReadableStream({
      start(stream) {
        stream.enqueue(packed);
        stream.close();
      },
    });
    await unpacked(source).body.pipeTo(new WritableStream({ write: put }));
  } catch {
    throw new Trouble("damaged");
  } finally {
    release(packed);
  }
}

// At once, or the pieces would pile up to twice the model's size before they were collected.
const release = (buffer) => buffer.transfer?.(0);

// The `Memory` of models/browser/weights.py. Its arguments are numpy arrays.
function forPython({ product }, bytes, free) {
  function using(array, use) {
    const buffer = array.getBuffer("u8");
    try {
      return use(buffer.data, buffer.shape);
    } finally {
      buffer.release();
    }
  }

  function multiply(weights, scales, x, [rows, inputs], out, outputs) {
    for (let row = 0; row < rows; row += ROWS_AT_ONCE) {
      const count = Math.min(rows - row, ROWS_AT_ONCE);
      const [scratch, result] = [free + 4 * count * inputs, free + 8 * count * inputs];
      bytes.set(x.subarray(4 * row * inputs, 4 * (row + count) * inputs), free);
      product(weights, scales, free, scratch, result, count, inputs, outputs);
      out.set(bytes.subarray(result, result + 4 * count * outputs), 4 * row * outputs);
    }
  }

  return {
    read: (at, rows, into) =>
      using(into, (data) => {
        const [numbers, size] = [rows.toJs(), data.length / rows.length];
        numbers.forEach((row, n) =>
          data.set(new Uint8Array(bytes.buffer, at + row * size, size), n * size),
        );
      }),
    add: (tensor) =>
      using(tensor, (data) => {
        bytes.set(data, free);
        return (free += data.length) - data.length;
      }),
    multiply: (weights, scales, x, out) =>
      using(x, (from, shape) =>
        using(out, (to, [, outputs]) => multiply(weights, scales, from, shape, to, outputs)),
      ),
  };
}
