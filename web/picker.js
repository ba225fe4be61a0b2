// Play on the picture. Each move has a gesture, which its `pick` lines give. A tap makes a move only when it
// completes that move's gesture and begins no other; any doubt is put to the reader.

/**
 * @typedef {object} Tap It may fall on any of its slots.
 * @property {string[]} slots
 * @property {number} rank Taps come in the order of their ranks, and in any order within one.
 */

/**
 * @typedef {object} Gesture
 * @property {Move} move
 * @property {Tap[]} taps
 * @property {boolean} [isGuess] It is only the slots that the move changes.
 * @property {boolean} [isUnsure] Another move, whose gesture is not known, may be meant.
 */

/** @param {Layout} layout @param {Move[]} moves @returns {Gesture[]} */
function pickedGestures(layout, moves) {
  return moves.flatMap((move) => {
    const taps = (move.picks ?? []).flatMap((pick, rank) => {
      const slots = layout.slotsFor(move.part, pick);
      return slots.length
        ? [{slots, rank}]
        : elementsOfKey(pick).map((key) => ({slots: layout.slotsFor(move.part, key), rank}));
    });
    return taps.length && taps.every(({slots}) => slots.length) ? [{move, taps}] : [];
  });
}

/**
 * The slots that a move changes; between bars or pegs, its source and then its target.
 * @param {Layout} before
 * @param {Move} move
 * @param {Layout} after
 * @returns {Gesture | undefined}
 */
function guessedGesture(before, move, after) {
  const {panel} = before.live[move.part],
    {figures} = before.panels[panel];
  if (after.panels.length !== before.panels.length || after.panels[panel].figures.length !== figures.length)
    return undefined;
  const [was, is] = [before.contents(panel), after.contents(panel)];
  const changed = [...was.keys()].filter((slot) => is.get(slot)?.content !== was.get(slot)?.content);
  const falling = changed.filter((slot) => (is.get(slot)?.level ?? 0) < (was.get(slot)?.level ?? 0));
  const rising = changed.filter((slot) => !falling.includes(slot));
  if (["bars", "towers"].includes(figures[0].scene.kind) && falling.length && rising.length)
    return {move, taps: [falling, rising].map((slots, rank) => ({slots, rank}))};
  return changed.length
    ? {move, taps: changed.map((slot) => ({slots: [slot], rank: 0})), isGuess: true}
    : undefined;
}

/**
 * For a model without `pick`.
 * @param {Layout} layout
 * @param {Move[]} moves
 * @param {(move: Move) => Layout | undefined} layoutAfter
 * @returns {Gesture[]}
 */
function guessedGestures(layout, moves, layoutAfter) {
  const gestures = moves.flatMap((move) => {
    const after = layoutAfter(move);
    return (after && guessedGesture(layout, move, after)) ?? [];
  });
  return gestures.map((gesture) => ({...gesture, isUnsure: gestures.length < moves.length}));
}

/** @param {Gesture} gesture */
function slotsOfGesture({taps}) {
  return taps.flatMap(({slots}) => slots);
}

/**
 * Those that may come next.
 * @param {Tap[]} taps
 */
function dueTaps(taps) {
  return taps.filter(({rank}) => rank === taps[0].rank);
}

/** The taps that the reader has made in one position. */
class Picker {
  /** @type {string[]} */
  picked = [];
  /** @type {{gesture: Gesture, left: Tap[]}[]} Those that begin with the taps. */
  fitting = [];

  /** @param {Gesture[]} gestures */
  constructor(gestures) {
    this.gestures = gestures;
    this.clear();
  }

  clear() {
    this.picked = [];
    this.fitting = this.gestures.map((gesture) => ({gesture, left: gesture.taps}));
  }

  /** The slots on which a tap would go on. */
  get next() {
    return this.fitting.flatMap(({left}) => dueTaps(left).flatMap(({slots}) => slots));
  }

  /** The move that a second tap on the last slot would make. */
  get proposal() {
    const only = (/** @type {Picker["fitting"]} */ some) => (some.length === 1 ? some[0].gesture : undefined);
    const complete = this.fitting.filter(({left}) => !left.length);
    if (!this.picked.length || this.next.includes(this.picked[this.picked.length - 1])) return undefined;
    if (complete.length) return only(complete);
    // A guess need not be finished: it is enough that the move names the slot, or lies within all the others.
    const guesses = this.fitting.filter(({gesture}) => gesture.isGuess),
      key = this.picked.length === 1 && this.picked[0].replace(/^.*?:/, "");
    const named = guesses.filter(({gesture}) =>
      [key, `(${key})`].includes(gesture.move.name.replace(/^[^(]*/, "")),
    );
    const others = this.fitting.map(({gesture}) => new Set(slotsOfGesture(gesture)));
    const inner = guesses.filter(({gesture}) =>
      others.every((slots) => slotsOfGesture(gesture).every((slot) => slots.has(slot))),
    );
    return only(named) ?? only(inner);
  }

  /**
   * After a tap that fits nothing, the reader starts afresh: to take it for the start of a move would be a guess.
   * @param {string} slot
   * @returns {Move | "taken" | "dropped" | "refused"}
   */
  pick(slot) {
    const fitting = this.fitting.flatMap(({gesture, left}) => {
      const tap = dueTaps(left).find(({slots}) => slots.includes(slot));
      return tap ? [{gesture, left: left.filter((other) => other !== tap)}] : [];
    });
    if (!fitting.length) {
      const confirmed = slot === this.picked.at(-1) ? this.proposal?.move : undefined,
        isRepeat = this.picked.includes(slot);
      this.clear();
      return confirmed ?? (isRepeat ? "dropped" : "refused");
    }
    this.picked.push(slot);
    this.fitting = fitting;
    const [{gesture, left}, ...others] = fitting;
    if (others.length || left.length || gesture.isUnsure) return "taken";
    this.clear();
    return gesture.move;
  }
}
