// Play on the picture. A model does not say where its moves happen, so a move is known by its footprint: the
// slots that it changes. The reader clicks slots until only one move fits them.

/**
 * @typedef {object} Footprint
 * @property {Move} move
 * @property {string[]} slots
 * @property {string[]} sources Those that may be clicked first: where something is poured or lifted from.
 * @property {boolean} isTransfer From one bar or peg to another, which takes a click on each.
 */

/**
 * @param {number} part
 * @param {number} slot Counted through all of the part's pictures.
 */
function slotName(part, slot) {
  return `${part}:${slot}`;
}

/** @param {Part} part */
function slotsOfPart(part) {
  return scenesOf(part).flatMap(({scene}) => slotsOf(scene));
}

/** @param {Part} part */
function isRow(part) {
  const [{scene}, ...others] = scenesOf(part);
  return !others.length && (scene.kind === "counters" || (scene.kind === "board" && scene.rows.length === 1));
}

/**
 * The runs that may have been taken out of a row, to leave at most two.
 * @param {string[]} row
 * @param {string[][]} rests
 */
function runsTaken(row, [one = [], other = [], ...more]) {
  const length = row.length - one.length - other.length;
  if (more.length || length <= 0) return [];
  return [
    [one, other],
    [other, one],
  ]
    .filter(
      ([head, tail]) =>
        head.every((cell, i) => cell === row[i]) &&
        tail.every((cell, i) => cell === row[head.length + length + i]),
    )
    .map(([head]) => Array.from({length}, (_, i) => head.length + i));
}

/**
 * Each way to see the change from one part to those that replace it.
 * @param {Part} part
 * @param {Part[]} replacements
 */
function changedSlots(part, replacements) {
  const contents = (/** @type {Part} */ any) => slotsOfPart(any).map((slot) => slot.content);
  const before = contents(part),
    afters = replacements.map(contents);
  if (afters.length && afters.every((after) => after.length === before.length))
    return [[...before.keys()].filter((i) => afters.every((after) => after[i] !== before[i]))];
  return isRow(part) && replacements.every(isRow) ? runsTaken(before, afters) : [];
}

/** @param {Position} from @param {Move} move @param {Position} to @returns {Footprint[]} */
function footprintsOf(from, move, to) {
  const part = from.parts[move.part];
  const replacements = to.parts.slice(move.part, to.parts.length - (from.parts.length - 1 - move.part));
  const holdsAmounts = ["bars", "towers"].includes(scenesOf(part)[0].scene.kind) && replacements.length === 1;
  const before = slotsOfPart(part),
    after = holdsAmounts ? slotsOfPart(replacements[0]) : [];
  const named = (/** @type {number[]} */ slots) => slots.map((slot) => slotName(move.part, slot));
  return changedSlots(part, replacements)
    .filter((slots) => slots.length)
    .map((slots) => {
      const falling = slots.filter((slot) => after[slot]?.level < before[slot].level);
      const isTransfer = falling.length > 0 && falling.length < slots.length;
      return {move, slots: named(slots), sources: named(isTransfer ? falling : slots), isTransfer};
    });
}

/** The slots that the reader has clicked in one position. */
class Picker {
  /** @param {SolvedGraph} graph @param {Position} position @param {Move[]} moves */
  constructor(graph, position, moves) {
    this.footprints = moves
      .filter((move) => !move.draw && isEmbedded(move))
      .flatMap((move) => footprintsOf(position, move, graph.after(move)));
    /** @type {string[]} */
    this.picked = [];
  }

  /** @param {string[]} picked */
  fitting(picked = this.picked) {
    return this.footprints.filter(
      ({slots, sources}) =>
        !picked.length || (sources.includes(picked[0]) && picked.every((slot) => slots.includes(slot))),
    );
  }

  /** The moves that are still in question. */
  get moves() {
    return [...new Set(this.fitting().map((footprint) => footprint.move))];
  }

  /** The move in question whose footprint lies within all the others', if there is one such. */
  get smallestMove() {
    const fitting = this.fitting();
    const size = fitting.reduce((least, {slots}) => Math.min(least, slots.length), Infinity);
    const [smallest, ...rivals] = fitting.filter(({slots}) => slots.length === size);
    if (!smallest || smallest.isTransfer || rivals.some(({move}) => move !== smallest.move)) return undefined;
    return this.fitting(smallest.slots).length === fitting.length ? smallest.move : undefined;
  }

  /** @param {Move | undefined} move */
  slotsOf(move) {
    return this.fitting().find((footprint) => footprint.move === move)?.slots ?? [];
  }

  /**
   * A second click on a slot confirms the choice, or else drops it.
   * @param {string} slot
   * @returns {Move | undefined}
   */
  pick(slot) {
    if (this.picked.includes(slot)) {
      const move = this.smallestMove;
      this.picked = [];
      return move;
    }
    this.picked = [[...this.picked, slot], [slot]].find((picked) => this.fitting(picked).length) ?? [];
    const awaitsTarget = this.picked.length === 1 && this.fitting()[0].isTransfer;
    return this.picked.length && this.moves.length === 1 && !awaitsTarget ? this.moves[0] : undefined;
  }
}
