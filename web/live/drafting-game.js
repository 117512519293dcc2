// Be the drafter: the text so far, a field for the next words, and each turn's verdicts.
import { button, el, footnote, setAvailable } from "../kit/dom.js";
import { keep, recall } from "../host/storage.js";
import { wordRow } from "../kit/tokens.js";
import { ownModel } from "./own-model.js";

export default function (view) {
  const { root, data, t, state, send } = view;
  let latest = data;
  // The words in the field, and the guess that waits for its verdict, outlive a reload.
  const kept = (state.kept ??= recall("drafting-game") ?? { typed: "", sent: null });
  const remember = (changes) => keep("drafting-game", Object.assign(kept, changes));
  const text = el("span");
  const cursor = el("span.cursor", { "aria-hidden": "true" }, "…");
  const field = el("input", {
    type: "text",
    "aria-label": t("live.drafter.field"),
    placeholder: t("live.drafter.field"),
    autocapitalize: "none",
    autocomplete: "off",
    enterkeyhint: "go",
    maxlength: 1000,
    oninput: () => remember({ typed: field.value }),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && check.click(),
  });
  const act = () => {
    if (data.focused) field.focus();
    if (latest.ended) return send({ restart: true });
    remember({ sent: { guess: field.value, turn: latest.rows.length } });
    if (!latest.own_game) return send({ ...kept.sent });
    return own.run({ game: latest.own_game, guess: field.value }, { ...kept.sent });
  };
  const own = data.offers_own && ownModel(view, { lanes: false, onChange: () => update(latest) });
  const offer = button("", () => own.run(null, { own: true }));
  let takingOver = false;
  const check = button("", act, "button.primary");
  const restart = button(t("live.drafter.restart"), () => send({ restart: true }), "quiet");
  const results = el("div", { role: "status" });

  function update(fresh) {
    latest = fresh;
    // A guess leaves the field once it is judged. It stays after an error, as do later words.
    const { typed, sent } = kept;
    if (sent && fresh.rows.length > sent.turn) {
      const rest = typed.startsWith(sent.guess) ? typed.slice(sent.guess.length) : typed;
      remember({ typed: rest, sent: null });
    }
    if (field.value !== kept.typed) field.value = kept.typed;
    field.hidden = fresh.ended;
    text.textContent = fresh.text;
    const label = t(`live.drafter.${fresh.ended ? "restart" : "check"}`);
    const needsOwn = fresh.own_game && !fresh.ended;
    check.textContent = needsOwn ? own.label(label) : label;
    const takesOver = own && own.mayStartUnasked() && !fresh.own_game && !fresh.rows.length;
    if (takesOver && !takingOver) send({ own: true, quiet: true });
    takingOver = takesOver;
    const waiting = fresh.waiting || takesOver || (needsOwn && !own.isAvailable());
    setAvailable(check, !waiting);
    offer.hidden = !own || Boolean(fresh.own_game) || takesOver || !own.isAvailable();
    if (own) offer.textContent = own.label(t("live.own.play"), "download_and_play");
    // Where the model cannot be used, starting again leads back to the recording.
    const isStuck = needsOwn && !own.mayStartUnasked();
    restart.hidden = fresh.ended || waiting || !(fresh.rows.length || isStuck);
    const rows = fresh.rows.map((tokens, index) => wordRow(t, index + 1, tokens));
    const rates = ["you", "model"].map((who, index) => {
      const rate = fresh.rates[index];
      const number = el(
        "strong",
        { "data-testid": `rate-${who}` },
        rate === null ? "–" : t.number(rate, "%"),
      );
      return el(
        "div.finding",
        {},
        number,
        t(`live.drafter.${index && fresh.own_game ? "eagle" : who}`),
      );
    });
    results.replaceChildren(
      ...(rows.length
        ? [el("div.rows", { role: "list" }, rows.slice(-3)), el("div.findings", {}, rates)]
        : []),
    );
  }

  update(data);
  root.append(
    el(
      "p.prompt",
      {},
      el("span", {}, t("tokens.prompt")),
      el("q", { translate: "no" }, data.prompt),
    ),
    el("p.so-far", { translate: "no" }, el("span", {}, text, cursor)),
    el("div.ask", {}, field, check),
    el("div.actions", {}, footnote(t("live.drafter.hint")), restart),
    results,
    own ? own.element : "",
    offer,
  );
  if (data.focused) field.focus({ preventScroll: true });
  return update;
}
