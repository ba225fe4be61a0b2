#include "runtime/model/draws_shared.h"

#include "runtime/model/draws_plan.h"
#include "runtime/model/trial.h"
#include "runtime/solve/merger.h"

/* Sharing must save this many leaves for each that it makes, once its trial is over. So a move with no more
   leaves is never shared. */
enum { LEAST_GAIN = 3 };
/* The trial is longer where draws are larger: the first hits come later, and there is more to gain. */
enum { TRIAL_FACTOR = 1 << 10, LONGEST_TRIAL = 1 << 20, FIRST_MOVES = 16 };
/* What it costs, in leaves, to run a stage's lines and to give a move up. */
enum { LINES_COST = 2, FAILURE_COST = 16 };
/* What the written lines would skip may have no end, so one stage's lines get only so much work. */
enum { MOST_WORK = 1 << 22, MOST_RUNAWAYS = 3 };
/* The memos may take a quarter of the memory. */
enum { MEMORY_SHARE = 4, BYTES_AN_ENTRY = 64 };

/* In leaves. */
typedef struct Balance {
  double spent, saved, largest_move;
} Balance;

typedef struct StageMemo {
  WordTable inputs;
  ARRAY(size_t) first_branch; /* for each of those keys, and one past the last */
  ARRAY(MergedBranch) branches;
  WordList outputs; /* branch after branch */

  WordTable live;
  Indices draws; /* for each of those keys */
} StageMemo;

typedef struct SharedDecision {
  DrawPlan plan;
  StageMemo *memos; /* for each stage; NULL until the plan is made */
  Balance balance;
  unsigned runaways, errors;
} SharedDecision;

struct Sharing {
  const IrModel *model;
  size_t words;
  Expansion draws;
  ARRAY(double) leaves; /* that each draw stands for */
  SharedDecision *decisions;
  Pool values;    /* in a key, a value that is not inline is known by its number here */
  Expansion leaf; /* room for the ending of one branch, like the next */
  Changes *changes;
  Balance balance;
  uint64_t bytes; /* roughly */
};

/* One move. */
typedef struct SharedWalk {
  Sharing *sharing;
  SharedDecision *decision;
  DecisionWalk walk; /* in a frame with the plan's slots */
  Word *codes;       /* for each slot that is live */
  double spent;
} SharedWalk;

#define NO_DRAW UINT32_MAX

Sharing *sharing_new(const IrModel *model, const Space *space) {
  Total total = space->objective.total;
  if (!(model->has_chance || model->has_adversary) || model->may_split ||
      (total != TOTAL_SUM && total != TOTAL_AVERAGE))
    return NULL;
  Sharing sharing = {model, space->words,
                     .decisions = memory_zeroed(model->decision_count, sizeof(SharedDecision)),
                     .changes = memory_zeroed(1, sizeof(Changes))};
  return memory_copy(&sharing, 1, sizeof sharing);
}

static void free_memo(StageMemo *memo) {
  ARRAY_EACH (branch, &memo->branches) {
    number_release(branch->probability);
    number_release(branch->amount);
  }
  table_free(&memo->inputs);
  table_free(&memo->live);
  ARRAY_FREE(&memo->first_branch);
  ARRAY_FREE(&memo->branches);
  ARRAY_FREE(&memo->outputs);
  ARRAY_FREE(&memo->draws);
}

static void free_plan(SharedDecision *decision) {
  for (size_t stage = 0; stage < decision->plan.stages.count; stage++) free_memo(&decision->memos[stage]);
  free(decision->memos);
  draw_plan_free(&decision->plan);
}

void sharing_free(Sharing *sharing) {
  if (!sharing) return;
  for (size_t i = 0; i < sharing->model->decision_count; i++) free_plan(&sharing->decisions[i]);
  free(sharing->decisions);
  expansion_free(&sharing->draws);
  expansion_free(&sharing->leaf);
  changes_free(sharing->changes);
  ARRAY_FREE(&sharing->leaves);
  pool_free(&sharing->values);
  free(sharing);
}

/* ---- Keys. Each ends in a 0, so that none is empty. ---- */

static Word code_of(Sharing *sharing, Value value) {
  if (!value_is_pointer(value)) return value.bits;
  size_t count = sharing->values.values.count, number = pool_add(&sharing->values, value);
  if (number == count)
    sharing->bytes += BYTES_AN_ENTRY + (value_kind(value) == VALUE_LIST || value_kind(value) == VALUE_SET
                                            ? value_compound(value)->count * sizeof value
                                            : 0);
  return (Word)number << VALUE_TAG_BITS;
}

static Value value_of_code(const Sharing *sharing, Word code) {
  return value_tag((Value){code}) ? (Value){code} : sharing->values.values.items[code >> VALUE_TAG_BITS];
}

static void encode_outputs(const SharedWalk *shared, const DrawStage *stage) {
  ARRAY_EACH (slot, &stage->outputs)
    shared->codes[*slot] = code_of(shared->sharing, shared->walk.frame.slots[*slot]);
}

static void make_key(const SharedWalk *shared, const uint32_t *slots, size_t count, Word *key) {
  for (size_t i = 0; i < count; i++) key[i] = shared->codes[slots[i]];
  key[count] = 0;
}

/* ---- The branches of one stage ---- */

/* Adds their amounts to the walk's. */
static bool run_lines(SharedWalk *shared, const DrawStage *stage) {
  Budget *budget = shared->walk.frame.machine->budget;
  WorkLimit limit = work_limit_set(budget, MOST_WORK);
  bool fine = true;
  for (size_t i = 0; fine && i < stage->lines.count; i++)
    fine = walk_line(&shared->walk, &stage->lines.items[i]) == LOOP_CONTINUE;
  bool ran_away = work_limit_lift(budget, limit);
  shared->decision->runaways += ran_away;
  return fine && !ran_away && !number_is_infinite(shared->walk.amount);
}

/* In the solvers' sign. It leaves the walk without one. */
static Number take_amount(SharedWalk *shared) {
  Number *amount = &shared->walk.amount;
  Number taken = number_is_none(*amount) ? NUMBER_ZERO : model_flip_step(shared->sharing->model, *amount);
  number_replace(amount, NUMBER_NONE);
  return taken;
}

static Merger new_merger(const SharedWalk *shared, size_t index, size_t words) {
  return merger_new(draw_kind(&shared->decision->plan.stages.items[index - 1 + index % 2].draw), words);
}

/* The key's last word is free. A merger holds on to an amount, so its bits can mean no other. */
static void merge(const Sharing *sharing, Merger *merger, Word *key, MergedBranch branch) {
  key[merger->keys.words - 1] = sharing->model->kind == IR_MINIMAX ? branch.amount.bits : 0;
  merger_add(merger, key, branch);
}

/* Runs the stage's lines in one branch. */
static bool merge_branch(SharedWalk *shared, const DrawStage *stage, MergedBranch branch, Merger *merger) {
  shared->spent += LINES_COST;
  if (!run_lines(shared, stage)) return false;
  Word key[stage->outputs.count + 1];
  encode_outputs(shared, stage);
  make_key(shared, stage->outputs.items, stage->outputs.count, key);
  Number amount = take_amount(shared);
  number_replace(&amount, number_add(amount, branch.amount));
  merge(shared->sharing, merger, key, (MergedBranch){branch.probability, amount, branch.leaves});
  number_release(amount);
  return true;
}

/* For so many more branches, in each of the two stages and in the shared draw. */
static bool has_room(const SharedWalk *shared, size_t branches) {
  size_t limit = shared->walk.frame.machine->budget->memory_limit;
  uint64_t bytes = shared->sharing->bytes + (uint64_t)branches * 3 * BYTES_AN_ENTRY;
  return (!limit || bytes < limit / MEMORY_SHARE) && shared->sharing->draws.outcomes.count < INT32_MAX;
}

static bool run_odd_stage(SharedWalk *shared, const DrawStage *stage, Merger *merger) {
  Values *scratch = &shared->walk.frame.machine->scratch;
  size_t base = scratch->count;
  bool fine =
      draw_find_branches(&shared->walk, &stage->draw) && has_room(shared, (scratch->count - base) / 2);
  for (size_t at = base; fine && at < scratch->count; at += 2)
    fine = draw_bind(&shared->walk, &stage->draw, scratch->items[at]) &&
           merge_branch(shared, stage, (MergedBranch){value_number(scratch->items[at + 1]), NUMBER_ZERO, 1},
                        merger);
  values_truncate(scratch, base);
  return fine;
}

/* Sets the stage's outputs as in a branch that it remembers. */
static bool enter_branch(SharedWalk *shared, size_t index, size_t at) {
  const DrawStage *stages = shared->decision->plan.stages.items;
  const Indices *outputs = &stages[index].outputs;
  for (size_t i = 0; i < outputs->count; i++) {
    Word code = shared->decision->memos[index].outputs.items[at * outputs->count + i];
    shared->codes[outputs->items[i]] = code;
    value_replace(&shared->walk.frame.slots[outputs->items[i]],
                  value_retain(value_of_code(shared->sharing, code)));
  }
  return machine_spend(shared->walk.frame.machine, stages[index - 1 + index % 2].draw.span, 1);
}

static uint32_t find_branches(SharedWalk *shared, size_t index);

static bool run_even_stage(SharedWalk *shared, size_t index, Merger *merger) {
  const StageMemo *odd = &shared->decision->memos[index - 1];
  uint32_t found = find_branches(shared, index - 1);
  if (found == TABLE_NONE) return false;
  for (size_t at = odd->first_branch.items[found]; at < odd->first_branch.items[found + 1]; at++)
    if (!enter_branch(shared, index - 1, at) ||
        !merge_branch(shared, &shared->decision->plan.stages.items[index], odd->branches.items[at], merger))
      return false;
  return true;
}

/* Their number in the memo, or TABLE_NONE. */
static uint32_t find_branches(SharedWalk *shared, size_t index) {
  const DrawStage *stage = &shared->decision->plan.stages.items[index];
  StageMemo *memo = &shared->decision->memos[index];
  Word key[stage->input_count + 1];
  make_key(shared, stage->live.items, stage->input_count, key);
  uint32_t found = table_find(&memo->inputs, key);
  if (found != TABLE_NONE) return found;
  Merger merger = new_merger(shared, index, stage->outputs.count + 1);
  if (index % 2 ? run_odd_stage(shared, stage, &merger) : run_even_stage(shared, index, &merger)) {
    for (uint32_t i = 0; i < merger.branches.count; i++) {
      ARRAY_PUSH(&memo->branches, merger.branches.items[i]);
      for (size_t j = 0; j < stage->outputs.count; j++)
        ARRAY_PUSH(&memo->outputs, table_key(&merger.keys, i)[j]);
    }
    shared->sharing->bytes += (1 + merger.branches.count) * (BYTES_AN_ENTRY + sizeof key);
    merger.branches.count = 0;
    ARRAY_PUSH(&memo->first_branch, memo->branches.count);
    found = table_add(&memo->inputs, key, &(bool){0});
  }
  merger_free(&merger);
  return found;
}

/* ---- Shared draws. While one is built, a branch's key is a state and then one of these, or a draw's number
   above them. ---- */

enum { GOES_NOWHERE, GOES_TO_STATE, GOES_TO_DRAW };

static uint32_t find_draw(SharedWalk *shared, size_t index);

/* Runs the lines that make the next state. They count the step too, where steps are what is counted. */
static bool follow_to_end(SharedWalk *shared, MergedBranch *branch, Word *key) {
  Sharing *sharing = shared->sharing;
  const DrawPlan *plan = &shared->decision->plan;
  expansion_clear(&sharing->leaf);
  shared->walk.sink->part_count = 0;
  if (walk_steps(&shared->walk, plan->ending.items) == LOOP_ERROR) return false;
  const Outcome *leaf = sharing->leaf.outcomes.items;
  INVARIANT(sharing->leaf.outcomes.count == 1 && leaf->part_count <= 1);
  if (leaf->part_count) words_copy(key, sharing->leaf.successors.items, sharing->words);
  key[sharing->words] = leaf->part_count ? GOES_TO_STATE : GOES_NOWHERE;
  if (number_sign(leaf->amount)) branch->amount = leaf->amount;
  return true;
}

static bool follow_branch(SharedWalk *shared, size_t index, size_t at, Merger *merger) {
  const Sharing *sharing = shared->sharing;
  const DrawPlan *plan = &shared->decision->plan;
  if (!enter_branch(shared, index, at)) return false;
  MergedBranch branch = shared->decision->memos[index].branches.items[at];
  Word key[sharing->words + 2];
  memset(key, 0, sizeof key);
  if (index + 1 < plan->stages.count) {
    uint32_t next = find_draw(shared, index + 2);
    if (next == NO_DRAW) return false;
    key[sharing->words] = GOES_TO_DRAW + (Word)next;
    branch.leaves *= sharing->leaves.items[next];
  } else if (!follow_to_end(shared, &branch, key)) {
    return false;
  }
  merge(sharing, merger, key, branch);
  shared->spent++;
  return true;
}

static uint32_t store_draw(Sharing *sharing, const Merger *merger) {
  Expansion *draws = &sharing->draws;
  size_t words = sharing->words;
  double leaves = 0;
  ARRAY_PUSH(&draws->moves, {.outcome = (uint32_t)draws->outcomes.count});
  ARRAY_PUSH(&draws->outcomes,
             {merger->kind, 1 + (uint32_t)merger->branches.count, NUMBER_ONE, NUMBER_ZERO, 0, 0});
  for (uint32_t i = 0; i < merger->branches.count; i++) {
    const MergedBranch *branch = &merger->branches.items[i];
    const Word *key = table_key(&merger->keys, i);
    Outcome leaf = {OUTCOME_CERTAIN,
                    1,
                    expansion_keep(draws, number_retain(branch->probability)),
                    expansion_keep(draws, number_retain(branch->amount)),
                    (uint32_t)(draws->successors.count / words),
                    key[words] == GOES_TO_STATE};
    if (key[words] >= GOES_TO_DRAW) {
      leaf.kind = OUTCOME_SHARED;
      leaf.first_part = (uint32_t)(key[words] - GOES_TO_DRAW);
    }
    for (size_t j = 0; j < leaf.part_count * words; j++) ARRAY_PUSH(&draws->successors, key[j]);
    ARRAY_PUSH(&draws->outcomes, leaf);
    leaves += branch->leaves;
  }
  ARRAY_PUSH(&sharing->leaves, leaves);
  sharing->bytes += (1 + merger->branches.count) * (BYTES_AN_ENTRY + words * sizeof(Word));
  return (uint32_t)draws->move_count++;
}

/* The shared draw for all that follows from this even stage on, or NO_DRAW. */
static uint32_t find_draw(SharedWalk *shared, size_t index) {
  const DrawStage *stage = &shared->decision->plan.stages.items[index];
  StageMemo *memo = &shared->decision->memos[index];
  Word key[stage->live.count + 1];
  make_key(shared, stage->live.items, stage->live.count, key);
  uint32_t found = table_find(&memo->live, key);
  if (found != TABLE_NONE) return memo->draws.items[found];
  if (!has_room(shared, 0) || (found = find_branches(shared, index)) == TABLE_NONE) return NO_DRAW;
  Merger merger = new_merger(shared, index, shared->sharing->words + 2);
  size_t at = memo->first_branch.items[found], end = memo->first_branch.items[found + 1];
  while (at < end && follow_branch(shared, index, at, &merger)) at++;
  uint32_t draw = at == end ? store_draw(shared->sharing, &merger) : NO_DRAW;
  merger_free(&merger);
  if (draw == NO_DRAW) return NO_DRAW;
  table_add(&memo->live, key, &(bool){0});
  ARRAY_PUSH(&memo->draws, draw);
  return draw;
}

/* ---- A minimax game's move, as one draw ---- */

static void merge_leaves(const Sharing *sharing, uint32_t draw, MergedBranch way, Merger *merger) {
  Word key[merger->keys.words];
  EACH_BRANCH (leaf, shared_draw(&sharing->draws, draw)) {
    MergedBranch branch = {number_multiply(way.probability, leaf->probability),
                           number_add(way.amount, leaf->amount), 1};
    if (leaf->kind == OUTCOME_SHARED)
      *key = leaf->first_part;
    else
      words_copy(key, expansion_successor(&sharing->draws, sharing->words, leaf->first_part), sharing->words);
    merge(sharing, merger, key, branch);
    number_release(branch.probability);
    number_release(branch.amount);
  }
}

/* Multiplies the draws out, one after another. The keys of the result begin with states. */
static Merger multiply_out(SharedWalk *shared, uint32_t draw, Number amount) {
  size_t draws = shared->decision->plan.stages.count / 2;
  Merger ways = merger_new(OUTCOME_CHANCE, 2);
  merger_add(&ways, (Word[]){draw, 0}, (MergedBranch){NUMBER_ONE, amount, 1});
  while (draws--) {
    Merger next = merger_new(OUTCOME_CHANCE, draws ? 2 : shared->sharing->words + 1);
    for (uint32_t i = 0; i < ways.branches.count; i++) {
      draw = (uint32_t)*table_key(&ways.keys, i);
      uint32_t size = shared_draw(&shared->sharing->draws, draw)->size;
      shared->spent += size / 2.0;
      if (!budget_spend(shared->walk.frame.machine->budget, size)) break;
      merge_leaves(shared->sharing, draw, ways.branches.items[i], &next);
    }
    merger_free(&ways);
    ways = next;
  }
  return ways;
}

/* Whether chance has a choice bears on the method, so a draw that has merged into one branch gets two halves.
 */
static void add_merged_move(const Sharing *sharing, DecisionWalk *walk, const Merger *ways, double leaves) {
  Expansion *expansion = walk->sink->expansion;
  bool is_halved = ways->branches.count == 1 && leaves > 1;
  uint32_t count = (uint32_t)ways->branches.count + is_halved;
  size_t node = walk_add_outcome(walk, OUTCOME_CHANCE);
  expansion->outcomes.items[node].size += count;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t way = is_halved ? 0 : i;
    MergedBranch branch = ways->branches.items[way];
    Number probability = is_halved ? number_of_ratio(1, 2) : number_retain(branch.probability);
    ARRAY_PUSH(&expansion->outcomes, {OUTCOME_CERTAIN, 1, expansion_keep(expansion, probability),
                                      expansion_keep(expansion, number_retain(branch.amount)),
                                      (uint32_t)walk->sink->part_count++, 1});
    for (size_t word = 0; word < sharing->words; word++)
      ARRAY_PUSH(&expansion->successors, table_key(&ways->keys, way)[word]);
  }
}

/* ---- One move ---- */

static void make_plan(SharedDecision *decision, DecisionWalk *walk, bool may_unfold) {
  Machine *machine = walk->frame.machine;
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative = true;
  WorkLimit limit = work_limit_set(machine->budget, MOST_WORK);
  free_plan(decision);
  decision->plan = draw_plan_new(walk->decision, &walk->frame, may_unfold);
  work_limit_lift(machine->budget, limit);
  machine->limits.speculative = was_speculative;
  decision->memos = memory_zeroed(decision->plan.stages.count + 1, sizeof(StageMemo));
  for (size_t i = 0; i < decision->plan.stages.count; i++) {
    const DrawStage *stage = &decision->plan.stages.items[i];
    decision->memos[i].inputs = table_of_words(stage->input_count + 1, 0);
    decision->memos[i].live = table_of_words(stage->live.count + 1, 0);
    ARRAY_PUSH(&decision->memos[i].first_branch, 0);
  }
}

/* Runs the plan in a frame of its own. Gives the move's draw or NO_DRAW, and sets the amount paid before it.
 */
static uint32_t run_plan(SharedWalk *shared, const DecisionWalk *written, Number *amount) {
  const DrawPlan *plan = &shared->decision->plan;
  Machine *machine = written->frame.machine;
  DecisionWalk *walk = &shared->walk;
  Value slots[plan->slot_count + 1];
  Word codes[plan->slot_count + 1];
  shared->codes = codes;
  *walk = (DecisionWalk){.sink = written->sink,
                         .decision = written->decision,
                         .end = plan->ending.count ? plan->ending.items + plan->ending.count : NULL,
                         .amount = number_retain(written->amount),
                         .changes = shared->sharing->changes};
  frame_open(&walk->frame, machine, written->frame.scope, slots, plan->slot_count);
  ARRAY_EACH (slot, &plan->given) slots[*slot] = value_retain(written->frame.slots[*slot]);
  uint32_t draw = NO_DRAW;
  if (run_lines(shared, plan->stages.items)) {
    *amount = take_amount(shared);
    encode_outputs(shared, plan->stages.items);
    draw = find_draw(shared, 2);
  }
  number_release(walk->amount);
  value_release(walk->checked_map);
  frame_close(&walk->frame, plan->slot_count);
  shared->codes = NULL;
  return draw;
}

static bool is_worthwhile(Balance balance) {
  double trial = TRIAL_FACTOR * (1 + balance.largest_move * balance.largest_move);
  return balance.spent <= (trial < LONGEST_TRIAL ? trial : LONGEST_TRIAL) +
                              FIRST_MOVES * balance.largest_move + balance.saved / LEAST_GAIN;
}

static void add_to_balance(Balance *balance, double spent, double saved) {
  balance->spent += spent;
  balance->saved += saved;
  if (saved > balance->largest_move) balance->largest_move = saved;
}

/* False, with nothing added, if the budget runs out. */
static bool add_move(SharedWalk *shared, DecisionWalk *walk, uint32_t draw, Number amount) {
  Sharing *sharing = shared->sharing;
  Expansion *expansion = walk->sink->expansion;
  if (sharing->model->kind == IR_MINIMAX) {
    Merger ways = multiply_out(shared, draw, amount);
    bool is_whole = !walk->frame.machine->budget->overrun;
    if (is_whole) add_merged_move(sharing, walk, &ways, sharing->leaves.items[draw]);
    merger_free(&ways);
    return is_whole;
  }
  size_t node = walk_add_outcome(walk, OUTCOME_SHARED);
  expansion->outcomes.items[node].amount = expansion_keep(expansion, number_retain(amount));
  expansion->outcomes.items[node].first_part = draw;
  expansion->shared = &sharing->draws;
  return true;
}

/* Gives false, and adds nothing, if the move is left to the written lines. */
static bool try_sharing(Sharing *sharing, SharedDecision *decision, DecisionWalk *walk) {
  Machine *machine = walk->frame.machine;
  MoveSink *sink = walk->sink, before = *sink;
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative = true;
  sink->expansion = &sharing->leaf;
  SharedWalk shared = {sharing, decision, .spent = 1};
  Number amount = NUMBER_NONE;
  uint32_t draw = run_plan(&shared, walk, &amount);
  *sink = before;
  machine->limits.speculative = was_speculative;

  bool is_shared = draw != NO_DRAW && !machine->error &&
                   (sharing->leaves.items[draw] > LEAST_GAIN || machine->budget->eager) &&
                   add_move(&shared, walk, draw, amount);
  number_release(amount);
  double saved = is_shared ? sharing->leaves.items[draw] : 0;
  add_to_balance(&decision->balance, shared.spent + (is_shared ? 0 : FAILURE_COST), saved);
  add_to_balance(&sharing->balance, shared.spent, saved);
  return is_shared;
}

LoopControl sharing_walk_draw(Sharing *sharing, DecisionWalk *walk, const IrStep *step) {
  Machine *machine = walk->frame.machine;
  SharedDecision *decision = &sharing->decisions[walk->decision - sharing->model->decisions];
  if (!decision->memos) make_plan(decision, walk, true);
  if (decision->plan.stages.count && decision->runaways < MOST_RUNAWAYS &&
      (is_worthwhile(decision->balance) || machine->budget->eager)) {
    if (try_sharing(sharing, decision, walk)) return LOOP_CONTINUE;
    /* Unfolding computes more of what the written lines skip, and may be to blame. The first error may only
       be a `let` that has yet to ask its question. */
    decision->errors += machine->error != NULL;
    machine_drop_error(machine);
    if (decision->errors > 1 && decision->plan.is_unfolded) make_plan(decision, walk, false);
  }
  /* A decision whose first draws were small gets another trial when they grow. */
  size_t before = walk->sink->expansion->outcomes.count;
  LoopControl control = walk_draw(walk, step);
  double leaves = (double)(walk->sink->expansion->outcomes.count - before - 1);
  if (leaves > decision->balance.largest_move) decision->balance.largest_move = leaves;
  sharing->balance.spent += leaves;
  return control;
}

void sharing_count_moves(Sharing *sharing, size_t moves) {
  sharing->balance.spent += (double)moves;
}

bool sharing_pays(const Sharing *sharing) {
  return sharing && is_worthwhile(sharing->balance);
}
