/* Checks the aids that an answer would rest on, `bound`, `prefer` and `symmetry`, against the true values:
   those that are found without them. */
#include "runtime/engine/answers.h"

#include "runtime/engine/hidden/hidden.h"
#include "runtime/engine/verify_preference.h"
#include "runtime/solve/graph/explorer.h"
#include "runtime/value/text.h"

enum {
  MOST_STATES = 250000,
  MOST_NUMBERED_STATES = 1 << 24,
  MOST_EXPANSIONS = 1 << 21,
  NEARBY_STATES = 1 << 12
};

/* ---- One position, of any kind ---- */

typedef struct Verifier {
  Session *session;
  Span span;
  Task *task; /* without the aids; NULL for an impartial or partizan game, whose parts have spaces of their
                 own */
  Method method;
  bool checks_preference;
} Verifier;

/* For a game without values, its outcome. */
static Value true_worth(const Verifier *verifier, Value position) {
  if (verifier->task) {
    Result result;
    bool solved =
        task_solve_position(verifier->task, position, (Request){.method = verifier->method}, &result);
    Value value = solved ? value_of_number(number_retain(result.lower)) : VALUE_NONE;
    result_free(&result);
    return value;
  }
  const Game *form;
  if (!game_values_try(verifier->session, verifier->span, position, &form)) return VALUE_NONE;
  const char *outcome = form ? NULL : game_play_outcome(verifier->session, verifier->span, position);
  return form ? value_of_game(form) : outcome ? text_of_string(outcome) : VALUE_NONE;
}

static void check_bound(const Verifier *verifier, Value position, Value worth) {
  const IrModel *model = position_model(position);
  Value bound = position_evaluate(verifier->session->machine, position, &model->bound);
  int order = value_is_number(bound) ? number_compare(value_number(bound), value_number(worth)) : 0;
  if (model->objective.maximize ? order < 0 : order > 0)
    task_refuse_bound(verifier->task, position, value_number(bound), value_number(worth));
  value_release(bound);
}

static void check_symmetry(const Verifier *verifier, Value position, Value worth) {
  Machine *machine = verifier->session->machine;
  const IrModel *model = position_model(position);
  Value image = position_reduce(machine, position);
  Value other = value_is_none(image) ? VALUE_NONE : true_worth(verifier, image);
  if (!value_is_none(other) && !value_equal(worth, other)) {
    bool is_model = model->kind == IR_MODEL;
    machine_fail(machine, model->symmetries[0].span,
                 is_model
                     ? "this `symmetry` is wrong: it turns %s, which is worth %s, into %s, which is worth %s"
                     : "this `symmetry` is wrong: %s is worth %s, but it is stored as %s, which is worth %s",
                 machine_show(machine, position), machine_show(machine, worth), machine_show(machine, image),
                 machine_show(machine, other));
    machine_help(machine, is_model ? "a symmetry must give a state of the same value; check that the goal "
                                     "and the amounts are symmetric too"
                                   : "a `symmetry` must give a position of equal value");
  }
  value_release(image);
  value_release(other);
}

static bool check_position(const Verifier *verifier, Value position) {
  const IrModel *model = value_kind(position) == VALUE_POSITION ? position_model(position) : NULL;
  if (!model || (!model->bound.expr && !model->symmetry_count)) return true;
  const Machine *machine = verifier->session->machine;
  Value worth = true_worth(verifier, position);
  if (value_is_none(worth)) return false;
  if (model->bound.expr) check_bound(verifier, position, worth);
  if (model->symmetry_count && !machine->error) check_symmetry(verifier, position, worth);
  value_release(worth);
  return !machine->error && !(verifier->task && verifier->task->context.failure);
}

Verified verify_once(Session *session, Span span, Value position, Verified (*check)(Session *, Span, Value)) {
  Value key = pair_of(text_of_string("verify"), value_retain(position));
  Value recalled = session_recall(session, key);
  Verified verified =
      value_is_none(recalled) ? check(session, span, position) : (Verified)value_small(recalled);
  if (verified && value_is_none(recalled)) session_remember(session, key, value_of_int(verified));
  value_release(key);
  return verified;
}

/* Impartial and partizan games are solved without `symmetry` whenever it is verified. */
bool verify_game_symmetry(Session *session, Span span, Value position) {
  return check_position(&(Verifier){.session = session, .span = span}, position);
}

/* ---- Models and minimax games ---- */

static bool check_states(const Verifier *verifier, const StateList *states, size_t first) {
  Task *task = verifier->task;
  size_t words = space_of(task->space)->words;
  bool ok = true;
  for (size_t at = first * words; ok && at < states->count; at += words) {
    Value position = model_space_unpack(task->space, states->items + at);
    ok = check_position(verifier, position);
    if (!ok && !task->context.failure) solve_fail(&task->context, FAILURE_MODEL, states->items + at);
    value_release(position);
  }
  return ok;
}

/* The states of an earlier start are compared again, unless the new ones are only a few beside them. */
static bool check_preference(const Verifier *verifier, const StateTable *table, size_t first) {
  enum { FEW = 16 };
  if (!verifier->checks_preference || first == table->count) return true;
  size_t from = table->count - first < first / FEW ? first : 0;
  return verify_preference(verifier->task, verifier->method, table_key(table, (StateId)from),
                           table->count - from);
}

/* VERIFIED_NOTHING if the states are too many. Every value will be needed, so a method that stops early would
   only do the work many times over. */
static Verified check_everywhere(Verifier verifier) {
  Task *task = verifier.task;
  const Space *space = space_of(task->space);
  bool is_minimax = task->space->subject == SUBJECT_MINIMAX;
  if (!is_minimax && family_of_model(space) == FAMILY_PATHS) verifier.method = METHOD_BELLMAN_FORD;
  bool takes_all =
      !verifier.method || (space->finite && space->key_count && space->key_count <= MOST_NUMBERED_STATES);
  StateTable *table = &task->cache->verified;
  size_t first = table->count;
  const Budget *budget = task->context.budget;
  uint64_t visits = budget->states;
  bool complete = is_minimax ? reach_all(&task->context, task->start, table)
                             : reach_within(&task->context, task->start,
                                            takes_all ? SIZE_MAX : first + MOST_STATES, table);
  if (!complete && budget->overrun && !task->context.failure) {
    task->context.expansions += budget->states - visits; /* reach_within() keeps these to itself */
    solve_fail(&task->context, FAILURE_BUDGET, NULL);
  }
  if (complete && check_states(&verifier, &table->keys, first) && check_preference(&verifier, table, first))
    return VERIFIED_EVERYWHERE;
  table_free(table);
  *table = table_new(space);
  return task->context.failure ? VERIFIED_FAILED : VERIFIED_NOTHING;
}

/* Tries it. Any other failure is left for the real attempt to meet again. */
static bool is_within_reach(Task *task) {
  const Space *space = space_of(task->space);
  if (space->finite && space->key_count && space->key_count <= UINT32_MAX) return true;
  SolveContext *context = &task->context;
  context->most_expansions = context->expansions + MOST_EXPANSIONS;
  Result result;
  bool solved = task_solve(task, task->start, (Request){0}, &result);
  bool gave_up = !solved && context->failure == FAILURE_BUDGET && !context->budget->overrun;
  if (!solved) solve_forget_error(context);
  result_free(&result);
  context->most_expansions = 0;
  return !gave_up;
}

/* A bound that spoils the answer is wrong somewhere on each plan that is truly optimal. */
static Verified check_along_plan(const Verifier *verifier, Task *aided) {
  Task *task = verifier->task;
  if (family_of_model(space_of(task->space)) == FAMILY_MDP) return VERIFIED_ANSWER;
  Result result;
  bool ok = task_solve(aided, aided->start,
                       (Request){.wants = WANT_BOUND_CHECK, .most_states = NEARBY_STATES}, &result);
  result_free(&result);
  if (!ok) return VERIFIED_FAILED;
  /* A limit may well strike here, and a plan that was found without the aids is as good as any. */
  task_keep_incumbent(task);
  task->context.is_anytime = task->context.on_plan;
  if (!is_within_reach(task)) return VERIFIED_NEARBY;
  ok = task_solve(task, task->start, (Request){.wants = WANT_PLAN}, &result);
  task_settle_incumbent(task);
  if (ok) task->context.is_anytime = false;
  if (ok) task->context.on_plan = NULL;
  ok = ok && check_states(verifier, &result.plan.states, 0);
  result_free(&result);
  return ok ? VERIFIED_ANSWER : VERIFIED_FAILED;
}

/* A `symmetry` after `become` may not have been met. */
static const char *name_aids(const Task *aided) {
  unsigned aids = model_space_aids(aided->space) | (space_of(aided->space)->reduce ? RESTS_ON_SYMMETRY : 0U);
  return aids_phrase(aided->session->machine, aids, "or");
}

static bool check_same_answer(const Verifier *verifier, Task *aided) {
  Machine *machine = aided->session->machine;
  Value truth = true_worth(verifier, aided->position);
  Value found = value_is_none(truth) ? VALUE_NONE : true_worth(&(Verifier){.task = aided}, aided->position);
  bool same = !value_is_none(found) && value_equal(found, truth);
  if (!same && !value_is_none(found))
    machine_fail(machine, aided->span, "the model's %s is wrong: with it %s comes to %s, but its value is %s",
                 name_aids(aided), machine_show(machine, aided->position), machine_show(machine, found),
                 machine_show(machine, truth));
  value_release(truth);
  value_release(found);
  return same;
}

static Verified check_aids(Session *session, Span span, Value position) {
  Task aided, task;
  Verified verified = VERIFIED_NOTHING;
  task_open(&aided, session, span, position, (SpaceOptions){0});
  bool prefers = space_of(aided.space)->preference.count;
  if (space_of(aided.space)->bound || space_of(aided.space)->reduce || prefers) {
    task_open(&task, session, span, position,
              (SpaceOptions){.without_symmetry = true, .without_bound = true});
    Verifier verifier = {.session = session, .span = span, .task = &task, .checks_preference = prefers};
    verified = check_everywhere(verifier);
    if (verified == VERIFIED_NOTHING) verified = check_along_plan(&verifier, &aided);
    if (verified > VERIFIED_NEARBY && !check_same_answer(&verifier, &aided)) verified = VERIFIED_FAILED;
    task_close(&task);
  }
  if (verified == VERIFIED_NEARBY)
    machine_warn(session->machine, span,
                 "%s cannot be verified in full: it has too many states to be solved without its %s",
                 machine_show(session->machine, position), name_aids(&aided));
  task_close(&aided);
  return verified;
}

Verified verify_position(Session *session, Span span, Value position) {
  if (position_has_secrets(position)) return VERIFIED_NOTHING; /* it has no aids, and is always certified */
  return verify_once(session, span, position, check_aids);
}
