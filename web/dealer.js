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

/** @param {Sight} sight @returns {Position} */
function positionOfSight({words, view, parts = []}) {
  /** @type {[string, View][]} */
  const variables = parts.map(([name, text]) => [name, asDrawn(JSON.parse(text))]);
  return {parts: [{name: words, views: view ? [JSON.parse(view)] : [], variables}], moves: []};
}

/**
 * A short fraction, or two decimals.
 * @param {Exact} x
 */
function tersely(x) {
  return briefly(x) === x ? x : `≈${roughly(x).toFixed(2)}`;
}

class Dealer {
  #game;
  #firstChild;
  #node = 0;
  /** @type {number[]} The nodes at which the reader has moved. */
  #earlier = [];

  /** @param {HiddenTree} game @param {Player} reader */
  constructor(game, reader) {
    this.#game = game;
    this.reader = reader;
    let next = 1;
    this.#firstChild = game.nodes.map(([, , children]) => (next += children) - children);
  }

  /** The mover and the situation; nothing at the end. */
  #turn() {
    const [, , children, mover, situation] = this.#game.nodes[this.#node];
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
    this.#earlier.push(this.#node);
    this.#step(move);
  }

  undo() {
    this.#node = this.#earlier.pop() ?? this.#node;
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
  /** @param {HiddenTree} game */
  constructor(game) {
    byId("main").append(byId("play-layout").content.cloneNode(true));
    byId("seating").append(...SIDES.map((side) => html("option", {}, side)));
    byId("extent").textContent =
      "You are shown only what your side sees. The computer sees only what its side does, and mixes its moves.";
    this.game = game;
    this.stage = new Stage(byId("picture"), undefined, () => {});
    this.dealer = new Dealer(game, 0);
    /** @type {{situation: Situation, move: number}[]} */
    this.steps = [];
    /** @type {Exact[]} What the reader got in the games before this one. */
    this.results = [];
    this.hinting = false;
    this.watching = false;
    /** Counts changes, so that a move that was planned before one is dropped. */
    this.changes = 0;
    this.listen();
    this.arrive();
  }

  listen() {
    byId("hint").onclick = () => {
      this.hinting = true;
      this.update();
    };
    byId("undo").onclick = () => {
      this.watching = false;
      this.steps.pop();
      this.dealer.undo();
      this.arrive();
    };
    byId("restart").onclick = () => this.restart(this.resultsSoFar(), false);
    byId("seating").onchange = byId("opponent").onchange = () => this.restart([], false);
    byId("watch").onclick = () => {
      this.watching = !this.watching;
      if (this.watching && this.dealer.ending) this.restart(this.resultsSoFar(), true);
      else this.arrive();
    };
    byId("values").onchange = () => this.update();
    addEventListener("keydown", (event) => pressKey(event, () => {}));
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
    return ending ? [...this.results, this.own(ending.payoff)] : this.results;
  }

  /** @param {Exact[]} results @param {boolean} watching */
  restart(results, watching) {
    this.results = results;
    this.watching = watching;
    this.steps = [];
    this.dealer = new Dealer(this.game, byId("seating").selectedIndex);
    this.arrive();
  }

  /** @param {Situation} situation @param {number} move */
  make(situation, move) {
    this.steps.push({situation, move});
    this.dealer.make(move);
    this.arrive();
  }

  arrive() {
    const change = ++this.changes;
    this.dealer.advance(byId("opponent").selectedIndex === 0);
    const {situation, ending} = this.dealer,
      sight = situation ?? ending?.sight ?? this.steps.at(-1)?.situation;
    this.hinting = false;
    this.watching &&= Boolean(situation);
    this.stage.show(sight ? positionOfSight(sight) : {parts: [], moves: []}, this.steps.length > 0);
    byId("caption").textContent = sight
      ? `You ${situation || ending?.sight ? "see" : "last saw"} ${sight.words}`
      : "";
    this.update();
    if (!situation || !this.watching) return;
    const move = drawLot(situation.moves.map(({share}) => share));
    setTimeout(() => change === this.changes && this.make(situation, move), MOVE_TIME + 2 * PAUSE);
  }

  /** @returns {[string, string]} The words and their tone. */
  status() {
    const {situation, ending} = this.dealer;
    if (situation && this.hinting) return [`Best play: ${situation.hint}.`, "notable"];
    if (!ending) return [this.watching ? "Optimal play, as your side sees it" : "Your turn.", ""];
    const payoff = this.own(ending.payoff);
    if (isLess(payoff, "0"))
      return [`The game is over. You lose ${briefly(multiply("-1", payoff))}.`, "notable"];
    return [`The game is over. ${payoff === "0" ? "You get 0" : `You win ${briefly(payoff)}`}.`, "good"];
  }

  update() {
    const {situation} = this.dealer,
      results = this.resultsSoFar(),
      [words, tone] = this.status();
    Object.assign(byId("status"), {textContent: words, className: tone});
    const score = [
      ["Games", `${results.length}`],
      ["Your average", results.length ? (roughly(results.reduce(add)) / results.length).toFixed(2) : "–"],
      ["With best play", briefly(this.own(this.game.value))],
    ];
    byId("score").replaceChildren(
      ...score.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))),
    );
    byId("hint").disabled = !situation || this.watching;
    byId("undo").disabled = !this.steps.length;
    byId("watch-label").textContent = this.watching ? "Pause" : "Watch";
    byId("moves").replaceChildren(
      ...(situation?.moves.map((_, move) => this.moveButton(situation, move)) ?? [
        html("p", {class: "note"}, "None. Restart for another game."),
      ]),
    );
    byId("history").hidden = byId("history-heading").hidden = !this.steps.length;
    const side = SIDES[this.dealer.reader].toLowerCase();
    byId("history").replaceChildren(
      ...this.steps.map((step) => html("li", {class: side}, step.situation.moves[step.move].name)),
    );
  }

  /** @param {Situation} situation @param {number} move */
  moveButton(situation, move) {
    const {name, share, value} = situation.moves[move],
      withValue = byId("values").checked;
    const style = share === "0" ? "" : this.hinting ? "hinted" : withValue ? "optimal" : "";
    const button = html(
      "button",
      {class: style, disabled: this.watching},
      move < 9 ? html("kbd", {}, `${move + 1}`) : "",
      html("span", {}, name),
    );
    if (withValue)
      button.append(
        html(
          "small",
          {},
          ` ${Math.round(100 * roughly(share))}% of the time${value ? ` → ${tersely(this.own(value))}` : ""}`,
        ),
      );
    button.onclick = () => this.make(situation, move);
    return button;
  }
}
