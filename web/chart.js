// Axes with a grid, for plots, payoff lines and thermographs.

const CHART = {width: 560, height: 360, left: 52, right: 40, top: 26, bottom: 52};
const LABEL_SIZE = 22; // on a phone, where it is largest
const COLOURS = ["left", "right", "accent", "violet", "ochre", "rose"].map((name) => `var(--${name})`);

/**
 * An interval round the numbers that begins and ends on a tick.
 * @param {number[]} numbers
 * @param {number} base
 */
function scaleFor(numbers, base) {
  const finite = numbers.filter(Number.isFinite);
  let low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0),
    high = finite.reduce((a, b) => Math.max(a, b), low);
  if (low === high)
    [low, high] = [low - Math.max(1, Math.abs(low) / 10), high + Math.max(1, Math.abs(high) / 10)];
  const power = base ** Math.floor(Math.log((high - low) / 7) / Math.log(base));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 7) ?? 10);
  const first = Math.floor(low / step + 1e-9),
    count = Math.ceil(high / step - 1e-9) - first;
  const ticks = Array.from({length: count + 1}, (_, i) => Number(((first + i) * step).toPrecision(10)));
  return {low: first * step, span: count * step, ticks};
}

class Chart {
  /**
   * @param {Point[]} points All that must be in sight.
   * @param {{x?: string, y?: string, mirrored?: boolean, base?: number, noted?: [Exact, Exact]}} options
   *   The noted point has its coordinates written on the axes, in place of the ticks near them.
   */
  constructor(points, options = {}) {
    this.options = options;
    this.across = scaleFor(
      points.map(([x]) => x),
      options.base ?? 10,
    );
    this.up = scaleFor(
      points.map(([, y]) => y),
      options.base ?? 10,
    );
  }

  /**
   * From the data's coordinates to the picture's.
   * @param {Point} point
   * @returns {Point}
   */
  place([x, y]) {
    const share = (x - this.across.low) / this.across.span;
    const {width, height, left, right, top, bottom} = CHART;
    return [
      left + (this.options.mirrored ? 1 - share : share) * (width - left - right),
      height - bottom - ((y - this.up.low) / this.up.span) * (height - top - bottom),
    ];
  }

  axes() {
    const {width, height, left, right, top, bottom} = CHART,
      floor = height - bottom;
    const {noted} = this.options,
      [notedX, notedY] = noted ? this.place([roughly(noted[0]), roughly(noted[1])]) : [Infinity, Infinity];
    const uprights = this.across.ticks.flatMap((tick) => {
      const [x] = this.place([tick, 0]);
      return [
        svg("path", {d: `M${x} ${top}V${floor}`, class: tick ? "grid" : "axis"}),
        svg("text", {x, y: floor + 18, class: "tick faint"}, Math.abs(x - notedX) < 48 ? "" : `${tick}`),
      ];
    });
    const levels = this.up.ticks.flatMap((tick) => {
      const [, y] = this.place([0, tick]);
      return [
        svg("path", {d: `M${left} ${y}H${width - right}`, class: tick ? "grid" : "axis"}),
        svg(
          "text",
          {x: left - 12, y, class: "tick faint before"},
          Math.abs(y - notedY) < 20 ? "" : `${tick}`,
        ),
      ];
    });
    return [
      ...uprights,
      ...levels,
      ...(noted
        ? [
            svg("text", {x: notedX, y: floor + 18, class: "label"}, tersely(noted[0])),
            svg("text", {x: left - 10, y: notedY, class: "label before"}, tersely(noted[1])),
          ]
        : []),
      svg("text", {x: (left + width - right) / 2, y: height - 9, class: "tick faint"}, this.options.x ?? ""),
      svg("text", {x: left - 24, y: 5, class: "tick faint after"}, this.options.y ?? ""),
    ];
  }

  /** @param {Point[]} points @param {string} style @param {string} colour */
  line(points, style = "", colour = "var(--ink)") {
    const placed = points.map((point) => this.place(point).join()).join(" ");
    return svg("polyline", {points: placed, class: `line ${style}`, style: `--colour: ${colour}`});
  }

  /** @param {Point} point @param {string} key */
  dot(point, key = "") {
    return piece(key, ...this.place(point), svg("circle", {r: 8, class: "dot"}));
  }

  /** @param {Point} point @param {Point} offset @param {string} text @param {string} colour */
  label(point, [right, down], text, colour = "var(--ink)") {
    const [x, y] = this.place(point),
      side = right < 0 ? "before" : right > 0 ? "after" : "";
    return svg("text", {x: x + right, y: y + down, class: `label ${side}`, style: `fill: ${colour}`}, text);
  }

  /** @param {string} label @param {Node[]} shapes */
  whole(label, shapes) {
    const whole = canvas(CHART.width, CHART.height, label, [...this.axes(), ...shapes]);
    whole.classList.add("chart");
    return whole;
  }
}

/**
 * @param {Point[]} points
 * @param {Point[][]} lines
 * @param {Point[]} inSight Keeps the scale steady in play.
 * @returns {Drawing}
 */
function drawPlot(points, lines, inSight) {
  const chart = new Chart([...points, ...lines.flat(), ...inSight]);
  const strokes = lines.map((line, i) => {
    const stroke = chart.line(line, "", COLOURS[i % COLOURS.length]);
    stroke.dataset.key = JSON.stringify(line);
    return stroke;
  });
  const dots = points.map((point, i) => chart.dot(point, `${i}`));
  return {
    width: CHART.width,
    height: CHART.height - 20,
    shapes: [...chart.axes(), ...strokes, ...dots],
    slots: [],
  };
}
