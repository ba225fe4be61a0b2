#include "runtime/solve/result.h"

#include "runtime/solve/paths/plan.h"

void plan_free(Plan *plan) {
  ARRAY_FREE(&plan->steps);
  ARRAY_FREE(&plan->states);
  number_replace(&plan->rest, NUMBER_NONE);
}

static void free_rounds(RoundList *list, size_t state_count) {
  ARRAY_EACH (round, list) {
    free(round->choices);
    number_free_array(round->values, state_count);
    number_free_array(round->biases, state_count);
    for (MoveTests *tests = round->tests; tests < round->tests + state_count; tests++) {
      number_free_array(tests->totals, tests->count);
      number_free_array(tests->gains, tests->count);
      ARRAY_FREE(&tests->best);
    }
    free(round->tests);
    linear_free(&round->equations);
  }
  ARRAY_FREE(list);
}

static void free_trace(AlphaBetaTrace *trace) {
  ARRAY_EACH (visit, trace) {
    const Number numbers[] = {visit->probability, visit->value,      visit->alpha,
                              visit->beta,        visit->last_alpha, visit->last_beta};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) number_release(numbers[i]);
  }
  ARRAY_FREE(trace);
}

void result_free(Result *result) {
  number_release(result->lower);
  number_release(result->upper);
  number_release(result->bias);
  ARRAY_FREE(&result->best);
  number_free_array(result->move_values.items, result->move_values.count);
  plan_free(&result->plan);
  if (result->all_plans) all_plans_free(result->all_plans);
  free(result->all_plans);
  ARRAY_FREE(&result->obstacle.way);
  matrix_solution_free(&result->strategies);
  equilibria_free(&result->equilibria);
  ARRAY_FREE(&result->states);
  free(result->stages.of);
  free_rounds(&result->rounds.policies, result->rounds.count);
  free_rounds(&result->rounds.horizons, result->rounds.count);
  ARRAY_EACH (label, &result->labels) {
    number_release(label->spent);
    number_release(label->estimate);
    number_release(label->priority);
  }
  ARRAY_FREE(&result->labels);
  free_trace(&result->trace);
  *result = (Result){0};
}

void result_settle(Result *result, Number total) {
  result->exact = true;
  result->feasible = !number_is_none(total);
  number_replace(&result->lower, result->feasible ? total : NUMBER_INFINITY);
  number_replace(&result->upper, number_retain(result->lower));
}
