// A short simulated run on the stage. With `at` the clicker drives it, and there are no buttons.
import { record } from "./record.js";
import { controlRow, simulatedBadge, stage } from "./stage.js";

export default function (view) {
  const { root, data, t, state } = view;
  const rows = data.record && record(t);
  function onBeat(beat) {
    if (rows) rows.show(data.run.rounds, beat);
    const settled = Boolean(data.closing && beat.finished);
    played.caption.classList.toggle("settled", settled);
    if (settled) played.caption.textContent = data.closing;
  }
  const prompt = data.lanes === "race" ? undefined : data.run.prompt;
  const played = stage(view, { lanes: data.lanes, prompt, loops: data.loops, onBeat });
  const { toggle, back, step, scrub } = played.controls;
  const buttons =
    data.at !== null ? [] : data.record ? [step, back, toggle, scrub] : [toggle, scrub];
  step.classList.add("primary");
  root.append(played.element, controlRow(buttons, played.caption, simulatedBadge(t)));
  if (rows) root.append(rows.element);

  const fresh = !state.begun;
  state.begun = true;
  if (fresh || data.at !== null) state.cursor = Math.max((data.at ?? 0) - 1, 0);
  played.show(data.run);
  const drive = ({ at }) =>
    at !== null && played.moveTo(Math.min(at, 2 * data.run.rounds.length), at < 99);
  if (data.autoplay) played.start();
  drive(data);
  return drive;
}
