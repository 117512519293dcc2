// The URL is the lesson's state. Streamlit reruns on Back and Forward, so going anywhere is a
// history entry plus that same event: no reload, and the session lives on.
import { keep, recall } from "../host/storage.js";
import { isFigure } from "./dom.js";

// What the reader has chosen for every screen.
function choicesInUrl() {
  const query = [...new URLSearchParams(location.search)];
  const isChoice = ([name, value]) =>
    name === "lang" || (name === "theme" && ["light", "dark"].includes(value));
  return Object.fromEntries(query.filter(isChoice));
}
let choices = recall("choices") ?? {};

export function withQuery(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
  return url;
}

export function withChoices(address, names = ["lang", "theme"]) {
  const [url, chosen] = [new URL(address, location.href), choicesInUrl()];
  for (const name of names) {
    if (chosen[name] && !url.searchParams.has(name)) url.searchParams.set(name, chosen[name]);
  }
  return url;
}

// The theme and ?figure=1 come along, so no view has to remember them.
export function go(address, { replace = false } = {}) {
  const url = withChoices(address, ["theme"]);
  if (isFigure()) url.searchParams.set("figure", "1");
  window.draftlabSite?.addressOf(url);
  history[replace ? "replaceState" : "pushState"](null, "", url);
  choices = keep("choices", choicesInUrl());
  dispatchEvent(new PopStateEvent("popstate"));
}

// An empty value takes its name out of the URL.
export function changeQuery(values) {
  const url = withQuery(values);
  for (const name in values) if (values[name] === "") url.searchParams.delete(name);
  if (url.href !== location.href) go(url, { replace: true });
}

// Keeps a text field's value in the URL: after a pause in the typing, and when the field is left.
export function onTyping(field, name, signal) {
  let timer;
  const put = () => {
    clearTimeout(timer);
    changeQuery({ [name]: field.value.trim() });
  };
  field.addEventListener("change", put);
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(put, 500);
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
}

// For settings that a view draws by itself. The function returned puts them in the URL without
// going anywhere, after a pause: Safari refuses a history entry for every slider move.
export function rememberInUrl(signal) {
  let timer = null;
  addEventListener("popstate", () => clearTimeout(timer), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  return (values) => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", withQuery(values)), 120);
  };
}

// History from before a change of language or theme still names the old one.
function keepChoices() {
  const now = choicesInUrl();
  if (Object.keys(choices).some((name) => choices[name] !== now[name]))
    go(withQuery(choices), { replace: true });
}

addEventListener("popstate", keepChoices);
// Frames in one tab share its storage, and each has a language and a theme of its own.
const returned = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
if (returned && !isFigure()) keepChoices();
else choices = keep("choices", choicesInUrl());
