// A matrix game: its table, rounds against the optimal mix, and the graphical method.

const LONGEST_HEADING = 12;

/**
 * A long one takes a line for each of its clauses.
 * @param {string} label
 */
function columnHeading(label) {
  const clauses = label.length > LONGEST_HEADING ? label.split(/(?<=, )/) : [label];
  return html("th", {scope: "col", class: "right"}, ...clauses.map((clause) => html("div", {}, clause)));
}

/** @param {Matrix} game @param {(row: number) => void} onRow */
function payoffTable({payoffs, players: [left, right]}, onRow) {
  const entry = (/** @type {Exact} */ payoff, /** @type {number} */ r, /** @type {number} */ c) => {
    const isKept = left.kept.includes(r) && right.kept.includes(c);
    const isPlayed = left.strategy[r] !== "0" && right.strategy[c] !== "0";
    return html("td", {class: isPlayed ? "played" : isKept ? "" : "dominated"}, briefly(payoff));
  };
  const rows = payoffs.map((row, r) => {
    const button = html("button", {class: "left"}, left.labels[r]);
    button.onclick = () => onRow(r);
    return html(
      "tr",
      {},
      html("th", {scope: "row"}, button),
      ...row.map((payoff, c) => entry(payoff, r, c)),
      html("td", {class: "mix left"}, briefly(left.strategy[r])),
    );
  });
  return html(
    "table",
    {},
    html("tr", {}, html("td", {class: "mix"}), ...right.labels.map(columnHeading)),
    ...rows,
    html(
      "tr",
      {},
      html("td", {class: "mix"}),
      ...right.strategy.map((chance) => html("td", {class: "mix right"}, briefly(chance))),
    ),
  );
}

/** @param {Matrix} game */
function matrixCard(game) {
  const [left, right] = game.players,
    report = html(
      "p",
      {id: "rounds", role: "status"},
      "You are Left, and want the most. Pick a row; Right plays the optimal mix.",
    );
  let rounds = 0,
    winnings = "0";
  const table = payoffTable(game, (row) => {
    const column = drawLot(right.strategy),
      payoff = game.payoffs[row][column];
    winnings = add(winnings, payoff);
    table.querySelector(".met")?.classList.remove("met");
    table.rows[row + 1].cells[column + 1].classList.add("met");
    report.textContent =
      `You picked “${left.labels[row]}” and Right “${right.labels[column]}”, so you get ${briefly(payoff)}. ` +
      `Your average over ${counted(++rounds, "round")} is ${inDecimals(roughly(winnings) / rounds)}.`;
  });
  const value =
    briefly(game.value) +
    (/^-?\d+\/\d+$/.test(briefly(game.value)) ? ` ≈ ${inDecimals(roughly(game.value))}` : "");
  return html(
    "section",
    {class: game.graph ? "card" : "card wide"},
    html(
      "dl",
      {id: "score"},
      html("div", {}, html("dt", {}, "The value of the game"), html("dd", {}, value)),
    ),
    report,
    html("h2", {}, "What Right pays Left"),
    html("div", {class: "scroller", tabindex: 0, role: "group", "aria-label": "Payoffs"}, table),
    html(
      "p",
      {class: "note"},
      "The margins give the optimal probabilities, and optimal play meets the green entries. ",
      left.hidden !== undefined
        ? `Dominance has removed ${counted(left.hidden, "row")} and ${counted(right.hidden ?? 0, "column")}.`
        : table.querySelector(".dominated")
          ? "Dominated strategies are not shaded."
          : "",
    ),
  );
}

class PayoffChart {
  /** @param {Matrix} game @param {PayoffGraph} graph */
  constructor(game, graph) {
    this.game = game;
    this.graph = graph;
    this.lines = graph.lines.map(({reply, intercept, slope}) => ({
      name: game.players[1 - graph.side].labels[reply],
      intercept: roughly(intercept),
      slope: roughly(slope),
    }));
    /** A name that does not fit beside its line gives way to a number, which the legend explains. */
    this.isNumbered = this.lines.some(({name}) => textWidth(name) * LABEL_SIZE > CHART.right);
    this.chart = new Chart(
      this.lines.flatMap((line) => this.ends(line)),
      {x: "p", y: "payoff to Left", noted: [graph.p, game.value]},
    );
  }

  legend() {
    const {side, first, second} = this.graph,
      own = this.game.players[side].labels;
    const names = this.lines.map(({name}, i) =>
      html("span", {style: `color: ${COLOURS[i % COLOURS.length]}`}, `${i + 1}: ${name}`),
    );
    return html(
      "p",
      {class: "legend"},
      ...(this.isNumbered ? names : []),
      html(
        "span",
        {class: "line-of-legend"},
        `${SIDES[side]} plays “${own[first]}” with probability p, and otherwise “${own[second]}”.`,
      ),
    );
  }

  /** @param {{intercept: number, slope: number}} line @returns {Point[]} */
  ends({intercept, slope}) {
    return [
      [0, intercept],
      [1, intercept + slope],
    ];
  }

  /**
   * The opponent's best reply to p, and its payoff.
   * @param {number} p
   */
  reply(p) {
    const heights = this.lines.map(({intercept, slope}) => intercept + slope * p);
    const payoff = (this.graph.side ? Math.max : Math.min)(...heights);
    return {name: this.lines[heights.indexOf(payoff)].name, payoff};
  }

  /**
   * It can bend only where two lines cross.
   * @returns {Point[]}
   */
  envelope() {
    const crossings = this.lines.flatMap((a) =>
      this.lines.map((b) => (b.intercept - a.intercept) / (a.slope - b.slope)),
    );
    return [0, ...crossings.filter((p) => p > 0 && p < 1).sort((a, b) => a - b), 1].map((p) => [
      p,
      this.reply(p).payoff,
    ]);
  }

  /** @param {Node} cursor */
  draw(cursor) {
    const {chart, game, graph} = this;
    /** @type {Point} */
    const optimum = [roughly(graph.p), roughly(game.value)];
    const lines = this.lines.flatMap((line, i) => {
      const colour = COLOURS[i % COLOURS.length],
        ends = this.ends(line);
      return [
        chart.line(ends, "thin", colour),
        chart.label(ends[1], [8, 0], this.isNumbered ? `${i + 1}` : line.name, colour),
      ];
    });
    return chart.whole("The payoff against each reply, as a line in p", [
      chart.line(this.envelope(), "envelope"),
      chart.line([[0, optimum[1]], optimum, [optimum[0], chart.up.low]], "guide"),
      ...lines,
      cursor,
      chart.dot(optimum),
    ]);
  }
}

/** @param {Matrix} game @param {PayoffGraph} graph */
function graphicalCard(game, graph) {
  const payoffs = new PayoffChart(game, graph),
    {chart} = payoffs,
    best = roughly(graph.p);
  const cursor = svg("g"),
    status = html("p", {id: "status", role: "status"});
  const slider = html("input", {
    id: "p",
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: 0,
    "aria-label": "p",
  });
  const seek = html("button", {id: "watch", class: "primary"}, "Find the best p");
  const [own, other] = [SIDES[graph.side], SIDES[1 - graph.side]];
  const show = (/** @type {number} */ p) => {
    const {name, payoff} = payoffs.reply(p);
    slider.value = `${p}`;
    cursor.replaceChildren(
      chart.line(
        [
          [p, chart.up.low],
          [p, chart.up.low + chart.up.span],
        ],
        "guide",
      ),
      chart.dot([p, payoff]),
    );
    status.className = p === best ? "good" : "";
    status.textContent =
      p === best
        ? `At p = ${briefly(graph.p)}, ${own} makes sure of the value, ${briefly(game.value)}.`
        : `At p = ${p.toFixed(2)}, ${other}'s best reply is ${name}, and Left would average ${inDecimals(payoff)}.`;
  };
  slider.oninput = () => show(slider.valueAsNumber);
  seek.onclick = () => {
    const from = slider.valueAsNumber,
      end = performance.now() + motion(FLIGHT_TIME);
    const step = () => {
      const left = Math.max(0, end - performance.now()) / FLIGHT_TIME;
      show(best + (from - best) * left ** 2);
      if (left) requestAnimationFrame(step);
    };
    step();
  };
  show(0);
  return html(
    "section",
    {class: "card stage"},
    html("h2", {}, `What if ${own} chooses by chance?`),
    status,
    html("div", {class: "slider"}, html("i", {}, "p"), slider, seek),
    payoffs.draw(cursor),
    payoffs.legend(),
  );
}

/** @param {Matrix} game */
function showMatrix(game) {
  byId("main").append(game.graph ? graphicalCard(game, game.graph) : "", matrixCard(game));
}
