// Stepping through rows of [word, fate]. A round takes two steps: its draft appears, then the
// pass judges all of it. So the cursor runs from 0 to twice the number of rounds.
import { button, el, setAvailable } from "./dom.js";
import { chip, isDrafted, isKept, rewriteRow, row, wordRow } from "./tokens.js";

const PLAY_MILLISECONDS = 1100;

// `state.cursor` is null while the whole run is shown.
export function player({ t, state, signal, onDraw }) {
  const columns = el("div.columns", { role: "list" });
  const list = el("div.rows", { role: "group", "aria-label": t("player.rows") }, columns);
  const caption = el("p.caption", { role: "status" });
  const back = button(t("player.back"), () => byHand(cursor() - 1));
  const step = button(t("player.step"), () => byHand(next()), "button.primary");
  const play = button(t("player.play"), () => (timer ? pause() : start()));
  let rows = [];
  let timer = null;

  const end = () => 2 * rows.length;
  const cursor = () => Math.min(state.cursor ?? end(), end());
  const next = () => (cursor() === end() ? 1 : cursor() + 1);

  function start() {
    play.textContent = t("player.pause");
    timer = setInterval(advance, PLAY_MILLISECONDS);
    advance();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = t("player.play");
  }

  function advance() {
    moveTo(next());
    if (cursor() === end()) pause();
  }

  function byHand(position) {
    pause();
    moveTo(position);
  }

  function moveTo(position) {
    const forwards = position === next();
    state.cursor = position;
    draw();
    const latest = columns.children[Math.ceil(position / 2) - 1];
    latest?.classList.add("current");
    if (forwards) latest.classList.add("fresh");
    if (latest) list.scrollTop = latest.offsetTop + latest.offsetHeight - list.clientHeight + 4;
  }

  function draw() {
    const verified = rows.slice(0, Math.floor(cursor() / 2));
    const drafting = cursor() % 2 ? rows[verified.length] : null;
    while (columns.childElementCount > rows.length) columns.lastChild.remove();
    rows.forEach((tokens, index) => {
      const old = columns.children[index];
      // Rows are changed in place, which is what keeps a dragged slider within one frame.
      if (index < verified.length && old?.classList.contains("verified")) {
        old.className = "round verified";
        rewriteRow(t, old, tokens);
        return;
      }
      let drawn = el("div.place"); // so that no row changes column as later ones arrive
      if (index < verified.length) {
        drawn = wordRow(t, index + 1, tokens);
        drawn.classList.add("verified");
      } else if (tokens === drafting) {
        drawn = draftRow(t, index + 1, tokens);
      }
      if (old) old.replaceWith(drawn);
      else columns.append(drawn);
    });
    const said = state.cursor === null ? "" : narrate(t, drafting, verified.at(-1));
    if (caption.textContent !== said) caption.textContent = said;
    setAvailable(back, cursor() > 0);
    const words = verified.flat().filter(([, fate]) => isKept(fate));
    onDraw({ passes: verified.length, words: words.map(([word]) => word) });
  }

  function show(newRows) {
    pause();
    rows = newRows;
    draw();
  }

  signal.addEventListener("abort", pause);
  return { list, caption, buttons: [back, step, play], show, moveTo };
}

function draftRow(t, number, tokens) {
  const guesses = tokens.filter(([, fate]) => isDrafted(fate));
  const chips = guesses.map(([word]) => chip(t, word, "pending"));
  chips.forEach((each, index) => each.style.setProperty("--turn", index / chips.length));
  return row(t, number, chips, { waiting: true });
}

function narrate(t, drafting, verified) {
  if (drafting) {
    const count = drafting.length - 1;
    return count ? t("player.drafting", { count }) : t("player.nothing_to_draft");
  }
  if (!verified) return t("player.start");
  const count = verified.filter(([, fate]) => fate === "accepted").length;
  const [word, fate] = verified.at(-1);
  if (verified.length === 1) return t("player.last_word", { word });
  if (fate === "bonus") return t("player.all_accepted", { word });
  return count ? t("player.some_accepted", { count, word }) : t("player.none_accepted", { word });
}
