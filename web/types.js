// The form of what runtime/tools/page/ embeds. The scripts of this folder share one scope: they are joined in
// the order of their names, and then start() runs.

/** @typedef {string} Exact An exact number: "16/7", "-3", "inf". */
/** @typedef {0 | 1} Player Left or Right; in an impartial game, whoever moves first or second. */
/** @typedef {[number, number]} Point */

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} comment The rest of the opening comment.
 * @property {string} [goal] What the model says of itself.
 * @property {string} file
 * @property {Record<string, (string | null)[]>} decisions The names of each one's arguments.
 * @property {Record<string, string>} [parameters] On a live page, their values.
 * @property {string} [start] On a live page, the subject as an expression.
 * @property {string | null} source
 * @property {number} [digits] To how many places fractions are shown.
 * @property {string} [answer] What `solve` prints.
 * @property {Play} [play]
 * @property {HiddenTree} [tree]
 * @property {Matrix} [matrix]
 * @property {Bimatrix} [bimatrix]
 * @property {Thermograph} [thermograph]
 */

/**
 * @typedef {object} Bundle What a page made with --live needs to solve anew. In its texts, %XX is a byte.
 * @property {string} path
 * @property {Record<string, string>} files
 * @property {string[]} defines
 * @property {string[]} expressions
 */

/** @typedef {{reply?: string, error?: string}} Answer */
/** @typedef {(request: string) => Promise<Answer>} Ask */

/**
 * @typedef {object} Play The solved graph.
 * @property {"model" | "minimax" | "impartial" | "partizan"} kind
 * @property {boolean} misere
 * @property {boolean} chance
 * @property {boolean} adversary
 * @property {Objective} objective
 * @property {boolean} [complete] Whether every position that play can reach is here.
 * @property {number[]} [numbers] On a live page, the number of each record's position.
 * @property {string} alphabet See runtime/tools/page/page.h for these three.
 * @property {string[]} phrases
 * @property {string} records
 */

/**
 * @typedef {object} Objective
 * @property {"steps" | "cost" | "reward"} amount
 * @property {"sum" | "max" | "min" | "product" | "average"} total
 * @property {boolean} maximize
 * @property {Exact} discount
 */

/**
 * @typedef {object} Position
 * @property {Part[]} parts Several in a sum, and none after `finish`.
 * @property {Move[]} moves In a partizan game, both players'.
 * @property {string} [value] An exact number, or a game's canonical form.
 * @property {"N" | "P" | "L" | "R" | "D"} [outcome]
 * @property {Exact} [bias] Where the average counts.
 * @property {boolean} [ended]
 * @property {string[]} [said] By its `terminal` block.
 * @property {boolean} [infeasible]
 * @property {boolean} [unexpanded] On a live page: its moves have yet to be asked for.
 */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {View[]} [views]
 * @property {[string, View][]} [variables] The state, if the model has no `view`.
 */

/**
 * @typedef {string | number | boolean | any[] | {set?: any[], bars?: any[], towers?: any[], plot?: any[],
 *   drawing?: any[], titled?: any[], beside?: any[]}} View
 */

/**
 * @typedef {object} Outcome A draw of nature with its branches, or a leaf with an amount and a target.
 * @property {"chance" | "adversary"} [draw]
 * @property {Outcome[]} [branches]
 * @property {Exact} [probability]
 * @property {Exact} [amount]
 * @property {string[]} [said] On the way to a leaf.
 * @property {[string, string][]} [drawn] If nothing is said, the names and values of the draws.
 * @property {number} [target] A position's number, or -1 if it is not in the page.
 */

/**
 * @typedef {object} Decision See the tags of moves in runtime/tools/solved_graph.h.
 * @property {string} name As the language writes it.
 * @property {string} label
 * @property {string[]} [picks] Keys of slots, or sets of them.
 * @property {number} part
 * @property {Player} player
 * @property {[Exact, Exact]} [own] The least and the most that it costs or pays by itself.
 * @property {(Part | null)[]} [remains] If some of what it leaves of its part has no moves: those, and null for the others.
 * @property {boolean} [optimal]
 * @property {boolean} [losing]
 * @property {boolean} [chosen]
 */

/** @typedef {Outcome & Decision} Move */

/**
 * @typedef {object} HiddenTree A game with hidden information.
 * @property {Exact} value
 * @property {{situations: Situation[], endings: (Sight | null)[]}[]} players
 * @property {[number, Exact, number, number, number, Exact?][]} nodes The tree, breadth first. Each has the move
 *   and the probability that lead to it, and its number of children. Then come the mover and the situation; or at
 *   an end, each player's ending and Left's payoff.
 */

/**
 * @typedef {object} Sight What a player is shown. Views are JSON texts.
 * @property {string} words
 * @property {string[]} [said] All that the player may be told of what was said since their last turn.
 * @property {string} [view]
 * @property {[string, string][]} [parts] Their names and views, if the game's `view` would give more away.
 */

/**
 * @typedef {Sight & {hint: string, moves: {name: string, label: string, picks?: string[], tellsItself?: boolean, share: Exact,
 *   value: Exact | null}[]}} Situation A share is an optimal probability,
 *   and a value is Left's expected payoff against the optimal opponent.
 */

/**
 * @typedef {object} Matrix
 * @property {Exact} value
 * @property {Exact[][]} payoffs
 * @property {{labels: string[], strategy: Exact[], kept: number[], hidden?: number}[]} players Of a large game,
 *   so many dominated strategies are left out.
 * @property {PayoffGraph} [graph]
 */

/**
 * @typedef {object} Bimatrix A game with two payoffs.
 * @property {BimatrixPlayer[]} players
 * @property {Record<"left" | "right", {strategy: Exact[], payoff: Exact}>[]} equilibria The extreme ones.
 */

/**
 * @typedef {object} BimatrixPlayer
 * @property {string[]} labels
 * @property {Exact[][]} payoffs By the player's own strategy, and then the other's.
 * @property {Exact[][]} [replies] In a 2 × 2 game, the corners (p, q) of the best replies; none if all are best.
 */

/**
 * @typedef {object} PayoffGraph See runtime/matrix/matrix.h.
 * @property {Player} side
 * @property {number} first
 * @property {number} second
 * @property {Exact} p
 * @property {{reply: number, intercept: Exact, slope: Exact}[]} lines
 */

/**
 * @typedef {object} Thermograph See runtime/conway/thermograph.h.
 * @property {string} value
 * @property {Exact} mean
 * @property {Exact} temperature
 * @property {{tax: Exact, stop: Exact}[][]} walls
 */
