// Draws a graph that has been laid out, as SVG that also stands alone.
import {button, html, svg} from "./dom.js";
import {FONT_SIZE, LINE_HEIGHT} from "./layout_graph.js";

/** @import {Box, Drawing, DrawnEdge, DrawnNode, Point} from "./layout_graph.js" */

const INK = "#1f2933";
const ARROW = 9;

/** @param {Box} box @param {string} fill */
function drawText({x, y, lines}, fill) {
  const top = y - ((lines.length - 1) * LINE_HEIGHT) / 2 + 0.35 * FONT_SIZE;
  return lines.map((line, i) =>
    svg("text", {x, y: top + i * LINE_HEIGHT, fill, style: "white-space:pre"}, line),
  );
}

/** @param {DrawnNode} node @returns {SVGElement[]} */
function drawNode(node) {
  const {x, y, width, height, style} = node;
  const pen = {
    fill: style.fillcolor ?? "white",
    stroke: INK,
    "stroke-width": style.penwidth ?? 1,
    "stroke-dasharray": style.style?.includes("dashed") ? "5 3" : false,
  };
  if (style.shape === "circle") return [svg("circle", {cx: x, cy: y, r: width / 2, ...pen})];
  if (style.shape === "diamond") return [svg("path", {d: `M${x} ${y - 11}l11 11l-11 11l-11-11z`, ...pen})];
  /** @param {number} inset */
  const border = (inset) =>
    svg("rect", {
      x: x - width / 2 + inset,
      y: y - height / 2 + inset,
      width: width - 2 * inset,
      height: height - 2 * inset,
      rx: 7 - inset,
      ...pen,
    });
  return [border(0), ...(style.peripheries ? [border(3)] : []), ...drawText(node, INK)];
}

/** A curve from the first point to the last, which rounds off the corners between. @param {Point[]} points */
function curveThrough(points) {
  const steps = points.slice(1, -1).map(({x, y}, i) => {
    const next = points[i + 2];
    const share = i + 3 === points.length ? 1 : 0.5;
    return `Q${x} ${y} ${x + share * (next.x - x)} ${y + share * (next.y - y)}`;
  });
  const end = points[points.length - 1];
  return `M${points[0].x} ${points[0].y}${steps.join("")}L${end.x} ${end.y}`;
}

/** @param {DrawnEdge} edge */
function drawEdge({points, style}) {
  const colour = style.color ?? INK;
  const [before, tip] = points.slice(-2);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const base = {x: tip.x - (ARROW - 1) * Math.cos(angle), y: tip.y - (ARROW - 1) * Math.sin(angle)};
  const hasHead = style.dir !== "none";
  const line = svg("path", {
    d: curveThrough(hasHead ? [...points.slice(0, -1), base] : points),
    fill: "none",
    stroke: colour,
    "stroke-width": style.penwidth ?? 1,
    "stroke-dasharray": style.style === "dashed" ? "5 4" : false,
  });
  const transform = `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`;
  return hasHead ? [line, svg("path", {d: `M0 0l-${ARROW} 4v-8z`, fill: colour, transform})] : [line];
}

/** @param {DrawnEdge} edge */
function drawLabel({label, style}) {
  if (!label) return [];
  const {x, y, width, height} = label;
  const backing = svg("rect", {x: x - width / 2, y: y - height / 2, width, height, rx: 4, fill: "white"});
  return [backing, ...drawText(label, style.fontcolor ?? "#52606d")];
}

/** @param {Drawing} drawing */
function drawGraph({width, height, nodes, edges, legend}) {
  const picture = svg("svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": `The graph of ${legend[0]}`,
    "font-family": 'Menlo, Consolas, "DejaVu Sans Mono", monospace',
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
  });
  picture.append(svg("rect", {width, height, fill: "white"}));
  for (const shape of [...edges.flatMap(drawEdge), ...edges.flatMap(drawLabel), ...nodes.flatMap(drawNode)])
    picture.append(shape);
  return picture;
}

/** With its legend underneath. @param {Drawing} drawing */
export function graphFile(drawing) {
  const {legend} = drawing;
  const width = Math.max(drawing.width, ...legend.map((line) => line.length * 0.62 * FONT_SIZE + 32));
  const below = (legend.length + 1) * LINE_HEIGHT;
  const picture = drawGraph({...drawing, width, height: drawing.height + below});
  picture.append(
    ...drawText({x: width / 2, y: drawing.height + below / 2, width, height: 0, lines: legend}, INK),
  );
  return new XMLSerializer().serializeToString(picture);
}

/** Puts the graph into `parent`, where it can be dragged, scrolled and zoomed. @param {HTMLElement} parent @param {Drawing} drawing */
export function showGraph(parent, drawing) {
  const picture = drawGraph(drawing);
  const sheet = html("div", {class: "sheet", tabindex: 0, role: "group", "aria-label": "The graph"}, picture);
  const fitting = () =>
    Math.min((sheet.clientWidth - 2) / drawing.width, (sheet.clientHeight - 2) / drawing.height, 1.5);
  let scale = 1;
  /** Keeps the middle of the view where it is. @param {number} wanted */
  function zoom(wanted) {
    const [x, y] = [sheet.scrollLeft + sheet.clientWidth / 2, sheet.scrollTop + sheet.clientHeight / 2];
    const before = scale;
    scale = Math.min(Math.max(wanted, fitting() / 2, 0.01), 4);
    picture.style.width = `${drawing.width * scale}px`;
    sheet.scrollTo(
      (x * scale) / before - sheet.clientWidth / 2,
      (y * scale) / before - sheet.clientHeight / 2,
    );
  }
  sheet.onpointermove = ({pointerType, buttons, movementX, movementY, target}) => {
    if (pointerType === "mouse" && buttons === 1 && target !== sheet) sheet.scrollBy(-movementX, -movementY);
  };
  const zooms = html(
    "div",
    {class: "zooms"},
    button("−", () => zoom(scale / 1.4), {"aria-label": "Zoom out"}),
    button("+", () => zoom(scale * 1.4), {"aria-label": "Zoom in"}),
    button("Fit", () => zoom(fitting())),
  );
  const legend = html("p", {}, drawing.legend.slice(1).join(" "));
  parent.replaceChildren(html("div", {class: "graph"}, sheet, html("div", {class: "key"}, legend, zooms)));
  // A large graph starts at a size that can be read, with its first position in sight, once it is shown.
  const observer = new ResizeObserver(() => {
    if (!sheet.clientWidth) return;
    observer.disconnect();
    zoom(Math.max(fitting(), 0.75));
    const [start] = drawing.nodes;
    sheet.scrollTo(start.x * scale - sheet.clientWidth / 2, start.y * scale - sheet.clientHeight / 3);
  });
  observer.observe(sheet);
}
