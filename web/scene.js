// Decides what kind of picture a `view` is. A picture's slots are the things that can be clicked in it: cells,
// bars, pegs or named shapes. A slot's key is what a `pick` calls it, as `print` would write that.

/**
 * @typedef {{kind: "board", rows: string[][]} | {kind: "counters", count: number}
 *   | {kind: "bars", heights: Size[], tops: Size[]} | {kind: "towers", stacks: Size[][]}
 *   | {kind: "plot", points: Point[], lines: Point[][]} | {kind: "text", text: string}
 *   | {kind: "drawing", width: number, height: number, shapes: Shape[]}} Scene
 */
/**
 * @typedef {object} Shape See runtime/report/sketch.h. Lengths are in pixels, and y grows downwards.
 * @property {"line" | "box" | "circle" | "caption"} form
 * @property {number[]} at A line's x, y, x, y, …; or the centre's x and y, and then the width and the height.
 * @property {string} [ink]
 * @property {string} [fill]
 * @property {number} [width] Of the stroke.
 * @property {[string, number, string]} [text] With its size and its colour.
 * @property {string[]} [keys]
 */
/** @typedef {{key: string, aliases: string[]}} Keys */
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
    if (view.drawing) {
      const [width, height, shapes] = view.drawing;
      return {kind: "drawing", width, height, shapes};
    }
    if (view.set?.length && view.set.every(isSquare)) return boardOfSquares(view.set);
  }
  return {kind: "text", text: viewInWords(view)};
}

/**
 * @param {View} view
 * @returns {{label: string, scene: Scene}[]}
 */
function scenesOfView(view, label = "") {
  if (typeof view === "object" && !Array.isArray(view)) {
    if (view.beside) return view.beside.flatMap((each) => scenesOfView(each, label));
    if (view.titled) return scenesOfView(view.titled[1], view.titled[0]);
  }
  return [{label, scene: sceneOf(view)}];
}

/**
 * Without a `view` each state variable has a picture. A lone one that is a small count is drawn as counters.
 * @param {Part} part
 * @returns {{label: string, scene: Scene}[]}
 */
function scenesOf({name, views, variables}) {
  if (views?.length || !variables?.length)
    return (views?.length ? views : [name]).flatMap((view) => scenesOfView(view));
  const [[, count], ...others] = variables;
  if (!others.length && typeof count === "number" && count >= 0 && count <= MOST_COUNTERS)
    return [{label: "", scene: {kind: "counters", count}}];
  return variables.flatMap(([label, value]) => scenesOfView(value, label));
}

/** @param {number} index @returns {Keys} */
function keysOfItem(index) {
  return {key: `${index + 1}`, aliases: []};
}

/**
 * A cell is (row, column). In a single row it is also known by its place.
 * @param {string[][]} rows
 * @returns {Keys[]}
 */
function keysOfCells(rows) {
  return rows.flatMap((row, r) =>
    row.map((_, c) => {
      const cell = `(${r + 1}, ${c + 1})`;
      return rows.length === 1 ? {key: `${c + 1}`, aliases: [cell]} : {key: cell, aliases: []};
    }),
  );
}

/** @param {Shape} shape @returns {Keys} */
function keysOfShape({keys: [key, ...aliases] = []}) {
  return {key, aliases};
}

/**
 * Lines come first, so that the slot of a node lies above those of its edges.
 * @param {Shape[]} shapes
 */
function namedShapes(shapes) {
  const named = shapes.filter((shape) => shape.keys);
  return [...named.filter(({form}) => form === "line"), ...named.filter(({form}) => form !== "line")];
}

/**
 * What each slot holds, as text, and how full it is.
 * @param {Scene} scene
 * @returns {(Keys & {content: string, level: number})[]}
 */
function slotsOf(scene) {
  switch (scene.kind) {
    case "board": {
      const keys = keysOfCells(scene.rows);
      return scene.rows
        .flat()
        .map((content, i) => ({...keys[i], content, level: BLANKS.includes(content) ? 0 : 1}));
    }
    case "counters":
      return Array.from({length: scene.count}, (_, i) => ({...keysOfItem(i), content: "counter", level: 1}));
    case "bars":
      return scene.heights.map((height, i) => ({
        ...keysOfItem(i),
        content: String(height),
        level: roughly(height),
      }));
    case "towers":
      return scene.stacks.map((stack, i) => ({...keysOfItem(i), content: stack.join(), level: stack.length}));
    case "drawing":
      return namedShapes(scene.shapes).map((shape) => ({
        ...keysOfShape(shape),
        content: JSON.stringify(shape),
        level: 1,
      }));
    default:
      return [];
  }
}
