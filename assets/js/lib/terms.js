// A marked word opens its definition in place, so that nobody loses their screen to look it up.
import { button, el } from "./dom.js";

export function defineTerms(t, signal) {
  function open() {
    const term = document.body.dataset.tappedTerm; // see early.js
    if (!term) return;
    delete document.body.dataset.tappedTerm;
    const language = new URLSearchParams(location.search).get("lang");
    const query = new URLSearchParams(language ? { term, lang: language } : { term });
    const close = () => dialog.close();
    const dialog = el(
      "dialog.dl.definition",
      {
        "aria-label": t(`terms.${term}.name`),
        onclose: () => dialog.remove(),
        onclick: ({ target }) => (target === dialog || target.href) && close(),
      },
      el(
        "div",
        {},
        el("h2", {}, t(`terms.${term}.name`)),
        el("p", {}, t(`terms.${term}.meaning`)),
        el(
          "div.actions",
          {},
          button(t("site.term.close"), close),
          el("a", { href: `./glossary?${query}` }, t("site.term.glossary")),
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  }
  addEventListener("term", open, { signal });
  open();
}
