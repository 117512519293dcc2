// The roofline. Python worked out every load and window in advance; the sliders only pick one.
import { bars } from "../kit/bars.js";
import { el, fold } from "../kit/dom.js";
import { rememberInUrl } from "../kit/location.js";
import { choose } from "./server-choice.js";
import { slider } from "../kit/slider.js";
import { svg } from "../kit/svg.js";

const HEADROOM = 0.25; // for the name above the line
const TICKS = [1, 4, 16, 64, 256, 1024];

export default function ({ root, data, t, state, signal }) {
  const setting = { load: data.load, window: data.window, adaptive: data.adaptive };
  const say = (key, values) => t(`serving.roofline.${key}`, values);
  const windowAt = (load) => (setting.adaptive ? load.scheduled[setting.window] : setting.window);
  const chart = el("div.load-chart");
  const outcome = el("div.outcome");
  const [remember, changed] = [rememberInUrl(signal), {}];

  // Only what was changed goes into the URL, which may hold a log's exact figures for the rest.
  function change(values, inUrl = values) {
    Object.assign(setting, values);
    draw();
    remember(Object.assign(changed, inUrl));
  }

  function plot(now) {
    const [width, height] = [chart.clientWidth, chart.clientHeight];
    const em = parseFloat(getComputedStyle(chart).fontSize);
    const top = Math.ceil(
      Math.max(1.5, ...data.loads.map((l) => l.speedup[windowAt(l)] + HEADROOM)),
    );
    const [left, right, floor] = [2 * em, width - 1.3 * em, height - 2.7 * em];
    const x = (users) => left + ((right - left) * Math.log(users)) / Math.log(TICKS.at(-1));
    const y = (speedup) => floor - ((floor - 0.6 * em) * speedup) / top;
    const line = (kind, points) =>
      svg(`polyline.${kind}`, { points: points.map(([u, s]) => `${x(u)},${y(s)}`).join(" ") });
    const text = (kind, x, y, label) => svg(`text.${kind}`, { x, y }, label);
    const fitting = data.loads.filter(({ fits }) => fits);
    const curve = (pick) => fitting.map((load) => [load.users, load.speedup[pick(load)]]);
    const levels = Array.from({ length: top + 1 }, (_, level) => level);
    return svg(
      "svg",
      { width, height, role: "img", "aria-label": say("chart") },
      svg("rect.loss", { x: left, y: y(1), width: right - left, height: floor - y(1) }),
      levels.map((n) => svg("path.grid", { d: `M${left} ${y(n)}H${right}` })),
      levels.map((n) => text("end", left - 0.3 * em, y(n) + 0.3 * em, `${n}×`)),
      TICKS.map((users) => text("middle", x(users), floor + 1.2 * em, String(users))),
      text("middle", (left + right) / 2, height - 0.3 * em, say("users")),
      text("start", left + 0.4 * em, floor - 0.4 * em, t("chart.slower")),
      Object.entries(data.measured || {}).flatMap(([name, points], index) => {
        const [users, gain] = points[0];
        // The lower curve comes first and has its name below it, so that no line crosses a name.
        const height = index ? y(gain) - 0.4 * em : y(1) + 1.3 * em;
        const label = text("measured", x(users), height, say("measured", { name }));
        return [line("measured", points), label];
      }),
      Boolean(setting.adaptive) &&
        line(
          "fixed",
          curve(() => setting.window),
        ),
      line("bound", curve(windowAt)),
      data.measured &&
        text(
          "ideal",
          x(1.5),
          y(data.loads[0].speedup[windowAt(data.loads[0])]) - 0.6 * em,
          say("ideal"),
        ),
      now.fits &&
        svg("circle", { cx: x(now.users), cy: y(now.speedup[windowAt(now)]), r: 0.5 * em }),
    );
  }

  function draw() {
    const now = data.loads[setting.load];
    const window = windowAt(now);
    const [speedup, arithmetic] = [now.speedup[window], now.arithmetic[window]];
    const bar = (name, milliseconds) => [say(name), milliseconds, say("time", { milliseconds })];
    const mood = window === 0 ? "off" : speedup < 1 ? "slower" : "faster";
    const values = { window, cost: now.verify_cost[window] };
    outcome.replaceChildren(
      el(
        `div.result.${mood}`,
        {},
        el("strong", { "data-testid": "speedup" }, `${t.number(speedup, "2")}×`),
        el("span", {}, say(mood)),
        el("span.expected", { "data-testid": "verify-cost" }, say("verify", values)),
      ),
      bars([bar("reading", now.reading), bar("arithmetic", arithmetic)]),
      el("p", {}, say(arithmetic > now.reading ? "bound_by_arithmetic" : "bound_by_memory")),
    );
    if (!now.fits) {
      outcome.replaceChildren(el("p.notice", {}, say("too_big", { ...now, has: data.memory })));
    }
    if (chart.clientWidth) chart.replaceChildren(plot(now));
  }

  const menus = Object.entries(data.options).map(([name, options]) => {
    const onchange = () => choose(name, menu.value, { ...changed, tokens: data.chosen.tokens });
    const items = options.map(([value, label]) => el("option", { value }, label));
    const menu = el("select", { onchange }, items);
    menu.value = data.chosen[name];
    return el("label.field", {}, say(`menu.${name}`), menu);
  });
  const users = slider({
    label: say("users"),
    min: 0,
    max: data.loads.length - 1,
    value: setting.load,
    format: (index) => String(data.loads[index].users),
    onInput: (load) => change({ load }, { users: data.loads[load].users }),
  });
  const size = slider({
    label: t("tokens.window"),
    min: 1,
    max: data.loads[0].speedup.length - 1,
    value: setting.window,
    onInput: (window) => change({ window }),
  });
  const adaptive = el("input", { type: "checkbox", role: "switch" });
  adaptive.checked = setting.adaptive;
  adaptive.addEventListener("change", () => change({ adaptive: +adaptive.checked }));
  // A link that makes its point with another server must show which.
  if (!data.measured) state.open ??= true;
  const server = fold(say("change"), state, el("div.settings", {}, menus));
  root.append(
    server,
    el(
      "div.sliders.compact",
      {},
      users.element,
      size.element,
      el("label.field", {}, adaptive, say("adaptive")),
    ),
    el("div.figure", {}, chart, outcome),
  );
  const resizes = new ResizeObserver(draw);
  resizes.observe(chart);
  signal.addEventListener("abort", () => resizes.disconnect());
  draw();
}
