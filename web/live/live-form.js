// The prompt and its settings. They stay in this tab, through errors, reloads and a lost session.
import { button, el, footnote, setAvailable } from "../kit/dom.js";
import { slider } from "../kit/slider.js";
import { keep, recall } from "../host/storage.js";
import { ownModel } from "./own-model.js";

const BRIEF_TOKENS = 40; // two such answers fit on a phone

// Without `data.pairs`, it runs the learner's own model.
export default function (view) {
  const { root, t, state, send } = view;
  let { data } = view;
  const own = !data.pairs && ownModel(view, { lanes: true, onChange: () => draw() });
  const name = own ? "own-form" : "live-form";
  const usual = {
    prompt: data.prompts[0].text,
    window: 4,
    length: 64,
    temperature: 0,
    pair: 0,
    auto: !own,
    drafter: data.drafters[0][0],
  };
  const form = (state.form ??= { ...usual, ...recall(name) });
  if (!data.pairs?.[form.pair]) form.pair = 0;

  function change(values) {
    keep(name, Object.assign(form, values));
    draw();
  }

  function submit() {
    const characters = [...form.prompt.slice(0, 4 * data.longest_prompt)].length;
    const tooLong = characters > data.longest_prompt;
    const request = {
      ...(data.brief ? { ...usual, length: BRIEF_TOKENS } : form), // settings that are not shown do not count
      prompt: tooLong ? "" : form.prompt,
      characters: tooLong ? form.prompt.length : 0,
    };
    if (!own) return send(request);
    return form.prompt.trim() ? own.run(request) : prompt.focus();
  }

  const prompt = el("textarea", {
    rows: 1,
    "aria-label": t("live.form.prompt"),
    placeholder: t("live.form.prompt"),
    oninput: () => change({ prompt: prompt.value }),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run.click(),
  });
  const run = button("", submit, "button.primary", { "data-testid": "run-live" });
  const presets = data.prompts.map(({ label, text }) =>
    button(label, () => change({ prompt: text }), "pill"),
  );
  const control = (key, label, options) =>
    slider({ label, value: form[key], onInput: (value) => change({ [key]: value }), ...options });
  const size = control("window", t("tokens.window"), { min: 1, max: 12 });
  const length = control("length", t("live.form.length"), {
    min: 8,
    max: own ? 256 : 512,
    step: 8,
  });
  const temperature = control("temperature", t("live.form.temperature"), {
    min: 0,
    max: 1.5,
    step: 0.1,
    format: (value) => t.number(value, "1"),
  });
  const auto = el("input", { type: "checkbox", onchange: () => change({ auto: auto.checked }) });
  const pair = el(
    "select",
    { onchange: () => change({ pair: pair.selectedIndex }) },
    (data.pairs ?? []).map(({ label }) => el("option", {}, label)),
  );
  const drafter = el(
    "select",
    { onchange: () => change({ drafter: drafter.value }) },
    data.drafters.map(([value, label]) => el("option", { value }, label)),
  );
  const best = data.best_here;
  const offer =
    best &&
    button(
      t("live.form.best_here", {
        name: new Map(data.drafters).get(best.drafter),
        target: data.pairs[best.pair].label,
        speedup: best.speedup,
      }),
      () => {
        change({ drafter: best.drafter, pair: best.pair, auto: true });
        return submit();
      },
      "quiet",
    );
  const note = el("p.aside", { role: "note" });

  function draw() {
    if (prompt.value !== form.prompt) prompt.value = form.prompt;
    presets.forEach((each, i) =>
      each.setAttribute("aria-pressed", data.prompts[i].text === form.prompt),
    );
    auto.checked = size.input.disabled = form.auto;
    pair.selectedIndex = form.pair;
    drafter.value = form.drafter;
    if (own) drawForOwnModel();
    else drawForServer();
  }

  function drawForOwnModel() {
    run.textContent = own.label(t("live.form.run"));
    setAvailable(run, own.isAvailable());
    note.textContent = t(`live.own.${own.isHere() ? "hunt" : "about"}`);
  }

  function drawForServer() {
    const { download } = data.pairs[data.brief ? 0 : form.pair];
    const gigabytes = download / 1e9;
    run.textContent = download ? t("live.form.download", { gigabytes }) : t("live.form.run");
    setAvailable(run, !data.running);
    if (offer) {
      setAvailable(offer, !data.running);
      offer.hidden = data.pairs[best.pair].download !== 0; // it states no download, so starts none
    }
    note.hidden = download === 0;
    note.textContent = t(`live.form.${download ? "download_note" : "size_unknown"}`);
  }

  function update(fresh) {
    data = fresh;
    // Opening a recording offers its prompt, but never in place of one that the learner typed.
    const untouched = data.prompts.some(({ text }) => text === form.prompt);
    if (data.suggested && data.suggested !== state.suggested && untouched)
      form.prompt = data.suggested;
    state.suggested = data.suggested;
    draw();
  }

  update(data);
  const pills = el("div.pills", { role: "group", "aria-label": t("live.form.presets") }, presets);
  const invites = own || data.brief; // with its examples in sight
  const settings = el(
    "details",
    { open: state.open ? "" : null, ontoggle: () => (state.open = settings.open) },
    el("summary", {}, t("live.form.settings")),
    el(
      "div.settings",
      {},
      !invites && pills,
      el(
        "div.actions",
        {},
        el("label.field", {}, t("live.form.drafter"), drafter),
        !own && el("label.field", {}, t("live.form.target"), pair),
      ),
    ),
    el(
      "div.sliders",
      {},
      el(
        "div.with-auto",
        {},
        size.element,
        !own && el("label.field", {}, auto, t("live.form.auto")),
      ),
      length.element,
      temperature.element,
    ),
    footnote(t("live.form.chance")),
  );
  const title = el("p.aside", {}, t("live.form.your_turn"));
  const parts = [!data.brief && title, invites && pills, el("div.ask", {}, prompt, run), offer];
  const panel = el("div.live-form", {}, parts, !data.brief && settings, note, own && own.removal);
  root.append(panel, own ? own.element : "");
  return update;
}
