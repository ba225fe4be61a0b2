/* Exact values of a model that has been changed a little: by a space that wraps the model's own. */
#include "runtime/engine/subject.h"

#include "runtime/engine/task.h"

enum { FAR_STEPS = 100000000, VARIANT_COUNT = 2 * VARIANT_HURRIED };

Number variant_far_discount(void) {
  return number_of_ratio(FAR_STEPS - 1, FAR_STEPS);
}

typedef struct ModelVariant {
  Space space;
  Space *original;
  unsigned changes;
  Solver *solver;
} ModelVariant;

void variants_free(ModelVariant *variants) {
  for (size_t changes = 0; variants && changes < VARIANT_COUNT; changes++)
    solver_free(variants[changes].solver);
  free(variants);
}

static void decide_at_random(Expansion *expansion) {
  ARRAY_EACH (move, &expansion->moves)
    expansion->outcomes.items[move->outcome].probability =
        expansion_keep(expansion, number_of_ratio(1, (int64_t)expansion->move_count));
  expansion_leave_to_chance(expansion);
}

static void count_steps(Expansion *expansion, Total total) {
  ARRAY_EACH (outcome, &expansion->outcomes)
    if (outcome->kind == OUTCOME_CERTAIN && (total == TOTAL_MIN || !number_is_infinite(outcome->amount)))
      number_replace(&outcome->amount, NUMBER_ONE);
  number_replace(&expansion->terminal_amount, NUMBER_ZERO);
}

static bool expand_variant(void *context, const Word *state, Expansion *expansion) {
  const ModelVariant *variant = context;
  expansion->may_share = false; /* the trees are changed below */
  if (!variant->original->expand(variant->original->context, state, expansion)) return false;
  expansion_spell_out(expansion);
  if (variant->changes & VARIANT_RANDOM && expansion->move_count) decide_at_random(expansion);
  if (variant->changes & VARIANT_HURRIED) count_steps(expansion, variant->original->objective.total);
  return true;
}

static void variant_start(ModelVariant *variant, const Space *original, unsigned changes) {
  variant->space = *original;
  variant->changes = changes;
  Space *space = &variant->space;
  space->context = variant;
  space->expand = expand_variant;
  space->bound = NULL;
  space->simple = false;
  space->has_chance |= changes & VARIANT_RANDOM;
  if (changes & VARIANT_HURRIED) space->objective = (Objective){TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO};
  if (changes & VARIANT_FAR_SIGHTED)
    space->objective = (Objective){TOTAL_SUM, variant_far_discount(), NUMBER_ZERO};
  variant->solver = solver_new(space, (SolverOptions){.family = FAMILY_MDP});
}

/* The caller frees the result, which has the solvers' sign. */
static bool solve_variant(Session *session, Span span, Value position, const IrPolicy *policy,
                          unsigned changes, Result *result) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.policy = policy, .without_symmetry = true});
  if (!task.cache->variants) task.cache->variants = memory_zeroed(VARIANT_COUNT, sizeof(ModelVariant));
  ModelVariant *variant = task.cache->variants + changes;
  variant->original = task.context.space;
  if (!variant->solver) variant_start(variant, variant->original, changes);

  task.context.space = &variant->space;
  bool solved = solver_solve(variant->solver, &task.context, task.start, (Request){0}, result);
  task.context.space = variant->original;
  if (task.context.failure == FAILURE_SOLVER)
    machine_fail(session->machine, span, "this way of playing %s has no value that can be found exactly",
                 machine_show(session->machine, position));
  task_close(&task);
  return solved;
}

Number variant_value(Session *session, Span span, Value position, const IrPolicy *policy, unsigned changes) {
  Result result;
  bool solved = solve_variant(session, span, position, policy, changes, &result);
  Number value = solved ? model_flip(position_model(position), result.lower) : NUMBER_NONE;
  result_free(&result);
  return value;
}

bool variant_quickest_move(Session *session, Span span, Value position, size_t *move) {
  Result result;
  bool solved = solve_variant(session, span, position, NULL, VARIANT_HURRIED, &result);
  *move = result.choice == NO_MOVE ? NOT_FOUND : result.choice;
  result_free(&result);
  return solved;
}
