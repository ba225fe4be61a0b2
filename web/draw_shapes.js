// Draws a `drawing` or a `network`, which come already laid out.

const REACH_OF_LINE = 11;
const REACH_OF_SHAPE = 4;
const POINTS_OF_FLIGHT = 10;

/** @param {string | undefined} colour */
function paintOf(colour) {
  return colour ? `var(--paint-${colour.replace(" ", "-")})` : "none";
}

/** @param {number[]} numbers @returns {Point[]} */
function pointsOfLine(numbers) {
  return inRowsOf(numbers, 2).map(([x, y]) => [x, y]);
}

/** @param {Shape} shape */
function styleOfShape({ink, fill, width = 0}) {
  return {class: "shape", style: `stroke: ${paintOf(ink)}; fill: ${paintOf(fill)}`, "stroke-width": width};
}

/**
 * Around the shape's own origin, which for all but a line is its centre.
 * @param {Shape} shape
 */
function shapeElements(shape) {
  const {form, at, fill, text} = shape,
    [, , width, height] = at,
    style = styleOfShape(shape);
  /** @type {SVGElement[]} */
  const elements = [];
  if (form === "line") elements.push(svg("path", {d: `M${at.join(" ")}${fill ? "Z" : ""}`, ...style}));
  if (form === "circle") elements.push(svg("circle", {r: width / 2, ...style}));
  if (form === "box") {
    const rx = Math.min(7, width / 5, height / 5);
    elements.push(svg("rect", {x: -width / 2, y: -height / 2, width, height, rx, ...style}));
  }
  if (text) {
    const [words, size, colour] = text;
    elements.push(
      svg("text", {"font-size": size, class: "shape-text", style: `fill: ${paintOf(colour)}`}, words),
    );
  }
  return elements;
}

/**
 * A band along a line.
 * @param {Point[]} points
 */
function bandAround(points) {
  const sides = [1, -1].map((side) =>
    points.map(([x, y], i) => {
      const [[x1, y1], [x2, y2]] = [points[i - 1] ?? points[i], points[i + 1] ?? points[i]];
      const reach = (side * REACH_OF_LINE) / (Math.hypot(x2 - x1, y2 - y1) || 1);
      return [x - (y2 - y1) * reach, y + (x2 - x1) * reach];
    }),
  );
  return [...sides[0], ...sides[1].reverse()];
}

/** @param {Shape} shape @returns {Slot} */
function slotOfShape(shape) {
  const {form, at, fill} = shape;
  if (form === "line") {
    const corners = fill ? pointsOfLine(at) : bandAround(pointsOfLine(at));
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const box = {x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y};
    return {...keysOfShape(shape), ...box, outline: `M${corners.join(" ")}Z`};
  }
  const margin = form === "box" ? 1.5 : REACH_OF_SHAPE;
  const [width, height] = [at[2] + 2 * margin, at[3] + 2 * margin];
  const slot = {...keysOfShape(shape), x: at[0] - width / 2, y: at[1] - height / 2, width, height};
  const half = (/** @type {number} */ across) => `a${width / 2} ${width / 2} 0 0 0 ${across} 0`;
  return form === "circle" ? {...slot, outline: `M${slot.x} ${at[1]}${half(width)}${half(-width)}Z`} : slot;
}

/**
 * A shape that is the only one with its name, or with its look, glides from its place in the picture before.
 * A line of many points is keyed as a plot's is, so that a dot flies along it when it is new.
 * @param {number} width
 * @param {number} height
 * @param {Shape[]} shapes
 * @returns {Drawing}
 */
function drawShapes(width, height, shapes) {
  const looks = shapes.map(({form, at, keys, text}) =>
    JSON.stringify([form, keys ?? [at.slice(2), text?.[0]]]),
  );
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const look of looks) counts.set(look, (counts.get(look) ?? 0) + 1);
  const pieces = shapes.map((shape, i) => {
    if (shape.form === "line" && !shape.fill && !shape.keys && shape.at.length >= 2 * POINTS_OF_FLIGHT)
      return svg("polyline", {points: `${shape.at}`, "data-key": `${shape.at}`, ...styleOfShape(shape)});
    const [x, y] = shape.form === "line" ? [0, 0] : shape.at;
    const glides = shape.form !== "line" && shape.form !== "caption" && counts.get(looks[i]) === 1;
    return piece(glides ? looks[i] : `${looks[i]} ${shape.at} ${shape.fill}`, x, y, ...shapeElements(shape));
  });
  return {width, height, shapes: pieces, slots: namedShapes(shapes).map(slotOfShape)};
}
