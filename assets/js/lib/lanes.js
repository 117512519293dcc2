// The two lanes of a real run. Each round adds a V, some text and some time.
import { el } from "./dom.js";
import { counter } from "./tokens.js";

export const LANES = ["plain", "speculative"];

export function lane(t, name) {
  const passes = counter(t, name, `${name}-passes`);
  const clock = el("span.clock");
  const attributes = { translate: "no", tabindex: 0, role: "group", "data-testid": `${name}-text` };
  const text = el("div.written", { ...attributes, "aria-label": t(`tokens.${name}`) });
  passes.element.append(clock);
  const element = el(`div.lane.${name}`, {}, passes.element, text);

  const self = {
    element,
    text,
    rounds: 0,
    seconds: 0,
    showClock(seconds) {
      clock.textContent = t("tokens.seconds", { seconds });
    },
    add(round) {
      if (round.accepted) text.append(el("span.guessed", {}, round.accepted));
      text.append(round.added);
      passes.set(++self.rounds);
      self.showClock((self.seconds += round.seconds));
    },
    follow() {
      text.scrollTop = text.scrollHeight;
    },
    clear() {
      text.replaceChildren();
      passes.set((self.rounds = 0));
      self.showClock((self.seconds = 0));
    },
  };
  self.clear();
  return self;
}

export function provenanceLine({ source, badge, detail }) {
  return el("p.provenance", {}, el(`span.badge.${source}`, {}, badge), " ", detail);
}
