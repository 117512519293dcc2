// The presenter's window. It reads the projector's window and presses its keys: see deck.js.
import { refresh } from "../host/channel.js";
import { button, el } from "../kit/dom.js";
import { askForHands, closeDialog } from "./hands.js";
import { go, withQuery } from "../kit/location.js";
import { isPlainKey, isTyping, watchForNews } from "../kit/requests.js";
import { keep, recall } from "../host/storage.js";

const LOOK_MILLISECONDS = 150;
const FORWARDED = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", "r", "b", "."];
let projector = window.opener;

const deckOnTheWall = () => onTheWall(".view-deck[data-at]");

function onTheWall(selector) {
  try {
    return projector?.closed ? null : projector?.document.querySelector(selector);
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
    // A frame that failed to load has no document that we may read.
    if (!(loaded = Boolean(frame.contentDocument?.location.search))) return;
    frame.contentDocument.documentElement.inert = true;
    if (frame.contentWindow.location.search !== wanted.search) move();
  });
  function show([step, beat] = []) {
    if ((element.hidden = !step)) return;
    wanted = withQuery({ view: "preview", step, beat });
    if (loaded) move();
    else if (!frame.src || !frame.contentDocument) frame.src = wanted;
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
  let [shown, slide] = [undefined, null];
  let timer = recall("timer") ?? {}; // when it `started`, and for which `classId`
  const setTimer = (changes) => (timer = keep("timer", { ...timer, ...changes }));

  // The projector's poll stores the hands, but the form opens here, where the keyboard is.
  function countHands() {
    const event = new CustomEvent("hands", { detail: askForHands });
    onTheWall(".view-class-count")?.dispatchEvent(event);
  }
  const hands = el("div.actions", {}, votes, button(t("teach.count.open"), countHands, "quiet"));

  function press(key) {
    if (!closeDialog()) return;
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
    now.append(...(notes.length ? notes : [el("p.aside", {}, say("no_notes"))]));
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
    answer.replaceChildren(el("h3", {}, say("answer")), ...said, hands);
  }

  // The deck and the language are the projector's.
  function followChoices() {
    const cut = new URL(projector.location.href).searchParams.get("cut");
    const { lang } = projector.document.documentElement;
    const ours = new URLSearchParams(location.search);
    if (cut === ours.get("cut") && lang === (ours.get("lang") ?? t.language)) return;
    const url = withQuery({ cut, lang });
    if (cut === null) url.searchParams.delete("cut");
    go(url, { replace: true });
  }

  function look() {
    const deck = deckOnTheWall();
    const { at, classId } = deck?.dataset ?? {};
    if (deck) followChoices();
    if (classId && classId !== timer.classId) {
      setTimer({ classId, started: timer.classId ? null : timer.started });
    }
    if (at !== shown || !now.firstChild) {
      const movedOn = shown && at && at !== data.presses[0].join("/");
      if (movedOn && !timer.started) setTimer({ started: Date.now() });
      draw((shown = at));
    }
    const count = onTheWall(".view-class-count [data-testid=votes]")?.parentElement.textContent;
    if (votes.textContent !== (count ?? "")) votes.textContent = count ?? "";
    const seconds = timer.started ? Math.floor((Date.now() - timer.started) / 1000) : 0;
    time.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const later = Object.values(data.slides).find(({ minute }) => minute > slide?.minute);
    const late = Math.floor(seconds / 60) - (later?.minute ?? Infinity);
    pace.textContent = slide?.minute !== null && late > 0 ? say("behind", { count: late }) : "";
  }

  function onKey(event) {
    if (!isPlainKey(event) || (isTyping(event) && !event.key.startsWith("Page"))) return;
    if (event.key.toLowerCase() === "h") countHands();
    else if (FORWARDED.includes(event.key)) press(event.key);
    else return;
    event.preventDefault();
  }

  const restart = () => setTimer({ started: Date.now() });
  const turns = [
    button(`‹ ${say("back")}`, () => press("PageUp")),
    button(`${say("forward")} ›`, () => press("PageDown"), "button.primary"),
  ];
  root.append(el("div.actions", {}, time, button(say("restart"), restart, "quiet"), pace, turns));
  if (data.mistake) root.append(el("p.notice.problem", { role: "alert" }, data.mistake));
  root.append(now, side);
  addEventListener("keydown", onKey, { signal });
  const looking = setInterval(look, LOOK_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(looking));
  look();
  if (data.served) watchForNews(signal, refresh);
}
