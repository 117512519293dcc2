// @ts-check
// A finished real run, replayed on the stage as a race, and what it showed.
import { button, download, el } from "../kit/dom.js";
import { controlRow, stage } from "../stage/stage.js";
import { provenanceLine } from "../kit/tokens.js";

/** @param {View<RaceView>} view */
export default function (view) {
  const { root, data, t, state } = view;
  const findings = data.findings.map(({ name, headline, detail, tone }) => {
    const attributes = { "data-testid": `finding-${name}` };
    return el(`div.finding.${tone}`, attributes, el("strong", {}, headline), !data.brief && detail);
  });
  const file = () => new Blob([data.document], { type: "application/json" });
  const saveIt = () => download(file(), "draftlab-run.json");
  const testId = { "data-testid": data.provenance.source === "live" ? "save-own-run" : null };
  const save = data.document && button(data.save, saveIt, data.brief ? "quiet" : "button", testId);
  const remarks = data.remarks.map((remark) => el("p.remark", {}, remark));
  const outcome = el(
    "div.race-outcome",
    { role: "status" },
    el("div.findings", {}, findings, save),
    remarks,
  );
  const skip = button(t("stage.skip"), () => played.showWhole());

  function onBeat({ finished }) {
    root.classList.toggle("finished", finished);
    skip.hidden = finished;
  }

  const { drafter, in_passes: inPasses } = data;
  const played = stage(view, { lanes: "race", seconds: !inPasses, inPasses, drafter, onBeat });
  const { toggle, back, step, scrub } = played.controls;
  const prompt = el("q", { translate: "no", "data-testid": "prompt" }, data.prompt);
  root.append(
    el("div.race-head", {}, el("p.prompt", {}, prompt), provenanceLine(data.provenance)),
    ...data.cautions.map((caution) => el("p.notice.caution", { role: "status" }, caution)),
    played.element,
    controlRow(toggle, !data.brief && [back, step], scrub, skip, played.caption),
    outcome,
  );
  // Drawn again in another language, a race stays where it was.
  const identity = data.run.rounds.map(({ verify, kept, added }) => verify + kept + added).join();
  const isNew = state.identity !== identity;
  if (isNew) Object.assign(state, { identity, cursor: null });
  played.show(data.run);
  if (isNew && data.autoplay) played.start();
}
