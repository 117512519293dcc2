// The URL is the lesson's state. Streamlit reruns on Back and Forward, so going anywhere is a
// history entry plus that same event: no reload, and the session lives on.

export function withQuery(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
  return url;
}

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}
