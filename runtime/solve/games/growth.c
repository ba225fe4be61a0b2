#include "runtime/solve/games/growth.h"

#include "runtime/solve/components.h"
#include "runtime/solve/games/moves.h"

/* One question. It covers the states from `first` on, which are the nodes 0, 1, ... of its graph. No cycle
   passes through an earlier state, since all that those lead to was there before. */
typedef struct Survey {
  Growth *growth;
  Inquiry *inquiry;
  StateId first;
  Expansion expansion;
  ARRAY(size_t) first_target;
  ARRAY(uint32_t) targets;
  Components components;
} Survey;

Growth growth_new(const Space *space) {
  return (Growth){.table = table_new(space)};
}

void growth_free(Growth *growth) {
  table_free(&growth->table);
  ARRAY_FREE(&growth->playable);
}

static bool expand(Survey *survey, StateId id) {
  return inquiry_expand(survey->inquiry, table_state(&survey->growth->table, id), &survey->expansion);
}

static StateId successor(Survey *survey, size_t index) {
  StateTable *table = &survey->growth->table;
  bool is_new;
  return table_add(table, expansion_successor(&survey->expansion, table->words, index), &is_new);
}

static bool explore(Survey *survey) {
  Growth *growth = survey->growth;
  ARRAY_PUSH(&survey->first_target, 0);
  for (StateId id = survey->first; id < growth->table.count; id++) {
    if (!expand(survey, id)) return false;
    ARRAY_PUSH(&growth->playable, survey->expansion.move_count || survey->expansion.constant);
    for (size_t i = 0; i < survey->expansion.successors.count / growth->table.words; i++) {
      StateId next = successor(survey, i);
      if (next >= survey->first) ARRAY_PUSH(&survey->targets, next - survey->first);
    }
    ARRAY_PUSH(&survey->first_target, survey->targets.count);
  }
  return true;
}

static bool leads_back(const Survey *survey, StateId from, StateId to) {
  const uint32_t *component = survey->components.of;
  return to >= survey->first && component[to - survey->first] == component[from - survey->first];
}

/* The part that a move leaves beside one that leads back; STATE_NONE if it leaves no such two. */
static StateId extra_part(Survey *survey, StateId id, Parts parts) {
  bool returns = false;
  StateId extra = STATE_NONE;
  for (size_t i = parts.first; i < parts.end; i++) {
    StateId part = successor(survey, i);
    if (!returns && leads_back(survey, id, part))
      returns = true;
    else if (survey->growth->playable.items[part])
      extra = part;
  }
  return returns ? extra : STATE_NONE;
}

static bool check_cycles(Survey *survey, Word *extra) {
  const StateTable *table = &survey->growth->table;
  Digraph graph = {survey->first_target.count - 1, survey->first_target.items, survey->targets.items};
  if (!components_find(&graph, survey->inquiry->budget, &survey->components))
    return inquiry_fail(survey->inquiry, FAILURE_BUDGET, NULL);
  for (StateId id = survey->first; id < table->count; id++) {
    if (!components_is_cyclic(&survey->components, &graph, survey->components.of[id - survey->first]))
      continue;
    if (!expand(survey, id)) return false;
    for (size_t move = 0; move < survey->expansion.move_count; move++) {
      StateId part = extra_part(survey, id, move_parts(&survey->expansion, move));
      if (part == STATE_NONE) continue;
      state_copy(extra, table_state(table, part), table->words);
      return inquiry_fail(survey->inquiry, FAILURE_SOLVER, table_state(table, id));
    }
  }
  return true;
}

bool growth_rule_out(Growth *growth, Inquiry *inquiry, const Word *state, Word *extra) {
  bool is_new;
  Survey survey = {.growth = growth, .inquiry = inquiry, .first = table_add(&growth->table, state, &is_new)};
  bool fine = !is_new || (explore(&survey) && check_cycles(&survey, extra));
  expansion_free(&survey.expansion);
  ARRAY_FREE(&survey.first_target);
  ARRAY_FREE(&survey.targets);
  components_free(&survey.components);
  if (fine) return true;
  growth_free(growth);
  growth->table = table_new(inquiry->space);
  return false;
}
