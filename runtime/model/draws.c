/* `chance` and `adversary` lines. */
#include <math.h>

#include "runtime/model/decisions.h"
#include "runtime/model/moves.h"

/* More than the inexact functions can put a sum of probabilities out by. */
static const double ROUNDING_ERROR = 1e-12;

/* The branches are found first and kept among the machine's scratch values, each as what is drawn and then
   its probability; so a wrong sum is reported before anything that follows from it. */

bool draw_bind(DecisionWalk *walk, const IrStep *step, Value drawn) {
  value_replace(&walk->frame.slots[step->clause.slot], value_retain(drawn));
  return clauses_bind(&walk->frame, step->clauses);
}

static void add_branch(Machine *machine, Value drawn, Number probability) {
  ARRAY_PUSH(&machine->scratch, value_retain(drawn));
  ARRAY_PUSH(&machine->scratch, value_of_number(probability));
}

static bool consider_choice(DecisionWalk *walk, const IrStep *step, Value drawn) {
  Value allowed = !step->expr                    ? VALUE_TRUE
                  : draw_bind(walk, step, drawn) ? evaluate_condition(&walk->frame, step->expr)
                                                 : VALUE_NONE;
  if (value_is_true(allowed)) add_branch(walk->frame.machine, drawn, NUMBER_ONE);
  return !value_is_none(allowed);
}

static bool is_long(Number x) {
  enum { READABLE_BITS = 32 };
  return !number_is_infinite(x) && number_size(x) > READABLE_BITS;
}

/* A long fraction as a decimal, with enough places to tell it from `other`. */
static const char *show_readably(Machine *machine, Number x, Number other) {
  enum { MOST_PLACES = 40 };
  if (!is_long(x) || number_is_integer(x)) return machine_show(machine, value_of_number(x));
  Number gap = number_subtract(x, other);
  size_t places = 3;
  double size = fabs(number_to_double(gap));
  for (; size < 0.1 && places <= MOST_PLACES; places++) size *= 10;
  Buffer text = {0};
  if (places > MOST_PLACES) {
    buffer_format(&text, "a little %s than %s", number_sign(gap) < 0 ? "less" : "more",
                  machine_show(machine, value_of_number(other)));
  } else {
    buffer_add(&text, "about ");
    number_write_decimal(&text, x, places);
  }
  number_release(gap);
  return machine_keep(machine, &text);
}

/* `listed` is the probability unless there is a `with`. `total` may be NULL. */
static bool consider_chance(DecisionWalk *walk, const IrStep *step, Value drawn, Value listed,
                            Number *total) {
  Machine *machine = walk->frame.machine;
  Span span = step->expr ? step->expr->span : step->clause.expr->span;
  Value given = !step->expr                    ? value_retain(listed)
                : draw_bind(walk, step, drawn) ? evaluate(&walk->frame, step->expr)
                                               : VALUE_NONE;
  bool is_list = !value_is_none(given) && value_is_collection(given);
  Number probability = evaluate_as_number(machine, span, given, "a probability");
  if (is_list)
    machine_help(machine, "`with` gives the probability of one outcome; to list them all, draw from a map, "
                          "as in `chance won in {true: p, false: 1 - p}`");
  if (number_is_none(probability)) return false;
  if (number_sign(probability)) add_branch(machine, drawn, probability);
  if (number_sign(probability) >= 0) {
    if (total) number_replace(total, number_add(*total, probability));
    return true;
  }
  machine_fail(machine, span, "a probability may not be negative, but that of %s is %s",
               machine_show(machine, drawn), show_readably(machine, probability, NUMBER_ZERO));
  if (number_to_double(probability) > -ROUNDING_ERROR)
    machine_help(machine,
                 "`exp`, `sqrt` and the like are rounded, so a tiny remainder can fall below 0: give "
                 "the remainder to the likeliest outcome, or divide each probability by their sum");
  return false;
}

bool draw_check_total(Machine *machine, Span span, Number total, bool by_formula) {
  if (number_equal(total, NUMBER_ONE)) return true;
  machine_fail(machine, span, "these probabilities add up to %s, not to 1",
               show_readably(machine, total, NUMBER_ONE));
  Number difference = number_subtract(total, NUMBER_ONE);
  double miss = number_to_double(difference);
  bool is_short = number_sign(difference) < 0;
  number_release(difference);
  bool is_near = fabs(miss) < 0.05, is_formula = is_long(total);
  if (is_formula && fabs(miss) < ROUNDING_ERROR)
    machine_help(machine,
                 "`exp`, `sqrt` and the like are rounded, and a tail may be cut off: divide each "
                 "probability by their sum, or give the likeliest outcome 1 minus the sum of the others");
  else if (is_short && (is_formula || (is_near && by_formula)))
    machine_help(machine,
                 "if a tail of the distribution is cut off, give the last outcome 1 minus the sum of "
                 "the others, or divide each probability by their sum");
  else if (!is_near || is_formula)
    machine_help(machine, "list every outcome; if these are weights, divide each by their sum");
  if (is_near && !is_formula) machine_help(machine, "numbers are exact here: write 1/3, not 0.33");
  return false;
}

static bool consider_all(DecisionWalk *walk, const IrStep *step, Iterator *elements) {
  Machine *machine = walk->frame.machine;
  if (elements->remaining > LIMIT_ELEMENTS) {
    machine_fail(machine, step->clause.expr->span, "nature may draw from at most %d outcomes",
                 LIMIT_ELEMENTS);
    return false;
  }
  bool is_map = value_is_stored_as(elements->owner, VALUE_MAP), fine = true;
  bool is_listed = is_map && !step->expr,
       is_checked = is_listed && walk->checked_map.bits == elements->owner.bits;
  Value uniform = value_of_number(number_of_ratio(1, (int64_t)elements->remaining));
  Number total = NUMBER_ZERO;
  for (size_t i = 0; elements->remaining && fine; i++) {
    Value drawn = iterator_next(elements);
    fine = machine_spend(machine, step->span, 1) &&
           (step->kind == IR_STEP_ADVERSARY
                ? consider_choice(walk, step, drawn)
                : consider_chance(walk, step, drawn, is_map ? map_value(elements->owner, i) : uniform,
                                  is_checked ? NULL : &total));
    value_release(drawn);
  }
  if (fine && step->kind == IR_STEP_CHANCE && !value_is_none(uniform) && !is_checked) {
    fine =
        draw_check_total(machine, step->expr ? step->expr->span : step->clause.expr->span, total, step->expr);
    if (fine && is_listed) value_replace(&walk->checked_map, value_retain(elements->owner));
  }
  number_release(total);
  return fine;
}

bool draw_find_branches(DecisionWalk *walk, const IrStep *step) {
  Machine *machine = walk->frame.machine;
  size_t base = machine->scratch.count;
  Iterator elements;
  if (!clause_iterator(&walk->frame, &step->clause, &elements)) return false;
  bool fine = consider_all(walk, step, &elements);
  iterator_free(&elements);
  if (!fine || machine->scratch.count > base) return fine;
  machine_fail(machine, step->span,
               step->kind == IR_STEP_CHANCE ? "chance has nothing to draw from here"
                                            : "the adversary has no choice here");
  machine_help(machine,
               "there must be at least one outcome; rule the decision out with a `when` line above this one");
  return false;
}

static LoopControl follow_branches(DecisionWalk *walk, const IrStep *step, size_t base) {
  const Values *branches = &walk->frame.machine->scratch;
  Expansion *expansion = walk->sink->expansion;
  size_t node = walk_add_outcome(walk, draw_kind(step));
  LoopControl control = LOOP_CONTINUE;
  walk->draws++;
  for (size_t at = base; at < branches->count && control == LOOP_CONTINUE; at += 2) {
    walk->probability = value_number(branches->items[at + 1]);
    if (UNLIKELY(walk->sink->draws))
      ARRAY_PUSH(&walk->sink->draws->list,
                 {expansion->outcomes.count, step, value_retain(branches->items[at])});
    control = draw_bind(walk, step, branches->items[at]) ? walk_steps(walk, step + 1) : LOOP_ERROR;
    if (control == LOOP_ERROR && value_is_none(walk->failed_draw))
      walk->failed_draw = value_retain(branches->items[at]);
  }
  walk->draws--;
  expansion->outcomes.items[node].size = (uint32_t)(expansion->outcomes.count - node);
  return control;
}

/* Like draw_find_branches(), but keeps only the branch that the lottery draws. */
static bool draw_one_branch(DecisionWalk *walk, const IrStep *step, const Lottery *lottery) {
  INVARIANT(step->kind == IR_STEP_CHANCE);
  Machine *machine = walk->frame.machine;
  Iterator elements;
  if (!clause_iterator(&walk->frame, &step->clause, &elements)) return false;
  Value drawn = VALUE_NONE;
  if (!step->expr && !value_is_stored_as(elements.owner, VALUE_MAP) && elements.remaining > 1 &&
      elements.remaining <= LIMIT_ELEMENTS)
    for (uint64_t left = 1 + random_below(lottery->random, elements.remaining); left; left--)
      value_replace(&drawn, iterator_next(&elements));
  iterator_free(&elements);
  if (value_is_none(drawn)) {
    size_t base = machine->scratch.count;
    if (!draw_find_branches(walk, step)) return false;
    const Value *branches = machine->scratch.items + base;
    size_t count = (machine->scratch.count - base) / 2;
    Number *probabilities = memory_new(count, sizeof *probabilities);
    for (size_t i = 0; i < count; i++) probabilities[i] = value_number(branches[2 * i + 1]);
    drawn = value_retain(branches[2 * lottery->draw(probabilities, count, lottery->random)]);
    free(probabilities);
    values_truncate(&machine->scratch, base);
  }
  add_branch(machine, drawn, NUMBER_ONE);
  value_release(drawn);
  return true;
}

LoopControl walk_draw(DecisionWalk *walk, const IrStep *step) {
  const Lottery *lottery = walk->sink->lottery;
  bool is_drawn = lottery && (walk->draws || walk->sink->expansion->move_count == lottery->move);
  if (UNLIKELY(walk->sink->skips_draws) && !is_drawn) {
    walk_add_outcome(walk, draw_kind(step));
    return LOOP_CONTINUE;
  }
  Values *scratch = &walk->frame.machine->scratch;
  size_t base = scratch->count;
  bool found = is_drawn ? draw_one_branch(walk, step, lottery) : draw_find_branches(walk, step);
  LoopControl control = found ? follow_branches(walk, step, base) : LOOP_ERROR;
  values_truncate(scratch, base);
  return control;
}
