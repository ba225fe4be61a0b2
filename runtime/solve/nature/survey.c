#include "runtime/solve/nature/survey.h"

#include "runtime/solve/components.h"
#include "runtime/solve/nature/results.h"
#include "runtime/solve/reach.h"

/* A breadth-first walk over some of the solved states. */
typedef struct Survey {
  Nature *nature;
  Inquiry *inquiry;
  Lookup lookup;
  StateTable met;
  ARRAY(StateId) parents;
  ARRAY(size_t) first; /* these two are the graph of the states met */
  ARRAY(uint32_t) targets;
} Survey;

static StateId meet(Survey *survey, StateId id, StateId parent) {
  bool is_new;
  StateId place = table_add(&survey->met, table_state(&survey->nature->table, id), &is_new);
  if (is_new) ARRAY_PUSH(&survey->parents, parent);
  return place;
}

static Survey start_survey(Nature *nature, Inquiry *inquiry) {
  return (Survey){.nature = nature, .inquiry = inquiry, .met = table_new(inquiry->space)};
}

static StateId id_of(Survey *survey, StateId place) {
  return results_id(survey->nature, table_state(&survey->met, place));
}

static void free_survey(Survey *survey) {
  results_free_lookup(&survey->lookup);
  table_free(&survey->met);
  ARRAY_FREE(&survey->parents);
  ARRAY_FREE(&survey->first);
  ARRAY_FREE(&survey->targets);
}

static bool follow_choice(Survey *survey, StateId place, Trail *states) {
  StateId id = id_of(survey, place);
  uint32_t choice = survey->nature->choices.items[id];
  if (choice == NATURE_NO_MOVE) return true;
  trail_add(states, table_state(&survey->met, place), survey->met.words);
  if (!results_expand(survey->nature, survey->inquiry, id, &survey->lookup)) return false;
  const Outcome *root = choices_tree(&survey->lookup.choices, choice);
  for (const Outcome *leaf = root; leaf < root + root->size; leaf++)
    for (uint32_t i = 0; leaf->kind == OUTCOME_CERTAIN && i < leaf->part_count; i++)
      meet(survey, survey->lookup.ids.items[leaf->first_part + i], place);
  return true;
}

bool survey_policy(Nature *nature, Inquiry *inquiry, const Word *start, Trail *states) {
  Survey survey = start_survey(nature, inquiry);
  meet(&survey, results_id(nature, start), STATE_NONE);
  bool going = true;
  for (StateId place = 0; going && place < survey.met.count; place++)
    going = follow_choice(&survey, place, states);
  free_survey(&survey);
  return going;
}

/* Meets the infeasible successors of the state just expanded. Gives the kind of obstacle that the
   state is. */
static ObstacleKind inspect(Survey *survey, StateId place, bool *can_end) {
  Expansion *expansion = &survey->lookup.expansion;
  if (!expansion->move_count) return expansion->terminal ? OBSTACLE_INFINITE : OBSTACLE_STUCK;
  ObstacleKind kind = OBSTACLE_ENDLESS;
  ARRAY_EACH (leaf, &expansion->outcomes) {
    if (leaf->kind != OUTCOME_CERTAIN) continue;
    if (amount_is_dead(survey->nature->objective.total, leaf->amount)) {
      kind = OBSTACLE_INFINITE;
      continue;
    }
    size_t edges = survey->targets.count;
    for (uint32_t i = 0; i < leaf->part_count; i++) {
      StateId id = survey->lookup.ids.items[leaf->first_part + i];
      if (number_is_none(survey->nature->values.items[id]))
        ARRAY_PUSH(&survey->targets, meet(survey, id, place));
    }
    *can_end |= edges == survey->targets.count;
  }
  return kind;
}

/* Without dead ends, a component that leads to no other infeasible one is where play is caught. */
static bool find_trap(Survey *survey, StateId *trap) {
  Components components;
  bool found = components_find(&(Digraph){survey->met.count, survey->first.items, survey->targets.items},
                               survey->inquiry->budget, &components);
  for (*trap = 0; found && components.of[*trap];) ++*trap;
  components_free(&components);
  return found || inquiry_fail(survey->inquiry, FAILURE_BUDGET, NULL);
}

bool survey_obstacle(Nature *nature, Inquiry *inquiry, const Word *start, Obstacle *obstacle) {
  Survey survey = start_survey(nature, inquiry);
  meet(&survey, results_id(nature, start), STATE_NONE);
  ARRAY_PUSH(&survey.first, 0);
  *obstacle = (Obstacle){.kind = OBSTACLE_ENDLESS};
  StateId found = STATE_NONE;
  bool going = true;
  for (StateId place = 0; place < survey.met.count; place++) {
    going = results_expand(nature, inquiry, id_of(&survey, place), &survey.lookup);
    if (!going) break;
    ObstacleKind kind = inspect(&survey, place, &obstacle->can_end);
    ARRAY_PUSH(&survey.first, survey.targets.count);
    if (kind >= obstacle->kind) continue;
    obstacle->kind = kind;
    found = place;
  }
  going = going && (found != STATE_NONE || find_trap(&survey, &found));
  if (going) reach_trail_by_parents(&survey.met, survey.parents.items, found, &obstacle->way);
  free_survey(&survey);
  return going;
}
