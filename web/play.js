// The controls of a model or an open game: they make the reader's moves, let the computer move, and say how things stand.

class Controls {
  hinting = false;
  watching = false;
  /** On a live page, while the position is being fetched or could not be. */
  stalled = false;
  /** Counts changes, so that a move that was planned before one is dropped. */
  changes = 0;
  /** @type {Match | undefined} The one before a restart, to which Undo goes back. */
  abandoned;

  /** @param {PageData} data @param {SolvedGraph} graph @param {Saved} saved */
  constructor(data, graph, saved) {
    this.graph = graph;
    this.saved = saved;
    this.screen = new PlayScreen(this, data, plottedPoints(graph));
    this.seatings = seatingsFor(graph.play.kind);
    this.match = new Match(graph, this.seatings[0]);
    this.describe(graph.play);
    byId("seating").onchange = () => this.restart();
    this.resume(saved.read());
  }

  /** @param {Play} play */
  describe(play) {
    byId("seating").append(...this.seatings.map(({label}) => html("option", {}, label)));
    byId("seating-label").hidden = byId("opponent-label").hidden = play.kind === "model";
    const {parts, moves} = this.match.position;
    if (play.kind === "partizan" && parts.every(isNotation))
      byId("goal").textContent ||= rulesOfNotation(parts);
    this.screen.stage.numbersCells = moves.some(({label}) => /\(\d+, \d+\)/.test(label));
    this.screen.stage.numbersRows = this.match.isCombinatorial;
    if (play.numbers) return;
    const size = counted(this.graph.size, "position");
    byId("extent").classList.toggle("warning", !play.complete);
    if (!play.complete) byId("heading").append(byId("extent"));
    byId("extent").textContent = play.complete
      ? `This page holds the whole solution: ${size}.`
      : `Not every position fits in this page. It holds the ${size} nearest to optimal play; moves that lead elsewhere are greyed out.`;
  }

  /** @param {{seating: number, opponent: number, trail: Trace[]} | null} game As it was before a reload. */
  async resume(game) {
    if (game) {
      byId("opponent").selectedIndex = game.opponent;
      this.match = new Match(this.graph, this.seatings[(byId("seating").selectedIndex = game.seating)]);
    }
    for (const trace of game?.trail ?? []) {
      if (!this.graph.isReady(this.match.positionNumber) && !(await this.fetch(++this.changes))) return;
      this.match.retrace(trace);
    }
    this.arrive(false);
  }

  stop() {
    this.changes++;
  }

  get awaitsReader() {
    return !this.watching && this.match.isHuman(this.match.turn);
  }

  /** @param {Move} move @param {Step["by"]} by */
  make(move, by = "reader") {
    if (this.stalled) return;
    this.match.make(move, by);
    this.arrive(true);
  }

  hint() {
    this.hinting = true;
    this.update();
  }

  undo() {
    this.watching = false;
    if (this.match.canUndo || !this.abandoned) this.match.undo();
    else [this.match, this.abandoned] = [this.abandoned, undefined];
    byId("seating").selectedIndex = this.seatings.indexOf(this.match.seating);
    this.arrive(true);
  }

  restart(watching = false) {
    this.watching = watching;
    if (this.match.canUndo) this.abandoned = this.match;
    this.match = new Match(this.graph, this.seatings[byId("seating").selectedIndex]);
    this.arrive(false);
  }

  /** Plays on from here, or after the end from the start. A second press pauses. */
  watch() {
    const {match} = this;
    if (this.stalled) return;
    if (!this.watching && match.position.infeasible) return this.hint();
    this.watching = !this.watching;
    if (this.watching && match.isOver) this.restart(true);
    else this.arrive(false);
  }

  /** The move that is to be made without the reader, if the page has it. */
  automaticMove() {
    const moves = this.match.moves.filter(isEmbedded);
    if (this.watching || byId("opponent").selectedIndex === 0) return moves.find((move) => move.chosen);
    return moves[Math.floor(Math.random() * moves.length)];
  }

  /**
   * Asks for the position of a live page. False if that fails, or if things have changed meanwhile.
   * @param {number} change
   */
  async fetch(change) {
    this.stalled = true;
    const reminder = setTimeout(() => change === this.changes && this.stall("Thinking…"), PAUSE);
    const error = await this.graph.fetch(this.match.positionNumber);
    clearTimeout(reminder);
    if (change === this.changes && error) this.stall(error);
    return change === this.changes && !error;
  }

  /** @param {string} words */
  stall(words) {
    this.screen.show(this.match.layout, [], [], false);
    this.screen.update({...this.standing(), status: [words, "notable"], asksForMove: false, choices: []});
  }

  /**
   * Shows a new position, and goes on from it if it is not for the reader to.
   * @param {boolean} animated
   */
  async arrive(animated) {
    const change = ++this.changes,
      {match} = this;
    const [seating, opponent] = ["seating", "opponent"].map((id) => byId(id).selectedIndex);
    this.saved.write({seating, opponent, trail: match.steps.map(({trace}) => trace)});
    if (!this.graph.isReady(match.positionNumber) && !(await this.fetch(change))) return;
    this.stalled = this.hinting = false;
    const automatic = this.automaticMove();
    this.watching &&= Boolean(automatic);
    this.screen.show(match.layout, this.awaitsReader ? match.gestures() : [], match.latestSlots(), animated);
    this.screen.stage.mark("route", match.routeSlots());
    this.update();
    if (this.awaitsReader || !automatic) return;
    await this.screen.stage.settled();
    setTimeout(
      () => change === this.changes && this.make(automatic, this.watching ? "watch" : "computer"),
      PAUSE,
    );
  }

  update() {
    if (!this.stalled) this.screen.update(this.standing());
  }

  /** @returns {Standing} */
  standing() {
    const {match} = this,
      withValues = byId("values").checked && !this.stalled;
    return {
      status: this.stalled ? ["", ""] : this.status(),
      asksForMove: this.awaitsReader && !match.isOver,
      events: latestEvents(match),
      caption: withValues ? match.position.parts.map(({name}) => name).join(" + ") : "",
      score: scoreOf(match, withValues),
      choices: match.moves.map((move) => this.choice(move, withValues)),
      history: match.steps
        .slice(-MOST_LISTED)
        .map((step) => ({
          words: moveInWords(step.before, step.move),
          told: sentences(step.leaf.said ?? []),
          side: sideOf(match, step),
          isSlip: step.isSlip && (withValues || match.isOver),
        })),
      stepCount: match.steps.length,
      canUndo: match.canUndo || Boolean(this.abandoned),
      watching: this.watching,
    };
  }

  /** @returns {Status} */
  status() {
    const {match} = this;
    if (match.isOver) return endInWords(match);
    if (this.watching) return ["This is optimal play from where you pressed Watch.", ""];
    if (this.hinting) return [hintInWords(match), "notable"];
    if (this.awaitsReader ? !match.moves.some(isEmbedded) : !this.automaticMove())
      return ["Play from here is not in this page. Try Undo.", "notable"];
    if (match.position.infeasible && !match.steps.length) return [prospect(match), "notable"];
    return [turnInWords(match, this.screen.picker.gestures.length > 0), ""];
  }

  /** @param {Move} move @param {boolean} withValue @returns {Choice} */
  choice(move, withValue) {
    const {match} = this,
      isGood = move.optimal && !move.losing;
    const value = withValue && isEmbedded(move) ? valueInWords(match, move) : "";
    return {
      move,
      heading: capitalized(partInWords(match.layout, move)),
      remark: [ownAmountInWords(match.rules, move), value].filter(Boolean).join(" "),
      style: isGood && this.hinting && move.chosen ? "hinted" : isGood && withValue ? "optimal" : "",
      isOpen: this.awaitsReader && isEmbedded(move),
    };
  }
}
