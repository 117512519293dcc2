// The skills card, drawn on a canvas so that it can be saved as an image.
import { button, download, el } from "../lib/dom.js";

const [WIDTH, HEIGHT, MARGIN] = [1200, 760, 70];
const SANS = '"Source Sans", sans-serif';
const SERIF = '"Source Serif", Georgia, serif';

export default function ({ root, data, t }) {
  const lines = data.scores.map((score) => ({
    ...score,
    label: t(`quiz.card.skill.${score.name}`),
    result: t(score.answered ? "quiz.card.result" : "quiz.card.unanswered", score),
  }));
  const said = lines.map(({ label, result }) => `${label}: ${result}.`).join(" ");
  const canvas = el("canvas", { width: WIDTH, height: HEIGHT, role: "img", "aria-label": said });
  const save = () => canvas.toBlob((image) => download(image, "draftlab-skills.png"));
  root.append(canvas, button(t("quiz.card.download"), save, "button.primary"));
  paint(canvas, lines, t);
  const fonts = [SANS, SERIF].map((font) => document.fonts.load(`600 40px ${font}`));
  Promise.allSettled(fonts).then(() => paint(canvas, lines, t));
}

function paint(canvas, lines, t) {
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

  function box(name, ...rectangle) {
    pen.fillStyle = colour(name);
    pen.fillRect(...rectangle);
  }

  function write(text, x, y, font, name, align = "left", room = WIDTH - 2 * MARGIN) {
    Object.assign(pen, { font, fillStyle: colour(name), textAlign: align });
    pen.fillText(text, x, y, room);
  }

  box("wash", 0, 0, WIDTH, HEIGHT);
  box("ink", 0, 0, WIDTH, 170);
  write("Draftlab", MARGIN, 62, `600 32px ${SANS}`, "line");
  write(t("quiz.card.heading"), MARGIN, 130, `600 58px ${SERIF}`, "paper");
  lines.forEach(({ label, result, right, answered }, index) => {
    const y = 250 + index * 76;
    write(label, MARGIN, y, `600 38px ${SANS}`, "ink", "left", 520);
    box("line", 620, y - 28, 280, 30);
    if (answered) box("green", 620, y - 28, (280 * right) / answered, 30);
    write(result, WIDTH - MARGIN, y, `400 38px ${SANS}`, answered ? "ink" : "grey", "right", 210);
  });
  const date = new Date().toLocaleDateString(t.language, { dateStyle: "long" });
  write(t("quiz.card.footer", { date }), MARGIN, HEIGHT - 45, `400 28px ${SANS}`, "grey");
}
