// Reads the solved graph, which runtime/tools/page/positions.c has packed. A position is unpacked when it is needed.

class SolvedGraph {
  /** No position with a lower number offers a choice. */
  #firstChoice = 0;
  /** @param {Play} play */
  constructor(play) {
    this.play = play;
    this.base = play.alphabet.length / 2;
    this.digits = new Uint8Array(128);
    [...play.alphabet].forEach((character, digit) => (this.digits[character.charCodeAt(0)] = digit));
    /** @type {Map<number, Position>} */
    this.unpacked = new Map();
    /** Whether the model has `pick` lines, as far as the page has met them. */
    this.hasPicks = play.phrases.some((phrase) => phrase.includes(',"picks":['));
    /** @type {Set<Exact>} What a minimax game can pay at its end, likewise. A record begins with its verdict. */
    this.payoffs = new Set(
      play.phrases.flatMap((phrase) => /^\{"ended":true,.*?"value":"(.*?)"/.exec(phrase)?.[1] ?? []),
    );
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
      leaf.target = this.play.numbers || target < this.size ? target : -1;
    }
    return position;
  }

  /** Whether there is never a choice, as in a Markov chain. */
  get isChain() {
    if (!this.play.complete || this.play.numbers) return false;
    while (this.#firstChoice < this.size && this.position(this.#firstChoice).moves.length <= 1)
      this.#firstChoice++;
    return this.#firstChoice === this.size;
  }

  /**
   * Where a leaf leads.
   * @param {Outcome} leaf
   */
  after(leaf) {
    return this.position(/** @type {number} */ (leaf.target));
  }

  /**
   * Whether after() can give it now.
   * @param {Outcome} leaf
   */
  has(leaf) {
    return leaf.target !== -1;
  }

  /**
   * Whether its moves, and all that they lead to, are here as far as they ever will be.
   * @param {number} number
   */
  isReady(number) {
    return number < this.size;
  }

  /**
   * Makes it ready. Gives the error, or "".
   * @param {number} number
   * @returns {Promise<string>}
   */
  async fetch(number) {
    return this.isReady(number) ? "" : "That position is not in this page.";
  }
}

/**
 * A live page in a frame asks the frame's parent: see include/ormsc.h.
 * @returns {Ask}
 */
function askingParent() {
  /** @type {((answer: Answer) => void)[]} Replies come in the order of the requests. */
  const waiting = [];
  addEventListener("message", ({source, data}) => {
    if (source === parent && data?.ormsc === "expanded") waiting.shift()?.(data);
  });
  return (request) => {
    parent.postMessage({ormsc: "expand", request}, "*");
    return new Promise((resolve) => waiting.push(resolve));
  };
}

/** The graph of a live page, which asks for more as play goes on. */
class LiveGraph extends SolvedGraph {
  /** @param {Play} play @param {Ask} ask */
  constructor(play, ask) {
    super({...play, records: ""});
    this.ask = ask;
    this.add(play);
  }

  /** @param {Play} play */
  add(play) {
    const records = new SolvedGraph(play);
    play.numbers?.forEach((number, record) => {
      if (!this.isExpanded(number)) this.unpacked.set(number, records.unpack(record));
    });
    this.hasPicks ||= records.hasPicks;
    for (const payoff of records.payoffs) this.payoffs.add(payoff);
    this.play.chance = play.chance;
    this.play.adversary = play.adversary;
  }

  /** @param {number} number */
  isExpanded(number) {
    return this.unpacked.has(number) && !this.position(number).unexpanded;
  }

  /** @param {Outcome} leaf */
  has(leaf) {
    return this.unpacked.has(leaf.target ?? -1);
  }

  /** @param {number} number */
  isReady(number) {
    return (
      this.isExpanded(number) &&
      this.position(number)
        .moves.flatMap(leavesOf)
        .every((leaf) => this.has(leaf))
    );
  }

  /** @param {number} number */
  async fetch(number) {
    const {reply, error} = await this.ask(`${number}`);
    if (reply) this.add(JSON.parse(reply));
    return reply ? "" : String(error);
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
