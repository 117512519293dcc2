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

// Entries from before a change of language still name the old one. Returns whether this one did.
function keepLanguage() {
  const stale = language && language !== languageInUrl();
  if (stale) history.replaceState(null, "", withQuery({ lang: language }));
  return stale;
}

addEventListener("popstate", keepLanguage, { capture: true }); // before the host reads the URL
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
if (!cameBack) language = keep("language", languageInUrl());
else if (keepLanguage()) go(location.href, { replace: true });
