// The static site as a host. Until Python has started it shows screens that were drawn at export,
// and keeps whatever needs more. From then on, Python draws every screen.
import { connect, refresh, refuse, unanswered } from "../channel.js";
import { isFigure } from "../../kit/dom.js";
import { readLogsWith } from "../../kit/requests.js";
import { shareLinksAs } from "../../kit/share.js";
import { getPlotlyFrom } from "../chart.js";
import { draw, page } from "../page.js";
import { connectToPlatform, report } from "./platform.js";
import { prepared } from "./prepared.js";
import { Crash, call, python, start } from "./python.js";
import views from "./views.js"; // export/bundles.py writes it
import { readVotes, writeVotes } from "./votes.js";

const { draftlabSite: site, draftlabPlatform: platform } = window;
let place = placeInUrl(); // as of the last move: a slider changes the URL without one
let shown = null; // the place on the screen
let [message, lastId] = [null, null]; // the newest that Python has not been given
let [turn, asking, askAgain] = [0, false, false];
let [needsPython, logs, neededAt] = [false, 0, null];

function placeInUrl() {
  const name = site.pages[location.pathname.slice(new URL(site.root).pathname.length)];
  const query = new URLSearchParams(location.search);
  const language = site.languageOf(query);
  return { page: name, query: Object.fromEntries(query), language, address: `${name}?${query}` };
}

function noteWaiting() {
  const waits = needsPython || logs > 0;
  neededAt = waits ? (neededAt ?? performance.now()) : null;
  if (waits) start();
  page.dataset.state = waits || asking ? "waiting" : "drawn";
}

async function show(at, parts) {
  const mine = ++turn;
  await site.styled;
  if (mine !== turn || at !== place) return;
  shown = at;
  draw(parts, views);
}

async function showPrepared() {
  const [at, mine] = [place, ++turn];
  const { parts, waiting, foreseen } = await prepared(at);
  if (mine !== turn || python.phase === "ready") return;
  needsPython = !parts || (!foreseen && unanswered().length > 0);
  // On one page, the old screen is a better place to wait than an empty one.
  const instead = parts ?? (shown?.page === at.page ? null : waiting);
  if (instead) await show(at, instead);
  else if (!shown) site.recover();
  noteWaiting();
}

// One request at a time, each with the newest address and message.
async function ask() {
  askAgain = true;
  if (asking) return;
  [asking, needsPython] = [true, false];
  noteWaiting();
  while (askAgain) {
    const at = place;
    const { root, take_home } = site;
    const request = {
      ...at,
      root,
      take_home,
      has_model: Boolean(site.model),
      in_platform: Boolean(platform),
      message,
      votes: readVotes(),
    };
    [askAgain, message] = [false, null];
    const languages = [site.languageOf(new URLSearchParams())];
    const answer = await call("respond", JSON.stringify({ ...request, languages })).then(
      JSON.parse,
      survive,
    );
    if (!answer) return;
    if (answer.votes) writeVotes(answer.votes, site.texts[at.language].votes_not_stored);
    if (answer.report) report(answer.report);
    if (at !== place) continue;
    const [asked, given] = [at.query, answer.query].map((each) => `?${new URLSearchParams(each)}`);
    if (given !== asked) {
      history.replaceState(null, "", given);
      place = placeInUrl();
    }
    await show(place, answer.parts);
  }
  asking = false;
  page.dataset.python = "ready";
  noteWaiting();
}

// The action that brought Python down would do so at every start, and hold up all the others.
function survive(error) {
  asking = false;
  const size = (action) => JSON.stringify(action).length;
  const [largest] = unanswered().sort((a, b) => size(b) - size(a));
  if (!(error instanceof Crash && largest)) throw error;
  refuse(largest, site.texts[place.language].too_much);
  start();
  python.ready.then(refresh);
}

function update() {
  page.dataset.state = "waiting";
  return (python.phase === "ready" ? ask() : showPrepared()).catch((error) => {
    site.say("unexpected");
    throw error;
  });
}

function post(newest) {
  if (newest.id === lastId) return; // a worker loses nothing, so a repeat can be dropped
  [message, lastId] = [newest, newest.id];
  queueMicrotask(update);
}

function whileStarting(status) {
  if (python.phase === "ready" && page.dataset.python) return status;
  const waited = neededAt === null ? 0 : performance.now() - neededAt;
  const why = ["idle", "ready"].includes(python.phase) ? "starting" : python.phase;
  return { ...status, waited, why, share: python.share };
}

async function readLog(blob) {
  noteWaiting(logs++);
  return JSON.parse(await call("readLog", blob).finally(() => noteWaiting(logs--)));
}

// The document itself, with no redirect, and in the language's own title and preview picture.
function ofItsDocument(url, language) {
  const folder = language === site.fallback ? "" : `${language}/`;
  const link = new URL(site.root + folder + url.href.slice(site.root.length));
  link.pathname = link.pathname.replace(/\/?$/, "/");
  if (folder) link.searchParams.delete("lang");
  return link;
}

addEventListener("popstate", () => update((place = placeInUrl())));
getPlotlyFrom(`${site.root}${site.runtime}plotly.js`, site.recover);
readLogsWith(readLog);
shareLinksAs(ofItsDocument);
if (platform) connectToPlatform();
await platform?.restored;
python.ready.then(refresh);
connect(post, whileStarting);
await update();

// The fonts come before Python, which would take the whole connection.
page.getBoundingClientRect(); // a layout, which asks for them
await document.fonts.ready;
if (isFigure()) {
  // In someone else's page, most readers only scroll past.
  for (const type of ["pointerdown", "focusin"]) addEventListener(type, start, { once: true });
} else {
  start();
  await python.ready;
  if (!platform) navigator.serviceWorker?.register(`${site.root}service-worker.js`).catch(() => {});
}
