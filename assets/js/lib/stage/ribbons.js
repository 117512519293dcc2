// Time as length. Each lane is a ribbon of rounds: thin slices of guessing, and one block a pass.
import { el } from "../dom.js";
import { isDrafted, isKept } from "../tokens.js";

export const duration = (rounds) => rounds.reduce((sum, each) => sum + each.draft + each.verify, 0);

// `lanes` are {name, testId}. The first is the one to beat, and its end is the finish line.
export function ribbons(t, lanes) {
  const drawn = lanes.map(({ name, testId }) => {
    const [band, gap] = [el("div.band"), el("span.gap")];
    const [count, unit] = [el("strong", { "data-testid": testId }), el("span")];
    const track = el("div.track", { "aria-hidden": "true", translate: "no" }, band, gap);
    const parts = [el("span.name", {}, name), track, el("span.count", {}, count, " ", unit)];
    return { band, gap, count, unit, element: el("div.ribbon", {}, parts) };
  });
  const rows = drawn.map((lane) => lane.element);
  const key = el("div.key", { "aria-hidden": "true" });
  if (lanes[1]) key.append(el("i"), t("stage.guessing"), el("b", {}, "V"), t("stage.one_pass"));
  const element = el("div.ribbons", {}, rows, key);
  let [runs, span, width] = [[], 1, 0]; // the width of a track, in em
  const percent = (time) => `${(100 * time) / span}%`;

  // Blocks are changed in place, which keeps a held slider within one frame.
  function lay({ band }, rounds) {
    while (band.childElementCount > 2 * rounds.length) band.lastChild.remove();
    while (band.childElementCount < 2 * rounds.length) band.append(el("i"), el("b"));
    const mark = rounds.every(({ verify }) => (width * verify) / span > 0.6) ? "V" : "";
    rounds.forEach(({ row, draft, verify }, index) => {
      const guesses = row.filter(([, fate]) => isDrafted(fate)).length;
      const [slices, block] = [band.children[2 * index], band.children[2 * index + 1]];
      slices.style.cssText = `width:${percent(draft)};--slices:${guesses || 1}`;
      block.style.width = percent(verify);
      const room = (width * verify) / span;
      const words = row.filter(([, fate]) => isKept(fate)).map(([word]) => word);
      const full = ["V", ...words].join(" ");
      const label = room > Math.max(0.45 * full.length + 0.2, 3.4) ? full : mark;
      if (block.textContent !== label) block.textContent = label;
    });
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
      const label = kind && t(`stage.${kind}`);
      const fits = (width * Math.abs(ahead)) / span > 0.5 * label.length + 0.8;
      gap.dataset.label = fits ? label : "";
    });
  }

  function resize() {
    const track = drawn[0].band.parentElement;
    width = track.clientWidth / parseFloat(getComputedStyle(track).fontSize);
    show(runs, span);
  }

  return { element, show, reveal, resize };
}

export function finishedBy(rounds, time) {
  let elapsed = -1e-9;
  return rounds.filter((round) => (elapsed += round.draft + round.verify) <= time).length;
}
