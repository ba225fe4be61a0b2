/* Playing something out, move by move: what `play` and `simulate` share.

   Four kinds of thing can be played, and a match makes them look alike. There is always a player to move, who
   picks from a list; then nature draws; and an amount joins the total. In a model the one player is Left. In
   a game the total is Left's payoff: 1 or -1 where there is only a winner. A round of a matrix game is a move
   by Left and then one by Right, who does not look at it. The parts of a model's sum do not affect each
   other, so they are played one after another.

   Errors are left in the machine. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_MATCH_H
#define ORMSC_RUNTIME_QUERY_PLAY_MATCH_H

#include "runtime/eval/moves.h"
#include "runtime/matrix/solution.h"
#include "runtime/query/play/lottery.h"
#include "runtime/query/session.h"

typedef enum MatchKind {
  MATCH_MODEL,
  MATCH_GAME, /* impartial or partizan */
  MATCH_MINIMAX,
  MATCH_MATRIX,
} MatchKind;

typedef enum AgentKind {
  AGENT_OPTIMAL,
  AGENT_HUMAN,
  AGENT_RANDOM,
  AGENT_POLICY,
  AGENT_SEARCH,
  AGENT_PURE, /* one row or column of a matrix game, every time */
} AgentKind;

/* Who chooses a player's moves: see agents.h. */
typedef struct Agent {
  AgentKind kind;
  const char *name;
  const IrPolicy *policy;
  size_t depth, strategy;
  bool random_estimate;
} Agent;

/* What is known of one of nature's draws. */
typedef struct SceneDraw {
  Lottery lottery;
  const Outcome *worst;
} SceneDraw;

/* A position with a player to move. Runs come by the same ones again and again, so the match keeps them. */
typedef struct Scene {
  Value position; /* for Right in a matrix game, the row's number */
  Player mover;
  Moves moves;
  size_t first, count; /* the mover's, among `moves`; everything else counts moves from `first` */
  size_t choice;       /* of an agent that always does the same; NOT_FOUND until it is asked */
  SceneDraw *draws;    /* by outcome; NULL until nature draws here */
} Scene;

typedef struct Match {
  Session *session;
  Machine *machine;
  Span span;
  Value start; /* borrowed */
  MatchKind kind;
  IrObjective objective; /* in a game, to maximize the sum of rewards */
  Number discount;       /* borrowed */
  bool misere;
  Matrix payoffs;

  /* These may be changed before play starts. */
  Agent agents[2];
  Player first;
  bool repeats;    /* a matrix game goes on round after round */
  bool rounds_off; /* totals are kept as doubles, since long discounted ones would have thousands of digits */
  uint64_t horizon; /* a part is dropped after so many steps, when its discount leaves nothing; 0 for never */

  Random random;
  Lottery mixes[2]; /* a matrix game's optimal strategies, once they are needed */
  Pool positions[2];
  ARRAY(Scene *) scenes[2];
  Scene *recent;
  size_t kept_outcomes;
} Match;

/* Fails if `start` cannot be played. It must be closed either way. */
bool match_open(Match *match, Session *session, Span span, Value start);
void match_close(Match *match);

static inline bool match_is_average(const Match *match) {
  return match->objective.total == IR_TOTAL_AVERAGE;
}

static inline bool match_is_discounted(const Match *match) {
  return !number_equal(match->discount, NUMBER_ONE);
}

/* Whether amounts are added, rather than multiplied or compared. */
static inline bool match_adds(const Match *match) {
  return match->objective.total == IR_TOTAL_SUM || match_is_average(match);
}

/* Whether the total is the best of the amounts: `minimize min` or `maximize max`. */
static inline bool match_keeps_best(const Match *match) {
  return match->objective.total == (match->objective.maximize ? IR_TOTAL_MAX : IR_TOTAL_MIN);
}

/* Whether the player likes the total `a` better than `b`. */
bool match_prefers(const Match *match, Player player, Number a, Number b);
/* The total of a model that cannot end. */
Number match_infeasible(const Match *match);
/* A total with one more amount, which comes `depth` steps after the start. */
Number match_combine(const Match *match, Number total, Number amount, uint64_t depth);
/* Left's payoff in an impartial or partizan game when this player has no move. */
Number match_payoff_if_stuck(const Match *match, Player mover);

/* A sum of games without the parts in which nobody can move, which would only pile up. */
Value match_without_spent_parts(const Match *match, Value sum);

/* ---- Scenes ---- */

/* NULL on an error. It is valid until another scene is asked for. */
Scene *match_scene(Match *match, Value position, Player mover);

/* Borrowed. */
static inline Value scene_decision(const Scene *scene, size_t move) {
  return scene->moves.decisions.items[scene->first + move];
}

static inline const Outcome *scene_outcome(const Scene *scene, size_t move) {
  return moves_outcome(&scene->moves, scene->first + move);
}

/* NOT_FOUND if it is not available. */
size_t scene_find(const Scene *scene, Value decision);

/* The same without the match's memory, for a caller that frees it. */
bool scene_open(Scene *scene, Match *match, Value position, Player mover);
void scene_close(Scene *scene);

#endif
