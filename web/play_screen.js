// The screen on which every kind of match is played. It takes taps and keys, and shows what its controls tell it.

const PAUSE = 450;

/** @typedef {[string, "" | "good" | "bad" | "notable"]} Status Only a reader's success is good, and a defeat bad. */
/** @typedef {{who: string, side: string, move: string, result: string}} Happening */

/**
 * @typedef {object} Standing
 * @property {Status} status
 * @property {boolean} asksForMove
 * @property {Happening[]} events The latest.
 * @property {string} caption
 * @property {string[][]} score Pairs of a label and a figure.
 * @property {Choice[]} choices
 * @property {{words: string, told: string, side: string, isSlip?: boolean}[]} history The latest steps.
 * @property {number} stepCount
 * @property {boolean} canUndo
 * @property {boolean} watching
 * @property {string} [ifNoMoves]
 */

/**
 * @typedef {Record<"hint" | "undo" | "restart" | "watch" | "update", () => void> & {make: (move: Move) => void}} Actions
 */

/** @param {KeyboardEvent} event @param {() => void} onEscape */
function pressKey(event, onEscape) {
  const {key} = event,
    target = /** @type {Element} */ (event.target);
  const buttons = [...byId("moves").querySelectorAll("button")],
    enabled = buttons.filter((button) => !button.disabled);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input[type=text]")) return;
  if (target.id === "filter") {
    if (key === "Enter") enabled[0]?.click();
    return;
  }
  const control = {h: "hint", u: "undo", r: "restart", w: "watch", v: "values"}[key.toLowerCase()];
  const direction = target.matches("pre, [type=range]") ? 0 : {ArrowRight: 1, ArrowLeft: -1}[key];
  const focused = enabled.indexOf(target);
  if (control) byId(control).click();
  else if (/^[1-9]$/.test(key)) buttons[Number(key) - 1]?.click();
  else if (direction) enabled.at(focused < 0 ? 0 : (focused + direction) % enabled.length)?.focus();
  else if (key === "Escape") onEscape();
  // A menu would take any other letter for a choice, and so start a new game.
  else if (!target.matches("select") || !/^\S$/.test(key)) return;
  event.preventDefault();
}

/** @param {string[][]} score */
function scoreNodes(score) {
  return score.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value)));
}

class PlayScreen {
  picker = new Picker([]);
  /** @type {Standing | undefined} */
  #standing;
  #lastClickMoved = false;
  /** @type {Map<string, HTMLElement>} Those of the history, by all that they show. */
  #entries = new Map();

  /** @param {Actions} actions @param {PageData} data @param {Point[]} inSight */
  constructor(actions, data, inSight) {
    byId("main").append(byId("play-layout").content.cloneNode(true));
    this.actions = actions;
    this.stage = new Stage(byId("picture"), inSight, (slot) => this.#tap(slot));
    this.list = new MoveList(
      data.decisions,
      (move) => this.#make(move),
      (move) => this.#point(move),
    );
    for (const name of /** @type {const} */ (["undo", "restart", "watch"]))
      byId(name).onclick = () => actions[name]();
    byId("hint").onclick = () => {
      this.picker.clear();
      byId("filter").value = "";
      actions.hint();
      byId("moves").querySelector(".hinted")?.focus({preventScroll: true});
    };
    byId("values").onchange = () => actions.update();
    for (const id of ["picture", "moves"])
      byId(id).addEventListener("click", this.#dropSecondClick.bind(this), {capture: true});
    onkeydown = (event) => pressKey(event, () => (this.picker.clear(), this.#showPicks()));
  }

  /**
   * The second half of a double click would land on the next position.
   * @param {MouseEvent} event
   */
  #dropSecondClick(event) {
    if (event.detail > 1 && this.#lastClickMoved) event.stopPropagation();
    this.#lastClickMoved = false;
  }

  /** @param {Move} move */
  #make(move) {
    this.actions.make(move);
    this.#lastClickMoved = true;
  }

  /** @param {Layout} layout @param {Gesture[]} gestures @param {string[]} latest @param {boolean} animated */
  show(layout, gestures, latest, animated) {
    this.picker = new Picker(gestures);
    this.list.reset();
    this.stage.show(layout, animated);
    this.stage.mark("latest", latest);
  }

  /** @param {Standing} standing */
  update(standing) {
    this.#standing = standing;
    byId("events").replaceChildren(
      ...standing.events.map(({who, side, move, result}) =>
        html("p", {}, who && html("b", {class: side}, `${who}: `), move && html("b", {}, `${move} `), result),
      ),
    );
    byId("caption").textContent = standing.caption;
    byId("score").replaceChildren(...scoreNodes(standing.score));
    byId("hint").disabled = !standing.asksForMove;
    byId("undo").disabled = !standing.canUndo;
    byId("watch-label").textContent = standing.watching ? "Pause" : "Watch";
    this.#showPicks();
    this.#showHistory(standing);
  }

  /** @param {Standing} standing */
  #showHistory({history, stepCount}) {
    const list = byId("history");
    byId("history-box").hidden = byId("history-heading").hidden = !history.length;
    list.start = stepCount - history.length + 1;
    // Entries that are still right stay, as laying out a long list anew would slow every move.
    const before = this.#entries;
    this.#entries = new Map(
      history.map(({words, told, side, isSlip}, i) => {
        const key = JSON.stringify([list.start + i, words, told, side, isSlip]);
        const notes = () => [isSlip ? html("mark", {}, "not optimal") : "", told && html("small", {}, told)];
        return [key, before.get(key) ?? html("li", {class: side}, `${words} `, ...notes())];
      }),
    );
    for (const [key, entry] of before) if (!this.#entries.has(key)) entry.remove();
    let following = null;
    for (const entry of [...this.#entries.values()].reverse())
      following = entry.parentNode ? entry : list.insertBefore(entry, following);
  }

  /** @param {string | undefined} slot None for a tap beside all slots. */
  #tap(slot) {
    const {picker} = this,
      hadBegun = picker.picked.length > 0;
    if (!this.#standing) return;
    const {asksForMove, status, choices} = this.#standing;
    const answer = asksForMove && slot ? picker.pick(slot) : "refused";
    if (typeof answer === "object")
      return choices.find(({move}) => move === answer)?.isOpen
        ? this.#make(answer)
        : this.#showPicks("That move leads to a position that is not in this page.");
    if (answer !== "refused") return this.#showPicks();
    picker.clear();
    if (!asksForMove) this.#showPicks(`${status[0]} You cannot move now.`, status[1]);
    else if (!picker.gestures.length) this.#showPicks("Here a move is chosen from the list.");
    else if (!hadBegun) this.#showPicks("No move begins there. Pick a dashed one.", "notable", true);
    else this.#showPicks(slot ? "That is not a legal move. Start it again." : "");
    this.stage.mark("refused", slot ? [slot] : []);
  }

  /**
   * Shows the status, the marks on the picture and the list, as the taps so far leave them.
   * @param {string} answer To a tap.
   * @param {Status[1]} tone
   */
  #showPicks(answer = "", tone = "notable", offers = this.picker.picked.length > 0) {
    if (!this.#standing) return;
    const {picker} = this,
      {choices, status, ifNoMoves} = this.#standing;
    const [textContent, className] = answer
      ? [answer, tone]
      : picker.picked.length
        ? [this.#prompt(), ""]
        : status;
    Object.assign(byId("status"), {textContent, className});
    const {next} = picker,
      fitting = new Set(picker.fitting.map(({gesture}) => gesture.move));
    this.stage.mark("live", next);
    this.stage.mark("offered", offers ? next : []);
    this.stage.mark("refused", []);
    this.#point();
    this.list.show(picker.picked.length ? choices.filter(({move}) => fitting.has(move)) : choices, ifNoMoves);
  }

  #prompt() {
    const {proposal, next} = this.picker;
    if (proposal)
      return `Pick it again for “${proposal.move.label}”${next.length ? ", or pick a dashed one too" : ""}.`;
    return next.length ? "Now pick a dashed one." : "Several moves fit that. Choose one from the list.";
  }

  /**
   * Marks a move on the picture; without one, what is picked or else the hint.
   * @param {Move} [move]
   */
  #point(move) {
    const {picked, gestures, proposal} = this.picker;
    const shown =
      move ??
      (picked.length ? proposal : this.#standing?.choices.find(({style}) => style === "hinted"))?.move;
    const gesture = gestures.find((gesture) => gesture.move === shown);
    this.stage.mark("marked", gesture ? slotsOfGesture(gesture) : picked);
  }
}
