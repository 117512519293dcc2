// Grades a class's files. export/grading_host.py decides everything, and this carries its requests
// to a sandbox for each student.
import { startPython } from "../host/python-worker.js";
import { fetchPython, startSandbox } from "./sandbox.js";

const SECONDS = 20; // for each function. A browser cannot count processor time, so it is generous
const MOST_AT_ONCE = 4;
export const MOST_BYTES = 300_000_000;

// Its message names a sentence in prepare.grade.
export class Trouble extends Error {}

// `files` are [name, file]. Resolves to {problem}, or to {rows, skipped, platform, gradeAll, report}.
// `signal` ends it all.
export async function openBatch(where, files, language, signal) {
  const tell = (phase) => phase === "offline" && starting.abort();
  const starting = new AbortController();
  signal.addEventListener("abort", () => starting.abort());
  const { worker, failed } = await startPython(where, "export.grading_host", tell, starting.signal);
  if (failed) throw new Trouble(failed === "unsupported" ? failed : "offline");
  signal.addEventListener("abort", () => worker.terminate());
  const [waiting, ids] = [new Map(), { next: 0 }];
  worker.onmessage = ({ data }) => waiting.get(data.id)(data);

  async function call(...argument) {
    const id = ids.next++;
    worker.postMessage({ id, name: "grade", argument });
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (error) throw new Trouble("failed");
    return result;
  }
  const ask = async (method, request) => JSON.parse(await call(method, JSON.stringify(request)));

  async function gradeOne(file, python, stop) {
    let [sandbox, turn, answers] = [null, null, null];
    try {
      for (;;) {
        const next = await ask("go_on", { file, answers });
        if (next.row) return next.row;
        if (next.restart) sandbox = sandbox?.close();
        sandbox ||= await startSandbox(where, python, stop);
        if (!sandbox) throw new Trouble("no_sandbox");
        if (turn !== (turn = next.turn)) sandbox.allow(SECONDS);
        answers = [];
        for (const request of next.requests) {
          answers.push(await sandbox.ask(request));
          if (!answers.at(-1).stopped) continue;
          sandbox = sandbox.close();
          break;
        }
        stop.throwIfAborted(); // being stopped is not the student's crash
      }
    } finally {
      sandbox?.close();
    }
  }

  // Of the rows that have no grade yet. `onRow` gets each as it is finished.
  async function gradeAll(rows, onRow, stop) {
    const python = await fetchPython(where).catch(() => Promise.reject(new Trouble("offline")));
    const due = rows.filter((row) => !row.is_graded);
    async function lane() {
      while (due.length && !stop.aborted) onRow(await gradeOne(due.shift().file, python, stop));
    }
    const count = Math.min(navigator.hardwareConcurrency || 2, MOST_AT_ONCE);
    await Promise.all(Array.from({ length: count }, lane));
  }

  for (const [name, file] of files)
    await call("add", name, await file.arrayBuffer(), file.lastModified);
  const report = async (request) => (await ask("report", request)).csv;
  return { ...(await ask("begin", { language, seconds: SECONDS })), gradeAll, report };
}
