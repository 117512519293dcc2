// How each drafter gets from what it reads (top) to three guesses (bottom).
import { svg } from "./svg.js";

const [WIDTH, BOX, TALL] = [380, 96, 34];
const COLUMNS = [58, 190, 322];
const MIDDLE = COLUMNS[1];

// `reads`: the columns that the source feeds. `wide`: one box across all of them. `each`: a box
// per guess. `told`: it learns the guess before it. `passes`: and its neighbour's state too.
const PLANS = {
  model: { source: "text", reads: [0], each: "model", told: true },
  lookup: { source: "text", reads: [1], wide: "search" },
  medusa: { source: "state", reads: [0, 1, 2], each: "head" },
  eagle: { source: "state", reads: [0], each: "layer", told: true, passes: true },
  dspark: { source: "state", reads: [1], wide: "block", each: "nudge", told: true },
};

export function diagram(t, drafter, description) {
  const plan = PLANS[drafter];
  const gap = plan.wide && plan.each ? 58 : 80;
  const parts = [];
  let y = TALL / 2 + 2;
  const box = (kind, x, width, label) =>
    parts.push(
      svg(`rect.${kind}`, { x: x - width / 2, y: y - TALL / 2, width, height: TALL, rx: 7 }),
      svg(`text.${kind}`, { x, y: y + 5 }, label),
    );
  const arrow = (d, kind = "plain") => parts.push(svg(`path.${kind}`, { d }));
  const down = (columns) => {
    for (const x of columns) arrow(`M${x} ${y + TALL / 2}v${gap - TALL - 3}m-5 -7l5 7l5 -7`);
    y += gap;
  };

  box("source", MIDDLE, WIDTH - 20, t(`drafters.diagram.${plan.source}`));
  down(plan.reads.map((column) => COLUMNS[column]));
  if (plan.wide) {
    box("work", MIDDLE, WIDTH - 20, t(`drafters.diagram.${plan.wide}`));
    down(COLUMNS);
  }
  if (plan.each) {
    COLUMNS.forEach((x, index) => {
      box("work", x, BOX, t(`drafters.diagram.${plan.each}`, { number: index + 1 }));
      if (index === 0) return;
      const [from, to] = [COLUMNS[index - 1] + BOX / 2, x - BOX / 2 - 3];
      if (plan.passes) arrow(`M${from} ${y - 8}H${to}m-7 -5l7 5l-7 5`);
      if (plan.told) arrow(`M${from} ${y + gap}h13V${y + 7}H${to}m-7 -5l7 5l-7 5`, "told");
    });
    down(COLUMNS);
  }
  COLUMNS.forEach((x, i) => box("guessed", x, BOX, t("drafters.diagram.guess", { number: i + 1 })));
  const viewBox = `0 0 ${WIDTH} ${y + TALL / 2 + 2}`;
  return svg("svg.diagram", { viewBox, role: "img", "aria-label": description }, parts);
}
