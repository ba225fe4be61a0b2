/* Inside the engine: what answers each question. The table of questions is in questions.c, and that of the
   kinds of subject in subject.c. */
#ifndef ORMSC_RUNTIME_ENGINE_ANSWERS_H
#define ORMSC_RUNTIME_ENGINE_ANSWERS_H

#include "runtime/engine/subject.h"
#include "runtime/engine/task.h"

/* The question is one that can be asked of the first argument. VALUE_NONE on an error. */
typedef Value Answerer(Session *session, const Call *call);

/* What differs between the kinds of subject. The questions that only follow the rules, such as `after`, are
   the same for all of them. */
typedef struct SubjectOperations {
  const char *plural; /* "minimax games" */
  Family family;
  Answerer *answer; /* `value`, `best` and the plans; for BUILTIN_CHOICE, a list of one decision or none */
  Verified (*verify)(Session *session, Span span, Value subject);
  bool (*solve)(Solution *solution); /* fills in what a report explains */
} SubjectOperations;

const SubjectOperations *subject_operations(Value subject);
/* The first half of subject_prepare(). */
bool subject_check_method(Session *session, Span span, Value subject);

/* The machine's `ask`: the context is the Session. It refuses a subject of the wrong kind, a question that
   needs its own answer, and questions that are nested too deeply. */
Value questions_answer(void *context, const Call *call);

/* ---- One position of a model or a minimax game (positions.c, plans.c, infeasible.c) ---- */

/* `choice` is a policy, a decision or VALUE_NONE. */
Value position_answer(Session *session, Span span, Builtin question, Value position, Value choice);
/* The value for a call of `value`, which may be `within` the exact one. */
Value position_value(Session *session, const Call *call, Value position, Value choice, double within);
bool position_solve(Solution *solution);
/* For the value of the task's position or, unless it is VALUE_NONE, of a decision there. */
bool task_request_value(Task *task, Value decision, Request *request);

/* Sets whether play from the task's position meets each kind of draw. */
void task_find_draws(Task *task, bool *has_chance, bool *has_adversary);
/* BUILTIN_PLAN, BUILTIN_PLANS and BUILTIN_WAYS. */
Value plans_answer(Task *task, Builtin question);

/* Why the task's position is infeasible. */
bool infeasible_explain(Task *task, Infeasibility *why);

/* ---- Each kind, in the file of its name ---- */

Answerer models_answer;
Answerer minimax_answer, minimax_search_answer;
Answerer games_answer, matrices_answer;
/* Of the second argument of `value`. */
bool minimax_check_choice(const Call *call);
bool games_solve(Solution *solution);
bool matrices_solve(Solution *solution);

/* ---- More about models (models.c, chain_questions.c, horizon.c) ---- */

/* Fails unless the policy, which is argument 1, may come to decide in argument 0. */
bool models_check_policy(const Call *call);
Value models_refuse_sum(const Call *call);

Answerer chain_answer;
/* Fails unless that argument is a number of steps. */
bool chain_check_steps(const Call *call, size_t index);
/* The value over so many decisions. `choice` is as for position_answer(). */
Value horizon_value(Session *session, const Call *call, Value position, Value choice, uint64_t steps,
                    double within);

/* ---- Estimates (estimates.c) ---- */

/* Fails unless the `within` of a call of `value` is left out, or can be an error. */
bool estimates_check_argument(const Call *call);
/* How far a report may be from the exact value, and how far the answer to that call. */
double estimates_of_run(const Session *session);
double estimates_within(const Session *session, const Call *call);
/* That of a `value` of one position which is not an estimate already; else NULL. */
Leeway *estimates_leeway(const Call *call, double within);
/* After a solve that could have been an estimate, or was asked to be: says so if it was slow (summary.c). */
void summary_warn_if_slow(Task *task);

/* ---- The same for all kinds ---- */

Answerer navigation_decisions, navigation_after, navigation_outcomes, navigation_terminal, navigation_states;
/* When it gives false, the counter-example is in the machine's `reason`. */
Answerer equivalent_answer;

/* Each shows the first position, nearest the start, where `bound` or `symmetry` is wrong (verify.c). */
Verified verify_position(Session *session, Span span, Value position);
bool verify_game_symmetry(Session *session, Span span, Value position);
/* The same for all that an impartial or partizan game can reach, and the smallest position where `known` is
 * wrong (games/known.c). */
Verified verify_games(Session *session, Span span, Value game);
/* So that each position is checked once. `check` gives the verdict for one that has none yet. */
Verified verify_once(Session *session, Span span, Value position, Verified (*check)(Session *, Span, Value));

#endif
