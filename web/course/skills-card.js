// The finish: the characters cheer, the learner's tally, and a card that can be saved as an image.
import { CARD_SIZE, paintCard } from "./card-painter.js";
import { button, download, el } from "../kit/dom.js";
import { bigModel, smallModel } from "../stage/characters.js";
import { chip } from "../kit/tokens.js";
import { keep, recall } from "../host/storage.js";

// One last round, in which every guess is kept and the big model adds its bonus.
function cheer(t) {
  const [small, big] = [smallModel(), bigModel()];
  small.classList.add("tossing");
  big.dataset.mood = "looking";
  const words = t("quiz.card.cheer").split(" ");
  const chips = [...words.map((word) => chip(t, word, "accepted")), chip(t, "★", "bonus")];
  const lit = chips.map((each, turn) => el("span", { style: `--turn:${turn}` }, each));
  return el("div.cheer", { "aria-hidden": "true" }, small, big, el("div.cheer-words", {}, lit));
}

function tally(t, totals) {
  const counts = Object.entries(totals).filter(([, count]) => count);
  const items = counts.map(([name, count]) =>
    el(
      `li.${name}-count`,
      {},
      el("strong", {}, `${count}`),
      " ",
      t(`quiz.card.${name}`, { count }),
    ),
  );
  return el("ul.finish-tally", {}, items);
}

export default function ({ root, data, t }) {
  const lines = data.scores.map((score) => ({
    ...score,
    label: t(`quiz.card.skill.${score.name}`),
    result: t(score.answered ? "quiz.card.result" : "quiz.card.unanswered", score),
  }));
  const total = t("quiz.card.result", data.totals);
  const said = lines.map(({ label, result }) => `${label}: ${result}.`);
  said.push(`${t("quiz.card.total")}: ${total}.`, ...data.parts.map((part) => `${part}.`));
  const canvas = el("canvas", { ...CARD_SIZE, role: "img", "aria-label": said.join(" ") });
  const name = el("input", { type: "text", autocomplete: "name", maxlength: data.longest_name });
  name.value = recall("card-name") ?? data.name;
  const paint = () =>
    paintCard(canvas, { name: name.value.trim(), lines, total, parts: data.parts }, t);
  name.addEventListener("input", () => paint(keep("card-name", name.value)));
  const save = () => canvas.toBlob((image) => download(image, "draftlab-skills.png"));
  root.append(
    el(
      "div.finish-words",
      {},
      cheer(t),
      el("h2", {}, t(`quiz.card.${data.how_many}.headline`)),
      el("p", {}, t(`quiz.card.${data.how_many}.remark`)),
      tally(t, data.totals),
    ),
    el(
      "div.finish-card",
      {},
      canvas,
      el(
        "div.actions",
        {},
        el("label.field", {}, t("quiz.card.name"), name),
        button(t("quiz.card.download"), save, "button.primary"),
      ),
    ),
    el(
      "p.finish-review",
      {},
      `${data.coming_back} `,
      el("a", { href: data.review }, t("quiz.card.to_review")),
    ),
  );
  paint();
}
