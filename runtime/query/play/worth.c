#include "runtime/query/play/worth.h"

#include "runtime/eval/position.h"
#include "runtime/query/task.h"
#include "runtime/solve/nature/nature.h"

enum { FAR_STEPS = 100000000 };

Number worth_far_discount(void) {
  return number_of_ratio(FAR_STEPS - 1, FAR_STEPS);
}

/* ---- A model's space, altered ---- */

/* Each is a bit. */
enum { RANDOM = 1, FAR_SIGHTED = 2, HURRIED = 4, ALTERATIONS = 8 };

typedef struct Altered {
  Space space;
  Space *original;
  unsigned how;
  Nature *nature;
} Altered;

static void free_alterations(void *memory) {
  Altered *all = memory;
  for (size_t how = 0; how < ALTERATIONS; how++)
    if (all[how].nature) nature_free(all[how].nature);
  free(all);
}

/* The moves' trees become the equally likely branches of a single move. */
static void leave_to_chance(Expansion *expansion) {
  size_t count = expansion->outcomes.count;
  ARRAY_RESERVE(&expansion->outcomes, count + 1);
  Outcome *outcomes = expansion->outcomes.items;
  memmove(outcomes + 1, outcomes, count * sizeof *outcomes);
  expansion->outcomes.count++;
  outcomes[0] = (Outcome){OUTCOME_CHANCE, (uint32_t)count + 1, NUMBER_ONE, NUMBER_ZERO, 0, 0};
  ARRAY_EACH (move, &expansion->moves)
    outcomes[move->outcome + 1].probability =
        expansion_keep(expansion, number_of_ratio(1, (int64_t)expansion->move_count));
  expansion->move_count = expansion->moves.count = 1;
}

/* Only the steps count, and the dead ends. */
static void count_steps(Expansion *expansion, Total total) {
  ARRAY_EACH (outcome, &expansion->outcomes)
    if (outcome->kind == OUTCOME_CERTAIN && (total == TOTAL_MIN || !number_is_infinite(outcome->amount)))
      number_replace(&outcome->amount, NUMBER_ONE);
  number_replace(&expansion->terminal_amount, NUMBER_ZERO);
}

static bool expand_altered(void *context, const Word *state, Expansion *expansion) {
  const Altered *altered = context;
  if (!altered->original->expand(altered->original->context, state, expansion)) return false;
  expansion_spell_out(expansion);
  if (altered->how & RANDOM && expansion->move_count) leave_to_chance(expansion);
  if (altered->how & HURRIED) count_steps(expansion, altered->original->objective.total);
  return true;
}

static void alter(Altered *altered, const Space *original, unsigned how) {
  altered->space = *original;
  altered->how = how;
  Space *space = &altered->space;
  space->context = altered;
  space->expand = expand_altered;
  space->bound = NULL;
  space->simple = false;
  space->has_chance |= how & RANDOM;
  if (how & HURRIED) space->objective = (Objective){TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO};
  if (how & FAR_SIGHTED) space->objective = (Objective){TOTAL_SUM, worth_far_discount(), NUMBER_ZERO};
  altered->nature = nature_new(space);
}

static Altered *altered_for(Task *task, unsigned how) {
  void **kept = task_kept(task, free_alterations);
  if (!*kept) *kept = memory_zeroed(ALTERATIONS, sizeof(Altered));
  Altered *altered = (Altered *)*kept + how;
  altered->original = task->inquiry.space;
  if (!altered->nature) alter(altered, altered->original, how);
  return altered;
}

static bool solve_altered(Match *match, Value position, unsigned how, StateValue *result) {
  Task task;
  task_open(&task, match->session, match->span, position,
            (SpaceOptions){.policy = how & HURRIED ? NULL : match->agents[PLAYER_LEFT].policy,
                           .without_symmetry = true});
  Altered *altered = altered_for(&task, how);

  task.inquiry.space = &altered->space;
  bool solved = nature_solve(altered->nature, &task.inquiry, task.start, result);
  task.inquiry.space = altered->original;
  if (task.inquiry.failure == FAILURE_SOLVER)
    machine_fail(match->machine, match->span, "this way of playing %s has no value that can be found exactly",
                 machine_show(match->machine, position));
  task_close(&task);
  return solved;
}

static Number altered_value(Match *match, Value position, unsigned how) {
  StateValue result;
  if (!solve_altered(match, position, how, &result)) return NUMBER_NONE;
  number_replace(&result.value, model_flip(position_model(position), result.value));
  return result.value;
}

bool worth_quickest_move(Match *match, Value position, size_t *move) {
  StateValue result;
  if (!solve_altered(match, position, HURRIED, &result)) return false;
  number_release(result.value);
  *move = result.choice == NATURE_NO_MOVE ? NOT_FOUND : result.choice;
  return true;
}

/* ---- Sums ---- */

static Number worth_of_part(Match *match, Value part, unsigned how) {
  if (how) return altered_value(match, part, how);
  const IrPolicy *policy = match->agents[PLAYER_LEFT].policy;
  bool follows = policy && (position_model(part) == policy->model || position_model(part)->has_become);
  Value arguments[] = {part, follows ? value_of_policy(policy) : VALUE_NONE};
  return value_number(session_ask(match->session, match->span, BUILTIN_VALUE, arguments, 2));
}

static Number worth_of_sum(Match *match, Value sum, unsigned how) {
  size_t count;
  Number total = model_neutral_amount(position_model(sum_parts(&match->start, &count)[0]));
  if (match->agents[PLAYER_LEFT].kind == AGENT_RANDOM && worth_is_known(match)) how |= RANDOM;
  const Value *parts = sum_parts(&sum, &count);
  for (size_t i = 0; i < count && !number_is_none(total); i++) {
    Number worth = worth_of_part(match, parts[i], how);
    number_replace(&total, number_is_none(worth) ? worth : match_combine(match, total, worth, 0));
    number_release(worth);
  }
  return total;
}

bool worth_is_known(const Match *match) {
  return match->agents[PLAYER_LEFT].kind != AGENT_RANDOM || match_adds(match);
}

Number worth_to_agent(Match *match, Value position) {
  return worth_of_sum(match, position, 0);
}

Number worth_for_adversary(Match *match, Value position) {
  return worth_of_sum(match, position, match_is_average(match) ? FAR_SIGHTED : 0);
}
