// Draws boards, counters, bars, towers and text. What can move is a piece with a key, so that stage.js can
// animate it from its place in the picture before.

/** @typedef {{width: number, height: number, shapes: SVGElement[], slots: Slot[], blocks?: {keys: string[], shape: SVGElement}[]}} Drawing */
/** @typedef {Box & Keys & {outline?: string}} Slot The outline is a path, for one that is not a box. */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const CELL = 60;
const RIM = 5;
const RULER = 20;
const NAME_SIZE = 19;
const LONGEST_LINE_IN_CELL = 12;

/** @param {string} key @param {number} x @param {number} y @param {SVGElement[]} shapes */
function piece(key, x, y, ...shapes) {
  return svg(
    "g",
    {class: "piece", "data-key": key, style: `transform: translate(${x}px, ${y}px)`},
    ...shapes,
  );
}

/** @param {Box} box @param {number} margin @param {Attributes} attributes */
function insetBox({x, y, width, height}, margin, attributes) {
  const size = {width: width - 2 * margin, height: height - 2 * margin};
  return svg("rect", {x: x + margin, y: y + margin, ...size, rx: 7, ...attributes});
}

/** @param {Slot} slot @param {Attributes} attributes */
function slotShape(slot, attributes) {
  return slot.outline ? svg("path", {d: slot.outline, ...attributes}) : insetBox(slot, 1.5, attributes);
}

/**
 * The width of bold text, in units of its size. It errs on the wide side, as the reader's font is not known.
 * @param {string} text
 */
function textWidth(text) {
  const widthOf = (/** @type {string} */ character) =>
    /[ijlI.,:;'|! ]/.test(character)
      ? 0.38
      : /[^ -ӿ]|[mwMW@%]/u.test(character)
        ? 1.05
        : /[A-Z]/.test(character)
          ? 0.8
          : 0.7;
  return [...text].reduce((width, character) => width + widthOf(character), 0);
}

/**
 * A long name takes two lines, if it has a space to break at.
 * @param {string} content
 */
function linesOfCell(content) {
  const breaks = [...content.matchAll(/ /g)].map(({index}) => index),
    middle = content.length / 2;
  if (content.length <= LONGEST_LINE_IN_CELL || !breaks.length) return [content];
  const at = breaks.reduce((a, b) => (Math.abs(b - middle) < Math.abs(a - middle) ? b : a));
  return [content.slice(0, at), content.slice(at + 1)];
}

/** @param {string} content @param {number} width */
function cellShapes(content, width) {
  const box = {x: 0, y: 0, width, height: CELL};
  if (content === SOLID) return [insetBox(box, 2.5, {class: "solid"})];
  const side = /^(x|l|left)$/i.test(content) ? "left" : /^(o|r|right)$/i.test(content) ? "right" : "";
  const onTile = !side && /^[ -~\p{L}]+$/u.test(content);
  const lines = linesOfCell(content);
  const largest = content.length > 3 ? NAME_SIZE : onTile ? 28 : 42;
  const size = Math.min(largest, (width - 14) / Math.max(...lines.map(textWidth)));
  const glyphs = lines.map((line, i) =>
    svg(
      "text",
      {
        x: width / 2,
        y: CELL / 2 + (i - (lines.length - 1) / 2) * 1.15 * size,
        "font-size": size,
        class: `glyph ${onTile ? "on-tile" : side}`,
      },
      line,
    ),
  );
  return onTile ? [insetBox(box, 2.5, {class: "tile"}), ...glyphs] : glyphs;
}

/** @template T @param {T[]} items @param {number} length */
function inRowsOf(items, length) {
  return Array.from({length: Math.ceil(items.length / length)}, (_, row) =>
    items.slice(row * length, (row + 1) * length),
  );
}

/** @param {Block} block @param {number} cellWidth */
function drawBlock({cells, side}, cellWidth) {
  const [top, left] = [0, 1].map((axis) => Math.min(...cells.map((cell) => cell[axis])));
  const spots = cells.map(([r, c]) => ({cx: (c - left + 0.5) * cellWidth, cy: (r - top + 0.5) * CELL}));
  const width = Math.max(...spots.map(({cx}) => cx)) + cellWidth / 2,
    height = Math.max(...spots.map(({cy}) => cy)) + CELL / 2;
  return piece(
    `block ${cells}`,
    RIM + (left - 1) * cellWidth,
    RIM + (top - 1) * CELL,
    insetBox({x: 0, y: 0, width, height}, 2.5, {class: `block ${side || "solid"}`}),
    ...spots.map((spot) => svg("circle", {...spot, r: 5, class: "square"})),
  );
}

/** @param {string[][]} board @param {Block[]} blocks @returns {Drawing} */
function drawBoard(board, blocks) {
  const rows = board.length === 1 ? inRowsOf(board[0], LONGEST_ROW) : board,
    cells = rows.flat();
  if (rows.length !== board.length) blocks = [];
  const inBlocks = new Set(blocks.flatMap((block) => block.cells.map(String)));
  const widest = Math.max(0, ...cells.flatMap(linesOfCell).map(textWidth));
  const cellWidth = Math.ceil(Math.min(4 * CELL, Math.max(CELL, NAME_SIZE * widest + 14))),
    keys = keysOfCells(board);
  const width = Math.max(1, ...rows.map((row) => row.length)) * cellWidth + 2 * RIM;
  const height = Math.max(1, rows.length) * CELL + 2 * RIM;
  const chequered =
    rows.length > 4 && rows.length === rows[0].length && !cells.includes("") && !cells.includes(SOLID);
  const squares = [svg("rect", {width, height, rx: 11, class: "tray"})],
    pieces = blocks.map((block) => drawBlock(block, cellWidth));
  /** @type {Slot[]} */
  const slots = [];
  for (const [r, row] of rows.entries())
    for (const [c, content] of row.entries()) {
      const box = {x: RIM + c * cellWidth, y: RIM + r * CELL, width: cellWidth, height: CELL};
      slots.push({...box, ...keys[slots.length]});
      if (content)
        squares.push(insetBox(box, 2.5, {class: chequered && (r + c) % 2 ? "square dark" : "square"}));
      if (BLANKS.includes(content) || inBlocks.has(`${r + 1},${c + 1}`)) continue;
      const isUnique = /\d/.test(content) && cells.indexOf(content) === cells.lastIndexOf(content);
      pieces.push(
        piece(isUnique ? content : `${r},${c},${content}`, box.x, box.y, ...cellShapes(content, cellWidth)),
      );
    }
  const keyOf = (/** @type {Point} */ [r, c]) => (board.length === 1 ? `${c}` : `(${r}, ${c})`);
  const drawn = blocks.map((block, i) => ({keys: block.cells.map(keyOf), shape: pieces[i]}));
  return {width, height, shapes: [...squares, ...pieces], slots, blocks: drawn};
}

/**
 * The numbers of a board's rows and columns, just outside it. Where a long row is folded, the later cells hold theirs.
 * @param {Slot[]} slots
 */
function drawRulers(slots) {
  const number = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ text) =>
    svg("text", {x, y, class: "ruler faint"}, text);
  return slots.flatMap(({key, x, y, width, height}) => {
    const [, r, c] = /^\((\d+), (\d+)\)$/.exec(key) ?? [];
    if (!r) return y === RIM ? [number(x + width / 2, -RULER / 2, key)] : [number(x + 14, y + 14, key)];
    return [
      ...(r === "1" ? [number(x + width / 2, -RULER / 2, c)] : []),
      ...(c === "1" ? [number(-RULER / 2, y + height / 2, r)] : []),
    ];
  });
}

/** @param {number} count @returns {Drawing} */
function drawCounters(count) {
  if (!count) {
    const ring = svg("circle", {cx: 30, cy: 30, r: 22, class: "no-counter"});
    const zero = svg("text", {x: 30, y: 30, "font-size": 22, class: "glyph faint"}, "0");
    return {width: CELL, height: CELL, shapes: [ring, zero], slots: []};
  }
  const across = Math.min(count, count > LONGEST_ROW ? 10 : LONGEST_ROW);
  const slots = Array.from({length: count}, (_, i) => ({
    ...keysOfItem(i),
    x: (i % across) * CELL,
    y: Math.floor(i / across) * CELL,
    width: CELL,
    height: CELL,
  }));
  const shapes = slots.map(({x, y}, i) =>
    piece(`${i}`, x, y, svg("circle", {cx: 30, cy: 30, r: 22, class: "counter"})),
  );
  const size = {width: across * CELL, height: Math.ceil(count / across) * CELL};
  return {...size, shapes: [svg("rect", {...size, rx: CELL / 2, class: "tray"}), ...shapes], slots};
}

/** @param {Size[]} heights @param {Size[]} tops @returns {Drawing} */
function drawBars(heights, tops) {
  const pitch = 110,
    width = 76,
    floor = 215,
    tallest = 200;
  const largest = Math.max(...[...heights, ...tops].map(roughly), Number.MIN_VALUE);
  const scaled = (/** @type {Size} */ size) => (Math.max(0, roughly(size)) / largest) * tallest || 0;
  const shapes = heights.flatMap((height, i) => {
    const x = i * pitch + (pitch - width) / 2,
      rim = floor - scaled(tops[i]) - 4;
    const level = piece(`${i}`, x, floor, svg("rect", {y: -tallest, width, height: tallest, class: "level"}));
    level.style.transform += ` scaleY(${scaled(height) / tallest})`;
    const amount = svg("tspan", {class: "glyph", "font-size": 22}, briefly(String(height)));
    return [
      level,
      svg("path", {d: `M${x} ${rim}V${floor}h${width}V${rim}`, class: "vessel"}),
      svg(
        "text",
        {x: x + width / 2, y: floor + 22},
        amount,
        svg("tspan", {class: "faint", "font-size": 14}, ` of ${briefly(String(tops[i]))}`),
      ),
      svg("text", {x: x + width / 2, y: floor + 46, "font-size": 11, class: "faint"}, `no. ${i + 1}`),
    ];
  });
  const slots = heights.map((_, i) => ({
    ...keysOfItem(i),
    x: i * pitch,
    y: 0,
    width: pitch,
    height: floor + 60,
  }));
  return {width: Math.max(1, heights.length) * pitch, height: floor + 60, shapes, slots};
}

/**
 * @param {Size} size
 * @param {number} share Of the largest disc's size.
 * @param {number} room
 * @param {number} thickness
 */
function discShapes(size, share, room, thickness) {
  const width = room * (0.2 + 0.68 * share),
    fill = `hsl(${215 - 205 * share} 62% 40%)`;
  return [
    svg("rect", {x: -width / 2, y: -thickness, width, height: thickness * 0.94, rx: thickness / 2.2, fill}),
    svg(
      "text",
      {y: -thickness * 0.53, "font-size": thickness * 0.55, class: "on-disc"},
      briefly(String(size)),
    ),
  ];
}

/** @param {Size[][]} stacks @returns {Drawing} */
function drawTowers(stacks) {
  const discs = stacks.flat(),
    pitch = 160,
    thickness = Math.min(30, 240 / (discs.length || 1));
  const top = thickness + 8,
    floor = top + Math.max(90, (discs.length + 0.6) * thickness);
  const largest = Math.max(...discs.map(roughly), Number.MIN_VALUE),
    width = Math.max(1, stacks.length) * pitch;
  const pegs = stacks.flatMap((_, i) => [
    svg("rect", {x: (i + 0.5) * pitch - 5, y: top, width: 10, height: floor - top + 5, rx: 5, class: "peg"}),
    svg("text", {x: (i + 0.5) * pitch, y: floor + 26, "font-size": 15, class: "faint"}, `${i + 1}`),
  ]);
  const pieces = stacks.flatMap((stack, i) =>
    stack.map((size, level) => {
      const key = discs.indexOf(size) === discs.lastIndexOf(size) ? `${size}` : `${i},${level},${size}`;
      const share = Math.max(0, roughly(size)) / largest || 0;
      const disc = piece(
        key,
        (i + 0.5) * pitch,
        floor - level * thickness,
        ...discShapes(size, share, pitch, thickness),
      );
      disc.dataset.lift = `${top - 2}`;
      return disc;
    }),
  );
  const base = svg("rect", {x: 6, y: floor, width: width - 12, height: 10, rx: 5, class: "peg"});
  const slots = stacks.map((_, i) => ({
    ...keysOfItem(i),
    x: i * pitch,
    y: top - 12,
    width: pitch,
    height: floor - top + 54,
  }));
  return {width, height: floor + 42, shapes: [base, ...pegs, ...pieces], slots};
}

/** @param {string} text @returns {Drawing} */
function drawText(text) {
  const size = 28,
    leading = 36,
    lines = text.includes("\n")
      ? text.split("\n").slice(0, 200)
      : (text.match(/.{1,32}(?= |$)|.{1,32}/gu) ?? [""]);
  const longest = Math.max(...lines.map((line) => [...line].length)) * size * 0.602;
  const width = Math.max(70, longest + 36),
    height = lines.length * leading + 34;
  const words = lines.map((line, i) =>
    svg(
      "text",
      {x: (width - longest) / 2, y: 17 + (i + 0.5) * leading, "font-size": size, class: "words"},
      line,
    ),
  );
  return {width, height, shapes: [svg("rect", {width, height, rx: 11, class: "tray"}), ...words], slots: []};
}
