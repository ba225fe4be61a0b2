// A game with two payoffs: its table, rounds against the computer, and the best replies of a 2 × 2 game.

const GOAL_WITH_TWO_PAYOFFS =
  "Left picks a row and Right a column, at the same time. Each wants a high payoff.";

/** @param {Bimatrix["equilibria"][0]} equilibrium @param {number} side */
function partOf(equilibrium, side) {
  return side ? equilibrium.right : equilibrium.left;
}

/**
 * "opera", or "opera: 2/3, football: 1/3".
 * @param {BimatrixPlayer} player
 * @param {Exact[]} strategy
 */
function mixtureText({labels}, strategy) {
  return strategy
    .flatMap((chance, i) =>
      chance === "0" ? [] : chance === "1" ? labels[i] : `${labels[i]}: ${briefly(chance)}`,
    )
    .join(", ");
}

/**
 * What each of the player's strategies earns in all, if the other's come with these weights.
 * @param {BimatrixPlayer} player
 * @param {Exact[]} weights
 */
function earnings({payoffs}, weights) {
  return payoffs.map((row) => row.reduce((sum, payoff, j) => add(sum, multiply(payoff, weights[j])), "0"));
}

/**
 * Whether each is the greatest.
 * @param {Exact[]} amounts
 */
function areBest(amounts) {
  return amounts.map((amount) => !amounts.some((other) => isLess(amount, other)));
}

/** Rounds of the game, between the reader and the computer. */
class Rounds {
  /** @param {Bimatrix} game */
  constructor(game) {
    this.game = game;
    this.seating = html("select", {id: "seating"}, ...SIDES.map((name) => html("option", {}, name)));
    this.opponent = html(
      "select",
      {id: "opponent"},
      ...game.equilibria.map((_, i) => html("option", {value: i}, `equilibrium ${i + 1}`)),
      html("option", {value: "last"}, "to answer your last move"),
      html("option", {value: "habits"}, "to answer your habits"),
      html("option", {value: "random"}, "at random"),
    );
    this.score = html("dl", {id: "score"});
    this.report = html("p", {id: "rounds", role: "status"});
    /** @type {HTMLButtonElement[][]} */
    this.buttons = game.players.map(({labels}, side) =>
      labels.map((label, strategy) => {
        const button = html("button", {class: side ? "right" : "left"}, label);
        button.onclick = () => this.play(strategy);
        return button;
      }),
    );
    this.table = this.payoffTable();
    /** @type {number[]} The reader's choices so far. */
    this.choices = [];
    this.totals = ["0", "0"];
    this.seating.onchange = this.opponent.onchange = () => this.restart();
    this.restart();
  }

  get side() {
    return this.seating.selectedIndex;
  }

  payoffTable() {
    const {players} = this.game;
    const best = players.map(({payoffs}) => payoffs[0].map((_, j) => areBest(payoffs.map((row) => row[j]))));
    const cell = (/** @type {number[]} */ ...picks) => {
      const marks = [0, 1].map((side) => best[side][picks[1 - side]][picks[side]]);
      const [left, right] = players.map(({payoffs}, side) =>
        html(
          "span",
          {class: `${side ? "right" : "left"}${marks[side] ? " reply" : ""}`},
          briefly(payoffs[picks[side]][picks[1 - side]]),
        ),
      );
      return html("td", {class: marks[0] && marks[1] ? "pair played" : "pair"}, left, ", ", right);
    };
    const [rows, columns] = this.buttons;
    return html(
      "table",
      {},
      html(
        "tr",
        {},
        html("td", {class: "mix"}),
        ...columns.map((button) => html("th", {scope: "col"}, button)),
      ),
      ...rows.map((button, r) =>
        html("tr", {}, html("th", {scope: "row"}, button), ...columns.map((_, c) => cell(r, c))),
      ),
    );
  }

  restart() {
    this.choices = [];
    this.totals = ["0", "0"];
    this.buttons.forEach((buttons, side) =>
      buttons.forEach((button) => (button.disabled = side !== this.side)),
    );
    this.table.querySelector(".met")?.classList.remove("met");
    this.report.textContent = `Pick a ${this.side ? "column" : "row"}. The computer picks at the same time.`;
    this.showScore();
  }

  /** The computer's choice, which rests only on earlier rounds. */
  answer() {
    const {players, equilibria} = this.game,
      other = 1 - this.side,
      style = this.opponent.value;
    if (Number(style) in equilibria) return drawLot(partOf(equilibria[Number(style)], other).strategy);
    const seen = style === "habits" ? this.choices : style === "last" ? this.choices.slice(-1) : [];
    const counts = players[this.side].labels.map((_, i) => `${seen.filter((choice) => choice === i).length}`);
    const best = areBest(earnings(players[other], counts)).flatMap((isBest, i) => (isBest ? [i] : []));
    return best[Math.floor(Math.random() * best.length)];
  }

  /** @param {number} choice */
  play(choice) {
    const {players} = this.game,
      other = 1 - this.side,
      answer = this.answer();
    const payoffs = [players[this.side].payoffs[choice][answer], players[other].payoffs[answer][choice]];
    const [row, column] = this.side ? [answer, choice] : [choice, answer];
    this.choices.push(choice);
    this.totals = this.totals.map((total, i) => add(total, payoffs[i]));
    this.table.querySelector(".met")?.classList.remove("met");
    this.table.rows[row + 1].cells[column + 1].classList.add("met");
    this.report.textContent = `You picked “${players[this.side].labels[choice]}” and ${SIDES[other]} “${players[other].labels[answer]}”. You get ${briefly(payoffs[0])}, and ${SIDES[other]} gets ${briefly(payoffs[1])}.`;
    this.showScore();
  }

  showScore() {
    const rounds = this.choices.length;
    const [own, other] = this.totals.map((total) => (rounds ? inDecimals(roughly(total) / rounds) : "–"));
    this.score.replaceChildren(
      ...scoreNodes([
        ["Rounds", `${rounds}`],
        ["Your average", own],
        [`${SIDES[1 - this.side]}'s average`, other],
      ]),
    );
  }

  /** @param {boolean} wide */
  card(wide) {
    const {players, equilibria} = this.game;
    const entries = equilibria.map((equilibrium) =>
      html(
        "li",
        {},
        ...players.map((player, side) => {
          const {strategy, payoff} = partOf(equilibrium, side);
          return html(
            "div",
            {class: side ? "right" : "left"},
            `${SIDES[side]} gets ${briefly(payoff)} by ${mixtureText(player, strategy)}`,
          );
        }),
      ),
    );
    return html(
      "section",
      {class: wide ? "card wide" : "card"},
      html("h2", {}, "Play a round"),
      this.score,
      this.report,
      html("div", {class: "scroller", tabindex: 0, role: "group", "aria-label": "Payoffs"}, this.table),
      html("p", {class: "note"}, "Left's payoff comes first. Best replies are underlined."),
      html("h2", {}, "Extreme Nash equilibria"),
      html("ol", {id: "equilibria"}, ...entries),
      html(
        "div",
        {class: "settings"},
        html("label", {}, "You play ", this.seating),
        html("label", {}, "The computer plays ", this.opponent),
      ),
    );
  }
}

/**
 * What the players get at these probabilities of their first strategies, and who would rather change.
 * @param {Bimatrix} game
 * @param {Exact[]} chances
 */
function judgeMixtures({players}, chances) {
  const mixtures = chances.map((chance) => [chance, add("1", multiply("-1", chance))]);
  const verdicts = players.map((player, side) => {
    const amounts = earnings(player, mixtures[1 - side]),
      best = areBest(amounts);
    const payoff = add(multiply(amounts[0], mixtures[side][0]), multiply(amounts[1], mixtures[side][1]));
    const isContent = mixtures[side].every((chance, i) => chance === "0" || best[i]);
    const wish = isContent ? "" : ` (better: more ${player.labels[best.indexOf(true)]})`;
    return {
      isContent,
      text: `${SIDES[side]} ${side ? "" : "would average "}${inDecimals(roughly(payoff))}${wish}`,
    };
  });
  const [p, q] = chances.map((chance) => inDecimals(roughly(chance)));
  const isEquilibrium = verdicts.every(({isContent}) => isContent);
  return {
    isEquilibrium,
    text: `At p = ${p} and q = ${q}, ${verdicts.map(({text}) => text).join(" and ")}.${isEquilibrium ? " This is an equilibrium." : ""}`,
  };
}

/** @param {Bimatrix} game */
function repliesCard(game) {
  const [left, right] = game.players;
  /** @type {Point[]} */
  const square = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const chart = new Chart(square, {x: "p", y: "q"});
  const place = (/** @type {Exact[]} */ [p, q]) => /** @type {Point} */ ([roughly(p), roughly(q)]);
  const curves = game.players.map(({replies = []}, side) =>
    replies.length
      ? chart.line(replies.map(place), side ? "" : "broad", COLOURS[side])
      : chart.line(square, "region", COLOURS[side]),
  );
  const corners = game.equilibria.map(({left, right}) => [left.strategy[0], right.strategy[0]]);
  const dots = corners.flatMap((corner, i) => {
    const [p, q] = place(corner);
    return [chart.dot([p, q]), chart.label([p, q], [12, -14], `${i + 1}`)];
  });
  const cursor = svg("g"),
    status = html("p", {id: "status", role: "status"}),
    chances = ["1/2", "1/2"];
  const sliders = ["p", "q"].map((id) =>
    html("input", {id, type: "range", min: 0, max: 1, step: 0.01, "aria-label": id}),
  );
  const show = () => {
    const [p, q] = place(chances),
      {isEquilibrium, text} = judgeMixtures(game, chances);
    sliders.forEach((slider, side) => (slider.value = `${roughly(chances[side])}`));
    cursor.replaceChildren(
      chart.line(
        [
          [p, 0],
          [p, 1],
        ],
        "guide",
      ),
      chart.line(
        [
          [0, q],
          [1, q],
        ],
        "guide",
      ),
    );
    status.className = isEquilibrium ? "good" : "";
    status.textContent = text;
  };
  sliders.forEach((slider, side) => {
    slider.oninput = () => {
      chances[side] = exactOf(BigInt(Math.round(100 * slider.valueAsNumber)), 100n);
      show();
    };
  });
  const buttons = corners.map((corner, i) => {
    const button = html("button", {}, `Equilibrium ${i + 1}`);
    button.onclick = () => {
      chances.splice(0, 2, ...corner);
      show();
    };
    return button;
  });
  show();
  return html(
    "section",
    {class: "card stage"},
    html("h2", {}, "What if both choose by chance?"),
    status,
    html(
      "div",
      {class: "sliders-abreast"},
      ...sliders.map((slider, side) =>
        html("div", {class: "slider"}, html("i", {class: side ? "right" : "left"}, slider.id), slider),
      ),
    ),
    html("div", {class: "toolbar"}, ...buttons),
    chart.whole("Each player's best replies to the other's probability", [...curves, cursor, ...dots]),
    html(
      "p",
      {class: "legend"},
      html("span", {class: "left"}, "Left's best replies"),
      " meet ",
      html("span", {class: "right"}, "Right's"),
      ` at the equilibria. Left plays ${left.labels[0]} with probability p, and Right plays ${right.labels[0]} with q.`,
    ),
  );
}

/** @param {Bimatrix} game */
function showBimatrix(game) {
  // In a sentence, a bare number would pass for a payoff.
  game.players.forEach((player, side) => {
    player.labels = player.labels.map((label) =>
      /^-?\d/.test(label) ? `${side ? "column" : "row"} ${label}` : label,
    );
  });
  byId("goal").textContent ||= GOAL_WITH_TWO_PAYOFFS;
  const hasPlot = Boolean(game.players[0].replies);
  byId("main").append(hasPlot ? repliesCard(game) : "", new Rounds(game).card(!hasPlot));
}
