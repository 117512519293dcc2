// Picks, from the screens that export/prepared.py drew, the one that is right for this visitor.
import { unanswered } from "../channel.js";
import { isFigure } from "../../kit/dom.js";
import { withChoices, withQuery } from "../../kit/location.js";
import { readProgress } from "../progress.js";
import { keptItems } from "../tab-storage.js";
import { json } from "./files.js";
import { linkedSimulator } from "./simulator-link.js";
import { classMayBeOn } from "./votes.js";

const site = window.draftlabSite;
let serial = 0;
const isInClass = ({ address }) => address.startsWith("teach?");

const packOf = ({ page, language }) =>
  json(`${site.root}${site.app}screens/${page}-${language}.bin`);

// Resolves to {parts, waiting, foreseen}. `parts` is null if only Python can draw this
// screen, and `waiting` is the page with nothing on it. `foreseen` is whether they show the
// outcome of every action that Python has yet to carry out.
export async function prepared(place) {
  const pack = await packOf(place);
  if (!pack) return { parts: null, waiting: null, foreseen: false };
  const { stored } = readProgress();
  const answers = storedAnswers(stored);
  const actions = unanswered();
  const foreseen = actions.map((action) => play(action, pack.moves, answers)).every(Boolean);
  const fits = (screen, query) =>
    Object.entries(screen.query).every(([name, value]) => (query[name] ?? null) === value) &&
    Object.entries(screen.answers).every(([name, given]) => (answers[name] ?? null) === given) &&
    !(screen.nothing_kept && Object.keys(keptItems()).length) &&
    !(screen.no_progress && (stored || actions.length)) &&
    !(screen.no_class && (classMayBeOn() || actions.some(isInClass)));
  const find = (query) => {
    const screen = pack.screens.find((each) => fits(each, query));
    return screen ? partsOf(screen.parts, pack, place) : null;
  };
  const parts = find(place.query) ?? (await linkedSimulator(place.query, find));
  const waiting = partsOf(pack.waiting[Number(isFigure())], pack, place);
  return { parts, waiting, foreseen };
}

// By question. An answer from another occasion is an object, which no screen was prepared for.
function storedAnswers(stored) {
  try {
    const shown = Object.entries(JSON.parse(stored).answers).filter(([, a]) => a.occasion !== null);
    return Object.fromEntries(shown.map(([name, a]) => [name, a.occasion ? a : a.given]));
  } catch {
    return {}; // Python will say what is wrong with it
  }
}

// Returns whether Python worked this action out in advance.
function play({ view, body }, moves, answers) {
  const same = (move) => move.view === view && JSON.stringify(move.body) === JSON.stringify(body);
  const move = moves.find((each) => same(each) && each.from === (answers[each.answer] ?? null));
  if (move) answers[move.answer] = move.to;
  return moves.some(same);
}

function partsOf(numbers, pack, place) {
  return numbers.map((number) => {
    const part = { ...pack.parts[number] };
    if (part.kind === "group") part.parts = partsOf(part.parts, pack, place);
    if (part.kind === "html") part.markup = withCorrectLinks(part.markup);
    if (part.kind === "view") part.address = place.address;
    if (part.script === "host/shell") {
      part.data = { ...part.data, reply: { id: null, serial: serial++ } };
    }
    return part;
  });
}

// They were drawn with no language or theme in the URL.
function withCorrectLinks(markup) {
  const html = document.createRange().createContextualFragment(markup);
  for (const link of html.querySelectorAll(
    "a[href]:not([data-term], [download], [href^='./licences'])",
  )) {
    const href = link.getAttribute("href");
    const changes = Object.fromEntries(new URLSearchParams(link.dataset.set));
    if (link.dataset.set) link.setAttribute("href", withQuery(changes).search);
    else if (href.startsWith("./")) {
      link.setAttribute("href", href.split("?")[0] + withChoices(href).search);
    }
  }
  for (const { dataset } of html.querySelectorAll("[data-share='./']")) {
    dataset.share += withChoices("./").search;
  }
  // eslint-disable-next-line no-restricted-properties -- it is only read
  return html.firstElementChild.outerHTML;
}
