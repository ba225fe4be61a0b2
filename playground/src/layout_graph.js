// Reads the DOT that `ormsc graph` writes, which has one statement to a line, and lays it out with dagre.
import {graphlib, layout} from "@dagrejs/dagre";

/**
 * @typedef {Record<string, string>} Style DOT's attributes
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number, lines: string[]}} Box x and y are its centre
 * @typedef {Box & {style: Style}} DrawnNode
 * @typedef {{points: Point[], label: Box | null, style: Style}} DrawnEdge
 * @typedef {{width: number, height: number, nodes: DrawnNode[], edges: DrawnEdge[], legend: string[]}} Drawing
 */

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;
/** Of a character in a monospaced font. A worker may have no canvas to measure text on. */
const ADVANCE = 0.61 * FONT_SIZE;
const LONGEST_WHOLE_LABEL = 10;

/** @param {string} text @returns {Style} */
function attributesOf(text) {
  const pairs = [...text.matchAll(/(\w+)=(?:"((?:[^"\\]|\\.)*)"|([^,\];\s]+))/gs)];
  /** @param {string} quoted */
  const unescaped = (quoted) =>
    quoted.replace(/\\(.)|&amp;/gs, (_, escaped = "&") => (escaped === "n" ? "\n" : escaped));
  return Object.fromEntries(pairs.map(([, name, quoted, bare]) => [name, bare ?? unescaped(quoted)]));
}

/** @param {string} dot */
export function parseDot(dot) {
  /** @type {Map<string, Style>} */
  const nodes = new Map();
  /** @type {{from: string, to: string, style: Style}[]} */
  const edges = [];
  let legend = "";
  for (const line of dot.split("\n").map((text) => text.trim())) {
    const [, from, to, attributes] = /^(\w+)(?: -> (\w+))? \[(.*)\];$/s.exec(line) ?? [];
    if (to) edges.push({from, to, style: attributesOf(attributes)});
    else if (["graph", "node", "edge"].includes(from)) continue;
    else if (from) nodes.set(from, attributesOf(attributes));
    else if (line.startsWith("label=")) legend = attributesOf(line).label;
    else if (!["digraph {", "}", ""].includes(line))
      throw new Error(`the graph has an unknown line: ${line}`);
  }
  return {nodes, edges, legend: legend.split("\n").filter(Boolean)};
}

/** @param {string} label @param {number} padding @returns {Box} */
function boxOf(label, padding) {
  const lines = label.split("\n");
  /** @param {string} line */
  const columns = (line) =>
    [...line].length + (line.match(/[\u2e80-\ud7a3\u{1f300}-\u{3ffff}]/gu)?.length ?? 0);
  const width = Math.max(...lines.map(columns)) * ADVANCE + 2.5 * padding;
  return {x: 0, y: 0, width, height: lines.length * LINE_HEIGHT + 2 * padding, lines};
}

/** Edges' labels stand side by side and make a graph wide, so a long one is broken near its middle. @param {string} line */
function inTwoLines(line) {
  const gaps = [...line.matchAll(/(?<!=) (?!=)/g)].map(({index}) => index);
  const [gap] = gaps.sort((a, b) => Math.abs(2 * a - line.length) - Math.abs(2 * b - line.length));
  return gap && line.length > LONGEST_WHOLE_LABEL ? `${line.slice(0, gap)}\n${line.slice(gap + 1)}` : line;
}

/** An arc over the tops of two boxes, for an edge that has no say in their places. @param {Box} a @param {Box} b */
function arcBetween(a, b) {
  const [from, to] = [a, b].map(({x, y, height}) => ({x, y: y - height / 2}));
  const y = Math.min(from.y, to.y) - Math.min(16 + Math.abs(a.x - b.x) / 25, 36);
  return [from, {x: (7 * from.x + to.x) / 8, y}, {x: (from.x + 7 * to.x) / 8, y}, to];
}

/** @param {string} dot @returns {Drawing} */
export function layOutGraph(dot) {
  const {nodes, edges, legend} = parseDot(dot);
  const graph = new graphlib.Graph({multigraph: true});
  // The default ranker gives shorter edges, but is slow on a large graph.
  const ranker = edges.length > 150 ? "tight-tree" : "network-simplex";
  graph.setGraph({nodesep: 22, edgesep: 10, ranksep: 36, marginx: 16, marginy: 16, ranker});
  for (const [id, style] of nodes)
    graph.setNode(id, {...(style.label ? boxOf(style.label, 7) : {width: 20, height: 20, lines: []}), style});
  edges.forEach(({from, to, style}, i) => {
    const label = style.label ? {...boxOf(style.label.replace(/.+/g, inTwoLines), 1), labelpos: "c"} : {};
    if (style.constraint !== "false") graph.setEdge(from, to, label, String(i));
  });
  layout(graph);
  const {width = 0, height = 0} = graph.graph();
  return {
    width,
    height,
    legend,
    nodes: [...nodes.keys()].map((id) => graph.node(id)),
    edges: edges.map(({from, to, style}, i) => {
      const edge = graph.edge(from, to, String(i));
      const points = edge?.points ?? arcBetween(graph.node(from), graph.node(to));
      return {points, label: edge?.lines ? edge : null, style};
    }),
  };
}
