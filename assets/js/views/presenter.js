// The presenter's window. It reads the projector's window and presses its keys: see deck.js.
import { refresh } from "../lib/channel.js";
import { button, el } from "../lib/dom.js";
import { go, withQuery } from "../lib/location.js";
import { isPlainKey, watchCount } from "../lib/requests.js";
import { keep, recall } from "../lib/storage.js";

const LOOK_MILLISECONDS = 150;
const FORWARDED = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", "r", "b", "."];
let [projector, askedFor] = [window.opener, null];

function deckOnTheWall() {
  try {
    return projector?.closed ? null : projector?.document.querySelector(".view-deck[data-at]");
  } catch {
    return null; // that window has gone to another site
  }
}

// The next slide itself, small. It is moved without a reload, and can never take the keyboard.
function preview() {
  const frame = el("iframe", { width: 1280, height: 720, tabindex: -1, title: "" });
  const element = el("div.preview", { "aria-hidden": "true" }, frame);
  let [wanted, loaded] = [null, false];
  function move() {
    frame.contentWindow.history.replaceState(null, "", wanted);
    frame.contentWindow.dispatchEvent(new frame.contentWindow.PopStateEvent("popstate"));
  }
  frame.addEventListener("load", () => {
    if (!(loaded = frame.contentWindow.location.search !== "")) return;
    frame.contentDocument.documentElement.inert = true;
    if (frame.contentWindow.location.search !== wanted.search) move();
  });
  function show([step, beat] = []) {
    if ((element.hidden = !step)) return;
    wanted = withQuery({ view: "preview", step, beat });
    if (loaded) move();
    else if (!frame.src) frame.src = wanted;
  }
  return { element, show };
}

export default function ({ root, data, t, signal }) {
  const say = (key, values) => t(`teach.presenter.${key}`, values);
  const [now, coming, answer] = [el("section.now"), el("p.caption"), el("div.answer")];
  const small = preview();
  const following = el("div", {}, el("h3", {}, say("next")), coming, small.element);
  const side = el("section.side", {}, following, answer);
  const [time, pace, votes] = [el("strong", { role: "timer" }), el("span"), el("span")];
  let [shown, slide, started] = [undefined, null, recall("class-started")];

  function press(key) {
    started ??= keep("class-started", Date.now());
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    deckOnTheWall()?.dispatchEvent(event);
  }

  function openProjector() {
    const url = new URL(location.href);
    url.searchParams.delete("view");
    projector = open(url, "_blank", "popup,width=1024,height=768");
  }

  function named(index) {
    const [name, beat] = data.presses[index];
    const beats = data.presses.filter(([each]) => each === name).map(([, each]) => each);
    const step = { number: beats.indexOf(beat) + 1, count: beats.length };
    const known = ["vote", "discuss", "revote", "reveal", "ready", "run"].includes(beat);
    return [data.slides[name].label, known ? say(beat) : step.count > 1 && say("step", step)];
  }

  function draw(at) {
    const index = data.presses.findIndex((each) => each.join("/") === at);
    slide = data.slides[data.presses[index]?.[0]];
    side.hidden = !slide;
    if (!slide) {
      const opener = button(say("open"), openProjector, "button.primary");
      now.replaceChildren(el("p.notice", { role: "status" }, say("no_projector")), opener);
      return;
    }
    const [label, beat] = named(index);
    const notes = slide.notes.map(([title, text]) =>
      el("p", {}, title && el("b", {}, title), text),
    );
    now.replaceChildren(el("p.aside", {}, slide.clock, beat && ` · ${beat}`), el("h2", {}, label));
    now.append(...notes);
    const next = data.presses[index + 1];
    coming.textContent = next
      ? named(index + 1)
          .filter(Boolean)
          .join(" · ")
      : say("last");
    small.show(next);
    const [question, right, why] = slide.answer ?? [];
    const said = [el("p", {}, question), el("p.caption", {}, right), el("p", {}, why)];
    answer.hidden = !slide.answer;
    answer.replaceChildren(el("h3", {}, say("answer")), ...said, votes);
  }

  function look() {
    const deck = deckOnTheWall();
    const cut = deck && (new URL(projector.location.href).searchParams.get("cut") ?? "");
    if (deck && cut !== (new URLSearchParams(location.search).get("cut") ?? "")) {
      const url = withQuery({ cut });
      if (!cut) url.searchParams.delete("cut");
      go(url, { replace: true });
    } else if (deck && ![`${data.edition}`, askedFor].includes(deck.dataset.edition)) {
      askedFor = deck.dataset.edition; // the deck's file has changed
      refresh();
    }
    if (deck?.dataset.at !== shown || !now.firstChild) {
      if (shown && deck) started ??= keep("class-started", Date.now());
      draw((shown = deck?.dataset.at));
    }
    const seconds = started ? Math.floor((Date.now() - started) / 1000) : 0;
    time.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const later = Object.values(data.slides).find(({ minute }) => minute > slide?.minute);
    const count = Math.floor(seconds / 60) - (later?.minute ?? Infinity);
    pace.textContent = slide?.minute !== null && count > 0 ? say("behind", { count }) : "";
  }

  function onKey(event) {
    if (!FORWARDED.includes(event.key) || !isPlainKey(event)) return;
    event.preventDefault();
    press(event.key);
  }

  const restart = () => (started = keep("class-started", Date.now()));
  const turns = [
    button(`‹ ${say("back")}`, () => press("PageUp")),
    button(`${say("forward")} ›`, () => press("PageDown"), "button.primary"),
  ];
  root.append(el("div.actions", {}, time, button(say("restart"), restart, "quiet"), pace, turns));
  root.append(now, side);
  addEventListener("keydown", onKey, { signal });
  const looking = setInterval(look, LOOK_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(looking));
  look();
  if (!data.phones) return;
  watchCount(signal, ({ answered: count }) => {
    votes.textContent = `${count} ${t("teach.count.votes", { count })}`;
  });
}
