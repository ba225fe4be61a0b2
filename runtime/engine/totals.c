/* The distribution of the total, class by class from the end backwards. Its mean is the value, so play that
   meets a dead end, or goes on for ever where it must end, has the infinitely bad total. Under `average` the
   total of a play is its long-run average.

   On a cycle there are finitely many totals only if going round changes none: then each state of the class
   has a potential, and its total is that plus an offset which depends only on how the class is left. */
#include "runtime/engine/chain.h"

#include "runtime/engine/answers.h"
#include "runtime/engine/position_graph.h"
#include "runtime/number/integers.h"
#include "runtime/solve/total.h"

/* Each total has the probability weight / scale. A common scale spares a gcd for each term. */
typedef struct Tally {
  Pool totals;
  Totals weights;
  Number scale;
} Tally;

static void tally_free(Tally *tally) {
  pool_free(&tally->totals);
  totals_free(&tally->weights);
  number_release(tally->scale);
  *tally = (Tally){0};
}

/* Adds a * b to the weight of the total, which it takes. */
static void tally_add(Tally *tally, Number total, Number a, Number b) {
  size_t at = pool_add(&tally->totals, value_of_number(total));
  if (at == tally->weights.count) ARRAY_PUSH(&tally->weights, NUMBER_ZERO);
  number_add_product(&tally->weights.items[at], a, b);
  number_release(total);
}

static Number tally_total(const Tally *tally, size_t at) {
  return value_number(tally->totals.values.items[at]);
}

/* Takes the total. */
static Tally tally_of(Number total) {
  Tally tally = {.scale = NUMBER_ONE};
  tally_add(&tally, total, NUMBER_ONE, NUMBER_ONE);
  return tally;
}

/* Adds an independent part to the sum. */
static bool convolve(Tally *sum, const Tally *part, Budget *budget) {
  Tally both = {.scale = number_multiply(sum->scale, part->scale)};
  bool going = true;
  for (size_t i = 0; going && i < sum->weights.count; i++) {
    for (size_t k = 0; k < part->weights.count; k++)
      tally_add(&both, number_add(tally_total(sum, i), tally_total(part, k)), sum->weights.items[i],
                part->weights.items[k]);
    going = budget_spend(budget, part->weights.count * (1 + number_size(both.scale) / 64));
  }
  tally_free(sum);
  *sum = both;
  return going;
}

typedef struct Tallying {
  Machine *machine;
  Span span;
  PlayRules rules;
  Chain chain;
  Components classes;
  Tally *tallies; /* by state */
  size_t *uses;   /* by state: the edges to it that have not been followed yet */
} Tallying;

static bool is_average(const Tallying *work) {
  return work->rules.objective.total == IR_TOTAL_AVERAGE;
}

/* No finite amount changes an average by itself. */
static Number counted(const Tallying *work, Number amount) {
  return is_average(work) && !number_is_infinite(amount) ? NUMBER_ZERO : amount;
}

/* ---- The steps that leave a class ---- */

static bool leaves_class(const Tallying *work, uint32_t state, size_t edge) {
  return work->classes.of[work->chain.steps.pattern.targets.items[edge]] != work->classes.of[state];
}

static bool has_next_part(const Chain *chain, size_t edge) {
  return edge + 1 < chain->is_joined.count && chain->is_joined.items[edge + 1];
}

/* Adds the totals after the outcome that starts with this edge. */
static bool add_outcome(Tallying *work, size_t edge, Number factor, Tally *tally) {
  const uint32_t *targets = work->chain.steps.pattern.targets.items;
  Budget *budget = work->machine->budget;
  Number amount = counted(work, work->chain.amounts.items[edge]);
  Tally sum = {0};
  const Tally *rest = &work->tallies[targets[edge]];
  bool going = true;
  if (has_next_part(&work->chain, edge)) {
    sum = tally_of(NUMBER_ZERO);
    do going = convolve(&sum, &work->tallies[targets[edge]], budget);
    while (going && has_next_part(&work->chain, edge++));
    rest = &sum;
  }
  for (size_t i = 0; i < rest->weights.count; i++)
    tally_add(tally, total_combine(TOTAL_SUM, amount, work->rules.discount, tally_total(rest, i)), factor,
              rest->weights.items[i]);
  going = going && budget_spend(budget, rest->weights.count * (1 + number_size(tally->scale) / 64));
  tally_free(&sum);
  return going;
}

/* The totals of the plays that leave the state's class at once. */
static bool tally_exits(Tallying *work, uint32_t state, Tally *tally) {
  const LinearSystem *steps = &work->chain.steps;
  Totals factors = {0}; /* for each such outcome: its probability, over the scales of its parts */
  EACH_EDGE (edge, &steps->pattern, state) {
    if (!leaves_class(work, state, edge)) continue;
    if (!work->chain.is_joined.items[edge]) ARRAY_PUSH(&factors, number_retain(steps->weights.items[edge]));
    Number scale = work->tallies[steps->pattern.targets.items[edge]].scale;
    number_replace(&ARRAY_LAST(&factors), number_divide(ARRAY_LAST(&factors), scale));
  }
  tally->scale = integers_clear_denominators(factors.items, factors.count);
  bool going = true;
  size_t next = 0;
  EACH_EDGE (edge, &steps->pattern, state) {
    if (!going || !leaves_class(work, state, edge)) continue;
    if (!work->chain.is_joined.items[edge]) going = add_outcome(work, edge, factors.items[next++], tally);
    uint32_t target = steps->pattern.targets.items[edge];
    if (!--work->uses[target]) tally_free(&work->tallies[target]);
  }
  totals_free(&factors);
  return going;
}

/* ---- A class with cycles ---- */

typedef struct Cycles {
  const uint32_t *members;
  size_t count;
  LinearSystem within;
  Totals amounts; /* by edge of `within`; borrowed */
  Tally *exits;   /* by member, as is the next */
  Number *potentials;
} Cycles;

static bool refuse_cycle(Tallying *work, uint32_t state, const char *reason) {
  machine_fail(work->machine, work->span, "`totals` cannot list the totals: %s", reason);
  diagnostic_context(work->machine->error, "the process can return to %s",
                     machine_show(work->machine, work->chain.positions.items[state]));
  machine_help(work->machine,
               "count the steps in a `state`, and stop at a limit; `value` gives the mean of the "
               "totals, and `simulate` their histogram");
  return false;
}

static bool list_amounts(Tallying *work, Cycles *cycles) {
  const Chain *chain = &work->chain;
  for (size_t i = 0; i < cycles->count; i++)
    EACH_EDGE (edge, &chain->steps.pattern, cycles->members[i]) {
      if (leaves_class(work, cycles->members[i], edge)) continue;
      if (chain->is_joined.items[edge] || has_next_part(chain, edge))
        return refuse_cycle(work, cycles->members[i],
                            "a position splits into parts that can lead back to it");
      ARRAY_PUSH(&cycles->amounts, counted(work, chain->amounts.items[edge]));
    }
  return true;
}

/* Each potential is the total along a shortest way to the first member, and from there round and round; but
   without a discount the first member's is 0. */
static bool find_potentials(const Tallying *work, Cycles *cycles) {
  const Digraph *graph = &cycles->within.pattern;
  Digraph backwards = digraph_reverse(graph, cycles->count);
  uint32_t *toward = digraph_parents(&backwards, 0);
  LinearSystem ways = {0};
  for (size_t i = 0; i < cycles->count; i++) {
    size_t edge = graph->first.items[i];
    while (graph->targets.items[edge] != toward[i]) edge++;
    bool goes_on = i || number_less(work->rules.discount, NUMBER_ONE);
    if (goes_on) linear_add_term(&ways, toward[i], work->rules.discount);
    linear_end_row(&ways, goes_on ? cycles->amounts.items[edge] : NUMBER_ZERO);
  }
  bool going = linear_solve(&ways, work->machine->budget, cycles->potentials);
  linear_free(&ways);
  free(toward);
  digraph_free(&backwards);
  return going;
}

static bool keeps_potentials(const Tallying *work, const Cycles *cycles) {
  const Digraph *graph = &cycles->within.pattern;
  bool keeps = true;
  for (size_t i = 0; i < cycles->count; i++)
    EACH_EDGE (edge, graph, i) {
      Number total = total_combine(TOTAL_SUM, cycles->amounts.items[edge], work->rules.discount,
                                   cycles->potentials[graph->targets.items[edge]]);
      keeps &= number_equal(total, cycles->potentials[i]);
      number_release(total);
    }
  return keeps;
}

/* A discount shrinks an offset each time round, so under one only 0 stays what it is. */
static bool check_offset(Tallying *work, const Cycles *cycles, Number offset, bool keeps) {
  if (number_is_infinite(offset) ||
      (keeps && (!number_sign(offset) || !number_less(work->rules.discount, NUMBER_ONE))))
    return true;
  return refuse_cycle(
      work, cycles->members[0],
      "there are infinitely many, as the total depends on how often the process goes round a cycle");
}

/* The probability, from each member, of leaving the class with that offset. */
static bool tally_offset(Tallying *work, Cycles *cycles, Number offset) {
  Number *chances = memory_zeroed(cycles->count, sizeof *chances);
  for (size_t i = 0; i < cycles->count; i++) {
    const Tally *exits = &cycles->exits[i];
    Value total = value_of_number(number_add(cycles->potentials[i], offset));
    size_t at = pool_find(&exits->totals, total);
    number_replace(&cycles->within.constants.items[i],
                   at == NOT_FOUND ? NUMBER_ZERO : number_divide(exits->weights.items[at], exits->scale));
    value_release(total);
  }
  bool going = linear_solve(&cycles->within, work->machine->budget, chances);
  for (size_t i = 0; going && i < cycles->count; i++)
    tally_add(&work->tallies[cycles->members[i]], number_add(cycles->potentials[i], offset), chances[i],
              NUMBER_ONE);
  number_free_array(chances, cycles->count);
  return going;
}

static bool tally_transient(Tallying *work, Cycles *cycles) {
  Tally offsets = {0};
  bool going = find_potentials(work, cycles), keeps = going && keeps_potentials(work, cycles);
  for (size_t i = 0; going && i < cycles->count; i++) {
    going = tally_exits(work, cycles->members[i], &cycles->exits[i]);
    for (size_t at = 0; at < cycles->exits[i].weights.count; at++)
      tally_add(&offsets, number_subtract(tally_total(&cycles->exits[i], at), cycles->potentials[i]),
                NUMBER_ONE, NUMBER_ONE);
  }
  for (size_t at = 0; going && at < offsets.weights.count; at++)
    going = check_offset(work, cycles, tally_total(&offsets, at), keeps) &&
            tally_offset(work, cycles, tally_total(&offsets, at));
  for (size_t i = 0; i < cycles->count; i++) {
    Tally *tally = &work->tallies[cycles->members[i]];
    tally->scale = integers_clear_denominators(tally->weights.items, tally->weights.count);
  }
  tally_free(&offsets);
  return going;
}

/* Each member has just one total, which is left as its potential. */
static bool tally_closed(Tallying *work, Cycles *cycles) {
  Number *biases = memory_zeroed(cycles->count, sizeof *biases);
  bool must_end = !is_average(work) && !number_less(work->rules.discount, NUMBER_ONE);
  bool going =
      must_end ||
      (is_average(work) ? markov_gains(&cycles->within, work->machine->budget, cycles->potentials, biases)
                        : find_potentials(work, cycles) &&
                              check_offset(work, cycles, NUMBER_ZERO, keeps_potentials(work, cycles)));
  for (size_t i = 0; going && i < cycles->count; i++)
    work->tallies[cycles->members[i]] =
        tally_of(number_retain(must_end ? work->rules.infeasible : cycles->potentials[i]));
  number_free_array(biases, cycles->count);
  return going;
}

static bool tally_class(Tallying *work, size_t class) {
  const Digraph *graph = &work->chain.steps.pattern;
  const uint32_t *members = work->classes.members + work->classes.first[class];
  Number ending = work->chain.endings.items[*members];
  if (!number_is_none(ending)) {
    work->tallies[*members] = tally_of(number_retain(counted(work, ending)));
    return true;
  }
  if (!components_is_cyclic(&work->classes, graph, class))
    return tally_exits(work, *members, &work->tallies[*members]);
  size_t count = work->classes.first[class + 1] - work->classes.first[class];
  Cycles cycles = {members, count, markov_restrict(&work->chain.steps, &work->classes, class),
                   .exits = memory_zeroed(count, sizeof(Tally)),
                   .potentials = memory_zeroed(count, sizeof(Number))};
  bool going =
      list_amounts(work, &cycles) &&
      (markov_is_closed(graph, &work->classes, class) ? tally_closed : tally_transient)(work, &cycles);
  for (size_t i = 0; i < count; i++) tally_free(&cycles.exits[i]);
  free(cycles.exits);
  number_free_array(cycles.potentials, count);
  ARRAY_FREE(&cycles.amounts);
  linear_free(&cycles.within);
  return going;
}

/* ---- The whole chain ---- */

/* Nothing that follows an infinite amount matters, so such a step is led to a dead end of its own. */
static void cut_at_infinite_amounts(Tallying *work) {
  Chain *chain = &work->chain;
  for (size_t edge = 0; edge < chain->amounts.count; edge++)
    if (number_is_infinite(chain->amounts.items[edge]))
      chain->steps.pattern.targets.items[edge] = (uint32_t)chain->endings.count;
  chain_add_resting(chain, work->rules.infeasible);
}

/* Adds the total from the chain's start to the sum. */
static bool tally_chain(Tallying *work, Tally *sum) {
  cut_at_infinite_amounts(work);
  const Digraph *graph = &work->chain.steps.pattern;
  work->classes = components_find(graph);
  work->tallies = memory_zeroed(graph->count, sizeof *work->tallies);
  work->uses = memory_zeroed(graph->count, sizeof *work->uses);
  ARRAY_EACH (target, &graph->targets) work->uses[*target]++;
  bool going = true;
  /* The search began at the start, so the classes up to its own are those that it can reach. */
  for (size_t class = 0; going && class <= work->classes.of[0]; class ++) going = tally_class(work, class);
  going = going && convolve(sum, &work->tallies[0], work->machine->budget);
  for (size_t state = 0; state < graph->count; state++) tally_free(&work->tallies[state]);
  free(work->tallies);
  free(work->uses);
  components_free(&work->classes);
  return going;
}

static Value map_of_tally(const Tally *tally, Budget *budget) {
  Values entries = {0};
  for (size_t i = 0; i < tally->weights.count; i++) {
    if (!budget_spend(budget, 1 + number_size(tally->scale) / 8)) {
      values_free(&entries);
      return VALUE_NONE;
    }
    ARRAY_PUSH(&entries, value_retain(tally->totals.values.items[i]));
    ARRAY_PUSH(&entries, value_of_number(number_divide(tally->weights.items[i], tally->scale)));
  }
  Value repeated, map = map_of(entries.items, entries.count / 2, &repeated);
  ARRAY_FREE(&entries);
  return map;
}

Value totals_find(Session *session, Span span, Value position, const IrPolicy *policy) {
  Tallying work = {session->machine, span, .rules = play_rules_of(position)};
  if (work.rules.objective.total != IR_TOTAL_SUM && !is_average(&work)) { /* then there is no chance */
    Value repeated, total = position_answer(session, span, BUILTIN_VALUE, position,
                                            policy ? value_of_policy(policy) : VALUE_NONE);
    return value_is_none(total) ? total : map_of((Value[]){total, value_of_int(1)}, 1, &repeated);
  }
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  ChainOptions options = {policy, UINT64_MAX, .without_splits = is_average(&work) ? "totals" : NULL};
  Tally sum = tally_of(NUMBER_ZERO);
  bool going = true;
  for (size_t i = 0; going && i < count; i++) {
    going = chain_find(session, span, parts[i], options, &work.chain) && tally_chain(&work, &sum);
    chain_free(&work.chain);
  }
  Value map = going ? map_of_tally(&sum, work.machine->budget) : VALUE_NONE;
  if (value_is_none(map) && !work.machine->error) machine_fail_budget(work.machine, span);
  tally_free(&sum);
  return map;
}
