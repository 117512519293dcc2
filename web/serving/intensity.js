// @ts-check
// The roofline as a drawing: how much of the chip's speed a pass can use, by its intensity.
import { el } from "../kit/dom.js";
import { slider } from "../kit/slider.js";
import { svg } from "../kit/svg.js";

const [ACROSS, UP] = [
  [1, 10, 100, 1000],
  [10, 100, 1000],
];
const [WIDEST, LOWEST, HIGHEST] = [6000, 2.2, 2600];

/** @param {View<IntensityView>} view */
export default function ({ root, data, t, state, signal }) {
  const say = (key, values) => t(`serving.intensity.${key}`, { ...data.hardware, ...values });
  const [chart, verdict] = [el("div.load-chart.roof"), el("p.verdict", { role: "status" })];
  state.load ??= 0;
  state.window ??= 4;

  /** @type {(plain: Pass, drafted: Pass) => Element} */
  function plot(plain, drafted) {
    const [width, height] = [chart.clientWidth, chart.clientHeight];
    const em = parseFloat(getComputedStyle(chart).fontSize);
    const [left, floor] = [2.8 * em, height - 2.7 * em];
    const x = (ratio) => left + em + ((width - left - em) * Math.log(ratio)) / Math.log(WIDEST);
    const y = (speed) => floor * (1 - Math.log(speed / LOWEST) / Math.log(HIGHEST / LOWEST));
    const text = (kind, x, y, label) => svg(`text.${kind}`, { x, y }, label);
    const { ridge, teraflops } = data.hardware;
    const [corner, roof] = [x(ridge), y(teraflops)];
    const point = (kind, { tokens, teraflops }) =>
      svg(`circle.${kind}`, { cx: x(tokens), cy: y(teraflops), r: 0.55 * em });
    return svg(
      "svg",
      { width, height, role: "img", "aria-label": say("chart") },
      svg("rect.waits", { x: left, width: corner - left, height: floor }),
      UP.map((speed) => svg("path.grid", { d: `M${left} ${y(speed)}H${width}` })),
      UP.map((speed) => text("end", left - 0.3 * em, y(speed) + 0.3 * em, String(speed))),
      ACROSS.map((ratio) => text("middle", x(ratio), floor + 1.2 * em, String(ratio))),
      text("start", left + 0.4 * em, 1.1 * em, say("up")),
      text("middle", (left + width) / 2, height - 0.3 * em, say("across")),
      text("end", corner - 0.4 * em, floor - 0.5 * em, say("memory")),
      text("start", corner + 0.4 * em, floor - 0.5 * em, say("arithmetic")),
      svg("polyline", {
        points: `${x(1)},${y(teraflops / ridge)} ${corner},${roof} ${width},${roof}`,
      }),
      text("start", corner + 0.3 * em, floor / 2, say("corner")),
      point("prefill", data.prefill),
      point("plain", plain),
      point("drafted", drafted),
    );
  }

  function show() {
    const [plain, drafted] = [0, state.window].map((window) => data.passes[state.load][window]);
    const where =
      drafted.bound === "memory" ? "free" : plain.bound === "memory" ? "partly" : "paid";
    verdict.textContent = say(where, { plain: plain.tokens, drafted: drafted.tokens });
    if (chart.clientWidth) chart.replaceChildren(plot(plain, drafted));
  }

  function control(name, options) {
    const onInput = (value) => {
      state[name] = value;
      show();
    };
    return slider({ ...options, value: state[name], onInput }).element;
  }

  const format = (load) => String(data.passes[load][0].tokens);
  const sliders = [
    control("load", { label: say("users"), min: 0, max: data.passes.length - 1, format }),
    control("window", { label: t("tokens.window"), min: 1, max: data.passes[0].length - 1 }),
  ];
  const key = ["plain", "drafted", "prefill"].map((name) =>
    el(`span.${name}`, {}, say(`key.${name}`, data.prefill)),
  );
  root.append(el("div.sliders.compact", {}, sliders), chart, el("div.points", {}, key), verdict);
  const resizes = new ResizeObserver(show);
  resizes.observe(chart);
  signal.addEventListener("abort", () => resizes.disconnect());
  show();
}
