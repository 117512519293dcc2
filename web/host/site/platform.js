// In a SCORM package: saves the learner's place and lesson/progress/report.py's report.
import { el } from "../../kit/dom.js";

const RETRY_MILLISECONDS = 4000;
const LONGEST_LOCATION = 255;
const site = window.draftlabSite;
const { api } = window.draftlabPlatform ?? {};
const line = el("p.dl.connection.platform", { role: "alert" });
const [wanted, saved] = [{ "cmi.core.exit": "suspend" }, {}];
let [leftOut, timer] = [false, null];

function say(key) {
  const language = site.languageOf(new URLSearchParams(location.search));
  const text = key ? site.texts[language][`platform.${key}`] : "";
  if (line.textContent !== text) line.textContent = text;
}

function save() {
  clearTimeout(timer);
  if (!api) return say("absent");
  const changed = Object.entries(wanted).filter(([name, value]) => saved[name] !== value);
  const succeeds = (call) => {
    try {
      return String(call()) === "true";
    } catch {
      return false;
    }
  };
  const set = changed.map(([name, value]) => succeeds(() => api.LMSSetValue(name, value)));
  const isSaved = !changed.length || (succeeds(() => api.LMSCommit("")) && set.every(Boolean));
  if (isSaved) Object.assign(saved, wanted);
  else timer = setTimeout(save, RETRY_MILLISECONDS);
  say(isSaved ? leftOut && "left_out" : "not_saved");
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
  addEventListener("pagehide", () => {
    notePlace();
    save();
    api?.LMSFinish("");
  });
  save();
}
