// One play of a model or a game: whose turn it is, what nature does, and the total. It draws nothing.

/**
 * @typedef {object} Step
 * @property {Position} from
 * @property {Move} move
 * @property {Player} player
 * @property {Outcome} leaf
 * @property {Exact} probability That the move would lead where it did.
 */

/** @typedef {{label: string, humans: Player[], first: Player}} Seating */

/**
 * The ways to share out the sides, the usual one first.
 * @param {Play["kind"]} kind
 * @returns {Seating[]}
 */
function seatingsFor(kind) {
  /** @type {(label: string, humans: Player[], first?: Player) => Seating} */
  const seating = (label, humans, first = 0) => ({label, humans, first});
  const both = seating("both sides", [0, 1]);
  if (kind === "model") return [both];
  if (kind === "impartial") return [seating("first", [0]), seating("second", [1]), both];
  if (kind === "minimax") return [seating("Left", [0]), seating("Right", [1]), both];
  return [
    seating("Left, first", [0]),
    seating("Left, second", [0], 1),
    seating("Right, first", [1], 1),
    seating("Right, second", [1]),
    seating("both, Left first", [0, 1]),
    seating("both, Right first", [0, 1], 1),
  ];
}

class Match {
  /** @param {SolvedGraph} graph @param {Seating} seating */
  constructor(graph, seating) {
    this.graph = graph;
    this.rules = graph.play;
    this.seating = seating;
    /** @type {Step[]} */
    this.steps = [];
  }

  get positionNumber() {
    return this.steps.at(-1)?.leaf.target ?? 0;
  }

  get position() {
    return this.graph.position(this.positionNumber);
  }

  /** Whether the last move decides the game, and nothing is added up. */
  get isCombinatorial() {
    return this.rules.kind === "impartial" || this.rules.kind === "partizan";
  }

  /** @returns {Player} */
  get turn() {
    if (!this.isCombinatorial) return this.position.moves[0]?.player ?? 0;
    return (this.seating.first + this.steps.length) % 2 ? 1 : 0;
  }

  /** Those of the player to move. */
  get moves() {
    const moves = this.position.moves;
    return this.rules.kind === "partizan" ? moves.filter((move) => move.player === this.turn) : moves;
  }

  get isOver() {
    return !this.moves.length;
  }

  /** The move that the solver would make. There is none in an infeasible state. */
  get chosen() {
    return this.moves.find((move) => move.chosen);
  }

  /** Of a combinatorial game that is over. */
  get winner() {
    return this.rules.misere ? this.turn : 1 - this.turn;
  }

  /** @param {number} player */
  isHuman(player) {
    return this.seating.humans.some((human) => human === player);
  }

  /** Of the steps so far, and of the ending if play has ended; undefined if there is nothing to add up yet. */
  get total() {
    const {objective} = this.rules,
      {ended, value} = this.position;
    const amounts = this.steps.map((step) => step.leaf.amount ?? "0");
    if (ended && value && objective.total !== "average") amounts.push(value);
    if (!amounts.length) return objective.total === "sum" ? "0" : undefined;
    const total = amounts.reduceRight((rest, step) => combine(objective, step, rest));
    return objective.total === "average" ? multiply(total, `1/${amounts.length}`) : total;
  }

  /**
   * The total of an outcome, with optimal play after it.
   * @param {Outcome} outcome
   * @returns {Exact}
   */
  worth(outcome) {
    const {branches, amount = "0"} = outcome;
    if (!branches) {
      const {value} = this.graph.after(outcome),
        {objective} = this.rules;
      if (!value) return amount;
      return objective.total === "average" ? value : combine(objective, amount, value);
    }
    if (outcome.draw === "adversary") return this.worth(this.worstOf(branches));
    return branches.map((branch) => multiply(branch.probability ?? "1", this.worth(branch))).reduce(add);
  }

  /** @param {Outcome[]} branches */
  worstOf(branches) {
    const worths = branches.map((branch) => this.worth(branch));
    const worst = worths.reduce((a, b) => (isLess(a, b) === this.rules.objective.maximize ? a : b));
    return branches[worths.indexOf(worst)];
  }

  /**
   * Chance is drawn, and an adversary does its worst.
   * @param {Move} move
   */
  make(move) {
    /** @type {Outcome} */
    let leaf = move;
    while (leaf.branches) {
      const chances = leaf.branches.map((branch) => branch.probability ?? "1");
      leaf = leaf.draw === "chance" ? leaf.branches[drawLot(chances)] : this.worstOf(leaf.branches);
    }
    this.steps.push({
      from: this.position,
      move,
      player: this.turn,
      leaf,
      probability: this.chanceOf(leaf, move),
    });
  }

  /**
   * That an outcome leads where the leaf does.
   * @param {Outcome} leaf
   * @param {Outcome} outcome
   * @returns {Exact}
   */
  chanceOf(leaf, {draw, branches, target}) {
    if (!branches) return target === leaf.target ? "1" : "0";
    if (draw === "adversary") return this.chanceOf(leaf, this.worstOf(branches));
    return branches
      .map((branch) => multiply(branch.probability ?? "1", this.chanceOf(leaf, branch)))
      .reduce(add);
  }

  get canUndo() {
    return this.steps.some((step) => this.isHuman(step.player));
  }

  /** Takes back a human's last move, with the computer's replies to it. */
  undo() {
    for (let step; (step = this.steps.pop());) if (this.isHuman(step.player)) return;
  }
}
