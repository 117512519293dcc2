// Unseen, on every page: sets the document's language and follows the lesson's own links.
import { defineTerms } from "../lib/terms.js";
import { go, withQuery } from "../lib/location.js";

export default function ({ data, t, signal }) {
  document.documentElement.lang = data.language;
  defineTerms(t, signal);
  document.addEventListener("click", follow, { signal });
  document.addEventListener("click", closeMenu, { signal });
  document.addEventListener("keyup", (event) => event.key === "Escape" && closeMenu(event), {
    signal,
  });
  // Outside a field, Streamlit takes R as "rerun" and C as "clear the caches".
  const swallow = (event) => {
    const typing = event.target.matches?.(
      "textarea, select, input[type=text], input[type=password]",
    );
    if (/^[rc]$/i.test(event.key) && !typing) event.stopPropagation();
  };
  addEventListener("keydown", swallow, { capture: true, signal });
}

function closeMenu(event) {
  const menu = document.querySelector(".site details[open]");
  if (menu && !(event.type === "click" && event.target.closest(".site summary"))) menu.open = false;
}

// A link with data-keep changes part of the query and keeps the rest. Its value says how:
// "push" opens a new screen, "top" scrolls up on this one, and "replace" stays in place.
function follow(event) {
  const link = event.target.closest?.(".dl a[href]");
  const elsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || event.defaultPrevented || link.origin !== location.origin) return;
  if (link.hasAttribute("download")) return;
  event.preventDefault();
  const { keep } = link.dataset;
  const changes = Object.fromEntries(new URLSearchParams(link.dataset.set ?? link.search));
  go(keep ? withQuery(changes) : link.href, { replace: keep === "replace" });
  if (keep === "replace") return;
  document.querySelector('[data-testid="stMain"]')?.scrollTo({ top: 0 });
  if (keep !== "top") focusNextTitle();
}

// Keyboard and screen reader users continue from the new title, not from the old link.
function focusNextTitle() {
  const old = document.querySelector(".dl h1");
  const observer = new MutationObserver(() => {
    const title = document.querySelector(".dl h1");
    if (!title || title === old) return;
    observer.disconnect();
    title.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  setTimeout(() => observer.disconnect(), 3000);
}
