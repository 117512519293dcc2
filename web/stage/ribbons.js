// @ts-check
// Time as length. Each lane is a ribbon of rounds: thin slices of guessing, and one block a pass.
import { el } from "../kit/dom.js";
import { svg } from "../kit/svg.js";
import { isKept } from "../kit/tokens.js";

export const duration = (rounds) => rounds.reduce((sum, each) => sum + each.draft + each.verify, 0);

// `lanes` are {name, testId}. The first is the one to beat, and its end is the finish line.
// `mark` is the letter on each pass that verifies guesses.
// With `inPasses`, their length counts passes and not time.
export function ribbons(t, lanes, mark = "V", inPasses = false) {
  const drawn = lanes.map(({ name, testId }, index) => {
    const band = svg("svg.band", {}, svg("path.slices"), svg("path.blocks"), svg("text"), svg("g"));
    const gap = el("span.gap");
    const [count, unit] = [el("strong", { "data-testid": testId }), el("span")];
    const track = el("div.track", { "aria-hidden": "true", translate: "no" }, band, gap);
    const parts = [
      el("span.name", { "data-lost": t("stage.lost") }, name),
      track,
      el("span.count", {}, count, " ", unit),
    ];
    const [letter, mayBeWordy] = index ? [mark, Boolean(mark)] : ["", true];
    return { band, gap, count, unit, letter, mayBeWordy, element: el("div.ribbon", {}, parts) };
  });
  const rows = drawn.map((lane) => lane.element);
  const key = el("div.key", { "aria-hidden": "true" });
  if (lanes[1])
    key.append(
      el("i"),
      t("stage.guessing"),
      el("b", {}, mark),
      t(mark ? "stage.verify" : "stage.one_pass"),
    );
  const element = el("div.ribbons", {}, rows, key);
  let [runs, span, pixels, em] = [[], 1, 0, 16]; // of a track
  const percent = (time) => `${(100 * time) / span}%`;

  // Two paths and a text, however many rounds there are, which keeps a held slider smooth.
  /** @param {StagedRound[]} rounds */
  function lay(lane, rounds) {
    const scale = pixels / span;
    if (lane.rounds === rounds && lane.scale === scale) return;
    Object.assign(lane, { rounds, scale });
    const [slices, blocks, marks, worded] = lane.band.children;
    const bar = (x, width) => `M${x.toFixed(1)} 0v99h${width.toFixed(1)}V0z`;
    const found = { slices: "", blocks: "", marks: [] };
    let x = 0;
    for (const { row, turns, draft, verify } of rounds) {
      const steps = new Set(turns).size; // guesses that were made together share a slice
      const [slice, block] = [(draft * scale) / steps, verify * scale];
      for (let n = 0; n < steps; n++, x += slice) found.slices += bar(x, 0.8 * slice);
      found.blocks += bar(x, block - Math.min(1.5, block / 4));
      const words = row.filter(([, fate]) => isKept(fate)).map(([word]) => word);
      const label = [lane.letter, ...words].join(" ").trim();
      const fits = block / em > Math.max(0.45 * label.length + 0.2, 3.4);
      found.marks.push({ at: (x + block / 2).toFixed(1), label, fits });
      x += block;
    }
    slices.setAttribute("d", found.slices);
    blocks.setAttribute("d", found.blocks);
    // Either every pass shows its words, or none does.
    const wordy = lane.mayBeWordy && found.marks.every(({ fits }) => fits);
    const labelled = wordy ? found.marks : [];
    worded.replaceChildren(
      ...labelled.map(({ at, label }) => svg("text", { x: at, y: "50%" }, label)),
    );
    const legible = !wordy && rounds.every(({ verify }) => verify * scale > 0.6 * em);
    marks.textContent = lane.letter.repeat(legible ? found.marks.length : 0);
    marks.setAttribute("x", found.marks.map(({ at }) => at).join(" ") || 0);
    marks.setAttribute("y", "50%");
  }

  function show(newRuns = runs, newSpan = Math.max(...newRuns.map(duration))) {
    [runs, span] = [newRuns, newSpan || 1];
    element.style.setProperty("--finish", percent(duration(runs[0] ?? [])));
    runs.forEach((rounds, index) => lay(drawn[index], rounds));
  }

  // Each lane up to its own time. With `compared`, the gaps to the first lane are named.
  function reveal(times, compared, clock) {
    const ends = runs.map((rounds, index) => Math.min(times[index], duration(rounds)));
    drawn.forEach(({ band, gap, count, unit }, index) => {
      band.style.clipPath = `inset(0 ${percent(span - ends[index])} 0 0)`;
      const passes = finishedBy(runs[index] ?? [], ends[index]);
      count.textContent = passes;
      const said = t("stage.passes", { count: passes });
      unit.textContent = clock
        ? `${said} · ${t("tokens.seconds", { seconds: ends[index] })}`
        : said;
      // A gain shows after the lane that made it, and a loss as an overhang past the line.
      const ahead = compared && index ? ends[0] - ends[index] : 0;
      const kind = Math.abs(ahead) < 0.012 * span ? "" : ahead > 0 ? "saved" : "lost";
      gap.className = `gap ${kind}`;
      gap.style.cssText = `left:${percent(Math.min(ends[0], ends[index]))};width:${percent(Math.abs(ahead))}`;
      const label = kind && t(`stage.${inPasses ? "passes_saved" : kind}`);
      const fits = ((pixels / em) * Math.abs(ahead)) / span > 0.5 * label.length + 0.8;
      gap.dataset.label = fits ? label : "";
    });
  }

  function resize() {
    const track = drawn[0].band.parentElement;
    [pixels, em] = [track.clientWidth, parseFloat(getComputedStyle(track).fontSize)];
    show(runs, span);
  }

  return { element, show, reveal, resize };
}

export function finishedBy(rounds, time) {
  let elapsed = -1e-9;
  return rounds.filter((round) => (elapsed += round.draft + round.verify) <= time).length;
}
