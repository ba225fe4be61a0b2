// A game with hidden information. The dealer alone knows where play stands, and the controls get only what the
// reader's side sees. The computer makes all its moves at once, so that not even their number shows.

const LONGEST_TILE = 3;

/**
 * A short part of what is seen is drawn as a card, and a list of words as a line of text.
 * @param {View} part
 * @returns {View}
 */
function asDrawn(part) {
  const isWord = (/** @type {View} */ each) => typeof each === "string" && each.length > LONGEST_TILE;
  if (Array.isArray(part))
    return !part.length ? "none" : part.some(isWord) ? part.map(viewInWords).join(", ") : part;
  if (typeof part === "object") return part;
  return part === "" ? "none" : String(part).length > LONGEST_TILE ? String(part) : [part];
}

/** @param {Sight} sight @returns {Part} */
function partOfSight({words, view, parts = []}) {
  /** @type {[string, View][]} */
  const variables = parts.map(([name, text]) => [name, asDrawn(JSON.parse(text))]);
  return {name: words, views: view ? [JSON.parse(view)] : [], variables};
}

class Dealer {
  #game;
  #firstChild;
  #node = 0;
  /** @type {[number, number][]} The nodes at which the reader has moved, and the moves. */
  #earlier = [];

  /** @param {HiddenTree} game @param {Player} reader */
  constructor(game, reader) {
    this.#game = game;
    this.reader = reader;
    let next = 1;
    this.#firstChild = game.nodes.map(([, , children]) => (next += children) - children);
  }

  /** The mover and the situation; nothing at the end. */
  #turn(node = this.#node) {
    const [, , children, mover, situation] = this.#game.nodes[node];
    return children ? {mover, situation: this.#game.players[mover].situations[situation]} : undefined;
  }

  /** @param {number} move */
  #step(move) {
    const {nodes} = this.#game,
      first = this.#firstChild[this.#node];
    const children = Array.from({length: nodes[this.#node][2]}, (_, i) => first + i).filter(
      (child) => nodes[child][0] === move,
    );
    this.#node = children[drawLot(children.map((child) => nodes[child][1]))];
  }

  /**
   * Plays the computer's moves, up to the reader's turn or the end.
   * @param {boolean} perfectly
   */
  advance(perfectly) {
    for (let turn; (turn = this.#turn()) && turn.mover !== this.reader;) {
      const {moves} = turn.situation;
      this.#step(drawLot(moves.map(({share}) => (perfectly ? share : `1/${moves.length}`))));
    }
  }

  /** @param {number} move */
  make(move) {
    this.#earlier.push([this.#node, move]);
    this.#step(move);
  }

  undo() {
    this.#node = this.#earlier.pop()?.[0] ?? this.#node;
  }

  /** The reader's moves so far. */
  get steps() {
    return this.#earlier.map(([node, move]) => {
      const situation = /** @type {Situation} */ (this.#turn(node)?.situation);
      return {situation, ...situation.moves[move]};
    });
  }

  /** Where play stands, to be kept over a reload. */
  get bookmark() {
    return {node: this.#node, earlier: this.#earlier};
  }

  set bookmark({node, earlier}) {
    this.#node = node;
    this.#earlier = earlier;
  }

  /** The reader's; nothing at the end. */
  get situation() {
    return this.#turn()?.situation;
  }

  /** What the reader sees at the end, and Left's payoff; nothing before it. */
  get ending() {
    const [, , children, left, right, payoff] = this.#game.nodes[this.#node];
    if (children || payoff === undefined) return undefined;
    return {sight: this.#game.players[this.reader].endings[this.reader ? right : left], payoff};
  }
}

class DealerControls {
  /** @type {Exact[]} What the reader got in the games before this one. */
  results = [];
  /** @type {Move[]} Those of the reader's situation, as the screen takes them. */
  moves = [];
  hinting = false;
  watching = false;
  wasWatched = false;
  /** Counts changes, so that a move that was planned before one is dropped. */
  changes = 0;

  /** @param {PageData} data @param {HiddenTree} game @param {Saved} saved */
  constructor(data, game, saved) {
    this.game = game;
    this.saved = saved;
    this.screen = new PlayScreen(this, data, []);
    byId("seating").append(...SIDES.map((side) => html("option", {}, side)));
    byId("extent").textContent =
      "You are shown only what your side sees. The computer sees only what its side does, and mixes its moves.";
    byId("seating").onchange = byId("opponent").onchange = () => this.restart(false, []);
    const before = saved.read();
    this.dealer = new Dealer(game, before?.seating ?? 0);
    if (before) {
      for (const id of ["seating", "opponent"]) byId(id).selectedIndex = before[id];
      ({results: this.results, wasWatched: this.wasWatched, bookmark: this.dealer.bookmark} = before);
    }
    this.arrive();
  }

  stop() {
    this.changes++;
  }

  hint() {
    this.hinting = true;
    this.update();
  }

  undo() {
    this.watching = false;
    this.dealer.undo();
    this.arrive();
  }

  watch() {
    this.watching = !this.watching;
    if (this.watching && this.dealer.ending) this.restart(true);
    else this.arrive();
  }

  restart(watching = false, results = this.resultsSoFar()) {
    this.results = results;
    this.watching = this.wasWatched = watching;
    this.dealer = new Dealer(this.game, byId("seating").selectedIndex);
    this.arrive();
  }

  /** @param {Move} move */
  make(move) {
    this.wasWatched ||= this.watching;
    this.dealer.make(this.moves.indexOf(move));
    this.arrive();
  }

  /**
   * One of Left's payoffs, as the reader's.
   * @param {Exact} payoff
   */
  own(payoff) {
    return this.dealer.reader ? multiply("-1", payoff) : payoff;
  }

  resultsSoFar() {
    const {ending} = this.dealer;
    return ending && !this.wasWatched ? [...this.results, this.own(ending.payoff)] : this.results;
  }

  /** What the reader sees, if the game tells that; else what was seen last. */
  get sight() {
    const {situation, ending, steps} = this.dealer,
      last = ending?.sight;
    return situation ?? (last?.view || last?.parts?.length ? last : steps.at(-1)?.situation);
  }

  arrive() {
    const change = ++this.changes,
      {dealer, results, wasWatched} = this;
    const [seating, opponent] = ["seating", "opponent"].map((id) => byId(id).selectedIndex);
    dealer.advance(opponent === 0 || this.watching);
    this.saved.write({seating, opponent, results, wasWatched, bookmark: dealer.bookmark});
    const {situation} = dealer,
      layout = Layout.of(this.sight ? [partOfSight(this.sight)] : []);
    this.hinting = false;
    this.watching &&= Boolean(situation);
    this.moves = (situation?.moves ?? []).map((move) => ({...move, part: 0, player: dealer.reader}));
    this.screen.show(
      layout,
      this.watching ? [] : pickedGestures(layout, this.moves),
      [],
      dealer.steps.length > 0,
    );
    this.update();
    if (!situation || !this.watching) return;
    const move = this.moves[drawLot(situation.moves.map(({share}) => share))];
    setTimeout(() => change === this.changes && this.make(move), MOVE_TIME + 2 * PAUSE);
  }

  /** @returns {Status} */
  status() {
    const {situation, ending, reader} = this.dealer;
    if (situation && this.hinting) return [`Best play: ${situation.hint}.`, "notable"];
    if (this.watching) return [`This is optimal play, as ${SIDES[reader]} sees it.`, ""];
    if (!ending)
      return [`Your turn, as ${SIDES[reader]}. ${howToMove(this.screen.picker.gestures.length > 0)}`, ""];
    const payoff = this.own(ending.payoff),
      size = briefly(payoff.replace("-", ""));
    if (payoff === "0") return ["The game is over. Nobody wins anything.", "notable"];
    if (this.wasWatched)
      return [`The game is over. ${SIDES[Number(isLess(ending.payoff, "0"))]} wins ${size}.`, "notable"];
    return isLess(payoff, "0")
      ? [`The game is over. The computer wins ${size}.`, "bad"]
      : [`The game is over. You win ${size}.`, "good"];
  }

  update() {
    const {situation, ending, steps, reader} = this.dealer,
      {sight} = this;
    const results = this.resultsSoFar(),
      side = SIDES[reader].toLowerCase(),
      withValues = byId("values").checked;
    const who = this.wasWatched ? SIDES[reader] : "You",
      said = (situation ?? ending?.sight)?.said;
    const isStale = sight && sight !== situation && sight !== ending?.sight;
    this.screen.update({
      status: this.status(),
      asksForMove: Boolean(situation) && !this.watching,
      events: [
        ...steps
          .slice(-1)
          .filter(({tellsItself}) => !(tellsItself && said))
          .map(({label}) => ({who, side, move: sentences([label]), result: ""})),
        ...(said ? [{who: "", side, move: "", result: sentences(said)}] : []),
      ],
      caption:
        withValues && sight
          ? `You ${isStale ? "last saw" : "see"} ${sight.words}`
          : isStale
            ? "This is what you saw last."
            : "",
      score: [
        ["Games", `${results.length}`],
        ["Your average", results.length ? inDecimals(roughly(results.reduce(add)) / results.length) : "–"],
        ["Best play's average", tersely(this.own(this.game.value))],
      ],
      choices: (situation?.moves ?? []).map(({share, value}, i) => ({
        move: this.moves[i],
        remark: withValues
          ? `${Math.round(100 * roughly(share))}% of the time${value ? ` → ${tersely(this.own(value))}` : ""}`
          : "",
        style: share === "0" ? "" : this.hinting ? "hinted" : withValues ? "optimal" : "",
        isOpen: !this.watching,
      })),
      history: steps.map(({label}, i) => ({
        words: label,
        told: sentences((i + 1 < steps.length ? steps[i + 1].situation.said : said) ?? []),
        side,
      })),
      stepCount: steps.length,
      canUndo: steps.length > 0,
      watching: this.watching,
      ifNoMoves: "None. Restart for another game.",
    });
  }
}
