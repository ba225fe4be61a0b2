// The sentences that say how a match stands.

const SIDES = ["Left", "Right"];
const OUTCOMES = {
  N: "the next player wins",
  P: "the next player loses",
  L: "Left wins",
  R: "Right wins",
  D: "a draw",
};
const MOST_EVENTS = 3;

/**
 * "1 step", "1,003 steps".
 * @param {number | string} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;
}

/** @param {string} text */
function capitalized(text) {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

/**
 * Each gets its full stop.
 * @param {string[]} texts
 */
function sentences(texts) {
  return texts
    .filter(Boolean)
    .map((text) => (/[.!?:;,…]$/.test(text) ? text : `${text}.`))
    .join(" ");
}

/**
 * Once Watch has played for both, neither side is the reader's.
 * @param {Match} match
 * @param {number} player
 */
function nameOf(match, player) {
  if (match.isDuel) return match.isHuman(player) ? "You" : "The computer";
  return match.rules.kind === "impartial" ? `Player ${player + 1}` : SIDES[player];
}

/** @param {Match} match @param {Step} step */
function sideOf(match, step) {
  return match.rules.kind === "model" ? "" : SIDES[step.player].toLowerCase();
}

/**
 * Whether it is a game's value, which has no picture but its name.
 * @param {Part} part
 */
function isNotation({views, variables}) {
  return !views?.length && !variables?.length;
}

/** @param {Part[]} parts */
function rulesOfNotation(parts) {
  return sentences([
    "From {a | b}, Left may move to a and Right to b",
    parts.some(({name}) => name.includes("||")) ? "{a | b || c | d} is short for {{a | b} | {c | d}}" : "",
    "The number 1 is one spare move for Left, and -1 one for Right",
    "Whoever cannot move loses",
  ]);
}

/* ---- Moves ---- */

/**
 * Nothing if there is only one. What is left of a row is told by its places, as a label counts within that.
 * @param {Layout} layout
 * @param {Move} move
 */
function partInWords(layout, move) {
  const {panel, piece} = layout.live[move.part],
    {row} = layout.panels[panel];
  const [first, ...others] = (row && piece.cells?.map((cell) => cell + 1)) || [];
  const places = others.length ? `places ${first} to ${others.at(-1)}` : first && `place ${first}`;
  return [places, layout.panels.length > 1 && `part ${panel + 1}`].filter(Boolean).join(" of ");
}

/** @param {Layout} layout @param {Move} move */
function moveInWords(layout, move) {
  const {part} = layout.live[move.part].piece;
  const label =
    isNotation(part) && move.label.startsWith("to ") ? `from ${part.name} ${move.label}` : move.label;
  return [label, partInWords(layout, move)].filter(Boolean).join(", in ");
}

/** @param {Play} rules */
function amountName({kind, objective}) {
  return kind === "minimax" ? "Left gets" : objective.amount;
}

/** @param {Play} rules @param {Move} move */
function ownAmountInWords(rules, {own}) {
  return own ? `${amountName(rules)} ${[...new Set(own)].map(briefly).join(" to ")}` : "";
}

/**
 * In the long run most moves give the same average, and it is the bias that tells them apart.
 * @param {Match} match
 * @param {Move} move
 */
function valueInWords(match, move) {
  if (match.isCombinatorial) return `→ ${match.graph.after(move).value ?? match.graph.after(move).outcome}`;
  const worth = match.worth(move),
    {bias, value} = match.position;
  return bias && worth === value ? `→ bias ${briefly(match.bias(move))}` : `→ ${briefly(worth)}`;
}

/**
 * What came of a move.
 * @param {Play} rules
 * @param {Step} step
 */
function resultInWords(rules, {move, leaf, probability}) {
  const draws = leaf.drawn?.map(([name, value]) => `${name} = ${value}`).join(", ");
  const nature = !rules.chance ? "The adversary chose" : rules.adversary ? "That gave" : "Chance gave";
  const amount = move.own && leaf.amount ? `${amountName(rules)} ${briefly(leaf.amount)}` : "";
  const details = [amount, probability === "1" ? "" : `probability ${briefly(probability)}`].filter(Boolean);
  const told = sentences(leaf.said ?? [draws ? `${nature} ${draws}` : ""]);
  return details.length ? `${told} (${details.join("; ")})`.trim() : told;
}

/**
 * The reader's last move, and the replies to it.
 * @param {Match} match
 * @returns {Happening[]}
 */
function latestEvents(match) {
  const steps = match.steps.slice(-MOST_EVENTS);
  return steps
    .slice(
      Math.max(
        0,
        steps.findLastIndex(({by}) => by !== "computer"),
      ),
    )
    .map((step) => ({
      who: match.rules.kind === "model" ? "Last move" : nameOf(match, step.player),
      side: sideOf(match, step),
      move: sentences([moveInWords(step.before, step.move)]),
      result: resultInWords(match.rules, step),
    }));
}

/* ---- What lies ahead ---- */

/**
 * "6 steps", "a cost of 80".
 * @param {Play} rules
 * @param {Exact} total
 */
function amountInWords({objective}, total) {
  return objective.amount === "steps"
    ? counted(briefly(total), "step")
    : `a ${objective.amount} of ${briefly(total)}`;
}

/**
 * How a value is to be understood.
 * @param {Play} rules
 */
function proviso(rules) {
  if (rules.objective.total === "average") return " a step in the long run";
  return rules.chance ? " on average" : rules.adversary ? " at worst" : "";
}

/**
 * A minimax game's value.
 * @param {Match} match
 * @param {Exact} value
 */
function payoffInWords(match, value) {
  const {scoring, rules} = match;
  if (scoring === "one or nothing" && rules.chance)
    return `Left wins ${Number((100 * roughly(value)).toPrecision(3))}% of games`;
  if (scoring === "amounts" || rules.chance) return `Left gets ${briefly(value)}${proviso(rules)}`;
  const winner = match.winnerAt(value);
  return winner === undefined ? "it is a draw" : `${SIDES[winner]} wins`;
}

/**
 * What optimal play from here leads to.
 * @param {Match} match
 */
function prospect(match) {
  const {
    rules,
    position: {value = "0", infeasible},
    chosen,
  } = match;
  if (infeasible) return `No plan from here is sure to reach the end.${match.canUndo ? " Try Undo." : ""}`;
  if (rules.kind === "model")
    return `From here, optimal play gives ${amountInWords(rules, value)}${proviso(rules)}.`;
  if (rules.kind === "minimax") return `With best play from here, ${payoffInWords(match, value)}.`;
  if (chosen?.losing) return "Every move loses against best play.";
  const isDraw = match.position.outcome === "D";
  return isDraw ? "It does not lose against any defence." : "It wins against any defence.";
}

/** @param {Match} match */
function hintInWords(match) {
  const {chosen} = match;
  return chosen && !chosen.losing
    ? `Try “${moveInWords(match.layout, chosen)}”. ${prospect(match)}`
    : prospect(match);
}

/** @param {boolean} onPicture Whether moves can be made on the picture. */
function howToMove(onPicture) {
  return onPicture ? "Move on the picture, or choose from the list." : "Choose a move from the list.";
}

/** @param {Match} match @param {boolean} onPicture */
function turnInWords(match, onPicture) {
  if (!match.isHuman(match.turn)) return "The computer is to move…";
  const {kind} = match.rules,
    side = kind === "impartial" ? "" : `, as ${SIDES[match.turn]}`;
  const turn =
    match.seating.humans.length === 1 ? `Your turn${side}` : `${nameOf(match, match.turn)} is to move`;
  return sentences([kind === "model" ? "" : turn, howToMove(onPicture)]);
}

/* ---- The end ---- */

/** @param {Match} match @param {number} slips @returns {Status} */
function endOfModel(match, slips) {
  const {rules, total} = match;
  if (!match.position.ended)
    return [`A dead end: no move is left.${match.canUndo ? " Try Undo." : ""}`, "bad"];
  const done = total ? `Finished with ${amountInWords(rules, total)}.` : "Finished.";
  if (match.graph.isChain) return [done, "notable"];
  const expected = match.graph.position(0).value ?? "0";
  const isUnlucky = total && total !== expected && isLess(total, expected) === rules.objective.maximize;
  if (!slips && rules.chance && isUnlucky)
    return [`${done} Every move was optimal, but luck was worse than average.`, "notable"];
  if (!slips) return [`${done} Every move was optimal.`, match.wasWatched ? "" : "good"];
  const best = amountInWords(rules, expected) + proviso(rules);
  return [`${done} The best is ${best}: ${counted(slips, "move")} could have been better.`, "notable"];
}

/** @param {Match} match @param {number} slips @returns {Status} */
function endOfGame(match, slips) {
  const review = match.steps.some(({by}) => by === "reader")
    ? ` ${slips ? counted(slips, "move") : "No move"} could have been better.`
    : "";
  if (!match.isCombinatorial && match.scoring === "amounts") {
    const left = match.isDuel ? `Left (${nameOf(match, 0).toLowerCase()})` : "Left";
    return [`The game is over, and ${left} gets ${briefly(match.total ?? "0")}.${review}`, "notable"];
  }
  const {winner} = match;
  if (winner === undefined) return [`The game is a draw.${review}`, "notable"];
  if (!match.isDuel) return [`${nameOf(match, winner)} wins.${review}`, "notable"];
  return match.isHuman(winner) ? [`You win.${review}`, "good"] : [`The computer wins.${review}`, "bad"];
}

/** @param {Match} match @returns {Status} */
function endInWords(match) {
  const slips = match.steps.filter((step) => step.by === "reader" && step.isSlip).length;
  const [words, tone] = (match.rules.kind === "model" ? endOfModel : endOfGame)(match, slips);
  return [sentences([...(match.position.said ?? []), words]), tone];
}

/* ---- The score ---- */

/**
 * The figures above the moves, as pairs of a label and a value.
 * @param {Match} match
 * @param {boolean} withValues
 */
function scoreOf(match, withValues) {
  const {rules, total} = match,
    {value, outcome, infeasible, bias} = match.position,
    start = match.graph.position(0);
  if (match.isCombinatorial)
    return withValues
      ? [[`Outcome ${outcome}: ${OUTCOMES[outcome ?? "D"]}`, value ? `value ${value}` : "no value"]]
      : [["The rule", `Last to move ${rules.misere ? "loses" : "wins"}`]];
  const here = infeasible || match.isOver || !value ? "–" : briefly(value);
  const values = !withValues ? [] : bias ? [["Bias here", briefly(bias)]] : [["From here", here]];
  const soFar = total ? briefly(total) : "–",
    best = start.infeasible ? "no plan" : briefly(start.value ?? "0");
  if (rules.kind === "minimax")
    return match.scoring === "amounts"
      ? [["Left's total so far", soFar], ["With best play from the start", best], ...values]
      : [["With best play from the start", capitalized(payoffInWords(match, start.value ?? "0"))], ...values];
  const amount = capitalized(rules.objective.amount);
  const isAverage = rules.objective.total === "average";
  const measure = isAverage ? " in the long run" : proviso(rules);
  return [
    [`${amount} ${isAverage ? "a step so far, on average" : "so far"}`, soFar],
    [match.graph.isChain ? `${amount}${measure || " in all"}` : `Best${measure || " possible"}`, best],
    ...values,
  ];
}
