// Paints the skills card. It is an image to pass on, so it has the light colours in any theme.
import { el } from "../kit/dom.js";
import { bigModel, smallModel } from "../stage/characters.js";

export const CARD_SIZE = { width: 1200, height: 940 };
const MARGIN = 70;
const SANS = '"Source Sans", sans-serif';
const SERIF = '"Source Serif", Georgia, serif';

function lightColour(name) {
  const probe = document.body.appendChild(el("i.in-light"));
  const colour = getComputedStyle(probe).getPropertyValue(`--${name}`);
  probe.remove();
  return colour;
}

function brushes(pen) {
  function box(colour, x, y, width, height, radius = 0) {
    pen.fillStyle = lightColour(colour);
    pen.beginPath();
    pen.roundRect(x, y, width, height, radius);
    pen.fill();
  }
  function write(text, x, y, font, colour, room, textAlign = "left") {
    Object.assign(pen, { font, fillStyle: lightColour(colour), textAlign });
    pen.fillText(text, x, y, room);
  }
  return { pen, box, write };
}

// Copies a character from the stage's own drawing. It is `height` high, and stands at (x, floor).
function paintCharacter(pen, character, x, floor, height) {
  const probe = document.body.appendChild(el("div.in-light", {}, character));
  const figure = character.querySelector("svg");
  figure.style.cssText = `width:${height}px;height:${height}px`;
  pen.save();
  pen.lineCap = pen.lineJoin = "round";
  for (const shape of figure.querySelectorAll("path, circle, ellipse")) {
    const { display, fill, stroke, strokeWidth } = getComputedStyle(shape);
    if (display === "none") continue;
    const path = new Path2D(shape.getAttribute("d") ?? "");
    if (shape.tagName !== "path") {
      const box = shape.getBBox();
      const [across, down] = [box.width / 2, box.height / 2];
      path.ellipse(box.x + across, box.y + down, across, down, 0, 0, 2 * Math.PI);
    }
    pen.setTransform(new DOMMatrix().translate(x, floor - height).multiply(shape.getCTM()));
    Object.assign(pen, {
      fillStyle: fill,
      strokeStyle: stroke,
      lineWidth: parseFloat(strokeWidth),
    });
    if (fill !== "none") pen.fill(path);
    if (stroke !== "none") pen.stroke(path);
  }
  pen.restore();
  probe.remove();
}

// One answer: a tick if it was right at once, and else an empty box.
function mark({ box, write }, isRight, x, y, width) {
  box(isRight ? "green" : "line", x, y - 34, width, 42, 10);
  if (isRight && width >= 24)
    write("✓", x + width / 2, y - 3, `600 30px ${SANS}`, "paper", width, "center");
}

function paint(brush, { name, lines, total, parts }, t) {
  const { pen, box, write } = brush;
  const { width, height } = CARD_SIZE;
  box("paper", 0, 0, width, height);
  box("beam", 0, 0, width, 190);
  write(t("quiz.card.finished"), MARGIN, 78, `600 32px ${SANS}`, "ink", 720);
  write(name || t("quiz.card.heading"), MARGIN, 146, `600 58px ${SERIF}`, "ink", 720);
  paintCharacter(pen, smallModel(), 860, 194, 100);
  paintCharacter(pen, bigModel(), 965, 194, 175);
  lines.forEach(({ label, result, right, answered }, index) => {
    const y = 270 + index * 72;
    write(label, MARGIN, y, `600 38px ${SANS}`, "ink", 520);
    const room = Math.min(52, 300 / answered);
    for (let i = 0; i < answered; i++) mark(brush, i < right, 620 + i * room, y, room * 0.88);
    write(result, width - MARGIN, y, `400 38px ${SANS}`, answered ? "ink" : "grey", 210, "right");
  });
  const below = 270 + lines.length * 72;
  box("line", MARGIN, below - 46, width - 2 * MARGIN, 2);
  write(t("quiz.card.total"), MARGIN, below + 6, `700 42px ${SANS}`, "ink", 520);
  write(total, width - MARGIN, below + 6, `700 42px ${SANS}`, "ink", 300, "right");
  parts.forEach((part, n) =>
    write(part, MARGIN, below + 66 + 46 * n, `400 40px ${SANS}`, "ink", 1000),
  );
  const date = new Date().toLocaleDateString(t.language, { dateStyle: "long" });
  const footer = t("quiz.card.footer", { date });
  const [y, small] = [height - 45, `400 40px ${SANS}`];
  mark(brush, true, MARGIN, y, 46);
  write(footer, MARGIN + 60, y, small, "grey", 1000);
}

// At once, and again when the fonts have arrived.
export function paintCard(canvas, card, t) {
  const brush = brushes(canvas.getContext("2d"));
  paint(brush, card, t);
  const fonts = [SANS, SERIF].map((font) => document.fonts.load(`600 40px ${font}`));
  Promise.allSettled(fonts).then(() => paint(brush, card, t));
}
