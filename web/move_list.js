// The list of moves: a button for each, or sliders for a decision that has many numbers to choose from.

const MOST_BUTTONS = 24; // more get a search box, and are shown on request
const MOST_LISTED = 200;
const SLIDERS_FROM = 16;
const SLIDERS_BESIDE_PICKS_FROM = 60;

/**
 * @typedef {object} Choice A move as the list shows it.
 * @property {Move} move
 * @property {string} [heading] That of its part of a sum.
 * @property {string} remark Its own cost, its value, or both.
 * @property {"" | "optimal" | "hinted"} style
 * @property {boolean} isOpen
 */

/**
 * "launch(1/4, 2)" has the decision "launch" and two numbers.
 * @param {Move} move
 */
function numbersOfMove({name}) {
  const [, decision, numbers] = /^([^(]+)\((-?[\d/]+(?:, -?[\d/]+){0,2})\)$/.exec(name) ?? [];
  return {decision, numbers: numbers?.split(", ") ?? []};
}

class MoveList {
  /** @type {Choice[]} */
  #choices = [];
  #showsAll = false;
  /** @type {Map<string, Exact[]>} Where each decision's sliders stand. */
  #settings = new Map();

  /**
   * @param {PageData["decisions"]} decisions
   * @param {(move: Move) => void} onChoose
   * @param {(move?: Move) => void} onPoint
   */
  constructor(decisions, onChoose, onPoint) {
    this.decisions = decisions;
    this.onChoose = onChoose;
    this.onPoint = onPoint;
    byId("filter").oninput = () => this.show(this.#choices);
  }

  /** For a new position. */
  reset() {
    this.#showsAll = false;
    this.#settings.clear();
    byId("filter").value = "";
  }

  /** @param {Choice[]} choices */
  show(choices, ifNone = "None.") {
    this.#choices = choices;
    const groups = this.#groupsForSliders(choices),
      onSliders = new Set(groups.flatMap(([, group]) => group));
    const others = choices.filter((choice) => !onSliders.has(choice));
    const squeezed = (/** @type {string} */ text) => text.replaceAll(" ", "").toLowerCase();
    const wanted = squeezed(byId("filter").value);
    const found = others.filter(({move}) => squeezed(`${move.label}\n${move.name}`).includes(wanted));
    const listed = found.filter(({style}, i) => style || i < (this.#showsAll ? MOST_LISTED : MOST_BUTTONS));
    byId("filter").hidden = others.length <= MOST_BUTTONS && !wanted;
    byId("moves-heading").textContent = choices.length ? counted(choices.length, "move") : "Moves";
    byId("moves").replaceChildren(
      ...groups.map(([name, group], i) => this.#sliders(name, group, i)),
      ...listed.flatMap((choice, i) => [
        choice.heading && choice.heading !== listed[i - 1]?.heading ? html("h3", {}, choice.heading) : "",
        this.#button(choice, groups.length + i),
      ]),
      groups.length + found.length ? "" : html("p", {class: "note"}, ifNone),
    );
    const more = byId("more");
    more.hidden = listed.length === found.length;
    more.disabled = this.#showsAll;
    more.textContent = `${this.#showsAll ? "Search for the other" : "Show the other"} ${found.length - listed.length}`;
    more.onclick = () => {
      this.#showsAll = true;
      this.show(choices);
    };
  }

  /** @param {Choice[]} choices */
  #groupsForSliders(choices) {
    /** @type {Map<string, Choice[]>} */
    const groups = new Map();
    for (const choice of choices.length < SLIDERS_FROM ? [] : choices) {
      const name = `${choice.move.part} ${choice.move.name.replace(/\(.*/s, "")}`;
      (groups.get(name) ?? groups.set(name, []).get(name))?.push(choice);
    }
    return [...groups].filter(
      ([, group]) =>
        group.length >= (group.some(({move}) => move.picks) ? SLIDERS_BESIDE_PICKS_FROM : SLIDERS_FROM) &&
        group.every(({move}) => numbersOfMove(move).decision),
    );
  }

  /** @param {string} name @param {Choice[]} group @param {number} index */
  #sliders(name, group, index) {
    const {decision} = numbersOfMove(group[0].move),
      byNumbers = new Map(group.map((choice) => [numbersOfMove(choice.move).numbers.join(), choice]));
    const hinted = group.find(({style}) => style === "hinted");
    const setting = (!hinted && this.#settings.get(name)) || numbersOfMove((hinted ?? group[0]).move).numbers;
    this.#settings.set(name, setting);
    const button = () => {
      const choice = byNumbers.get(setting.join());
      return choice ? this.#button(choice, index) : html("button", {disabled: true}, "That is not allowed");
    };
    const rows = setting.map((_, i) => {
      const values = [...new Set(group.map(({move}) => numbersOfMove(move).numbers[i]))];
      values.sort((a, b) => (isLess(a, b) ? -1 : 1));
      const label = this.decisions[decision]?.[i] ?? `number ${i + 1}`;
      const slider = html("input", {
        type: "range",
        max: values.length - 1,
        value: values.indexOf(setting[i]),
      });
      const reading = html("b");
      const read = () => {
        setting[i] = values[slider.valueAsNumber];
        slider.setAttribute("aria-valuetext", (reading.textContent = briefly(setting[i])));
      };
      slider.oninput = () => {
        read();
        whole.lastChild?.replaceWith(button());
      };
      read();
      return html("label", {class: "slider"}, html("i", {}, label), slider, reading);
    });
    const title = html("h3", {}, [group[0].heading, decision].filter(Boolean).join(": "));
    const whole = html("div", {class: "sliders"}, title, ...rows, button());
    return whole;
  }

  /** @param {Choice} choice @param {number} index */
  #button({move, remark, style, isOpen}, index) {
    const button = html(
      "button",
      {class: style, disabled: !isOpen},
      index < 9 ? html("kbd", {}, `${index + 1}`) : "",
      html("span", {}, move.label),
      remark && html("small", {}, ` ${remark}`),
    );
    button.onclick = () => this.onChoose(move);
    button.onpointerenter = button.onfocus = () => this.onPoint(move);
    button.onpointerleave = button.onblur = () => this.onPoint();
    return button;
  }
}
