// One step of /code: the editor, the checker's verdict, and the learner's rule on the stage.
import { button, el, isFigure, noticeLine, setAvailable, whenLeaving } from "../kit/dom.js";
import { editor } from "./exercise/editor.js";
import { LIMIT_SECONDS, attempt, warmUp } from "./exercise/runner.js";
import { findRuntime } from "../host/runtime.js";
import { verdict } from "./exercise/verdict.js";
import { controlRow, simulatedBadge, stage } from "../stage/stage.js";

const SAVE_MILLISECONDS = 700;

export default function ({ root, data, t, send, signal }) {
  const say = (key, values) => t(`code.editor.${key}`, values);
  const stored = () => data.code[data.step] ?? data.starter;
  const writing = el("div.writing", {}, el("p.loading", {}, t("site.link.loading")));
  const result = el("div.outcome", { role: "status" }, el("p.waiting", {}, say("not_run")));
  const played = el("div.played");
  const [unsaved, warn] = noticeLine();
  const run = button(say("run"), () => check(), "button.primary");
  const reset = button(say("reset"), startOver, "quiet");
  const undo = button(say("bring_back"), bringBack, "quiet");
  const undoLine = el("p.notice", { role: "status" }, `${say("set_aside")} `, undo);
  let [where, code, timer, running, playing] = [null, null, null, null, null];
  let [saving, checked] = [0, null];
  let earlier = data.earlier; // the code that "Start over" took away

  async function save(more = {}) {
    clearTimeout(timer);
    timer = null;
    saving++;
    const typed = code.text() === data.starter ? "" : code.text();
    warn(await send({ code: typed, ...more }, { lasting: true }));
    saving--;
  }

  function onChange() {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_MILLISECONDS);
    result.classList.toggle("stale", checked !== null && checked !== code.text());
    showOffers();
  }

  function showOffers() {
    setAvailable(reset, code.text() !== data.starter);
    undoLine.hidden = !earlier;
  }

  function startOver() {
    if (code.text().trim()) earlier = code.text();
    code.replace(data.starter);
    save({ earlier });
  }

  // What has been written since stays, above it.
  function bringBack() {
    const since = [data.starter, earlier].includes(code.text()) ? "" : code.text().trimEnd();
    const whole = since ? `${since}\n\n\n${earlier}` : earlier;
    earlier = "";
    code.replace(whole);
    save({ earlier });
    run.focus();
  }

  function play(rounds) {
    playing = new AbortController();
    const view = { t, state: {}, signal: playing.signal };
    const made = stage(view, { prompt: say("on_stage") });
    const { toggle, back, step, scrub } = made.controls;
    const controls = controlRow(toggle, back, step, scrub, made.caption, simulatedBadge(t));
    played.append(made.element, controls);
    made.show(rounds);
    made.start();
  }

  // A second press stops it. It returns nothing, so that the button stays available for that.
  function check() {
    if (running) return running.abort();
    const text = code.text();
    running = new AbortController();
    run.textContent = say("stop");
    playing?.abort();
    played.replaceChildren();
    result.classList.remove("stale");
    const tell = (phase, share) =>
      result.replaceChildren(el("p.waiting", {}, t(`code.python.${phase}`, { share })));
    const request = { step: data.step, code: { ...data.code, [data.step]: text } };
    const asked = { ...request, seed: data.seed, words: data.words };
    attempt(where, asked, tell, running.signal).then((found) => {
      [running, checked, run.textContent] = [null, text, say("run")];
      if (signal.aborted) return;
      const said = found.trouble && t(`code.python.${found.trouble}`, { seconds: LIMIT_SECONDS });
      const parts = said ? [el("p.notice.problem", {}, said)] : verdict(t, data.step, found);
      result.replaceChildren(el("p.aside.edited", {}, say("edited")), ...parts);
      result.classList.toggle("stale", text !== code.text());
      if (found.run) play(found.run);
      if (!said && !found.mistake) send({ passed: true }, { lasting: true });
      result.scrollIntoView({ block: "nearest" });
    });
  }

  async function open() {
    if (!(where = await findRuntime(writing, t, signal))) return;
    const options = { text: stored(), label: say("label"), onChange, onRun: check };
    try {
      code = await editor(where, options);
    } catch {
      return writing.replaceChildren(el("p.notice.problem", { role: "alert" }, say("not_loaded")));
    }
    if (signal.aborted) return code.destroy();
    code.element.addEventListener("focusin", () => warmUp(where));
    const keys = !isFigure() && el("span.aside.keys", {}, say("keys"));
    const actions = el("div.actions", {}, run, reset, keys);
    writing.replaceChildren(code.element, actions, undoLine, unsaved);
    update(data);
  }

  // Another tab, an import or a reset may have changed the code. What is being typed comes first.
  function update(fresh) {
    data = fresh;
    if (!code || timer !== null || saving || !unsaved.hidden) return;
    earlier = data.earlier;
    if (stored() !== code.text()) code.replace(stored());
    clearTimeout(timer);
    timer = null;
    showOffers();
  }

  root.append(writing, result, played);
  whenLeaving(() => timer !== null && save(), signal);
  signal.addEventListener("abort", () => {
    [running, playing].forEach((each) => each?.abort());
    code?.destroy();
  });
  open();
  return update;
}
