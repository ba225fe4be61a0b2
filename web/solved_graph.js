// Reads the solved graph, which runtime/tools/page/positions.c has packed. A position is unpacked when it is needed.

class SolvedGraph {
  /** @param {Play} play */
  constructor(play) {
    this.play = play;
    this.base = play.alphabet.length / 2;
    this.digits = new Uint8Array(128);
    [...play.alphabet].forEach((character, digit) => (this.digits[character.charCodeAt(0)] = digit));
    /** @type {Map<number, Position>} */
    this.unpacked = new Map();
    /** @type {number[]} Where each record begins. */
    this.starts = [];
    for (this.cursor = 0; this.cursor < play.records.length;) {
      this.starts.push(this.cursor);
      while (this.readNumber());
      for (let left = this.readNumber(); left; left--) this.readNumber();
    }
  }

  get size() {
    return this.starts.length;
  }

  /** @returns {number} */
  readNumber() {
    for (let number = 0, weight = 1; ; weight *= this.base) {
      const digit = this.digits[this.play.records.charCodeAt(this.cursor++)];
      number += (digit % this.base) * weight;
      if (digit < this.base) return number;
    }
  }

  /**
   * The start is number 0.
   * @param {number} number
   * @returns {Position}
   */
  position(number) {
    const position = this.unpacked.get(number) ?? this.unpack(number);
    this.unpacked.set(number, position);
    return position;
  }

  /** @param {number} number @returns {Position} */
  unpack(number) {
    this.cursor = this.starts[number];
    let text = "";
    for (let phrase; (phrase = this.readNumber());) text += this.play.phrases[phrase - 1];
    /** @type {Position} */
    const position = JSON.parse(text);
    this.readNumber();
    for (const leaf of position.moves.flatMap(leavesOf)) {
      const target = this.readNumber() - 1;
      leaf.target = target < this.size ? target : -1;
    }
    return position;
  }

  /**
   * Where a leaf leads.
   * @param {Outcome} leaf
   */
  after(leaf) {
    return this.position(/** @type {number} */ (leaf.target));
  }
}

/** @param {Outcome} outcome @returns {Outcome[]} */
function leavesOf(outcome) {
  return outcome.branches ? outcome.branches.flatMap(leavesOf) : [outcome];
}

/**
 * Whether all that the move may lead to is in the page.
 * @param {Move} move
 */
function isEmbedded(move) {
  return leavesOf(move).every((leaf) => leaf.target !== -1);
}
