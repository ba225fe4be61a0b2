#include "runtime/engine/verify_preference.h"

#include "runtime/solve/paths/labels.h"

static const char *show_worth(Task *task, Number value) {
  if (number_is_none(value)) return "infeasible";
  Value worth = value_of_number(model_flip(task->space->model, value));
  Buffer text = {0};
  buffer_format(&text, "worth %s", machine_show(task->session->machine, worth));
  value_release(worth);
  return machine_keep(task->session->machine, &text);
}

/* The line that is blamed is the first whose variable differs. */
static void refuse(Task *task, const Word *preferred, Number its_value, const Word *other,
                   Number others_value) {
  Machine *machine = task->session->machine;
  const IrModel *model = task->space->model;
  Value first = model_space_unpack(task->space, preferred), second = model_space_unpack(task->space, other);
  const IrPreference *line = model->preferences;
  while (value_equal(value_compound(first)->items[line->state], value_compound(second)->items[line->state]))
    line++;
  machine_fail(machine, line->span, "this `prefer` is wrong: %s is %s, but %s is %s",
               machine_show(machine, first), show_worth(task, its_value), machine_show(machine, second),
               show_worth(task, others_value));
  machine_help(machine, "with the other variables equal, %s `%s` must never be worse",
               line->more ? "more" : "less", model->states[line->state]->name);
  value_release(first);
  value_release(second);
  solve_fail(&task->context, FAILURE_MODEL, preferred);
}

/* In the solvers' sign; NUMBER_NONE if infeasible. */
static bool find_values(Task *task, Method method, const Word *states, size_t count, Number *values) {
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    Result result;
    ok = task_solve(task, states + i * task->context.space->words, (Request){.method = method}, &result);
    if (ok && result.feasible) values[i] = model_flip(task->space->model, result.lower);
    result_free(&result);
  }
  return ok;
}

static Number negated(Number value) {
  return number_is_none(value) ? NUMBER_MINUS_INFINITY : number_negate(value);
}

/* With each state's value, negated, for what it has spent, the rival of a state is the worst of those that
   are preferred to it. */
static bool compare(Task *task, const Ranking *ranking, const Number *values, size_t count) {
  const Objective sum = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO};
  LabelSet set = labels_new(ranking->words, ranking->preference, &sum, TIES_ARE_PRUNED);
  set.most_compared = SIZE_MAX;
  ARRAY(size_t) index_of = {0};
  bool ok = true;
  for (size_t step = 0; ok && step < 2 * count; step++) {
    size_t i = step % count;
    RankedState ranked = ranking_at(ranking, i);
    StateId front = labels_front(&set, ranked.key);
    Number spent = negated(values[i]);
    Rival rival = labels_rival(&set, front, ranked.ranks, spent);
    if (!rival_dominates(&set, rival, spent)) {
      labels_add(&set, front, ranked, STATE_NONE, number_retain(spent));
      ARRAY_PUSH(&index_of, i);
    } else if (number_less(rival.spent, spent) && index_of.items) {
      refuse(task, labels_state(&set, rival.label), values[index_of.items[rival.label]], ranked.state,
             values[i]);
      ok = false;
    }
    number_release(spent);
    ok = ok && solve_spend(&task->context, 1 + set.fronts.items[front].count / 16);
  }
  ARRAY_FREE(&index_of);
  labels_free(&set);
  return ok;
}

bool verify_preference(Task *task, Method method, const Word *states, size_t count) {
  Ranking ranking = {task->space->preference, .words = task->context.space->words};
  Number *values = memory_zeroed(count, sizeof *values);
  bool ok = find_values(task, method, states, count, values) &&
            ranking_set(&ranking, &task->context, states, count) && compare(task, &ranking, values, count);
  ranking_free(&ranking);
  number_free_array(values, count);
  return ok;
}
