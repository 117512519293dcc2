// Drop a class's files, watch the rows fill, and save the grades.
import { findRuntime } from "../host/runtime.js";
import { button, download, el, noticeLine } from "../kit/dom.js";
import { droppedFiles } from "./dropped.js";
import { MOST_BYTES, Trouble, openBatch } from "./grader.js";

// It outlives the view, so that a change of language or a look at another page loses no grade.
const job = { batch: null, phase: null, problem: null, isSaved: true, redraw: () => {} };
addEventListener("beforeunload", (event) => job.isSaved || event.preventDefault());

async function attempt(phase, work) {
  const stop = new AbortController();
  Object.assign(job, { phase, problem: null, stop }).redraw();
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  try {
    await Promise.race([stopped, work(stop.signal)]);
  } catch (error) {
    job.problem = { key: error instanceof Trouble ? error.message : "failed" };
  }
  stop.abort();
  Object.assign(job, { phase: null }).redraw();
}

function carryOn() {
  const { rows, gradeAll } = job.batch;
  function onRow(row) {
    rows[rows.findIndex(({ file }) => file === row.file)] = row;
    Object.assign(job, { isSaved: false }).redraw();
  }
  return attempt("grading", (stop) => gradeAll(rows, onRow, stop));
}

// The grades so far stay until the new files are known to hold some homework.
async function begin(where, files, language) {
  const life = new AbortController();
  let batch;
  await attempt("opening", async () => {
    if (files.reduce((sum, [, { size }]) => sum + size, 0) > MOST_BYTES)
      throw new Trouble("too_large");
    batch = await openBatch(where, files, language, life.signal);
    job.problem = batch.problem ? { said: batch.problem } : null;
  });
  if (!batch?.rows) return life.abort();
  job.life?.abort();
  Object.assign(job, { batch, life, isSaved: true });
  await carryOn();
}

export default function ({ root, t, signal }) {
  const say = (key, values) => t(`prepare.grade.${key}`, values);
  const [notice, tell] = noticeLine();
  const [preparing, list, skipped] = [el("div"), el("div.graded"), el("p.aside")];
  const status = el("p", { role: "status" });
  const picker = el("input", { type: "file", multiple: "", hidden: "" });
  const choose = button(say("choose"), () => picker.click(), "button.primary");
  const zone = el("div.drop-zone", { hidden: "" }, el("p", {}, say("drop")), choose, picker);
  const stop = button(say("stop"), () => job.stop.abort());
  const resume = button(say("resume"), () => void carryOn());
  const [details, gradebook] = [false, true].map((isGradebook) =>
    button(say("save_details"), () => save(isGradebook), isGradebook ? "button.primary" : "button"),
  );
  const how = el("p.aside");
  const drawn = new WeakMap(); // so that feedback that is open stays open
  let where;

  function take(files) {
    if (!where || job.phase || !files.length) return;
    if (job.isSaved || confirm(say("replace"))) begin(where, files, t.language);
  }

  async function save(isGradebook) {
    const name = isGradebook ? `grades-${job.batch.platform.toLowerCase()}.csv` : "grades.csv";
    try {
      const csv = await job.batch.report({ gradebook: isGradebook, language: t.language });
      download(new Blob([csv], { type: "text/csv" }), name);
      job.isSaved = !job.phase;
    } catch {
      tell(say("failed"));
    }
  }

  function rowOf(row) {
    const cells = [
      el("span", {}, row.shown, row.remarks.length > 0 && el("b", {}, say("remark"))),
      el("span.aside", {}, row.id),
      el("strong", {}, row.is_graded ? `${row.score}/${row.max_score}` : "…"),
    ];
    const feedback = el(
      "pre",
      {},
      [row.student, row.file, row.feedback].filter(Boolean).join("\n"),
    );
    return el("details", { translate: "no" }, el("summary", {}, cells), feedback);
  }

  job.redraw = () => {
    const { rows = [], skipped: names = [], platform } = job.batch ?? {};
    const counts = { done: rows.filter((row) => row.is_graded).length, all: rows.length };
    const isWhole = counts.done === counts.all;
    const phase = job.phase ?? (isWhole ? "done" : "stopped");
    const count = rows.filter(({ remarks }) => remarks.length).length;
    const said = [say(phase, counts), phase === "done" && count > 0 && say("remarks", { count })];
    status.textContent = job.phase || rows.length ? said.filter(Boolean).join(" ") : "";
    tell(job.problem && (job.problem.said ?? say(job.problem.key, { limit: MOST_BYTES / 1e6 })));
    zone.hidden = !where || Boolean(job.phase);
    stop.hidden = !job.phase;
    resume.hidden = Boolean(job.phase) || isWhole;
    details.hidden = !counts.done;
    how.hidden = gradebook.hidden = !counts.done || !platform;
    if (platform)
      [gradebook.textContent, how.textContent] = [say("save_for", { platform }), say(platform)];
    skipped.textContent = names.length
      ? say("skipped", { count: names.length, files: names.slice(0, 20).join(", ") })
      : "";
    rows.forEach((row, index) => {
      if (!drawn.has(row)) drawn.set(row, rowOf(row));
      const there = list.children[index];
      if (!there) list.append(drawn.get(row));
      else if (there !== drawn.get(row)) there.replaceWith(drawn.get(row));
    });
    while (list.children.length > rows.length) list.lastChild.remove();
  };

  picker.addEventListener("change", () => {
    take([...picker.files].map((file) => [file.name, file]));
    picker.value = "";
  });
  // Anywhere on the page, or a near miss would open the file in its place.
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  const onDrop = (event) => (event.preventDefault(), droppedFiles(event.dataTransfer).then(take));
  addEventListener("drop", onDrop, { signal });
  const actions = el("div.actions", {}, gradebook, details, stop, resume);
  root.append(preparing, zone, notice, status, actions, how, list, skipped);
  job.redraw();
  findRuntime(preparing, t, signal).then((found) => {
    where = found;
    if (!signal.aborted) job.redraw();
  });
}
