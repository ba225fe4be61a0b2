/* Words the faults that solvers find: why a model or a game has no answer. */
#include "runtime/engine/task.h"

#include "runtime/value/text.h"

/* The decision of one of a state's moves. */
static Value decision_at(Task *task, const Word *state, uint32_t move) {
  Value position = model_space_unpack(task->space, state);
  Moves moves = {0};
  Value decision = model_space_moves(task->space, position, &moves)
                       ? value_retain(moves.decisions.items[move])
                       : VALUE_NONE;
  moves_free(&moves);
  value_release(position);
  return decision;
}

/* Two decisions may lead to the same state, so the cycle's moves are used if they are known. */
static const char *show_cycle(Task *task) {
  enum { MOST_SHOWN = 20, LONGEST_NAME = 60 };
  const SolveContext *context = &task->context;
  size_t count = context->cycle_moves.count;
  if (!count) return task_show_path(task, &context->cycle);
  Buffer out = {0};
  for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
    Value decision =
        decision_at(task, context->cycle.items + i * context->space->words, context->cycle_moves.items[i]);
    if (i) buffer_add(&out, ", ");
    if (!value_is_none(decision)) value_write_briefly(&out, decision, LONGEST_NAME);
    value_release(decision);
  }
  if (count > MOST_SHOWN) buffer_format(&out, ", … (%zu decisions in all)", count);
  return machine_keep(task->session->machine, &out);
}

/* ---- Methods ---- */

static void object_to_method(Task *task, const char *objection) {
  machine_fail(task->session->machine, task->span, "`%s %s` would not be right for `%s`: %s",
               machine_word(task->session->machine, ORMSC_WORD_METHOD), task->session->settings.method,
               task_subject(task), objection);
}

static void refuse_method(Task *task) {
  Machine *machine = task->session->machine;
  bool has_nature = family_of_model(task->context.space) == FAMILY_MDP;
  Buffer objection = {0};
  if (has_nature && session_method(task->session) == METHOD_VALUE_ITERATION)
    buffer_format(&objection, "%s, as `%s` shows", task->context.objection,
                  machine_word(machine, ORMSC_WORD_EXPLAIN));
  if (has_nature || method_serves(session_method(task->session), FAMILY_PATHS))
    object_to_method(task, objection.length ? machine_keep(machine, &objection) : task->context.objection);
  else
    machine_fail(machine, task->span,
                 "there is no method `%s` for a model like `%s`, in which nature has no part",
                 task->session->settings.method, task_subject(task));
  Buffer fitting = {0};
  for (Method method = METHOD_BACKWARD_INDUCTION + has_nature; method < METHOD_COUNT; method++)
    if (!solver_objection(task->cache->solver, method))
      buffer_format(&fitting, "%s%s", fitting.length ? ", " : "", method_name(method));
  machine_help(machine, "leave `%s` out, or choose %s%s", machine_word(machine, ORMSC_WORD_METHOD),
               has_nature ? "" : "one of: ", buffer_string(&fitting));
  buffer_free(&fitting);
}

/* ---- Models without nature ---- */

static void refuse_cycle(Task *task, const char *culprit) {
  Machine *machine = task->session->machine;
  const char *cycle = show_cycle(task);
  if (task->context.fault == FAULT_CYCLE) {
    object_to_method(task, "it needs a model without cycles");
    machine_help(machine, "leave `%s` out, or choose bellman-ford", machine_word(machine, ORMSC_WORD_METHOD));
  } else {
    machine_fail(
        machine, task->span, "`%s` has no best plan: going round a cycle %s the total each time, without end",
        task_subject(task), position_model(task->position)->objective.maximize ? "raises" : "lowers");
    machine_help(machine,
                 "check the amounts on the cycle, or limit the rounds with a `state` that counts them");
  }
  diagnostic_context(machine->error, "the cycle: %s, from %s back to it", cycle, culprit);
}

void task_refuse_bound(Task *task, Value position, Number claimed, Number achieved) {
  Machine *machine = task->session->machine;
  const IrModel *model = value_kind(position) == VALUE_POSITION ? position_model(position) : NULL;
  machine_fail(machine, model && model->bound.expr ? model->bound.expr->span : task->span,
               "this `bound` is wrong: it is %s in %s, but a plan from there achieves %s",
               machine_show(machine, value_of_number(claimed)), machine_show(machine, position),
               machine_show(machine, value_of_number(achieved)));
  machine_help(machine, "a bound must be optimistic: never %s than the best total from that state on",
               number_less(claimed, achieved) ? "less" : "more");
}

static void refuse_bound(Task *task) {
  const IrModel *model = position_model(task->position);
  Value culprit = model_space_unpack(task->space, task->context.culprit.items);
  Number claimed = model_flip(model, task->context.claimed),
         achieved = model_flip(model, task->context.achieved);
  task_refuse_bound(task, culprit, claimed, achieved);
  value_release_all((Value[]){culprit, value_of_number(claimed), value_of_number(achieved)}, 3);
}

static void refuse_contradiction(Task *task, const char *culprit) {
  unsigned aids = model_space_aids(task->space) | (task->context.space->reduce ? RESTS_ON_SYMMETRY : 0U);
  machine_fail(
      task->session->machine, task->span,
      "the model's %s is wrong: the value found for %s does not fit those of the states that follow it",
      aids_phrase(task->session->machine, aids, "or"), culprit);
  machine_help(task->session->machine, "run with `%s` to see the first state where it is wrong",
               machine_word(task->session->machine, ORMSC_WORD_VERIFY));
}

/* ---- Models with nature, where one move is at fault ---- */

static void refuse_move(Task *task, const char *message, const char *help) {
  Machine *machine = task->session->machine;
  const Word *culprit = task->context.culprit.items;
  Value decision = decision_at(task, culprit, task->context.faulty_move);
  if (value_is_none(decision)) return;
  Value position = model_space_unpack(task->space, culprit);
  Span span = value_kind(decision) == VALUE_MAP ? task->space->options.policy->rule.expr->span
                                                : model_decision(position_model(position), decision)->span;
  machine_fail(machine, span, "%s", message);
  diagnostic_context(machine->error, "in %s, by the decision %s", machine_show(machine, position),
                     machine_show(machine, decision));
  machine_help(machine, "%s", help);
  value_release(position);
  value_release(decision);
}

static const char COUNT_STEPS[] = "count the steps in a `state`, and stop at a limit";

static void refuse_unbounded(Task *task) {
  IrObjective objective = position_model(task->position)->objective;
  if (objective.total == IR_TOTAL_PRODUCT) {
    refuse_move(task, "no policy is best: a cycle improves the product each time round", COUNT_STEPS);
    return;
  }
  const char *cycle = show_cycle(task);
  refuse_move(
      task,
      objective.maximize ? "the total is unbounded: a cycle raises it without limit, and can then be left"
                         : "the total is unbounded: a cycle lowers it without limit, and can then be left",
      "check the signs of the amounts; if the process is meant to go on for ever, add a `discount` or use "
      "`average`");
  diagnostic_context(task->session->machine->error, "the cycle leads back there by %s", cycle);
}

/* ---- Games ---- */

static void refuse_game_cycle(Task *task) {
  Machine *machine = task->session->machine;
  Span place;
  const char *idle_move = slips_find_idle_move(task, &place), *cycle = show_cycle(task);
  machine_fail(machine, task->span, "%s has no value: its play has a cycle, and so may go on for ever",
               machine_show(machine, task->position));
  if (idle_move) {
    diagnostic_place(machine->error, place, "%s", idle_move);
    machine_help(machine, SLIPS_IDLE_MOVE_HELP);
  } else {
    diagnostic_context(machine->error, "%s comes back after %s",
                       task_show_state(task, task->context.cycle.items), cycle);
  }
  machine_help(
      machine,
      "`outcome` tells who wins such a game, or that it is drawn, and `best` gives the winning moves");
}

static void refuse_minimax(Task *task, const char *culprit) {
  Machine *machine = task->session->machine;
  if (task->context.fault == FAULT_REWARD_ON_CYCLE) {
    machine_fail(machine, task->span, "play can go round a cycle whose first step has a reward: %s",
                 show_cycle(task));
    machine_help(machine,
                 "in a minimax game no step on a cycle may have a reward, as it could be paid for ever; "
                 "keep the score in a `state`, and pay it in a `terminal` line");
  } else {
    machine_fail(
        machine, task->span,
        task->context.fault == FAULT_INFINITIES_CLASH
            ? "a decision has no value, because it adds a reward of inf to one of -inf"
            : "a cycle with chance in it leads to a reward of inf or -inf, which cannot be averaged");
    machine_help(machine, "use a large number in place of `inf`, such as `reward 1000`");
  }
  diagnostic_context(machine->error, "in %s", culprit);
}

void task_explain_fault(Task *task) {
  Machine *machine = task->session->machine;
  const SolveContext *context = &task->context;
  const char *culprit = context->culprit.count ? task_show_state(task, context->culprit.items) : "";
  bool is_model = task->space->subject == SUBJECT_MODEL;
  switch (context->fault) {
  case FAULT_NONE: UNREACHABLE();
  case FAULT_METHOD: refuse_method(task); break;
  case FAULT_CYCLE:
  case FAULT_IMPROVING_CYCLE: is_model ? refuse_cycle(task, culprit) : refuse_game_cycle(task); break;
  case FAULT_WRONG_BOUND: refuse_bound(task); break;
  case FAULT_CONTRADICTION: refuse_contradiction(task, culprit); break;
  case FAULT_SPLIT_PLANS:
    machine_fail(machine, task->span, "plans cannot be listed or counted where a position splits, as %s does",
                 culprit);
    machine_help(machine, "`plan` gives one optimal plan, with a list for each part");
    break;
  case FAULT_UNBOUNDED: refuse_unbounded(task); break;
  case FAULT_COUNTING:
    refuse_move(task,
                "no policy is best: it pays to go round a cycle, but the adversary could keep the process on "
                "it for ever, "
                "so a policy would have to count its rounds",
                COUNT_STEPS);
    break;
  case FAULT_BRANCHING:
    refuse_move(
        task,
        "this cannot be solved exactly: `become` splits a position into parts that can lead back to it, "
        "and they may multiply as fast as they end",
        "make each part smaller than the whole, for instance by a `state` that counts down");
    break;
  case FAULT_SPLIT_TOTAL:
    refuse_move(task, "`become` splits this position, but its parts' values cannot be added",
                "a split needs a summed objective, without `max`, `min`, `product` or `average`");
    break;
  case FAULT_INFINITIES_CLASH:
  case FAULT_REWARD_ON_CYCLE:
  case FAULT_INFINITY_ON_CYCLE: refuse_minimax(task, culprit); break;
  case FAULT_GROWTH:
    machine_fail(machine, task->span,
                 "play can grow without end: %s can come back with %s split off beside it, again and again",
                 culprit, task_show_state(task, context->culprit.items + context->space->words));
    machine_help(machine,
                 "a move that splits should leave less to play: check its `become`, and the ranges of "
                 "the decision's arguments");
  }
}
