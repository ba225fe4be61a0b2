// What is drawn for a position. Each part of the start has a panel, which keeps its place and its number for the
// whole game. When a part splits, its pieces stay in its panel, and are put together into one picture if they can be.

/**
 * @typedef {object} Piece
 * @property {Part} part
 * @property {boolean} isLive Whether it is among the position's parts, which leave out those without moves.
 * @property {number[]} [cells] Its places in the panel's row.
 */

/**
 * @typedef {object} Figure
 * @property {string} label
 * @property {Scene} scene
 * @property {Piece[]} pieces Those that it shows.
 * @property {boolean} [isGone] It is the last picture of something that is no more.
 */

/** @typedef {{cells: Point[], side: string}} Block A rectangle of cells that one move has filled: a domino, say. */

/**
 * @typedef {object} Panel
 * @property {Piece[]} pieces
 * @property {Figure[]} figures
 * @property {string[]} [row] It has gaps where cells were taken.
 * @property {Block[]} [blocks] On the first figure.
 */

/** @param {string} content @param {string} background */
function isBackground(content, background) {
  return background === SOLID ? content === SOLID : BLANKS.includes(content);
}

/**
 * Boards of which each has its own cells, and is blank or solid elsewhere.
 * @param {string[][][]} boards
 * @returns {Scene | undefined}
 */
function overlaidBoards(boards) {
  const height = Math.max(...boards.map((rows) => rows.length));
  const width = Math.max(...boards.flat().map((row) => row.length));
  for (const background of [".", SOLID]) {
    const stacks = Array.from({length: height}, (_, r) =>
      Array.from({length: width}, (_, c) => boards.map((rows) => rows[r]?.[c] ?? ".")),
    );
    const own = (/** @type {string[]} */ stack) => stack.filter((cell) => !isBackground(cell, background));
    if (stacks.flat().every((stack) => own(stack).length <= 1))
      return {kind: "board", rows: stacks.map((row) => row.map((stack) => own(stack)[0] ?? stack[0]))};
  }
  return undefined;
}

/**
 * Drawings of one size, of which each has its own named shapes.
 * @param {(Scene & {kind: "drawing"})[]} drawings
 * @returns {Scene | undefined}
 */
function overlaidDrawings(drawings) {
  const [{width, height}] = drawings;
  const names = drawings.flatMap((drawing) => [...new Set(slotsOf(drawing).map(({key}) => key))]);
  if (!names.length || new Set(names).size < names.length) return undefined;
  if (drawings.some((other) => other.width !== width || other.height !== height)) return undefined;
  const shapes = [
    ...new Map(drawings.flatMap((drawing) => drawing.shapes.map((s) => [JSON.stringify(s), s]))).values(),
  ];
  const isLine = (/** @type {Shape} */ {form}) => Number(form === "line");
  return {kind: "drawing", width, height, shapes: shapes.sort((a, b) => isLine(b) - isLine(a))};
}

/** @param {Scene[]} scenes */
function overlaid(scenes) {
  if (scenes.every((scene) => scene.kind === "board")) return overlaidBoards(scenes.map(({rows}) => rows));
  return scenes.every((scene) => scene.kind === "drawing") ? overlaidDrawings(scenes) : undefined;
}

/** @param {Piece[]} pieces One or more. @returns {Figure[]} */
function figuresOf(pieces) {
  const apart = pieces.map((piece) => scenesOf(piece.part).map((figure) => ({...figure, pieces: [piece]})));
  if (pieces.length === 1) return apart[0];
  if (apart.every(({length}) => length === apart[0].length)) {
    const together = apart[0].flatMap(({label}, i) => {
      const scene = overlaid(apart.map((figures) => figures[i].scene));
      return scene ? [{label, scene, pieces}] : [];
    });
    if (together.length === apart[0].length) return together;
  }
  const live = apart.filter((_, i) => pieces[i].isLive);
  return live.length ? live.flat() : apart[0];
}

/**
 * The picture of a panel's last piece, once a move has used that up. The piece was the cells of the rarer kind.
 * @param {Figure} figure
 * @returns {Figure}
 */
function emptied({label, scene}) {
  if (scene.kind !== "board") return {label, scene, pieces: [], isGone: true};
  const cells = scene.rows.flat();
  const [blank, solid] = [".", SOLID].map((kind) => cells.filter((cell) => isBackground(cell, kind)).length);
  const fills = blank + solid === cells.length && blank && (!solid || blank <= solid);
  const rows = scene.rows.map((row) => row.map((cell) => cell && (fills ? SOLID : ".")));
  return {label, scene: {kind: "board", rows}, pieces: []};
}

/** @param {Part} part */
function rowOf(part) {
  const [{scene}, ...others] = scenesOf(part);
  return !others.length && scene.kind === "board" && scene.rows.length === 1 ? scene.rows[0] : undefined;
}

/**
 * The places in a row of each of the shorter rows that a move leaves of it.
 * @param {string[]} row
 * @param {string[][]} rests
 * @param {string[]} picks
 */
function placesInRow(row, rests, picks) {
  const lost = row.length - rests.flat().length;
  const run = (/** @type {number} */ first) => Array.from({length: lost}, (_, i) => first + i);
  const picked = picks.flatMap(elementsOfKey).map((key) => Number(key) - 1);
  for (const taken of [picked, run(rests[0]?.length ?? 0), run(0)])
    for (const order of [rests, rests.toReversed()]) {
      const kept = [...row.keys()].filter((i) => !taken.includes(i));
      const places = order.map(({length}) => kept.splice(0, length));
      const fits = (/** @type {string[]} */ rest, /** @type {number} */ r) =>
        rest.every((cell, i) => cell === row[places[r][i]] && places[r][i] === places[r][0] + i);
      if (lost > 0 && !kept.length && order.every(fits)) return order === rests ? places : places.reverse();
    }
  return undefined;
}

/**
 * The panel's row, once the piece has lost some cells; and the successors learn their places in it.
 * @param {Panel} panel
 * @param {Piece} piece
 * @param {Piece[]} successors
 * @param {Move} move
 */
function shortenedRow(panel, piece, successors, move) {
  const own = rowOf(piece.part),
    rests = successors.map(({part}) => rowOf(part));
  if (!own || !rests.every((rest) => rest !== undefined) || (!panel.row && panel.pieces.length > 1))
    return undefined;
  const places = placesInRow(own, rests, move.picks ?? []),
    cells = piece.cells ?? [...own.keys()];
  if (!places) return undefined;
  successors.forEach((successor, i) => (successor.cells = places[i].map((place) => cells[place])));
  const taken = cells.filter((_, place) => !places.flat().includes(place));
  return (panel.row ?? own).map((cell, i) => (taken.includes(i) ? "." : cell));
}

/**
 * Those of the panel that are still there, and the cells that the move picks, if it fills them.
 * @param {Panel} panel
 * @param {Move} move
 * @param {Scene} after
 * @param {string} side
 * @returns {Block[]}
 */
function blocksAfter({figures, blocks = []}, move, after, side) {
  /** @type {(scene: Scene, cell: Point) => boolean} */
  const isSolid = (scene, [r, c]) => scene.kind === "board" && scene.rows[r - 1]?.[c - 1] === SOLID;
  const cells = [...new Set(move.picks?.flatMap(elementsOfKey))].map((key) => {
    const [, r, c] = /^\((\d+), (\d+)\)$/.exec(key) ?? [];
    return /** @type {Point} */ ([Number(r), Number(c)]);
  });
  const [height, width] = [0, 1].map((axis) => {
    const places = cells.map((cell) => cell[axis]);
    return Math.max(...places) - Math.min(...places) + 1;
  });
  const isBlock =
    cells.length > 1 &&
    cells.length === height * width &&
    !cells.some((cell) => isSolid(figures[0].scene, cell));
  return [...blocks, ...(isBlock ? [{cells, side}] : [])].filter((block) =>
    block.cells.every((cell) => isSolid(after, cell)),
  );
}

/**
 * The elements of a key that is a set, such as "{(1, 2), (2, 2)}"; and any other key by itself.
 * @param {string} key
 */
function elementsOfKey(key) {
  if (!/^\{.*\}$/s.test(key)) return [key];
  const elements = [""];
  let depth = 0;
  for (const [token] of key.slice(1, -1).matchAll(/"(?:[^"\\]|\\.)*"|, |./gs)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (token === ", " && !depth) elements.push("");
    else elements[elements.length - 1] += token;
  }
  return elements.filter(Boolean).map((element) => element.replace(/^"(.*)"$/s, "$1"));
}

/**
 * The name of a slot in the whole layout.
 * @param {number} panel
 * @param {number} figure
 * @param {string} key
 */
function slotName(panel, figure, key) {
  return `${panel + 1}.${figure + 1}:${key}`;
}

/** It never changes. */
class Layout {
  /** @type {Map<Figure, ReturnType<typeof slotsOf>>} */
  #slots = new Map();

  /** @param {Panel[]} panels */
  constructor(panels) {
    this.panels = panels;
    /** By the numbers of the position's parts. */
    this.live = panels.flatMap(({pieces}, panel) =>
      pieces.filter(({isLive}) => isLive).map((piece) => ({piece, panel})),
    );
  }

  /** @param {Part[]} parts */
  static of(parts) {
    return new Layout(
      parts.map((part) => [{part, isLive: true}]).map((pieces) => ({pieces, figures: figuresOf(pieces)})),
    );
  }

  /**
   * @param {Move} move
   * @param {Position} to
   * @param {boolean} isGame In a combinatorial game, a row that gets shorter has lost cells for good.
   * @param {string} side The mover's.
   */
  after(move, to, isGame, side = "") {
    const {piece, panel: number} = this.live[move.part],
      panel = this.panels[number];
    const parts = to.parts.slice(move.part, to.parts.length - (this.live.length - 1 - move.part));
    const successors = (move.remains ?? parts.map(() => null)).map((ended) => ({
      part: ended ?? /** @type {Part} */ (parts.shift()),
      isLive: !ended,
    }));
    if (successors.some(({part}) => !part)) return Layout.of(to.parts);
    const pieces = panel.pieces.flatMap((other) => (other === piece ? successors : [other]));
    const row = isGame ? shortenedRow(panel, piece, successors, move) : undefined;
    /** @type {Figure[]} */
    const figures = row
      ? [{label: panel.figures[0].label, scene: {kind: "board", rows: [row]}, pieces}]
      : pieces.length
        ? figuresOf(pieces)
        : panel.figures.map((figure) => (isGame ? emptied(figure) : {...figure, pieces, isGone: true}));
    const blocks = figures.length ? blocksAfter(panel, move, figures[0].scene, side) : [];
    const layout = new Layout(this.panels.with(number, {pieces, figures, row, blocks}));
    // A sum may have added up its numbers.
    const names = (/** @type {Part[]} */ list) => list.map(({name}) => name).join();
    const agrees = !layout.live.length || names(layout.live.map(({piece}) => piece.part)) === names(to.parts);
    return agrees ? layout : Layout.of(to.parts);
  }

  /** @param {Figure} figure */
  #slotsOf(figure) {
    const slots = this.#slots.get(figure) ?? slotsOf(figure.scene);
    this.#slots.set(figure, slots);
    return slots;
  }

  /**
   * What each slot of a panel holds, by its name.
   * @param {number} panel
   */
  contents(panel) {
    return new Map(
      this.panels[panel].figures.flatMap((figure, i) =>
        figure.isGone ? [] : this.#slotsOf(figure).map((slot) => [slotName(panel, i, slot.key), slot]),
      ),
    );
  }

  /** The slots of the first panel's named lines, by each of their keys without quotes. */
  lines() {
    return new Map(
      this.panels[0]?.figures.flatMap(({scene}, i) =>
        (scene.kind === "drawing" ? scene.shapes : []).flatMap(({form, keys = []}) =>
          form === "line" ? keys.map((key) => [key.replaceAll('"', ""), slotName(0, i, keys[0])]) : [],
        ),
      ),
    );
  }

  /**
   * The slots that answer to a part's key. Where there is none, a number is a column of a board.
   * @param {number} part
   * @param {string} key
   */
  slotsFor(part, key) {
    const {piece, panel} = this.live[part],
      {figures, row} = this.panels[panel];
    const wanted =
      row && piece.cells ? `${piece.cells[Number(key.replace(/^\(1, |\)$/g, "")) - 1] + 1}` : key;
    const find = (/** @type {(slot: Keys, scene: Scene) => boolean} */ answers) =>
      figures.flatMap((figure, i) =>
        (figure.pieces.includes(piece) ? this.#slotsOf(figure) : [])
          .filter((slot) => answers(slot, figure.scene))
          .map((slot) => slotName(panel, i, slot.key)),
      );
    const named = find((slot) => slot.key === wanted || slot.aliases.includes(wanted));
    return named.length ? named : find((slot, {kind}) => kind === "board" && slot.key.endsWith(`, ${key})`));
  }
}
