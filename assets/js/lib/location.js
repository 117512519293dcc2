// The URL is the lesson's state. Streamlit reruns on Back and Forward, so going anywhere is a
// history entry plus that same event: no reload, and the session lives on.
import { keep, recall } from "./storage.js";

const languageInUrl = () => new URLSearchParams(location.search).get("lang");
let language = recall("language");

export function withQuery(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
  return url;
}

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  language = keep("language", languageInUrl());
  dispatchEvent(new PopStateEvent("popstate"));
}

// History from before a change of language still names the old one.
function keepLanguage() {
  if (language && language !== languageInUrl())
    go(withQuery({ lang: language }), { replace: true });
}

addEventListener("popstate", keepLanguage);
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") keepLanguage();
else language = keep("language", languageInUrl());
