/* What the solver says of a match, and the words for it. The caller owns each number, which is NUMBER_NONE on
   an error. */
#ifndef ORMSC_RUNTIME_TOOLS_MATCH_VALUE_H
#define ORMSC_RUNTIME_TOOLS_MATCH_VALUE_H

#include "runtime/report/report.h"
#include "runtime/tools/match.h"

/* ---- Optimal play ----

   The total that the match will come to if play is optimal from here on. That counts what has been gathered
   already, except for a long-run average and a matrix game, where it is the value of one step or round. In an
   impartial or partizan game it is 1 if Left wins, -1 if Right does, and 0 for a draw. */

Number optimum_at_start(Match *match);
/* Where play has not ended. */
Number optimum_now(Match *match, const MatchState *state);

typedef struct MoveJudgement {
  Number best, chosen;
  bool optimal; /* under `average`, a move may keep the average and yet not be optimal */
} MoveJudgement;

/* It must be freed either way. */
bool judge_move(Match *match, const MatchState *state, size_t move, MoveJudgement *judgement);
void judgement_free(MoveJudgement *judgement);
/* How far a total is from the best one, in either direction. */
Number regret(Number best, Number total);

/* Left's mean payoff in a matrix game, if the player's strategy meets this mix of the opponent's. */
Number payoff_against_mix(const Match *match, Player player, size_t strategy, const Number *mix);

/* ---- The play of a model's agent, from a position or a sum of them ---- */

/* False for random play under `max`, `min` or `product`, whose expected values no method gives. */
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
/* A short fraction with its decimal, and of a long one only the decimal. */
const char *wording_number(Report *report, Number number);
/* The total of optimal play: "6 steps", "infeasible", "Right wins". */
const char *wording_optimum(Report *report, const Match *match, Number optimum);
/* The same, but a finite total is only its number. */
const char *wording_bare_optimum(Report *report, const Match *match, Number optimum);

#endif
