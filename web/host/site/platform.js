// In a SCORM package: saves the learner's place and lesson/progress/report.py's report.
import { unanswered } from "../channel.js";
import { el } from "../../kit/dom.js";

const RETRY_MILLISECONDS = 4000;
const LONGEST_LOCATION = 255;
// For each, another value that does no harm if it is the one that stays.
const ALMOST = {
  "cmi.suspend_data": (data) => `${data} `,
  "cmi.core.score.raw": (score) => `${score}.0`,
  "cmi.core.lesson_status": () => "incomplete",
  "cmi.core.lesson_location": () => "",
};
const site = window.draftlabSite;
const { api } = window.draftlabPlatform ?? {};
const line = el("p.dl.connection.platform", { role: "alert" });
const [wanted, saved] = [{ "cmi.core.exit": "suspend" }, {}];
let [leftOut, hasFailed, timer] = [false, false, null];

function say(key) {
  const language = site.languageOf(new URLSearchParams(location.search));
  const text = key ? site.texts[language][`platform.${key}`] : "";
  if (line.textContent !== text) line.textContent = text;
}

function commit(values) {
  try {
    const set = values.map(([name, value]) => api.LMSSetValue(name, value));
    return [...set, api.LMSCommit("")].every((result) => String(result) === "true");
  } catch {
    return false;
  }
}

function save() {
  clearTimeout(timer);
  if (!api) return say("absent");
  const changed = Object.entries(wanted).filter(([name, value]) => saved[name] !== value);
  // Moodle sends only what has changed since its last try, even if that one failed.
  const others = changed.filter(([name]) => name in ALMOST);
  if (hasFailed) commit(others.map(([name, value]) => [name, ALMOST[name](value)]));
  hasFailed = changed.length > 0 && !commit(changed);
  if (hasFailed) timer = setTimeout(save, RETRY_MILLISECONDS);
  else Object.assign(saved, wanted);
  say(hasFailed ? "not_saved" : leftOut && "left_out");
}

export function report({ completed, score, suspend_data, left_out }) {
  leftOut = left_out;
  if (completed) wanted["cmi.core.lesson_status"] = "completed";
  Object.assign(wanted, {
    "cmi.suspend_data": suspend_data,
    "cmi.core.score.min": "0",
    "cmi.core.score.max": "100",
    "cmi.core.score.raw": String(score),
  });
  save();
}

function notePlace() {
  const address = location.href.slice(site.root.length);
  const isShort = address.length <= LONGEST_LOCATION;
  wanted["cmi.core.lesson_location"] = isShort ? address : address.split("?")[0];
}

export function connectToPlatform() {
  document.body.append(line);
  if (api?.LMSGetValue("cmi.core.lesson_status") === "not attempted") {
    wanted["cmi.core.lesson_status"] = "incomplete";
  }
  // Not at once, since a platform may keep the page waiting while it saves.
  addEventListener("popstate", () => {
    notePlace();
    clearTimeout(timer);
    timer = setTimeout(save, 500);
  });
  const isUnsaved = () => hasFailed || unanswered().length > 0;
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  addEventListener("pagehide", () => {
    notePlace();
    save();
    api?.LMSFinish("");
  });
  save();
}
