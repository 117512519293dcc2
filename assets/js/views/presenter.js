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

export default function ({ root, data, t, signal }) {
  const say = (key, values) => t(`teach.presenter.${key}`, values);
  const [now, side] = [el("section.now"), el("section.side")];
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
    if (!slide) {
      const opener = button(say("open"), openProjector, "button.primary");
      now.replaceChildren(el("p.notice", { role: "status" }, say("no_projector")), opener);
      return side.replaceChildren();
    }
    const [label, beat] = named(index);
    const notes = slide.notes.map(([title, text]) =>
      el("p", {}, title && el("b", {}, title), text),
    );
    now.replaceChildren(el("p.aside", {}, slide.clock, beat && ` · ${beat}`), el("h2", {}, label));
    now.append(...notes);
    const [next, nextBeat] = data.presses[index + 1] ? named(index + 1) : [say("last")];
    const [question, right, why] = slide.answer ?? [];
    const answer = [el("p", {}, question), el("p.caption", {}, right), el("p", {}, why)];
    side.replaceChildren(
      el("div", {}, el("h3", {}, say("next")), el("p.caption", {}, next), el("p", {}, nextBeat)),
      slide.answer ? el("div.answer", {}, el("h3", {}, say("answer")), answer, votes) : "",
    );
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
    const following = Object.values(data.slides).find(({ minute }) => minute > slide?.minute);
    const count = Math.floor(seconds / 60) - (following?.minute ?? Infinity);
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
