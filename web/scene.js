// Decides what kind of picture a `view` is. A picture's slots are the things that can be clicked in it: cells,
// bars or pegs.

/**
 * @typedef {{kind: "board", rows: string[][]} | {kind: "counters", count: number}
 *   | {kind: "bars", heights: Size[], tops: Size[]} | {kind: "towers", stacks: Size[][]}
 *   | {kind: "plot", points: Point[], lines: Point[][]} | {kind: "text", text: string}} Scene
 */
/** @typedef {Exact | number} Size */

const MOST_COUNTERS = 40;
const LONGEST_ROW = 16;
const LARGEST_BOARD = 50;
const SOLID = "#";
const BLANKS = ["", " ", ".", "·"];

/**
 * As the language prints it, though a tuple looks like a list.
 * @param {View} view
 * @returns {string}
 */
function viewInWords(view) {
  if (Array.isArray(view)) return `[${view.map(viewInWords).join(", ")}]`;
  if (typeof view !== "object") return String(view);
  return view.set ? `{${view.set.map(viewInWords).join(", ")}}` : "a picture";
}

/** @param {View} view */
function cellOf(view) {
  return view === true ? SOLID : view === false ? "." : viewInWords(view);
}

/** @param {any} element */
function isSquare(element) {
  return (
    Array.isArray(element) &&
    element.length === 2 &&
    element.every((index) => Number.isInteger(index) && index >= 1 && index <= LARGEST_BOARD)
  );
}

/**
 * A set of (row, column).
 * @param {Point[]} squares
 * @returns {Scene}
 */
function boardOfSquares(squares) {
  const [height, width] = [0, 1].map((axis) => Math.max(...squares.map((square) => square[axis])));
  const rows = Array.from({length: height}, () => Array(width).fill("."));
  for (const [row, column] of squares) rows[row - 1][column - 1] = SOLID;
  return {kind: "board", rows};
}

/** @param {View} view @returns {Scene} */
function sceneOf(view) {
  if (Array.isArray(view))
    return {
      kind: "board",
      rows: (view.length && view.every(Array.isArray) ? view : [view]).map((row) => row.map(cellOf)),
    };
  if (typeof view === "object") {
    if (view.bars) return {kind: "bars", heights: view.bars[0], tops: view.bars[1]};
    if (view.towers) return {kind: "towers", stacks: view.towers[0]};
    if (view.plot) return {kind: "plot", points: view.plot[0], lines: view.plot[1]};
    if (view.set?.length && view.set.every(isSquare)) return boardOfSquares(view.set);
  }
  return {kind: "text", text: viewInWords(view)};
}

/**
 * Without a `view` each state variable has a picture. A lone one that is a small count is drawn as counters.
 * @param {Part} part
 * @returns {{label: string, scene: Scene}[]}
 */
function scenesOf({name, view, variables}) {
  if (view !== undefined || !variables?.length) return [{label: "", scene: sceneOf(view ?? name)}];
  const [[, count], ...others] = variables;
  if (!others.length && typeof count === "number" && count >= 0 && count <= MOST_COUNTERS)
    return [{label: "", scene: {kind: "counters", count}}];
  return variables.map(([label, value]) => ({label, scene: sceneOf(value)}));
}

/**
 * What each slot holds, as text, and how full it is.
 * @param {Scene} scene
 * @returns {{content: string, level: number}[]}
 */
function slotsOf(scene) {
  switch (scene.kind) {
    case "board":
      return scene.rows.flat().map((content) => ({content, level: BLANKS.includes(content) ? 0 : 1}));
    case "counters":
      return Array(scene.count).fill({content: "counter", level: 1});
    case "bars":
      return scene.heights.map((height) => ({content: String(height), level: roughly(height)}));
    case "towers":
      return scene.stacks.map((stack) => ({content: stack.join(), level: stack.length}));
    default:
      return [];
  }
}
