// The sentences that say how a match stands.

const SIDES = ["Left", "Right"];
const OUTCOMES = {
  N: "the next player wins",
  P: "the next player loses",
  L: "Left wins",
  R: "Right wins",
  D: "a draw",
};
const LONGEST_PART_NAME = 18;

/**
 * "1 step", "1,003 steps".
 * @param {number | string} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;
}

/** @param {Match} match @param {number} player */
function nameOf(match, player) {
  if (match.seating.humans.length === 1) return match.isHuman(player) ? "You" : "The computer";
  return match.rules.kind === "impartial" ? `Player ${player + 1}` : SIDES[player];
}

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
  if (rules.kind === "minimax")
    return `With best play from here, Left gets ${briefly(value)}${proviso(rules)}.`;
  if (chosen?.losing) return "Every move loses against best play.";
  const isDraw = match.position.outcome === "D";
  return isDraw ? "It does not lose against any defence." : "It wins against any defence.";
}

/** @param {Match} match */
function hintInWords(match) {
  const {chosen} = match;
  return chosen && !chosen.losing
    ? `Try ${moveInWords(match.position, chosen)}. ${prospect(match)}`
    : prospect(match);
}

/**
 * A part goes by its name if that is short.
 * @param {Position} position
 * @param {number} index
 */
function partInWords({parts}, index) {
  const {name} = parts[index],
    isRepeated = parts.some((part, i) => i !== index && part.name === name);
  return name.length > LONGEST_PART_NAME
    ? `part ${index + 1}`
    : isRepeated
      ? `${name}, part ${index + 1}`
      : name;
}

/** @param {Position} position @param {Move} move */
function moveInWords(position, move) {
  return position.parts.length > 1 ? `${move.name} in ${partInWords(position, move.part)}` : move.name;
}

/** @param {Match} match */
function slipsOf(match) {
  return match.steps.filter((step) => match.isHuman(step.player) && isSlip(step)).length;
}

/**
 * In an infeasible state there is nothing left to get wrong.
 * @param {Step} step
 */
function isSlip(step) {
  return !step.move.optimal && !step.from.infeasible;
}

/** @param {Match} match @returns {[string, boolean]} The words, and whether it went well. */
function endOfModel(match) {
  const {rules, total} = match,
    slips = slipsOf(match);
  if (!match.position.ended)
    return [`A dead end: no move is left.${match.canUndo ? " Try Undo." : ""}`, false];
  const done = total ? `Finished with ${amountInWords(rules, total)}.` : "Finished.";
  if (!slips) return [`${done} Every move was optimal.`, true];
  const best = amountInWords(rules, match.graph.position(0).value ?? "0") + proviso(rules);
  return [`${done} The best is ${best}: ${counted(slips, "move")} could have been better.`, false];
}

/** @param {Match} match @returns {[string, boolean]} */
function endOfGame(match) {
  const slips = slipsOf(match);
  const review = slips
    ? `${counted(slips, "move")} could have been better.`
    : "No move could have been better.";
  if (match.isCombinatorial) {
    const winner = nameOf(match, match.winner);
    return [`${winner} ${winner === "You" ? "win" : "wins"}. ${review}`, match.isHuman(match.winner)];
  }
  const total = match.total ?? "0";
  return [`The game is over, and Left gets ${briefly(total)}. ${review}`, !slips];
}

/** @param {Match} match */
function endInWords(match) {
  return match.rules.kind === "model" ? endOfModel(match) : endOfGame(match);
}

/**
 * What the computer or nature has just done.
 * @param {Match} match
 */
function lastStepInWords(match) {
  const step = match.steps.at(-1);
  if (!step) return "";
  const move = match.isHuman(step.player) ? "" : `The computer played ${moveInWords(step.from, step.move)}. `;
  if (!step.move.draw) return move;
  const result = match.position.parts.map((part) => part.name).join(" + ") || "the end";
  if (!match.rules.chance) return `${move}The adversary chose ${result}. `;
  if (step.probability === "1") return `${move}That led to ${result}. `;
  return `${move}Chance gave ${result}, which had probability ${briefly(step.probability)}. `;
}

/**
 * @param {Match} match
 * @param {boolean} onPicture Whether moves can be made on the picture.
 */
function turnInWords(match, onPicture) {
  if (!match.isHuman(match.turn)) return `${lastStepInWords(match)}The computer is to move…`;
  const {kind} = match.rules,
    name = nameOf(match, match.turn);
  const side = kind === "impartial" ? "" : `, as ${SIDES[match.turn]}`;
  const turn = kind === "model" ? "" : name === "You" ? `Your turn${side}. ` : `${name} is to move. `;
  const how = onPicture
    ? "Make a move on the picture, or choose one from the list."
    : "Choose a move from the list.";
  const news = lastStepInWords(match) + turn;
  return match.steps.length && news ? news : news + how;
}

/**
 * The figures above the moves, as pairs of a label and a value.
 * @param {Match} match
 * @param {boolean} withValues
 */
function scoreOf(match, withValues) {
  const {
      rules,
      position: {value, outcome, infeasible},
    } = match,
    start = match.graph.position(0);
  const score = [];
  if (match.isCombinatorial) {
    if (withValues)
      score.push([`Outcome ${outcome}: ${OUTCOMES[outcome ?? "D"]}`, value ? `value ${value}` : "no value"]);
    else score.push(["The rule", `Last to move ${rules.misere ? "loses" : "wins"}`]);
    return score;
  }
  const amount =
    rules.kind === "minimax" ? "Left's total" : rules.objective.amount.replace(/^./, (c) => c.toUpperCase());
  const total = match.total;
  const isAverage = rules.objective.total === "average";
  score.push([isAverage ? `${amount} a step` : `${amount} so far`, total ? briefly(total) : "–"]);
  score.push([
    rules.kind === "minimax"
      ? "With best play"
      : isAverage
        ? "Best in the long run"
        : `Best${proviso(rules) || " possible"}`,
    start.infeasible ? "no plan" : briefly(start.value ?? "0"),
  ]);
  if (withValues) score.push(["From here", infeasible || match.isOver || !value ? "–" : briefly(value)]);
  return score;
}
