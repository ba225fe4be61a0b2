// One play of a model or a game: whose turn it is, what nature does, and the total. It draws nothing.

/**
 * @typedef {object} Step
 * @property {Move} move
 * @property {Player} player
 * @property {"reader" | "computer" | "watch"} by
 * @property {Outcome} leaf
 * @property {Exact} probability That the move would turn out as it did.
 * @property {boolean} isSlip
 * @property {Layout} before
 * @property {Layout} [after] It is made when the position has come.
 * @property {Exact} total Of the steps up to this one; their sum, where the average counts.
 * @property {Exact} weight Of the next step's amount.
 * @property {Trace} trace
 */

/** @typedef {[number, number, Step["by"]]} Trace The places of a step's move and leaf, and who made it. */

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
  /** @type {Layout | undefined} */
  #firstLayout;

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

  /** @returns {Layout} */
  get layout() {
    const last = this.steps.at(-1);
    if (!last) return (this.#firstLayout ??= Layout.of(this.position.parts));
    return (last.after ??= last.before.after(
      last.move,
      this.position,
      this.isCombinatorial,
      sideOf(this, last),
    ));
  }

  /** Those of the player to move. */
  gestures() {
    const {layout, graph} = this;
    if (graph.hasPicks) return pickedGestures(layout, this.moves);
    return guessedGestures(layout, this.moves, (move) =>
      !move.draw && graph.has(move) ? layout.after(move, graph.after(move), this.isCombinatorial) : undefined,
    );
  }

  /** Where each move picks a node of a network, the edges between them. Play began at a node that the first move changed. */
  routeSlots() {
    const {layout, steps} = this,
      [first] = steps;
    const edges = this.rules.kind === "model" && first ? layout.lines() : new Map();
    if (!edges.size || steps.some(({move}) => move.picks?.length !== 1)) return [];
    const nodes = steps.map(({move}) => String(move.picks));
    const changed = guessedGesture(first.before, first.move, first.after ?? layout);
    const starts = (changed ? slotsOfGesture(changed) : [])
      .map((slot) => slot.replace(/^.*?:/, ""))
      .filter((node) => edges.has(`(${node}, ${nodes[0]})`));
    const start = starts.length === 1 ? starts[0] : undefined;
    return nodes.flatMap((node, i) => edges.get(`(${i ? nodes[i - 1] : start}, ${node})`) ?? []);
  }

  /** Where the last move was made, if it was not the reader's own. Of its slots, those that it changed. */
  latestSlots() {
    const {layout} = this,
      last = this.steps.at(-1);
    if (!last || last.by === "reader") return [];
    const changed = guessedGesture(last.before, last.move, layout),
      [picked = changed] = pickedGestures(last.before, [last.move]);
    return changed && picked
      ? slotsOfGesture(picked).filter((slot) => slotsOfGesture(changed).includes(slot))
      : [];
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

  /** What a minimax game's payoffs mean. If they have one size, they only say who wins. */
  get scoring() {
    const payoffs = [...this.graph.payoffs].filter((payoff) => payoff !== "0");
    const sizes = new Set(payoffs.map((payoff) => payoff.replace("-", "")));
    const hasRewards =
      this.graph.position(0).moves.some(({own}) => own) || this.steps.some(({move}) => move.own);
    if (sizes.size !== 1 || hasRewards) return "amounts";
    const isLost = isLess(this.graph.position(0).value ?? "0", "0");
    return payoffs.join() === "1" && !isLost ? "one or nothing" : "signs";
  }

  /**
   * Nobody in a draw.
   * @param {Exact} payoff
   */
  winnerAt(payoff) {
    if (payoff === "0") return this.scoring === "one or nothing" ? 1 : undefined;
    return isLess(payoff, "0") ? 1 : 0;
  }

  /** Of a game that is over. */
  get winner() {
    if (!this.isCombinatorial) return this.winnerAt(this.total ?? "0");
    return this.rules.misere ? this.turn : 1 - this.turn;
  }

  get wasWatched() {
    return this.steps.some(({by}) => by === "watch");
  }

  /** Whether it is the reader against the computer. */
  get isDuel() {
    return this.seating.humans.length === 1 && !this.wasWatched;
  }

  /** @param {number} player */
  isHuman(player) {
    return this.seating.humans.some((human) => human === player);
  }

  /** Of the steps so far, and of the ending if play has ended; undefined if there is nothing to add up yet. */
  get total() {
    const {total} = this.rules.objective,
      {ended, value} = this.position,
      last = this.steps.at(-1);
    if (total === "average") return last && multiply(last.total, `1/${this.steps.length}`);
    if (ended && value) return this.totalWith(value);
    return last?.total ?? (total === "sum" ? "0" : undefined);
  }

  /** @param {Exact} amount That of what follows the steps so far. */
  totalWith(amount) {
    const last = this.steps.at(-1);
    return last ? combine({...this.rules.objective, discount: last.weight}, last.total, amount) : amount;
  }

  /**
   * In an infeasible state there is nothing left to get wrong. Nor is there in a move that leaves a least or a
   * greatest amount as the steps so far have made it.
   * @param {Move} move
   */
  isSlip(move) {
    const {infeasible, value} = this.position;
    if (move.optimal || infeasible) return false;
    if (!["min", "max"].includes(this.rules.objective.total) || !value) return true;
    return this.totalWith(this.worth(move)) !== this.totalWith(value);
  }

  /**
   * Where the average counts: what an outcome gains on it, over all the steps to come.
   * @param {Outcome} outcome
   * @returns {Exact}
   */
  bias(outcome) {
    const {branches, amount = "0"} = outcome;
    if (!branches) {
      const gain = add(amount, multiply("-1", this.position.value ?? "0"));
      return add(gain, this.graph.after(outcome).bias ?? "0");
    }
    if (outcome.draw === "adversary") return this.bias(this.worstOf(branches));
    return branches.map((branch) => multiply(branch.probability ?? "1", this.bias(branch))).reduce(add);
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
   * @param {Step["by"]} by
   */
  make(move, by) {
    /** @type {Outcome} */
    let leaf = move;
    while (leaf.branches) {
      const chances = leaf.branches.map((branch) => branch.probability ?? "1");
      leaf = leaf.draw === "chance" ? leaf.branches[drawLot(chances)] : this.worstOf(leaf.branches);
    }
    this.retrace([this.moves.indexOf(move), leavesOf(move).indexOf(leaf), by]);
  }

  /** @param {Trace} trace */
  retrace(trace) {
    const move = this.moves[trace[0]],
      leaf = leavesOf(move)[trace[1]];
    this.steps.push({
      move,
      player: this.turn,
      by: trace[2],
      leaf,
      probability: this.chanceOf(leaf, move),
      isSlip: this.isSlip(move),
      before: this.layout,
      total: this.totalWith(leaf.amount ?? "0"),
      weight: multiply(this.steps.at(-1)?.weight ?? "1", this.rules.objective.discount),
      trace,
    });
  }

  /**
   * That an outcome is told as the leaf is, and leads where that does.
   * @param {Outcome} leaf
   * @param {Outcome} outcome
   * @returns {Exact}
   */
  chanceOf(leaf, outcome) {
    const {draw, branches} = outcome;
    const story = (/** @type {Outcome} */ {target, said, drawn}) => String([target, said, drawn]);
    if (!branches) return story(outcome) === story(leaf) ? "1" : "0";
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
