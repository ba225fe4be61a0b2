/* Playing something out, move by move: what `play` and `simulate` share.

   A match makes models and all kinds of game look alike. There is always a player to move, who picks from a
   list; then nature draws; and an amount joins the total. In a model the one player is Left. In a game the
   total is Left's payoff: 1 or -1 where there is only a winner. A round of a matrix game is a move by Left
   and then one by Right, who does not look at it. The parts of a model's sum do not affect each other, so
   they are played one after another.

   Errors are left in the machine. */
#ifndef ORMSC_RUNTIME_TOOLS_MATCH_H
#define ORMSC_RUNTIME_TOOLS_MATCH_H

#include "runtime/engine/hidden/hidden.h"
#include "runtime/matrix/bimatrix.h"
#include "runtime/report/report.h"
#include "runtime/tools/sampler.h"

typedef enum AgentKind {
  AGENT_OPTIMAL,
  AGENT_HUMAN,
  AGENT_RANDOM,
  AGENT_POLICY,
  AGENT_SEARCH,
  AGENT_MCTS,
  AGENT_Q_LEARNING,
  AGENT_PURE, /* one row or column of a matrix game, every time */
} AgentKind;

/* Who chooses a player's moves. */
typedef struct Agent {
  AgentKind kind;
  const char *name;
  const IrPolicy *policy;
  size_t depth, strategy; /* with two payoffs, the solver's `strategy` is the index of its equilibrium */
  bool random_estimate;
  bool varies;          /* the solver draws lots among all the optimal moves */
  uint64_t effort;      /* playouts for each move, or episodes to learn from */
  struct QTable *table; /* what it has learnt; the match owns it */
} Agent;

/* What one player can do in a position. Moves are counted from `first`. */
typedef struct LegalMoves {
  const PositionGraph *graph;
  PositionId id;
  Value position; /* borrowed. For Right in a matrix game, the row's number */
  Player mover;
  size_t first, count;   /* among the graph's moves */
  const uint32_t *order; /* in a game with secrets, where each of them is; else NULL */
} LegalMoves;

/* What has been worked out about one of nature's draws. */
typedef struct DrawCache {
  Sampler sampler;
  uint32_t worst; /* the adversary's branch, as an offset from the draw; 0 if it is not known */
} DrawCache;

typedef struct MatchSecrets {
  Number *policies[2]; /* the behaviour strategies of the agents that are policies */
  Ordinals order;
} MatchSecrets;

typedef struct MatchPairs {
  Bimatrix game;
  Number *mixtures[2]; /* how each agent plays; NULL for a human */
} MatchPairs;

/* It may not move in memory. */
typedef struct Match {
  Session *session;
  Machine *machine;
  Span span;
  Value start; /* borrowed */
  PlayRules rules;
  Matrix payoffs; /* Left's; where there are two, borrowed from `pairs` */
  MatchPairs pairs;
  HiddenGame *hidden; /* NULL unless the game has secrets */
  MatchSecrets secrets;
  uint64_t seed;

  /* These may be changed before play starts. */
  Agent agents[2];
  Player first;
  bool repeats;    /* a matrix game goes on round after round */
  bool rounds_off; /* totals are kept as doubles, since long discounted ones would have thousands of digits */
  bool is_learning; /* learners are being tested, and play by what they know so far */
  uint64_t horizon; /* a part is dropped after so many steps, when its discount leaves nothing; 0 for never */

  Random random;
  Ordinals best_line; /* the rest of the best playout that a tree search has found in a puzzle */
  Sampler mixes[2];   /* a matrix game's optimal strategies, once they are needed */

  /* Runs come by the same positions again and again, so these are kept, until they grow too large. */
  PositionGraph graph;
  LegalMoves recent;
  PositionId reached;     /* by the latest step, and so likely to be asked for next */
  ARRAY(DrawCache) draws; /* by outcome */
  ARRAY(size_t) choices;  /* by position and mover: a deterministic agent's move, or NOT_FOUND */
  int64_t waste;          /* the outcomes that were listed, less those that the steps have looked at */
} Match;

/* Fails if `start` cannot be played, or not by those players. It must be closed either way. */
bool match_open(Match *match, Session *session, Span span, Value start, OrmscOptions settings, bool humans);
void match_close(Match *match);
/* Adds to the machine's error how to choose what a tool works on, and gives VALUE_NONE. */
Value help_to_name_position(Machine *machine);

/* ---- Totals ---- */

static inline bool match_is_average(const Match *match) {
  return match->rules.objective.total == IR_TOTAL_AVERAGE;
}

static inline bool match_is_discounted(const Match *match) {
  return !number_equal(match->rules.discount, NUMBER_ONE);
}

/* Whether a model's play has a total even if it never ends. */
static inline bool match_is_endless(const Match *match) {
  return match_is_average(match) || match_is_discounted(match);
}

/* Whether amounts are added, rather than multiplied or compared. */
static inline bool match_adds(const Match *match) {
  return match->rules.objective.total == IR_TOTAL_SUM || match_is_average(match);
}

/* Whether the total is the best of the amounts: `minimize min` or `maximize max`. */
static inline bool match_keeps_best(const Match *match) {
  return match->rules.objective.total == (match->rules.objective.maximize ? IR_TOTAL_MAX : IR_TOTAL_MIN);
}

/* Whether the player likes the total `a` better than `b`. */
bool match_prefers(const Match *match, Player player, Number a, Number b);
/* Left's payoff in an impartial or partizan game when this player has no move. */
Number match_payoff_if_stuck(const Match *match, Player mover);

/* ---- Moves ---- */

/* Whether so many outcomes are listed in vain that match_skip_draws() would pay, and play allows it. */
bool match_should_skip_draws(const Match *match);
/* From now on a move's outcomes are not listed, and each step makes just its own draws. Play is the same for
   the same seed, but a transition gets no `leaf` or `probability`, and a mistake in another branch is not
   met. */
void match_skip_draws(Match *match);

/* NULL on an error. It is valid until other moves are asked for. */
const LegalMoves *match_legal_moves(Match *match, Value position, Player mover);

static inline const PositionMove *legal_move(const LegalMoves *legal, size_t move) {
  return &legal->graph->moves.items[legal->first + (legal->order ? legal->order[move] : move)];
}

/* Borrowed. */
static inline Value legal_decision(const LegalMoves *legal, size_t move) {
  return legal_move(legal, move)->decision;
}

static inline const Outcome *legal_outcome(const LegalMoves *legal, size_t move) {
  return graph_outcome(legal->graph, legal_move(legal, move));
}

/* Where a leaf leads; borrowed. */
static inline Value match_successor(const Match *match, const Outcome *leaf) {
  return graph_position(&match->graph, leaf->first_part);
}

/* ---- Steps ---- */

typedef enum Ending {
  ENDING_NOT_YET,
  ENDING_FINISHED,
  ENDING_DEAD_END, /* of a model: no decision is left, or the total has become infinitely bad */
} Ending;

/* A part of a model's sum, and the steps that led to it, by which it is discounted. */
typedef struct WaitingPart {
  Value position;
  uint64_t depth;
} WaitingPart;

/* Where a match stands. It owns its values. */
typedef struct MatchState {
  Value position; /* after the end, the last one: 0 after `finish` */
  Player mover;
  uint32_t node; /* in the tree of a game with secrets */
  uint64_t depth, steps;
  ARRAY(WaitingPart) waiting; /* the next one is last */
  Number total;
  double rounded_total; /* instead, if the match rounds off */
  Ending ending;
  bool passed_horizon;
} MatchState;

/* What happened in a step. It owns its values. */
typedef struct MatchTransition {
  size_t move;
  size_t leaf; /* that happened, counted from the root of the move's outcomes */
  Value decision, result;
  Number amount;
  Number probability; /* of all that chance drew */
  bool by_adversary;  /* it had a choice */
} MatchTransition;

/* The state must be freed either way. */
bool match_state_start(MatchState *state, Match *match);
MatchState match_state_copy(const MatchState *state);
void match_state_free(MatchState *state);

/* Puts the moves that were just found in the order of the mover's situation. */
const LegalMoves *secrets_arrange(Match *match, const MatchState *state);

static inline const LegalMoves *match_state_moves(const MatchState *state, Match *match) {
  const LegalMoves *legal = match_legal_moves(match, state->position, state->mover);
  return legal && match->hidden ? secrets_arrange(match, state) : legal;
}

/* Makes the move and lets nature draw. Chance draws by its probabilities. An adversary knows who is playing,
   and takes the branch that is worst for that agent; a human is taken to play on optimally. `transition` may
   be NULL; if not, it must be freed either way. */
bool match_state_step(MatchState *state, Match *match, size_t move, MatchTransition *transition);
void transition_free(MatchTransition *transition);

/* ---- Agents ---- */

/* For match_open(): reads who plays, or fails with a list of those who could.
   Each name may be NULL, for `optimal`, and must live as long as the match.

     optimal              the solver's move; in a matrix game, a draw from the optimal mixed strategy
     random               each move equally likely
     a policy's name      its decision, and the solver's in the positions of other models
     search:DEPTH         the best move within so many, by the game's `estimate` if it has one
     search:DEPTH:random  the same with a random static evaluation, a new one for each move
     mcts:PLAYOUTS        Monte Carlo tree search
     q-learning:EPISODES  the best move by what it has learnt in so many, before its first move
     equilibrium:NUMBER   in place of `optimal` in a game with two payoffs
     a label              that row or column of a matrix game
     human                only where `humans` allows it. Unless one is named, the first without a name is one
 */
bool agents_assign(Match *match, OrmscOptions settings, bool humans);
/* Whether two players take turns. */
bool match_can_search(const Match *match);
/* For a game that is too large to solve. */
extern const Agent USUAL_SEARCHER;
/* Where play has not ended. One of the match's own agents that always does the same is asked only once in
   each position. */
bool agent_choose(Match *match, const Agent *agent, const MatchState *state, size_t *move);

static inline bool agents_move(Match *match, const MatchState *state, size_t *move) {
  return agent_choose(match, &match->agents[state->mover], state, move);
}

/* From here on: what the solver says of a match, and the words for it. The caller owns each number, which is
   NUMBER_NONE on an error. */

/* ---- Optimal play ----

   The total that the match will come to if play is optimal from here on. That counts what has been gathered
   already, except for a long-run average and a matrix game, where it is the value of one step or round. In an
   impartial or partizan game it is 1 if Left wins, -1 if Right does, and 0 for a draw. */

Number optimum_at_start(Match *match);
/* Where play has not ended. It fails in a game with secrets. */
Number optimum_now(Match *match, const MatchState *state);
/* An infinitely bad optimum may yet be that of a plan which ends. An error is left with the machine. */
bool optimum_is_infeasible(const Match *match, Value position, Number optimum);

typedef struct MoveJudgement {
  Number best, chosen;
  bool optimal; /* under `average`, a move may keep the average and yet not be optimal */
} MoveJudgement;

/* It must be freed either way. */
bool judge_move(Match *match, const MatchState *state, size_t move, MoveJudgement *judgement);
void judgement_free(MoveJudgement *judgement);
/* How far a total is from the best one, in either direction. */
Number regret(Number best, Number total);

/* Under `average`: the expected total in excess of the average, with optimal play. It is NUMBER_NONE where
   `bias` has no answer, which is no error. */
bool bias_of_position(Session *session, Span span, Value position, Number *bias);

/* ---- Games with secrets (match_hidden.c) ---- */

/* Once the agents are known. It fails if a policy uses what its player cannot see. */
bool secrets_open(Match *match);
void secrets_close(Match *match);
bool secrets_choose(Match *match, const Agent *agent, const MatchState *state, size_t *move);
/* By what the mover knows, against the opponent's optimal strategy. If that never leads here, there are no
   values, and every move is optimal. */
bool secrets_judge(Match *match, const MatchState *state, size_t move, MoveJudgement *judgement);

/* ---- Matrix games with two payoffs (match_pairs.c). What is said above of optimal play is not for them ----
 */

static inline bool match_has_pairs(const Match *match) {
  return match->pairs.game.own[MATRIX_ROWS].rows;
}

/* Once the agents are known. */
bool pairs_open(Match *match);
void pairs_close(Match *match);
/* The most that the player can get against a mixture of the opponent's, and the first strategy that gets it.
 */
Number pairs_best_reply(const Match *match, Player player, const Number *mixture, size_t *reply);

/* ---- The play of a model's agent, from a position or a sum of them ---- */

/* False for random play under `max`, `min` or `product`, whose expected values no method gives, and for the
   agents that find their moves by playing. */
bool agent_value_is_known(const Match *match);
Number agent_value(Match *match, Value position);
/* What an adversary compares. It is the same, with two exceptions. Where that is not known, it is the
   optimum. And one step changes no long-run average, so there it is the total under a discount very near
   to 1. */
Number agent_value_for_adversary(Match *match, Value position);

/* ---- Time boxes ----

   A game can be played although it is too large to solve. A time box gives the solver some seconds, and turns
   a failure within it into a reason to show. */

typedef struct TimeBox {
  Machine *machine;
  double seconds, outer_limit;
  const char *reason; /* NULL if nothing failed; it lives as long as the machine */
} TimeBox;

TimeBox time_box_start(Machine *machine, double seconds);
/* False, with the error left in the machine, only at the command's own limits or after Ctrl-C. */
bool time_box_finish(TimeBox *box);

/* ---- Words. They live as long as the report's document ---- */

/* What the total is: "steps", "discounted cost", "largest cost", "reward per step", "Left's payoff". */
const char *wording_measure(Report *report, const Match *match);
/* A total that is already written as a number: "6 steps", "cost 11", "Left's payoff -1". */
const char *wording_total(Report *report, const Match *match, const char *number);
/* The total of optimal play: "6 steps", "infeasible", "Right wins". */
const char *wording_optimum(Report *report, const Match *match, Number optimum);
/* The same, but a finite total is only its number. */
const char *wording_bare_optimum(Report *report, const Match *match, Number optimum);

#endif
