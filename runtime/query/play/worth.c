#include "runtime/query/play/worth.h"

#include "runtime/eval/position.h"
#include "runtime/query/task.h"
#include "runtime/solve/nature/nature.h"

enum { FAR_STEPS = 100000000 };

Number worth_far_discount(void) {
  return number_of_ratio(FAR_STEPS - 1, FAR_STEPS);
}

/* ---- A model's space, altered ---- */

typedef struct Alteration {
  bool random, far_sighted;
} Alteration;

typedef struct Altered {
  Space space;
  Space *original;
  bool random;
  Nature *nature;
} Altered;

typedef struct Alterations {
  Altered by[2][2];
} Alterations;

static void free_alterations(void *memory) {
  Alterations *all = memory;
  for (size_t i = 0; i < 4; i++)
    if (all->by[i / 2][i % 2].nature) nature_free(all->by[i / 2][i % 2].nature);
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

static bool expand_altered(void *context, const Word *state, Expansion *expansion) {
  const Altered *altered = context;
  if (!altered->original->expand(altered->original->context, state, expansion)) return false;
  expansion_spell_out(expansion);
  if (altered->random && expansion->move_count) leave_to_chance(expansion);
  return true;
}

static void alter(Altered *altered, const Space *original, Alteration how) {
  altered->space = *original;
  altered->random = how.random;
  Space *space = &altered->space;
  space->context = altered;
  space->expand = expand_altered;
  space->bound = NULL;
  space->simple = false;
  space->has_chance |= how.random;
  if (how.far_sighted) space->objective = (Objective){TOTAL_SUM, worth_far_discount(), NUMBER_ZERO};
  altered->nature = nature_new(space);
}

static Altered *altered_for(Task *task, Alteration how) {
  void **kept = task_kept(task, free_alterations);
  if (!*kept) *kept = memory_zeroed(1, sizeof(Alterations));
  Altered *altered = &((Alterations *)*kept)->by[how.random][how.far_sighted];
  altered->original = task->inquiry.space;
  if (!altered->nature) alter(altered, altered->original, how);
  return altered;
}

static Number solve_altered(Match *match, Value position, Alteration how) {
  Task task;
  task_open(&task, match->session, match->span, position,
            (SpaceOptions){.policy = match->agents[PLAYER_LEFT].policy, .without_symmetry = true});
  Altered *altered = altered_for(&task, how);
  StateValue result = {0};
  task.inquiry.space = &altered->space;
  bool solved = nature_solve(altered->nature, &task.inquiry, task.start, &result);
  task.inquiry.space = altered->original;
  if (task.inquiry.failure == FAILURE_SOLVER)
    machine_fail(match->machine, match->span, "this way of playing %s has no value that can be found exactly",
                 machine_show(match->machine, position));
  task_close(&task);
  if (!solved) return NUMBER_NONE;
  number_replace(&result.value, model_flip(position_model(position), result.value));
  return result.value;
}

/* ---- Sums ---- */

static Number worth_of_part(Match *match, Value part, Alteration how) {
  if (how.random || how.far_sighted) return solve_altered(match, part, how);
  const IrPolicy *policy = match->agents[PLAYER_LEFT].policy;
  bool follows = policy && (position_model(part) == policy->model || position_model(part)->has_become);
  Value arguments[] = {part, follows ? value_of_policy(policy) : VALUE_NONE};
  return value_number(session_ask(match->session, match->span, BUILTIN_VALUE, arguments, 2));
}

static Number worth_of_sum(Match *match, Value sum, bool far_sighted) {
  size_t count;
  Number total = model_neutral_amount(position_model(sum_parts(&match->start, &count)[0]));
  Alteration how = {match->agents[PLAYER_LEFT].kind == AGENT_RANDOM && worth_is_known(match), far_sighted};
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
  return worth_of_sum(match, position, false);
}

Number worth_for_adversary(Match *match, Value position) {
  return worth_of_sum(match, position, match_is_average(match));
}
