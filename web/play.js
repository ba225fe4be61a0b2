// The controls of play: it takes clicks and keys, lets the computer move, and keeps the page up to date.

const PAUSE = 350;
const FILTERED_FROM = 25; // so many moves get a search box
const MOST_LISTED = 200;

/** @param {KeyboardEvent} event @param {() => void} onEscape */
function pressKey(event, onEscape) {
  const {key} = event,
    target = /** @type {Element} */ (event.target);
  const buttons = [...byId("moves").querySelectorAll("button")],
    enabled = buttons.filter((button) => !button.disabled);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select")) return;
  if (target.id === "filter") {
    if (key === "Enter") enabled[0]?.click();
    return;
  }
  const control = {h: "hint", u: "undo", r: "restart", w: "watch", v: "values"}[key.toLowerCase()];
  const direction = target.matches("pre") ? 0 : {ArrowRight: 1, ArrowLeft: -1}[key];
  const focused = enabled.indexOf(target);
  if (control) byId(control).click();
  else if (/^[1-9]$/.test(key)) buttons[Number(key) - 1]?.click();
  else if (direction) enabled.at(focused < 0 ? 0 : (focused + direction) % enabled.length)?.focus();
  else if (key === "Escape") onEscape();
  else return;
  event.preventDefault();
}

class Controls {
  /** @param {Play} play */
  constructor(play) {
    byId("main").append(byId("play-layout").content.cloneNode(true));
    this.graph = play.numbers ? new LiveGraph(play) : new SolvedGraph(play);
    this.seatings = seatingsFor(play.kind);
    this.match = new Match(this.graph, this.seatings[0]);
    this.stage = new Stage(byId("picture"), this.graph, (slot) => this.pick(slot));
    this.picker = new Picker(this.graph, this.match.position, []);
    this.hinting = false;
    this.watching = false;
    /** On a live page, while the position is being fetched or could not be. */
    this.stalled = false;
    /** Counts changes, so that a move that was planned before one is dropped. */
    this.changes = 0;
    this.describe(play);
    this.listen();
    this.arrive(false);
  }

  /** @param {Play} play */
  describe(play) {
    byId("seating").append(...this.seatings.map(({label}) => html("option", {}, label)));
    byId("seating-label").hidden = byId("opponent-label").hidden = play.kind === "model";
    if (play.numbers) return;
    const size = counted(this.graph.size, "position");
    byId("extent").classList.toggle("warning", !play.complete);
    if (!play.complete) byId("main").before(byId("extent"));
    byId("extent").textContent = play.complete
      ? `This page holds the whole solution: ${size}.`
      : `Not every position fits in this page. It holds the ${size} nearest to optimal play; moves that lead elsewhere are greyed out.`;
  }

  listen() {
    byId("hint").onclick = () => this.hint();
    byId("undo").onclick = () => this.undo();
    byId("restart").onclick = byId("seating").onchange = () => this.restart();
    byId("watch").onclick = () => this.watch();
    byId("values").onchange = byId("filter").oninput = () => this.update();
    addEventListener("keydown", (event) => pressKey(event, () => this.pick("")));
  }

  get awaitsReader() {
    return !this.watching && this.match.isHuman(this.match.turn);
  }

  /** @param {string} slot */
  pick(slot) {
    if (this.stalled) return;
    const move = this.picker.pick(slot);
    if (move) this.make(move);
    else this.update();
  }

  /** @param {Move} move */
  make(move) {
    if (this.stalled) return;
    this.match.make(move);
    this.arrive(true);
  }

  hint() {
    this.hinting = true;
    this.picker.picked = [];
    byId("filter").value = "";
    this.update();
    byId("moves").querySelector(".hinted")?.focus({preventScroll: true});
  }

  undo() {
    this.watching = false;
    this.match.undo();
    this.arrive(true);
  }

  restart(watching = false) {
    this.watching = watching;
    this.match = new Match(this.graph, this.seatings[byId("seating").selectedIndex]);
    this.arrive(false);
  }

  /** Plays on from here, or from the start if there is no way on. A second press pauses. */
  watch() {
    this.watching = !this.watching;
    if (this.watching && !this.stalled && !this.match.chosen) this.restart(true);
    else this.arrive(false);
  }

  /** The move that is to be made without the reader, if the page has it. */
  automaticMove() {
    const {match} = this,
      moves = match.moves.filter(isEmbedded);
    if (this.watching || byId("opponent").selectedIndex === 0) return moves.find((move) => move.chosen);
    return moves[Math.floor(Math.random() * moves.length)];
  }

  /**
   * Shows a new position, and goes on from it if it is not for the reader to.
   * @param {boolean} animated
   */
  async arrive(animated) {
    const change = ++this.changes,
      {match, graph} = this;
    if (graph instanceof LiveGraph && !graph.isReady(match.positionNumber)) {
      this.stalled = true;
      const reminder = setTimeout(() => change === this.changes && this.stall("Thinking…"), PAUSE);
      const error = await graph.fetch(match.positionNumber);
      clearTimeout(reminder);
      if (change !== this.changes) return;
      if (error) return this.stall(error);
    }
    this.stalled = false;
    const automatic = this.automaticMove();
    this.watching &&= Boolean(automatic);
    this.hinting = false;
    this.picker = new Picker(this.graph, match.position, this.awaitsReader ? match.moves : []);
    byId("filter").value = "";
    this.stage.show(match.position, animated);
    this.update();
    if (this.awaitsReader || !automatic) return;
    await this.stage.settled();
    setTimeout(() => change === this.changes && this.make(automatic), PAUSE);
  }

  /** @param {string} words */
  stall(words) {
    Object.assign(byId("status"), {textContent: words, className: "notable"});
    if (this.match.steps.length) this.stage.show(this.match.position, false);
    byId("moves").replaceChildren();
    byId("hint").disabled = true;
    byId("undo").disabled = !this.match.canUndo;
  }

  update() {
    if (this.stalled) return;
    const {match, picker} = this,
      withValues = byId("values").checked;
    const [words, tone] = this.status();
    Object.assign(byId("status"), {textContent: words, className: tone});
    byId("caption").textContent = match.position.parts.length === 1 ? match.position.parts[0].name : "";
    byId("score").replaceChildren(
      ...scoreOf(match, withValues).map(([label, value]) =>
        html("div", {}, html("dt", {}, label), html("dd", {}, value)),
      ),
    );
    byId("hint").disabled = match.isOver || !this.awaitsReader;
    byId("undo").disabled = !match.canUndo;
    byId("watch-label").textContent = this.watching ? "Pause" : "Watch";
    const slots = picker
      .fitting()
      .flatMap((footprint) => (picker.picked.length ? footprint.slots : footprint.sources));
    this.stage.mark("live", slots);
    this.stage.mark("offered", picker.picked.length ? slots : []);
    this.point(undefined);
    this.listMoves(withValues);
    showHistory(match, withValues || match.isOver);
  }

  /**
   * Marks a move on the picture; without one, the hint or what is picked.
   * @param {Move | undefined} move
   */
  point(move) {
    if (this.stalled) return;
    const {picker} = this,
      shown =
        move ??
        (this.hinting && !picker.picked.length && !this.match.chosen?.losing ? this.match.chosen : undefined);
    this.stage.mark("marked", shown ? picker.slotsOf(shown) : picker.picked);
  }

  /** @returns {[string, string]} The words and their tone. */
  status() {
    const {match, picker} = this,
      last = match.steps.at(-1);
    if (match.isOver) {
      const [words, wentWell] = endInWords(match);
      return [words, wentWell ? "good" : "notable"];
    }
    if (this.watching)
      return [last ? `Optimal play: ${moveInWords(last.from, last.move)}` : "Optimal play", ""];
    if (picker.picked.length)
      return [
        picker.smallestMove
          ? `Pick it again for ${picker.smallestMove.name}, or pick a dashed one too.`
          : "Now pick a dashed one, or choose from the list.",
        "",
      ];
    if (this.hinting) return [hintInWords(match), "notable"];
    if (this.awaitsReader ? !match.moves.some(isEmbedded) : !this.automaticMove())
      return ["Play from here is not in this page. Try Undo.", "notable"];
    if (match.position.infeasible && !last) return [prospect(match), "notable"];
    return [turnInWords(match, picker.footprints.length > 0), ""];
  }

  /** @param {boolean} withValues */
  listMoves(withValues) {
    const {match, picker} = this,
      list = byId("moves");
    const squeezed = (/** @type {string} */ text) => text.replaceAll(" ", "");
    const moves = (picker.picked.length ? picker.moves : match.moves).filter((move) =>
      squeezed(moveInWords(match.position, move)).includes(squeezed(byId("filter").value)),
    );
    const listed = moves.filter(
      (move, i) => i < MOST_LISTED || (move.chosen && (this.hinting || withValues)),
    );
    byId("filter").hidden = match.moves.length < FILTERED_FROM;
    list.replaceChildren(...listed.map((move, i) => this.moveButton(move, i, withValues)));
    const remark =
      moves.length > listed.length
        ? `… and ${moves.length - listed.length} more: use the search box.`
        : moves.length
          ? ""
          : "None.";
    if (remark) list.append(html("p", {class: "note"}, remark));
    const hinted = list.querySelector(".hinted");
    if (hinted) list.scrollTop += hinted.getBoundingClientRect().top - list.getBoundingClientRect().top - 8;
  }

  /** @param {Move} move @param {number} index @param {boolean} withValue */
  moveButton(move, index, withValue) {
    const {match} = this,
      good = move.optimal && !move.losing;
    const style = good && this.hinting && move.chosen ? "hinted" : good && withValue ? "optimal" : "";
    const button = html(
      "button",
      {class: style, disabled: !this.awaitsReader || !isEmbedded(move)},
      index < 9 ? html("kbd", {}, `${index + 1}`) : "",
      html("span", {}, moveInWords(match.position, move)),
    );
    if (withValue && isEmbedded(move)) {
      const after = match.isCombinatorial ? this.graph.after(move) : undefined;
      button.append(
        html("small", {}, ` → ${after ? (after.value ?? after.outcome) : briefly(match.worth(move))}`),
      );
    }
    button.onclick = () => this.make(move);
    button.onpointerenter = button.onfocus = () => this.point(move);
    button.onpointerleave = button.onblur = () => this.point(undefined);
    return button;
  }
}

/** @param {Match} match @param {boolean} withSlips */
function showHistory(match, withSlips) {
  const list = byId("history"),
    steps = match.steps.slice(-MOST_LISTED);
  list.hidden = byId("history-heading").hidden = !steps.length;
  list.start = match.steps.length - steps.length + 1;
  list.replaceChildren(
    ...steps.map((step) =>
      html(
        "li",
        {class: match.rules.kind === "model" ? "" : SIDES[step.player].toLowerCase()},
        `${moveInWords(step.from, step.move)} `,
        withSlips && isSlip(step) ? html("mark", {}, "not optimal") : "",
      ),
    ),
  );
  list.scrollTop = list.scrollHeight;
}
